// Chrome lets no extension debug a tab whose page has a frame of another extension, such as a password manager's menu.

type Action = "find" | "remove";

/**
 * Runs in each of the page's frames, and so must use nothing from outside itself. It reports whether any element holds
 * a page of another extension. `frameIds` lists such frames, for an element whose address does not give it away.
 */
function actInDocument(action: Action, frameIds: number[]): boolean {
  const { getFrameId } = chrome.runtime as unknown as { getFrameId?: (element: Element) => number };
  const isForeign = (element: Element): boolean => {
    if (!element.matches("iframe, frame, embed, object")) return false;
    const address = element.getAttribute("src") ?? element.getAttribute("data") ?? "";
    return address.startsWith("chrome-extension:") || frameIds.includes(getFrameId?.(element) ?? -1);
  };
  const found: Element[] = [];
  const roots: ParentNode[] = [document];
  for (const root of roots) {
    for (const element of root.querySelectorAll("*")) {
      const shadowRoot = element instanceof HTMLElement && chrome.dom.openOrClosedShadowRoot(element);
      if (shadowRoot) roots.push(shadowRoot);
      if (isForeign(element)) found.push(element);
    }
  }
  if (action === "remove") for (const element of found) element.remove();
  return found.length > 0;
}

async function actInTab(tabId: number, action: Action): Promise<boolean> {
  try {
    const frames = (await chrome.webNavigation.getAllFrames({ tabId })) ?? [];
    const foreignIds = frames.filter(({ url }) => url.startsWith("chrome-extension:")).map(({ frameId }) => frameId);
    const results = await chrome.scripting.executeScript({
      target: { tabId, allFrames: true },
      func: actInDocument,
      args: [action, foreignIds],
      injectImmediately: true,
    });
    return results.some(({ result }) => result);
  } catch {
    // The tab has closed, or extensions may not script its page.
    return false;
  }
}

/** Reports whether a tab's page has another extension's frame, even one that is still loading. */
export function hasForeignFrames(tabId: number): Promise<boolean> {
  return actInTab(tabId, "find");
}

export async function removeForeignFrames(tabId: number): Promise<void> {
  await actInTab(tabId, "remove");
}
