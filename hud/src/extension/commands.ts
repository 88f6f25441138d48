// Emulates the browser-level DevTools commands with extension APIs, since chrome.debugger only reaches single tabs.

import { openCoveredWindow } from "./cover";
import { cancelDownload } from "./downloads";
import { grant, grantedTargets } from "./grants";
import type { Relay } from "./relay";

/** Thrown for a command that the extension cannot perform. The message gives the reason. */
export class UnsupportedError extends Error {}

/** The parameters of all the emulated commands. Each command gets only its own. */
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

const BLANK_URL = "about:blank";

/** The window in which the host's latest tab was opened. */
let hostWindowId: number | undefined;

/** Returns the tab with a DevTools target ID. It throws unless the host has been granted that tab. */
async function grantedTab(targetId: string): Promise<chrome.tabs.Tab & { id: number }> {
  const targets = await grantedTargets();
  const tabId = targets.find(({ id }) => id === targetId)?.tabId;
  if (tabId === undefined) throw new Error("That tab is closed, or is not shared.");
  const tab = await chrome.tabs.get(tabId);
  return { ...tab, id: tabId };
}

/** Opens a blank tab in the host's window. It opens a new window if asked to, or if the host has none open. */
async function openBlankTab({ newWindow, background }: Params): Promise<chrome.tabs.Tab | undefined> {
  const openIn = (windowId?: number) => chrome.tabs.create({ url: BLANK_URL, windowId, active: !background });
  if (!newWindow && hostWindowId !== undefined) {
    const tab = await openIn(hostWindowId).catch(() => null);
    if (tab) return tab;
  }
  return openIn(await openCoveredWindow());
}

async function createTarget(params: Params, relay: Relay): Promise<object> {
  if (params.hidden) throw new UnsupportedError("it needs a hidden page");
  const tab = await openBlankTab(params);
  if (tab?.id === undefined) throw new Error("Chrome has opened no tab.");
  hostWindowId = tab.windowId;
  await grant(tab.id, "own");
  return { targetId: await relay.attach(tab.id) };
}

async function doNothing(): Promise<void> {}

/** The emulated commands, by method name. */
export const browserCommands: Record<string, (params: Params, relay: Relay) => Promise<object | void>> = {
  // The relay always reports popups and downloads, so these two have nothing to enable.
  "Target.setAutoAttach": doNothing,
  "Browser.setDownloadBehavior": doNothing,
  "Browser.getVersion": async () => ({
    product: /Chrome\/[\d.]+/.exec(navigator.userAgent)?.[0],
    userAgent: navigator.userAgent,
  }),
  "Browser.cancelDownload": ({ guid }) => cancelDownload(guid),
  "Target.getTargets": async () => {
    const targets = await grantedTargets();
    return { targetInfos: targets.map(({ id, title, url }) => ({ targetId: id, type: "page", title, url })) };
  },
  "Target.createTarget": createTarget,
  "Target.attachToTarget": async ({ targetId }, relay) => {
    const tab = await grantedTab(targetId);
    return { sessionId: await relay.attach(tab.id) };
  },
  "Target.detachFromTarget": async ({ sessionId }, relay) => {
    // The relay uses a tab's target ID as its session ID.
    const tab = await grantedTab(sessionId);
    await relay.release(tab.id);
  },
  "Target.activateTarget": async ({ targetId }) => {
    const tab = await grantedTab(targetId);
    await chrome.tabs.update(tab.id, { active: true });
    await chrome.windows.update(tab.windowId, { focused: true });
  },
  "Target.closeTarget": async ({ targetId }) => {
    const tab = await grantedTab(targetId);
    // Closing the last tab would quit the person's browser.
    const openTabs = await chrome.tabs.query({});
    if (openTabs.length === 1) await chrome.tabs.create({ url: BLANK_URL });
    await chrome.tabs.remove(tab.id);
  },
  "Browser.getWindowForTarget": async ({ targetId }) => {
    const tab = await grantedTab(targetId);
    const { id, state } = await chrome.windows.get(tab.windowId);
    return { windowId: id, bounds: { windowState: state } };
  },
  "Browser.setWindowBounds": async ({ windowId, bounds }) => {
    await chrome.windows.update(windowId, { state: bounds.windowState });
  },
  "Storage.getCookies": async (_, relay) => {
    const tabId = relay.anyAttachedTabId();
    if (tabId === undefined) throw new Error("There is no tab.");
    return chrome.debugger.sendCommand({ tabId }, "Storage.getCookies");
  },
};
