// The list of tabs that the host may control. It is kept in chrome.storage.session, since the service worker loses
// its variables whenever Chrome suspends it.

/** Why the host may control a tab: "own" for a tab that the host opened and its popups, "shared" for the person's. */
export type Grant = "own" | "shared";

const KEY_PREFIX = "tab:";

/** Returns the ID of the tab that a storage key is for. */
export function tabIdOf(key: string): number {
  return Number(key.slice(KEY_PREFIX.length));
}

/** Lets the host control a tab. */
export function grant(tabId: number, kind: Grant): Promise<void> {
  return chrome.storage.session.set({ [KEY_PREFIX + tabId]: kind });
}

/** Withdraws a tab's grant. The service worker sees the change, and detaches from the tab. */
export function revoke(tabId: number): Promise<void> {
  return chrome.storage.session.remove(KEY_PREFIX + tabId);
}

/** Returns all grants, by tab ID. */
export async function loadGrants(): Promise<Map<number, Grant>> {
  const stored = await chrome.storage.session.get<Record<string, Grant>>(null);
  return new Map(Object.entries(stored).map(([key, kind]) => [tabIdOf(key), kind]));
}

/** Returns the DevTools targets of the granted tabs. */
export async function grantedTargets(): Promise<chrome.debugger.TargetInfo[]> {
  const [grants, targets] = await Promise.all([loadGrants(), chrome.debugger.getTargets()]);
  return targets.filter(({ tabId }) => tabId !== undefined && grants.has(tabId));
}
