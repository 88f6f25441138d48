// On Linux and macOS, a click in a window's front tab gives that window the desktop's focus, even if the click comes
// from the debugger. So each of the agents' windows has a cover: a front tab behind which the agents work.

const COVER_URL = chrome.runtime.getURL("cover.html");

/** Opens a window with a cover, without taking the focus, and returns its ID. */
export async function openCoveredWindow(): Promise<number | undefined> {
  const created = await chrome.windows.create({ url: COVER_URL, focused: false });
  return created?.id;
}

/** Closes a window in which only the cover is left, unless that would quit the person's browser. */
export async function closeIfOnlyCover(windowId: number): Promise<void> {
  const tabs = await chrome.tabs.query({});
  const [first, ...others] = tabs.filter((tab) => tab.windowId === windowId);
  const isOnlyCover = others.length === 0 && (first?.url || first?.pendingUrl) === COVER_URL;
  if (isOnlyCover && tabs.length > 1) await chrome.windows.remove(windowId);
}
