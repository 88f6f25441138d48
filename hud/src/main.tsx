// The entry point of the HUD, the web page in which the person watches the agents' sessions and takes them over.

import { render, type VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Banners } from "./banners";
import { CopyDialog } from "./copy";
import { live } from "./host";
import { LivePage } from "./livepage";
import { Manual } from "./manual";
import { loadPreferences } from "./preferences";
import { NO_SESSION, useSelection } from "./selection";
import { isFrom, type SessionItem } from "./sessions";
import { Settings } from "./settings";
import { mergeEvents } from "./timeline";
import { showToast, Toast } from "./toast";
import { TopBar } from "./topbar";
import type { State, TimelineEvent } from "./types";

const openedAt = Date.now();

/** Shows notices in the toast, except those from before the HUD was opened, which the host also sends. */
function announceNotices(events: TimelineEvent[]): void {
  for (const event of events) {
    if (event.kind === "notice" && event.at > openedAt) showToast(`${event.name}: ${event.asked}`);
  }
}

function App(): VNode {
  const [state, setState] = useState<State | null>();
  const [events, setEvents] = useState<TimelineEvent[]>([]);
  const [page, setPage] = useState(location.hash);
  useEffect(() => {
    live.onState = setState;
    live.onEvents = (updates) => {
      announceNotices(updates);
      setEvents((old) => mergeEvents(old, updates));
    };
    live.connect();
    addEventListener("hashchange", () => setPage(location.hash));
  }, []);

  const selection = useSelection(state, events);
  const { session, tab, selectSession, selectItem } = selection;
  const sessionEvents = session === NO_SESSION ? events : events.filter((event) => isFrom(event, session));
  const showPageOf = (item: SessionItem): void => {
    selectItem(item);
    location.hash = "";
  };

  const waitingCount = state ? state.requests.length + state.confirmations.length : 0;
  useEffect(() => {
    document.title = waitingCount > 0 ? `(${waitingCount}) Gateway needs you` : "Gateway";
  }, [waitingCount]);

  const renderPage = (): VNode => {
    if (page === "#settings") return <Settings trouble={state?.trouble} />;
    if (page === "#manual") return <Manual />;
    const decisions = events.filter((event) => event.kind === "decision");
    return <LivePage selection={selection} events={sessionEvents} decisions={decisions} />;
  };
  return (
    <>
      <TopBar state={state} session={session} events={sessionEvents} page={page} onSelectSession={selectSession} />
      <main>
        <Banners state={state} tab={tab} session={page === "" ? session : undefined} onShow={showPageOf} />
        {renderPage()}
        <CopyDialog />
        <Toast />
      </main>
    </>
  );
}

// Remove the link's single-use key from the address bar.
history.replaceState(null, "", `/${location.hash}`);
void loadPreferences().then(() => render(<App />, document.body));
