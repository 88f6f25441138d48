// The extension's service worker. It keeps a relay connected to the paired host, and passes Chrome's events to it.

import { endpoint, openSocket } from "../host";
import { closeIfOnlyCover } from "./cover";
import { type DownloadEvent, relayDownloadEvent } from "./downloads";
import { loadGrants, revoke, tabIdOf } from "./grants";
import { loadPairing, type Pairing, verifyHost } from "./pairing";
import { detachAll, Relay } from "./relay";

/** The delay before trying again when the host does not answer. */
const RETRY_MS = 1000;
/** The delay before reconnecting when a connection has closed. */
const RECONNECT_MS = 100;
/** Chrome suspends a service worker after 30 s with no event or message. */
const KEEP_ALIVE_MS = 20_000;

let socket: WebSocket | undefined;
let relay: Relay | undefined;
let connecting = false;
let retryTimer = 0;

/** Connects to the paired host, unless there is a connection already. It retries while the host is down. */
async function connect(): Promise<void> {
  if (connecting || socket) return;
  connecting = true;
  clearTimeout(retryTimer);
  const pairing = await loadPairing();
  if (pairing && (await verifyHost(pairing))) {
    await detachAll();
    openRelay(pairing);
  } else if (pairing) {
    retryTimer = setTimeout(connect, RETRY_MS);
  }
  connecting = false;
}

function openRelay(pairing: Pairing): void {
  endpoint.host = pairing.host;
  const opened = openSocket("/relay", pairing.token);
  socket = opened;
  relay = new Relay(opened);
  const keepAlive = setInterval(() => {
    if (opened.readyState === WebSocket.OPEN) opened.send("");
  }, KEEP_ALIVE_MS);
  opened.addEventListener("close", async () => {
    clearInterval(keepAlive);
    socket = undefined;
    relay?.close();
    relay = undefined;
    await detachAll();
    retryTimer = setTimeout(connect, RECONNECT_MS);
  });
}

/** Shows the number of granted tabs on the extension's toolbar icon. */
async function updateBadge(): Promise<void> {
  const { size } = await loadGrants();
  await chrome.action.setBadgeText({ text: size > 0 ? String(size) : "" });
}

chrome.debugger.onEvent.addListener((source, method, params) => {
  if (!relay) return;
  if (method.startsWith("Page.download")) void relayDownloadEvent(relay, method, params as DownloadEvent);
  else relay.onEvent(source, method, params);
});

// Chrome gives the reason "target_closed" also for a tab that is still open, but shows what an extension may not debug.
chrome.debugger.onDetach.addListener(({ tabId = chrome.tabs.TAB_ID_NONE }, reason) => {
  if (reason === "canceled_by_user") void onCancel();
  else relay?.onDetach(tabId);
});

/** The person has pressed Cancel in Chrome's debugging bar. That also covers the tabs that are detached just now. */
async function onCancel(): Promise<void> {
  await relay?.releaseAll();
  const grants = await loadGrants();
  await Promise.all([...grants.keys()].map(revoke));
}

chrome.tabs.onRemoved.addListener((tabId, { windowId, isWindowClosing }) => {
  void revoke(tabId);
  if (!isWindowClosing) void closeIfOnlyCover(windowId);
});

chrome.webNavigation.onCreatedNavigationTarget.addListener(({ sourceTabId, tabId }) => {
  void relay?.onPopup(sourceTabId, tabId);
});

// The grants have changed, here or in the side panel.
chrome.storage.session.onChanged.addListener((changes) => {
  for (const [key, change] of Object.entries(changes)) {
    const isRevoked = !change.newValue;
    if (isRevoked) void relay?.release(tabIdOf(key));
  }
  void updateBadge();
});

// The pairing has changed. Closing the socket causes a reconnection, which uses the new pairing.
chrome.storage.local.onChanged.addListener(() => {
  if (socket) socket.close();
  else void connect();
});

// A suspended worker's timers do not fire. These events wake the worker, so that it can connect again.
for (const event of [chrome.alarms.onAlarm, chrome.runtime.onStartup, chrome.tabs.onActivated]) {
  event.addListener(() => void connect());
}
void chrome.alarms.create("connect", { periodInMinutes: 0.5 });

void chrome.sidePanel.setPanelBehavior({ openPanelOnActionClick: true });
void connect();
