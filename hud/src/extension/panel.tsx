// The entry point of the extension's side panel: the pairing form, or once paired, a small version of the HUD.

import { render, type VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Banners } from "../banners";
import { tryCall } from "../calls";
import { ignoreDoubleClick } from "../clicks";
import { endpoint, live } from "../host";
import { activeTabOf, scopeOf, type SessionItem } from "../sessions";
import { mergeEvents, Timeline } from "../timeline";
import { showError, Toast } from "../toast";
import type { State, TimelineEvent } from "../types";
import { onSubmit } from "../widgets";
import { Marks } from "./marks";
import { loadPairing, pair, type Pairing, verifyHost } from "./pairing";
import { Picture } from "./picture";
import { ShareButton } from "./share";
import { TerminalPane } from "./terminal";

const PANES = ["Activity", "Marks", "Terminal"];
const RECONNECT_MS = 1000;

function PairingForm(): VNode {
  const submit = onSubmit(async ({ code = "" }) => {
    try {
      await pair(code);
      // Reload without the code in the query, which would bring this form back.
      location.replace(location.pathname);
    } catch (error) {
      showError((error as Error).message);
    }
  });
  const codeFromLink = new URLSearchParams(location.search).get("code") ?? "";
  return (
    <form class="card padded" onSubmit={submit}>
      <h2>Pair with Gateway</h2>
      <p>
        Run <code>gw-browser attach --extension</code>, and enter its code. Agents then work with your sign-ins, in a
        window of their own and in tabs that you share.
      </p>
      <input name="code" aria-label="Code" required autocomplete="off" defaultValue={codeFromLink} />
      <button class="primary">Pair</button>
    </form>
  );
}

function Disconnected(): VNode {
  return (
    <>
      <p class="card padded">Gateway is not running, or no longer knows this browser. Any of its commands starts it.</p>
      <PairingForm />
    </>
  );
}

/**
 * Keeps the panel connected to the paired host, and returns the host's state and timeline. The state is undefined
 * until the host's first message, and null while the connection is lost. The token is set only while the host is
 * verified, so that no call can send it to another program on the host's port.
 */
function useHost(pairing: Pairing): { state: State | null | undefined; events: TimelineEvent[] } {
  const [state, setState] = useState<State | null>();
  const [events, setEvents] = useState<TimelineEvent[]>([]);
  useEffect(() => {
    const reconnectLater = (): void => {
      endpoint.token = "";
      setTimeout(connect, RECONNECT_MS);
    };
    const connect = async (): Promise<void> => {
      const isVerified = await verifyHost(pairing);
      if (!isVerified) {
        setState(null);
        reconnectLater();
        return;
      }
      endpoint.host = pairing.host;
      endpoint.token = pairing.token;
      live.connect();
    };
    live.onState = setState;
    live.onEvents = (updates) => setEvents((old) => mergeEvents(old, updates));
    live.onClose = reconnectLater;
    void connect();
  }, []);
  return { state, events };
}

/** The panel of a paired extension. Its session picker offers only persistent sessions, not isolated ones. */
function Panel({ pairing }: { pairing: Pairing }): VNode | null {
  const { state, events: allEvents } = useHost(pairing);
  const [selectedName, setSelectedName] = useState("");
  const [confirmationId, setConfirmationId] = useState("");
  const [pane, setPane] = useState(PANES[0]);
  const sessions = state?.sessions.filter(({ isolated }) => !isolated) ?? [];
  // Pin the first session, so that a new session cannot replace it under the person's pointer.
  const firstName = sessions[0]?.name ?? "";
  useEffect(() => setSelectedName((selected) => selected || firstName), [firstName]);
  if (state === undefined) return null;
  if (state === null) return <Disconnected />;

  const events = allEvents.filter(({ isolated }) => !isolated);
  const names = [...new Set([...sessions.map(({ name }) => name), ...events.map(({ session }) => session), "default"])];
  const name = names.includes(selectedName) ? selectedName : (names[0] ?? "default");
  const session = sessions.find((listed) => listed.name === name);
  const scope = scopeOf({ name, isolated: false });
  const tab = activeTabOf(session);
  const togglePause = (click: MouseEvent): void => {
    ignoreDoubleClick(click);
    void tryCall("hold", scope, session?.held ? {} : { mode: "paused" });
  };

  // The tab beside the panel may be unrelated, so one confirmation at a time is shown with a picture of its page.
  const confirmation = state.confirmations.find(({ id }) => id === confirmationId) ?? state.confirmations[0];
  const preview = confirmation && { confirmation, picture: <Picture state={state} confirmation={confirmation} /> };
  const showPageOf = (item: SessionItem): void => {
    setConfirmationId(String(item.id));
    if (!item.isolated) setSelectedName(item.session);
  };

  return (
    <>
      <div class="row">
        <select aria-label="Session" value={name} onChange={(event) => setSelectedName(event.currentTarget.value)}>
          {names.map((option) => (
            <option key={option}>{option}</option>
          ))}
        </select>
        <button type="button" onClick={togglePause}>
          {session?.held ? "Resume" : "Pause"}
        </button>
        <ShareButton scope={scope} />
      </div>
      <Banners state={state} session={session} tab={tab} onShow={showPageOf} preview={preview} />
      <div class="row" role="tablist">
        {PANES.map((title) => (
          <button key={title} type="button" role="tab" aria-selected={title === pane} onClick={() => setPane(title)}>
            {title}
          </button>
        ))}
      </div>
      <div class="pane" role="tabpanel" hidden={pane === "Terminal"}>
        {pane === "Activity" && <Timeline events={events.filter((event) => event.session === name)} />}
        {pane === "Marks" && (
          <Marks
            key={tab?.url}
            scope={scope}
            tabDescription={`session ${name}, ${tab?.id} at ${tab?.url}`}
            onSent={() => setPane("Terminal")}
          />
        )}
      </div>
      {/* The terminal is hidden rather than unmounted, so that it survives a switch of panes. */}
      <div class="pane" role="tabpanel" hidden={pane !== "Terminal"}>
        <TerminalPane />
      </div>
    </>
  );
}

async function main(): Promise<void> {
  const pairing = await loadPairing();
  // A pairing link has its code in the query, and may replace an existing pairing.
  const isPairingLink = location.search !== "";
  render(
    <>
      {pairing && !isPairingLink ? <Panel pairing={pairing} /> : <PairingForm />}
      <Toast />
    </>,
    document.body,
  );
}

void main();
