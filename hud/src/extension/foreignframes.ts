// Chrome lets no extension debug a tab whose page has a frame of another extension, such as a password manager's menu.

/**
 * Runs in each of the page's frames, and so must use nothing from outside itself. It removes the elements that hold a
 * page of another extension. `frameIds` lists such frames, for an element whose address does not give it away.
 */
function removeFromDocument(frameIds: number[]): void {
  const { getFrameId } = chrome.runtime as unknown as { getFrameId?: (element: Element) => number };
  const isForeign = (element: Element): boolean => {
    if (!element.matches("iframe, frame, embed, object")) return false;
    const address = element.getAttribute("src") ?? element.getAttribute("data") ?? "";
    return address.startsWith("chrome-extension:") || frameIds.includes(getFrameId?.(element) ?? -1);
  };
  const roots: ParentNode[] = [document];
  for (const root of roots) {
    for (const element of root.querySelectorAll("*")) {
      const shadowRoot = element instanceof HTMLElement && chrome.dom.openOrClosedShadowRoot(element);
      if (shadowRoot) roots.push(shadowRoot);
      if (isForeign(element)) element.remove();
    }
  }
}

/** Removes other extensions' frames from a tab's page. It does nothing on one of Chrome's own pages. */
export async function removeForeignFrames(tabId: number): Promise<void> {
  const frames = (await chrome.webNavigation.getAllFrames({ tabId })) ?? [];
  const foreignIds = frames.filter(({ url }) => url.startsWith("chrome-extension:")).map(({ frameId }) => frameId);
  await chrome.scripting
    .executeScript({
      target: { tabId, allFrames: true },
      func: removeFromDocument,
      args: [foreignIds],
      injectImmediately: true,
    })
    .catch(() => {});
}
