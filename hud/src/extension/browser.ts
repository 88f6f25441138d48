// The browser's own commands, which chrome.debugger does not offer, done with the extension's APIs.

import { cancel } from "./downloads";
import { grant, grantedTargets } from "./grants";
import type { Relay } from "./relay";

export class Unsupported extends Error {}

interface Params {
  targetId: string;
  sessionId: string;
  newWindow?: boolean;
  background?: boolean;
  hidden?: boolean;
  windowId: number;
  bounds: { windowState: "normal" | "minimized" };
  guid: string;
}

async function tabOf(targetId: string): Promise<chrome.tabs.Tab & { id: number }> {
  const tabId = (await grantedTargets()).find(({ id }) => id === targetId)?.tabId;
  if (tabId === undefined) throw new Error("That tab is closed, or is not shared.");
  return { ...(await chrome.tabs.get(tabId)), id: tabId };
}

let ownWindow: number | undefined;

async function open({ newWindow, background, hidden }: Params): Promise<number> {
  if (hidden) throw new Unsupported("it needs a hidden page");
  const url = "about:blank";
  const beside =
    newWindow || ownWindow === undefined
      ? null
      : await chrome.tabs.create({ url, windowId: ownWindow, active: !background }).catch(() => null);
  const tab = beside ?? (await chrome.windows.create({ url, focused: false }))?.tabs?.[0];
  if (tab?.id === undefined) throw new Error("Chrome has opened no tab.");
  ownWindow = tab.windowId;
  await grant(tab.id, "own");
  return tab.id;
}

const accepted = async (): Promise<void> => {};

export const browserCommands: Record<string, (params: Params, relay: Relay) => Promise<object | void>> = {
  // The relay tells of popups and downloads unasked.
  "Target.setAutoAttach": accepted,
  "Browser.setDownloadBehavior": accepted,
  "Browser.getVersion": async () => ({
    product: /Chrome\/[\d.]+/.exec(navigator.userAgent)?.[0],
    userAgent: navigator.userAgent,
  }),
  "Browser.cancelDownload": ({ guid }) => cancel(guid),
  "Target.getTargets": async () => ({
    targetInfos: (await grantedTargets()).map(({ id, title, url }) => ({ targetId: id, type: "page", title, url })),
  }),
  "Target.createTarget": async (params, relay) => ({ targetId: await relay.attach(await open(params)) }),
  "Target.attachToTarget": async ({ targetId }, relay) => ({
    sessionId: await relay.attach((await tabOf(targetId)).id),
  }),
  "Target.detachFromTarget": async ({ sessionId }, relay) => relay.release((await tabOf(sessionId)).id),
  "Target.activateTarget": async ({ targetId }) =>
    void (await chrome.tabs.update((await tabOf(targetId)).id, { active: true })),
  "Target.closeTarget": async ({ targetId }) => {
    const { id } = await tabOf(targetId);
    // A browser ends with its last window.
    if ((await chrome.tabs.query({})).length === 1) await chrome.tabs.create({ url: "about:blank" });
    await chrome.tabs.remove(id);
  },
  "Browser.getWindowForTarget": async ({ targetId }) => {
    const { id, state } = await chrome.windows.get((await tabOf(targetId)).windowId);
    return { windowId: id, bounds: { windowState: state } };
  },
  "Browser.setWindowBounds": async ({ windowId, bounds }) =>
    void (await chrome.windows.update(windowId, { state: bounds.windowState })),
  "Storage.getCookies": async (_, relay) => {
    const tab = relay.anyTab();
    if (!tab) throw new Error("There is no tab.");
    return chrome.debugger.sendCommand({ tabId: tab.tabId }, "Storage.getCookies");
  },
};
