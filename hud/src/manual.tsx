// The Manual page: how to connect an agent, and how to use the HUD.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { useCall } from "./calls";
import type { SettingsReply } from "./config";
import { showError, showToast } from "./toast";

/** The page's help texts, by heading. */
const TOPICS: Record<string, string> = {
  Watching:
    "The picture follows the tab that the agent is on, which has a dot. Choose another tab, or another session, " +
    "to look without disturbing anyone. An orange trail shows the pointer, and the # button draws the numbers by " +
    "which the agent knows the controls.",
  "Taking over":
    "Click or type in the picture, and the session is yours: the agent's action stops, and its next ones are " +
    "refused. Hand it back, and the agent is told what has changed. Closing the HUD hands it back too, unless " +
    "you have paused it.",
  "Calls for help":
    "An agent that meets a CAPTCHA, an age check or a sign-in asks for you, at the top of this page and on your " +
    "desktop. Do what is needed, and press Done or Cancel, with a note if you like. Confirmations come in the " +
    "same place, and only you can grant them.",
  Keyboard:
    "Tab to the picture and press Enter to type into the page. Shift+Escape leaves it. Pasting works. The " +
    "browser's own pop-ups are not in the picture, so choose in a dropdown with the arrow keys.",
};

/** Shows the configuration that connects the selected MCP client to Gateway. */
function ClientSetup(): VNode {
  const { reply: settings } = useCall<SettingsReply>("settings", "", {});
  const [clientIndex, setClientIndex] = useState(0);
  const setup = settings?.clients[clientIndex];
  const copy = (): void =>
    void navigator.clipboard.writeText(setup?.configuration ?? "").then(
      () => showToast("Copied."),
      () => showError("The browser has refused to copy."),
    );
  return (
    <section class="card padded" aria-labelledby="clients">
      <h2 id="clients">Connect an agent</h2>
      <div class="row">
        <select aria-label="MCP client" onChange={(event) => setClientIndex(event.currentTarget.selectedIndex)}>
          {settings?.clients.map(({ client }) => (
            <option key={client}>{client}</option>
          ))}
        </select>
        <button type="button" onClick={copy}>
          Copy
        </button>
      </div>
      <p class="quiet">Merge this into {setup?.place}:</p>
      <pre class="sample">{setup?.configuration}</pre>
      <p class="quiet">An agent with a shell needs only the commands, which gw-mcp skill describes to it:</p>
      <pre class="sample">
        {"gw-browser open example.com\ngw-act click --name 'Learn more'\ngw-browser ask 'Please sign in'"}
      </pre>
    </section>
  );
}

/** The Manual page. */
export function Manual(): VNode {
  return (
    <div class="page cards two">
      <ClientSetup />
      <div class="card padded prose">
        {Object.entries(TOPICS).map(([title, text]) => (
          <section key={title}>
            <h2>{title}</h2>
            <p>{text}</p>
          </section>
        ))}
      </div>
    </div>
  );
}
