// Relays downloads to the host. DevTools events identify a download by a GUID, but only chrome.downloads knows the
// file's path and can cancel the download. The two share no ID, so they are matched by URL and start time.

import type { Relay } from "./relay";

/** The parameters of Page.downloadWillBegin, which has `url`, or of Page.downloadProgress, which has `state`. */
export type DownloadEvent = {
  guid: string;
  url?: string;
  state?: string;
};

/** How long before its DevTools event a download may have started, according to chrome.downloads. */
const START_TOLERANCE_MS = 2000;

/** The downloads in progress, by GUID. */
const activeDownloads = new Map<string, { url: string; startedAt: number }>();

/** Returns the chrome.downloads item that has the download's URL and the nearest start time. */
async function findItem(guid: string): Promise<chrome.downloads.DownloadItem | undefined> {
  const download = activeDownloads.get(guid);
  if (!download) return undefined;
  const startedAfter = new Date(download.startedAt - START_TOLERANCE_MS).toISOString();
  const recent = await chrome.downloads.search({ startedAfter });
  const candidates = recent.filter((item) => item.url === download.url || item.finalUrl === download.url);
  const timeGap = (item: chrome.downloads.DownloadItem): number =>
    Math.abs(Date.parse(item.startTime) - download.startedAt);
  return candidates.sort((a, b) => timeGap(a) - timeGap(b))[0];
}

/** Cancels a download. It does nothing if the download has ended or cannot be found. */
export async function cancelDownload(guid: string): Promise<void> {
  const item = await findItem(guid);
  if (item) await chrome.downloads.cancel(item.id);
}

/** Sends a tab's Page.download* event to the host as the Browser.download* event, with a finished file's path. */
export async function relayDownloadEvent(relay: Relay, method: string, event: DownloadEvent): Promise<void> {
  const { guid, url, state } = event;
  if (url !== undefined) activeDownloads.set(guid, { url, startedAt: Date.now() });
  const item = state === "completed" ? await findItem(guid) : undefined;
  const hasEnded = state && state !== "inProgress";
  if (hasEnded) activeDownloads.delete(guid);
  relay.emit(method.replace("Page.", "Browser."), { ...event, filePath: item?.filename });
}
