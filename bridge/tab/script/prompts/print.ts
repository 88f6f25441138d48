// Stands in for the browser's print dialog, which stops the page and which the host could not close.

import { tellHost } from "./host";
import { staticCopy } from "./printcopy";

/**
 * A confirm dialog stops the page just as the print dialog does, and both the host and the person can answer it. The
 * host knows it by this text (page/print.go). OK leads to the browser's print dialog.
 */
const QUESTION = "This page wants to print. Open the print dialog?";

/** Does the work of the page's print(). */
export function askToPrint(): void {
  // The browser too waits for the rest of the page.
  if (document.readyState === "loading") {
    addEventListener("pageshow", askToPrint, { once: true });
    return;
  }
  dispatchEvent(new Event("beforeprint"));
  // Many pages remove what they print, or close, as soon as print() returns. So the host gets its copy now.
  const html = document.contentType === "application/pdf" ? "" : staticCopy(document);
  tellHost({ event: "copy", html, origin, title: document.title });
  if (!confirm(QUESTION)) {
    dispatchEvent(new Event("afterprint"));
    return;
  }
  tellHost({ event: "printing" });
  // This world's print() has no hook.
  print();
  tellHost({ event: "printed" });
}

/** Tells the host of Control+P or Command+P, unless the page goes on to handle that key itself. */
export function reportPrintShortcut(event: KeyboardEvent): void {
  const isShortcut = (event.ctrlKey || event.metaKey) && !event.altKey && !event.shiftKey && event.key === "p";
  if (!isShortcut) return;
  setTimeout(() => {
    if (!event.defaultPrevented) tellHost({ event: "shortcut" });
  });
}
