// Holds back a link that leads to another application, such as mailto: or zoommtg:. The browser would start that
// application, or show a prompt that swallows all input to the tab and that the host cannot close.

import type { PromptRequest } from "./protocol";

/** The schemes that the browser handles itself. page/prompts_unheld.go has the same list. */
const OWN_SCHEME = /^(?:https?|file|about|blob|data|javascript|filesystem|view-source|devtools|chrome.*|edge|brave)$/;

interface NavigateEvent extends Event {
  destination: { url: string };
}

/** Holds a prompt. `proceed` follows the link after all. */
type Hold = (request: PromptRequest, proceed: () => void) => void;

/** Calls `hold` for each such link, until the signal is aborted. */
export function listenForAppLinks(hold: Hold, signal: AbortSignal): void {
  let allowedURL = "";
  const onNavigate = (event: Event): void => {
    if (!event.isTrusted || !event.cancelable) return;
    const { url } = (event as NavigateEvent).destination;
    const [scheme = ""] = url.split(":", 1);
    if (OWN_SCHEME.test(scheme)) return;
    if (url === allowedURL) {
      allowedURL = "";
      return;
    }
    event.preventDefault();
    hold({ kind: "app", details: [url] }, () => {
      allowedURL = url;
      location.assign(url);
    });
  };
  const navigation = Reflect.get(globalThis, "navigation") as EventTarget | undefined;
  navigation?.addEventListener("navigate", onNavigate, { signal });
}
