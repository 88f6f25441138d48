// The service worker: it keeps a connection to the paired host, and is woken to make that again.

import { socketTo, way } from "../host";
import { onDownload } from "./downloads";
import { grants, revoke } from "./grants";
import { isGenuine, stored } from "./pairing";
import { detachAll, Relay } from "./relay";

const RETRY_MS = 1000;
/** Chrome ends a worker after 30 s with no event or message. */
const AWAKE_MS = 20_000;

let [socket, relay]: [WebSocket?, Relay?] = [];
let [connecting, retry] = [false, 0];

async function connect(): Promise<void> {
  if (connecting || socket) return;
  connecting = true;
  clearTimeout(retry);
  const pairing = await stored();
  if (pairing && (await isGenuine(pairing))) {
    await detachAll();
    way.host = pairing.host;
    const own = (socket = socketTo("/relay", pairing.token));
    const awake = setInterval(() => own.readyState === WebSocket.OPEN && own.send(""), AWAKE_MS);
    relay = new Relay(own);
    own.addEventListener("close", () => {
      clearInterval(awake);
      socket = relay = undefined;
      void detachAll().then(() => (retry = setTimeout(connect, RETRY_MS / 10)));
    });
  } else if (pairing) {
    retry = setTimeout(connect, RETRY_MS);
  }
  connecting = false;
}

chrome.debugger.onEvent.addListener((source, method, params) => {
  if (relay && method.startsWith("Page.download")) void onDownload(relay, method, params as { guid: string });
  else relay?.onEvent(source, method, params);
});
// The tab has closed, or the person has cancelled the debugging in Chrome's own bar.
chrome.debugger.onDetach.addListener(({ tabId = -1 }) => void (relay?.release(tabId) ?? revoke(tabId)));
chrome.tabs.onRemoved.addListener((tabId) => void revoke(tabId));
chrome.webNavigation.onCreatedNavigationTarget.addListener(
  ({ sourceTabId, tabId }) => void relay?.onPopup(sourceTabId, tabId),
);
chrome.storage.session.onChanged.addListener((changes) => {
  for (const [key, { newValue }] of Object.entries(changes)) if (!newValue) void relay?.release(Number(key.slice(4)));
  void grants().then(({ size }) => chrome.action.setBadgeText({ text: size ? String(size) : "" }));
});
chrome.storage.local.onChanged.addListener(() => (socket ? socket.close() : void connect()));
for (const event of [chrome.alarms.onAlarm, chrome.runtime.onStartup, chrome.tabs.onActivated])
  event.addListener(() => void connect());
void chrome.alarms.create("connect", { periodInMinutes: 0.5 });
void chrome.sidePanel.setPanelBehavior({ openPanelOnActionClick: true });
void connect();
