// The side panel.

import { render, type VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { type Asker, Banners } from "../banners";
import { live, scopeOf, way } from "../host";
import { attempt, onSubmit, Toast, toast } from "../parts";
import { merged, Timeline } from "../timeline";
import type { State, TimelineEvent } from "../types";
import { type Grant, grant, grantedTargets, grants, revoke } from "./grants";
import { Marks } from "./marks";
import { isGenuine, pair, type Pairing, stored } from "./pairing";
import { Picture } from "./picture";
import { Shell } from "./terminal";

const PANES = ["Activity", "Marks", "Terminal"];
const RETRY_MS = 1000;

function Pair(): VNode {
  const submit = onSubmit(({ code = "" }) =>
    pair(code).then(
      () => location.replace(location.pathname),
      (error: Error) => toast(error.message, true),
    ),
  );
  return (
    <form class="card padded" onSubmit={submit}>
      <h2>Pair with Gateway</h2>
      <p>
        Run <code>gw-browser attach --extension</code>, and enter its code. Agents then work with your sign-ins, in a
        window of their own and in tabs that you share.
      </p>
      <input
        name="code"
        aria-label="Code"
        required
        autocomplete="off"
        defaultValue={new URLSearchParams(location.search).get("code") ?? ""}
      />
      <button class="primary">Pair</button>
    </form>
  );
}

/** Shares the tab beside the panel, or takes it back. */
function Sharing({ scope }: { scope: string }): VNode {
  const [front, setFront] = useState<{ id: number; granted: Grant | undefined }>();
  useEffect(() => {
    const look = async (): Promise<void> => {
      const [[tab], all] = await Promise.all([chrome.tabs.query({ active: true, currentWindow: true }), grants()]);
      setFront(tab?.id === undefined ? undefined : { id: tab.id, granted: all.get(tab.id) });
    };
    for (const event of [chrome.tabs.onActivated, chrome.storage.session.onChanged])
      event.addListener(() => void look());
    void look();
  }, []);
  const share = async (tabId: number): Promise<void> => {
    await grant(tabId, "shared");
    const tab = (await grantedTargets()).find((target) => target.tabId === tabId)?.id ?? "none";
    if (!(await attempt("share", scope, { tab }))) await revoke(tabId);
  };
  return (
    <button
      type="button"
      class="primary"
      disabled={!front}
      onClick={() => front && void (front.granted ? revoke(front.id) : share(front.id))}
    >
      {front?.granted ? "Take this tab back" : "Share this tab"}
    </button>
  );
}

function Paired({ pairing }: { pairing: Pairing }): VNode {
  const [state, setState] = useState<State | null>();
  const [events, setEvents] = useState<TimelineEvent[]>([]);
  const [chosen, choose] = useState("");
  const [confirmationId, setConfirmationId] = useState("");
  const [pane, setPane] = useState(PANES[0]);
  useEffect(() => {
    const connect = async (): Promise<void> => {
      Object.assign(way, (await isGenuine(pairing)) ? pairing : { token: "" });
      if (way.token) return live.connect();
      setState(null);
      live.onClose();
    };
    live.onState = setState;
    live.onEvents = (fresh) => setEvents((old) => merged(old, fresh));
    live.onClose = () => {
      way.token = "";
      setTimeout(connect, RETRY_MS);
    };
    void connect();
  }, []);
  // The choice stays, so that a new session cannot take the place of the one under the person's pointer.
  const firstSession = state?.sessions.find((one) => !one.isolated)?.name;
  useEffect(() => choose((last) => last || (firstSession ?? "")), [firstSession]);
  if (!state) return state === null ? <Away /> : <></>;
  const names = [
    ...new Set([
      ...state.sessions.filter((one) => !one.isolated).map((one) => one.name),
      ...events.filter((one) => !one.isolated).map((one) => one.session),
      "default",
    ]),
  ];
  const name = names.includes(chosen) ? chosen : (names[0] ?? "default");
  const [session, scope] = [
    state.sessions.find((one) => one.name === name && !one.isolated),
    scopeOf({ name, isolated: false }),
  ];
  const tab = session?.tabs.find((one) => one.isActive);
  // The tab beside the panel may be any, so one confirmation at a time is shown with a picture of its own page.
  const confirmation = state.confirmations.find((one) => one.id === confirmationId) ?? state.confirmations[0];
  const show = (asker: Asker): void => {
    setConfirmationId(String(asker.id));
    if (!asker.isolated) choose(asker.session);
  };
  return (
    <>
      <div class="row">
        <select aria-label="Session" value={name} onChange={(event) => choose(event.currentTarget.value)}>
          {names.map((one) => (
            <option key={one}>{one}</option>
          ))}
        </select>
        <button type="button" onClick={() => void attempt("hold", scope, session?.held ? {} : { mode: "paused" })}>
          {session?.held ? "Resume" : "Pause"}
        </button>
        <Sharing scope={scope} />
      </div>
      <Banners
        state={state}
        session={session}
        tab={tab}
        show={show}
        pictured={confirmation && { confirmation, picture: <Picture state={state} asked={confirmation} /> }}
      />
      <div class="row" role="tablist">
        {PANES.map((one) => (
          <button key={one} type="button" role="tab" aria-selected={one === pane} onClick={() => setPane(one)}>
            {one}
          </button>
        ))}
      </div>
      <div class="pane" role="tabpanel" hidden={pane === "Terminal"}>
        {pane === "Activity" && (
          <Timeline events={events.filter((event) => event.session === name && !event.isolated)} />
        )}
        {pane === "Marks" && (
          <Marks
            key={tab?.url}
            scope={scope}
            place={`session ${name}, ${tab?.id} at ${tab?.url}`}
            onSent={() => setPane("Terminal")}
          />
        )}
      </div>
      <div class="pane" role="tabpanel" hidden={pane !== "Terminal"}>
        <Shell />
      </div>
    </>
  );
}

function Away(): VNode {
  return (
    <>
      <p class="card padded">Gateway is not running, or no longer knows this browser. Any of its commands starts it.</p>
      <Pair />
    </>
  );
}

void stored().then((pairing) =>
  render(
    <>
      {pairing && !location.search ? <Paired pairing={pairing} /> : <Pair />}
      <Toast />
    </>,
    document.body,
  ),
);
