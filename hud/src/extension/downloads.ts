// A tab tells of its downloads by a guid, and chrome.downloads knows where each has gone.

import type { Relay } from "./relay";

interface Progress {
  guid: string;
  url?: string;
  state?: string;
}

const begun = new Map<string, { url: string; at: number }>();
const CLOCK_SLACK_MS = 2000;

async function itemOf(guid: string): Promise<chrome.downloads.DownloadItem | undefined> {
  const known = begun.get(guid);
  if (!known) return undefined;
  const recent = await chrome.downloads.search({ startedAfter: new Date(known.at - CLOCK_SLACK_MS).toISOString() });
  const distance = (item: chrome.downloads.DownloadItem): number => Math.abs(Date.parse(item.startTime) - known.at);
  return recent
    .filter(({ url, finalUrl }) => [url, finalUrl].includes(known.url))
    .sort((a, b) => distance(a) - distance(b))[0];
}

export async function cancel(guid: string): Promise<void> {
  const item = await itemOf(guid);
  if (item) await chrome.downloads.cancel(item.id);
}

/** Passes a tab's event on as the browser's own. */
export async function onDownload(relay: Relay, method: string, params: Progress): Promise<void> {
  if (params.url !== undefined) begun.set(params.guid, { url: params.url, at: Date.now() });
  const filePath = params.state === "completed" ? (await itemOf(params.guid))?.filename : undefined;
  if (params.state && params.state !== "inProgress") begun.delete(params.guid);
  relay.emit(method.replace("Page.", "Browser."), { ...params, filePath });
}
