// Decides which session and tab the HUD displays. The HUD follows the agents, but never swaps the page under the
// person's pointer.

import { useEffect, useRef, useState } from "preact/hooks";
import { activeTabOf, findSession, findTab, isFrom, scopeOf, type SessionItem } from "./sessions";
import type { Session, State, Tab, TimelineEvent } from "./types";

/** Stands in for the displayed session while the host lists none. */
export const NO_SESSION: Session = { name: "default", isolated: false, held: "", recording: false, tabs: [] };

/** The displayed session and tab, and the functions that change them. */
export interface Selection {
  session: Session;
  tab: Tab | undefined;
  /** Displays the session that has the given scope. */
  selectSession: (scope: string) => void;
  /** Displays a tab of the displayed session. With "", the HUD follows the agent again. */
  selectTab: (id: string) => void;
  /** Displays the session and tab that a request or a confirmation is about. */
  selectItem: (item: SessionItem) => void;
}

/** What the person has selected. A tab stays selected only while its session has the same `activeScope`. */
interface Stored {
  scope: string;
  tab: { id: string; activeScope: string };
}

/** The selection is kept in this browser tab's storage, so that it survives a reload. */
const STORAGE_KEY = "selection";

function readStored(): Stored {
  const nothing: Stored = { scope: "", tab: { id: "", activeScope: "" } };
  return (JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "null") as Stored | null) ?? nothing;
}

/** Returns a key that changes whenever the session or its active tab does. */
function activeScopeOf(session: Session): string {
  return scopeOf(session, activeTabOf(session));
}

/** Returns the session to display if none is selected: one that the person holds or is needed in, or the last to act. */
function defaultSession(state: State | null | undefined, events: TimelineEvent[]): Session {
  const sessions = state?.sessions ?? [];
  return (
    sessions.find((session) => session.held === "taken") ??
    findSession(sessions, state?.requests[0]) ??
    findSession(sessions, state?.confirmations[0]) ??
    findSession(sessions, events.at(-1)) ??
    sessions.find((session) => session.tabs.length > 0 || session.held || session.recording) ??
    NO_SESSION
  );
}

/** Returns the tab to display if none is selected: one that awaits a confirmation, or else the agent's. */
function defaultTab(state: State | null | undefined, session: Session): Tab | undefined {
  const confirmation = state?.confirmations.find((item) => isFrom(item, session) && findTab(session, item.tab));
  return findTab(session, confirmation?.tab) ?? session.tabs.find((tab) => tab.inUse) ?? activeTabOf(session);
}

/** Tracks the displayed session and tab as the host's state changes. */
export function useSelection(state: State | null | undefined, events: TimelineEvent[]): Selection {
  const [selectedScope, selectSession] = useState(() => readStored().scope);
  const [selectedTab, setSelectedTab] = useState(() => readStored().tab);
  useEffect(() => {
    const stored: Stored = { scope: selectedScope, tab: selectedTab };
    sessionStorage.setItem(STORAGE_KEY, JSON.stringify(stored));
  }, [selectedScope, selectedTab]);

  const sessions = state?.sessions ?? [];
  const session = sessions.find((listed) => scopeOf(listed) === selectedScope) ?? defaultSession(state, events);
  // Pin the displayed session, so that another session's call cannot put its page under the person's pointer.
  useEffect(() => {
    if (session !== NO_SESSION) selectSession(scopeOf(session));
  }, [scopeOf(session), sessions.length]);

  // A tab stays selected only while its session is displayed and has the same active tab.
  const activeScope = activeScopeOf(session);
  const selectTab = (id: string): void => setSelectedTab({ id, activeScope });
  useEffect(() => {
    if (state) setSelectedTab((last) => (last.activeScope === activeScope ? last : { id: "", activeScope }));
  }, [activeScope]);
  const validSelection = selectedTab.activeScope === activeScope ? findTab(session, selectedTab.id) : undefined;
  const tab = validSelection ?? defaultTab(state, session);

  // Pin the displayed tab while the person holds the session, since the agent can still read other tabs.
  const wasHeld = useRef(false);
  useEffect(() => {
    if (!state) return;
    if (session.held && tab) selectTab(tab.id);
    else if (wasHeld.current) selectTab("");
    wasHeld.current = Boolean(session.held);
  }, [session.held]);

  const selectItem = (item: SessionItem): void => {
    const itemSession = findSession(sessions, item) ?? session;
    selectSession(scopeOf(itemSession));
    setSelectedTab({ id: item.tab ?? "", activeScope: activeScopeOf(itemSession) });
  };
  return { session, tab, selectSession, selectTab, selectItem };
}
