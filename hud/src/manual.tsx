// The Manual page: how to connect an agent, and how to use the HUD.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { useCall } from "./calls";
import { copyText } from "./copy";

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
  "Lists, files and copying":
    "A dropdown, a date, a colour or a file chooser opens over the picture. Select text there, and copy it as " +
    "usual. After a page's own Copy button, press the copy button in the toolbar.",
  Keyboard:
    "Tab to the picture and press Enter to type into the page. Shift+Escape leaves it. The arrow keys move the " +
    "handles between the panes.",
};

/** The text that connects one MCP client to Gateway, and the place where that text belongs. */
interface Setup {
  client: string;
  place: string;
  configuration: string;
}

/** Shows the configuration that connects the selected MCP client to Gateway. */
function ClientChoice(): VNode {
  const { reply, error } = useCall<{ clients: Setup[] }>("clients", "", {});
  const [clientIndex, setClientIndex] = useState(0);
  const setup = reply?.clients[clientIndex];
  if (!setup) return <p>{error && `${error} The command gw-mcp setup CLIENT prints the configuration too.`}</p>;
  return (
    <>
      <div class="row">
        <select aria-label="MCP client" onChange={(event) => setClientIndex(event.currentTarget.selectedIndex)}>
          {reply?.clients.map(({ client }) => (
            <option key={client}>{client}</option>
          ))}
        </select>
        <button type="button" onClick={() => void copyText(setup.configuration)}>
          Copy
        </button>
      </div>
      <p class="quiet">Merge this into {setup.place}:</p>
      <pre class="sample">{setup.configuration}</pre>
    </>
  );
}

function ClientSetup(): VNode {
  return (
    <section class="card padded" aria-labelledby="clients">
      <h2 id="clients">Connect an agent</h2>
      <ClientChoice />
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
