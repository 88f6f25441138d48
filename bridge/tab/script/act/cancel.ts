// Prepares the page for the release of a button or a key that must have no effect.

import { contains, elementAt } from "../dom/tree";
import { isStopping, pressedElement, pressedPoint, withholdOnce } from "./guard";

/** How long the host has to send the release of a key. */
const KEY_RELEASE_TIMEOUT_MS = 1000;
/** The browser's id for the mouse, among its pointers. */
const MOUSE_POINTER_ID = 1;
const CLICKS = ["click", "auxclick"];

/**
 * Tells the page that the mouse's press is cancelled, and stops the click that the release would make. The browser
 * cancels only a finger by itself, but pages handle the event for any pointer.
 */
export function announceCancel(): void {
  const at = pressedPoint();
  const pressed = pressedElement();
  const target = pressed?.isConnected ? pressed : document.documentElement;
  const mouse = { pointerId: MOUSE_POINTER_ID, pointerType: "mouse", isPrimary: true };
  const options = { ...mouse, clientX: at.x, clientY: at.y, bubbles: true, composed: true };
  target.dispatchEvent(new PointerEvent("pointercancel", options));
  const under = elementAt(at.x, at.y);
  const isStillOnPressed = target === pressed && under !== null && contains(target, under);
  if (isStillOnPressed || isStopping()) {
    withholdOnce(CLICKS);
    return;
  }
  // Another element has come under the pointer, such as a menu item that acts on a release. So the real release is
  // stopped, and the element that was pressed gets a copy.
  withholdOnce([...CLICKS, "pointerup", "mouseup"]);
  target.dispatchEvent(new PointerEvent("pointerup", options));
  target.dispatchEvent(new MouseEvent("mouseup", options));
}

/** Keeps the coming release of Space from clicking the control that has the focus. */
export function disarmKeyRelease(): void {
  const done = new AbortController();
  const disarm = (event: KeyboardEvent): void => {
    if (event.key !== " ") return;
    event.preventDefault();
    done.abort();
  };
  const signal = AbortSignal.any([done.signal, AbortSignal.timeout(KEY_RELEASE_TIMEOUT_MS)]);
  addEventListener("keyup", disarm, { capture: true, signal });
}
