// Stands in for the browser's own pop-ups, which the picture lacks: a select's list, the pickers of dates and colours,
// and the file chooser.

import type { RefObject, VNode } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { explain, live } from "./host";
import { PopupFields } from "./popupfields";
import { showError } from "./toast";
import type { Popup, Rect } from "./types";
import { onSubmit, useBorrowedFocus } from "./widgets";

/** The space between a pop-up and the edge of the picture's area. */
const MARGIN_PIXELS = 4;

/** Moves a panel to just below a box, or as near as its parent allows. Without a box, it goes to the top. */
function place(panel: HTMLElement, box: Rect | undefined): void {
  const { clientWidth, clientHeight } = panel.parentElement ?? panel;
  if (box) panel.style.minWidth = `min(${box.width}px, 90%)`;
  const maxLeft = clientWidth - panel.offsetWidth - MARGIN_PIXELS;
  const maxTop = clientHeight - panel.offsetHeight - MARGIN_PIXELS;
  const left = box ? Math.min(box.x, maxLeft) : maxLeft / 2;
  const top = box ? Math.min(box.y + box.height, maxTop) : 0;
  panel.style.left = `${Math.max(left, MARGIN_PIXELS)}px`;
  panel.style.top = `${Math.max(top, MARGIN_PIXELS)}px`;
}

/** Calls `leave` when the person presses or moves the focus outside an element. */
function useLeaving(element: RefObject<HTMLElement | null>, leave: () => void): void {
  useEffect(() => {
    const onOutside = (event: Event): void => {
      if (element.current?.contains(event.target as Node) !== false) return;
      // A press on the picture only closes the pop-up, and does not reach the page.
      if (event.target instanceof HTMLCanvasElement) event.preventDefault();
      leave();
    };
    const listening = new AbortController();
    for (const type of ["pointerdown", "focusin"]) {
      document.addEventListener(type, onOutside, { capture: true, signal: listening.signal });
    }
    return () => listening.abort();
  }, []);
}

interface PopupPanelProps {
  popup: Popup;
  /** The box of the pop-up's control, within the panel's parent. */
  box: Rect | undefined;
  onClose: () => void;
}

/** One pop-up. As in a browser, Escape cancels it, and leaving it commits what it shows. */
export function PopupPanel({ popup, box, onClose }: PopupPanelProps): VNode {
  const panel = useRef<HTMLFormElement>(null);
  const hasEnded = useRef(false);
  const end = (value?: string): void => {
    if (hasEnded.current) return;
    hasEnded.current = true;
    live.request(value === undefined ? "cancel" : "choose", value).catch((error: unknown) => showError(explain(error)));
    onClose();
  };
  useLayoutEffect(() => {
    if (panel.current) place(panel.current, box);
  }, []);
  useBorrowedFocus(panel);
  useLeaving(panel, () => {
    const form = panel.current;
    const value = form?.checkValidity() ? new FormData(form).get("value") : null;
    end(typeof value === "string" ? value : undefined);
  });
  return (
    <form
      ref={panel}
      class={popup.kind === "select" ? "popup list" : "popup"}
      aria-label="The page's pop-up"
      onSubmit={onSubmit(({ value }) => end(value))}
      onKeyDown={(event) => event.key === "Escape" && end()}
    >
      <PopupFields popup={popup} onEnd={end} />
    </form>
  );
}
