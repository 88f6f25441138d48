import { render, type VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { type Asker, Banners, isFrom } from "./banners";
import { Browser } from "./browser";
import { live, scopeOf } from "./host";
import { Inspector } from "./inspector";
import { Manual } from "./manual";
import { attempt, Icon, IconButton, Toast, toast } from "./parts";
import { Settings } from "./settings";
import { merged, Timeline } from "./timeline";
import type { Session, State, Tab, TimelineEvent } from "./types";

const PAGES = { "": "Live", "#settings": "Settings", "#manual": "Manual" };
const NO_SESSION: Session = { name: "default", isolated: false, held: "", recording: false, tabs: [] };
const openedAt = Date.now();

function switchTheme(): void {
  const { dataset } = document.documentElement;
  const dark = dataset["theme"] ? dataset["theme"] === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  localStorage.setItem("theme", (dataset["theme"] = dark ? "light" : "dark"));
}

function statusOf(state: State | null, session: Session, events: TimelineEvent[]): [tone: string, text: string] {
  if (!state) return ["off", "Not connected"];
  if (session.held) return ["person", session.held === "paused" ? "Paused" : "You have control"];
  if ([...state.requests, ...state.confirmations].some((one) => isFrom(one, session))) return ["person", "Needs you"];
  return events.some((event) => event.kind === "call" && event.millis === null)
    ? ["busy", "Working"]
    : ["idle", "Idle"];
}

const situationOf = (session: Session): string =>
  scopeOf(
    session,
    session.tabs.find((one) => one.isActive),
  );

function Controls({ session }: { session: Session }): VNode {
  const hold = (mode?: string) => () => void attempt("hold", scopeOf(session), { mode });
  return (
    <div class="controls">
      {session.held !== "paused" && (
        <button type="button" onClick={hold("paused")}>
          <Icon name="pause" /> Pause
        </button>
      )}
      <button type="button" class="primary" onClick={hold(session.held ? undefined : "taken")}>
        <Icon name={session.held ? "play" : "pointer"} /> {session.held ? "Hand back" : "Take over"}
      </button>
    </div>
  );
}

function App(): VNode {
  const [state, setState] = useState<State | null>();
  const [events, setEvents] = useState<TimelineEvent[]>([]);
  const [chosen, choose] = useState("");
  const [picked, pick] = useState({ id: "", situation: "" });
  const [page, setPage] = useState(location.hash);
  useEffect(() => {
    live.onState = setState;
    live.onEvents = (fresh) => {
      for (const event of fresh)
        if (event.kind === "notice" && event.at > openedAt) toast(`${event.name}: ${event.asked}`);
      setEvents((old) => merged(old, fresh));
    };
    live.connect();
    addEventListener("hashchange", () => setPage(location.hash));
  }, []);

  const sessions = state?.sessions ?? [];
  const sessionOf = (asker?: Asker): Session | undefined => asker && sessions.find((one) => isFrom(asker, one));
  const mostUrgent = sessionOf(state?.requests[0]) ?? sessionOf(state?.confirmations[0]) ?? sessionOf(events.at(-1));
  const session = sessions.find((one) => scopeOf(one) === chosen) ?? mostUrgent ?? sessions[0] ?? NO_SESSION;
  // The choice stays, so that another session's call cannot put its page under the person's pointer.
  useEffect(() => void (session !== NO_SESSION && choose(scopeOf(session))), [scopeOf(session), sessions.length]);
  const active = session.tabs.find((one) => one.isActive);
  // The person's choice of a tab lasts while its session is shown and has the same active tab.
  const situation = situationOf(session);
  const setTabId = (id: string): void => pick({ id, situation });
  useEffect(() => pick((last) => (last.situation === situation ? last : { id: "", situation })), [situation]);
  const tabWith = (id?: string): Tab | undefined => session.tabs.find((one) => one.id === id);
  const tabInQuestion = tabWith(state?.confirmations.find((one) => isFrom(one, session) && tabWith(one.tab))?.tab);
  const pickedTab = picked.situation === situation ? tabWith(picked.id) : undefined;
  const tab = pickedTab ?? tabInQuestion ?? session.tabs.find((one) => one.inUse) ?? active;
  // While the person has the session, an agent that reads another tab must not put that under their pointer.
  useEffect(() => setTabId(session.held ? (tab?.id ?? "") : ""), [session.held]);
  const own = events.filter(
    (event) => session === NO_SESSION || (event.session === session.name && event.isolated === session.isolated),
  );
  const waiting = (state?.requests.length ?? 0) + (state?.confirmations.length ?? 0);
  useEffect(() => void (document.title = waiting ? `(${waiting}) Gateway needs you` : "Gateway"), [waiting]);
  const [tone, status] = statusOf(state ?? null, session, own);
  const show = (asker: Asker): void => {
    const wanted = sessionOf(asker) ?? session;
    choose(scopeOf(wanted));
    pick({ id: asker.tab ?? "", situation: situationOf(wanted) });
    location.hash = "";
  };

  return (
    <>
      <header class="top">
        <h1>
          <img src="/icon.svg" alt="" /> Gateway
        </h1>
        <nav aria-label="Pages">
          {Object.entries(PAGES).map(([hash, name]) => (
            <a key={hash} href={hash || "#"} aria-current={hash === page ? "page" : undefined}>
              {name}
            </a>
          ))}
        </nav>
        <div class="whose">
          <select aria-label="Session" value={scopeOf(session)} onChange={(event) => choose(event.currentTarget.value)}>
            {(sessions.length > 0 ? sessions : [session]).map((one) => (
              <option key={scopeOf(one)} value={scopeOf(one)}>
                {one.name + (one.isolated ? " (isolated)" : "") + (one.held && " (yours)")}
              </option>
            ))}
          </select>
          <span class={`pill ${tone}`}>{status}</span>
          {session.recording && <span class="pill off">Recording</span>}
        </div>
        <Controls session={session} />
        <IconButton icon="theme" label="Switch between light and dark" onClick={switchTheme} />
      </header>
      <main>
        <Banners state={state} tab={tab} session={page === "" ? session : undefined} show={show} />
        {page === "#settings" ? (
          <Settings />
        ) : page === "#manual" ? (
          <Manual />
        ) : (
          <div class="live">
            <Browser session={session} tab={tab} view={setTabId} />
            <Timeline events={own.filter((event) => event.kind !== "decision")} />
            <Inspector
              session={session}
              tab={tab}
              read={own.findLast((event) => event.read)}
              decisions={events.filter((event) => event.kind === "decision")}
            />
          </div>
        )}
        <Toast />
      </main>
    </>
  );
}

history.replaceState(null, "", `/${location.hash}`);
document.documentElement.dataset["theme"] = localStorage.getItem("theme") ?? "";
render(<App />, document.body);
