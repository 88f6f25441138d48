// Identifying sessions and tabs, in calls to the host and in the host's messages.

import type { Session, Tab } from "./types";

/** Something that belongs to a session: a help request, a confirmation or a timeline event. */
export interface SessionItem {
  id?: string | number;
  session: string;
  isolated?: boolean;
  tab?: string;
}

/** Returns a scope: the URL query that tells the host which session, and optionally which tab, a call is for. */
export function scopeOf(session: Pick<Session, "name" | "isolated">, tab?: Tab): string {
  const query = new URLSearchParams({ session: session.name, isolated: String(session.isolated) });
  if (tab) query.set("tab", tab.id);
  return query.toString();
}

/** Returns the scope of the session that an item belongs to. */
export function sessionScopeOf(item: SessionItem): string {
  return scopeOf({ name: item.session, isolated: Boolean(item.isolated) });
}

/** Returns the display name of the session that an item belongs to. */
export function sessionLabelOf(item: SessionItem): string {
  return item.isolated ? `${item.session} (isolated)` : item.session;
}

/** Reports whether an item belongs to a session. An isolated session and a persistent session may share a name. */
export function isFrom(item: SessionItem, session: Session | undefined): boolean {
  return item.session === session?.name && Boolean(item.isolated) === session.isolated;
}

/** Returns the session that an item belongs to, if there is an item and its session is listed. */
export function findSession(sessions: Session[], item: SessionItem | undefined): Session | undefined {
  return item && sessions.find((session) => isFrom(item, session));
}

/** Returns the session's tab with the given ID, if that tab is open. */
export function findTab(session: Session | undefined, id: string | undefined): Tab | undefined {
  return session?.tabs.find((tab) => tab.id === id);
}

/** Returns the session's active tab, if it has any tabs. */
export function activeTabOf(session: Session | undefined): Tab | undefined {
  return session?.tabs.find((tab) => tab.isActive);
}
