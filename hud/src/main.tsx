// The entry point of the HUD, the web page in which the person watches the agents' sessions and takes them over.

import { render, type VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Banners } from "./banners";
import { Browser } from "./browser";
import { live } from "./host";
import { Inspector } from "./inspector";
import { Manual } from "./manual";
import { NO_SESSION, useSelection } from "./selection";
import { isFrom, type SessionItem } from "./sessions";
import { Settings } from "./settings";
import { mergeEvents, Timeline } from "./timeline";
import { showToast, Toast } from "./toast";
import { restoreTheme, TopBar } from "./topbar";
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

  const { session, tab, selectSession, selectTab, selectItem } = useSelection(state, events);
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
    if (page === "#settings") return <Settings />;
    if (page === "#manual") return <Manual />;
    return (
      <div class="live">
        <Browser session={session} tab={tab} onSelectTab={selectTab} />
        <Timeline events={sessionEvents.filter((event) => event.kind !== "decision")} />
        <Inspector
          session={session}
          tab={tab}
          lastRead={sessionEvents.findLast((event) => event.read)}
          decisions={events.filter((event) => event.kind === "decision")}
        />
      </div>
    );
  };
  return (
    <>
      <TopBar state={state} session={session} events={sessionEvents} page={page} onSelectSession={selectSession} />
      <main>
        <Banners state={state} tab={tab} session={page === "" ? session : undefined} onShow={showPageOf} />
        {renderPage()}
        <Toast />
      </main>
    </>
  );
}

// Remove the link's single-use key from the address bar.
history.replaceState(null, "", `/${location.hash}`);
restoreTheme();
render(<App />, document.body);
