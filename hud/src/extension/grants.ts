// The tabs that the host may work: those that it has opened, those that they have opened, and those that the person has shared.
// They are kept in the session's storage, since the worker forgets all else when it sleeps.

export type Grant = "own" | "shared";

const keyOf = (tabId: number): string => `tab:${tabId}`;

export const grant = (tabId: number, kind: Grant): Promise<void> =>
  chrome.storage.session.set({ [keyOf(tabId)]: kind });
export const revoke = (tabId: number): Promise<void> => chrome.storage.session.remove(keyOf(tabId));

export async function grants(): Promise<Map<number, Grant>> {
  const all = await chrome.storage.session.get<Record<string, Grant>>(null);
  return new Map(Object.entries(all).map(([key, kind]) => [Number(key.slice(4)), kind]));
}

export async function grantedTargets(): Promise<chrome.debugger.TargetInfo[]> {
  const [granted, all] = await Promise.all([grants(), chrome.debugger.getTargets()]);
  return all.filter(({ tabId }) => tabId !== undefined && granted.has(tabId));
}
