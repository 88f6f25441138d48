// Prepares the page for the release of a button or a key that must have no effect.

import { pressedElement, pressedPoint, withholdClick } from "./guard";

/** How long the host has to send the release of a key. */
const KEY_RELEASE_TIMEOUT_MS = 1000;
/** The browser's id for the mouse, among its pointers. */
const MOUSE_POINTER_ID = 1;

/**
 * Tells the page that the mouse's press is cancelled, and stops the click that the release would make. The browser has
 * cancel events only for a finger, but pages handle them for any pointer. Some pages listen for just one of the two.
 */
export function announceCancel(): void {
  withholdClick();
  const at = pressedPoint();
  const pressed = pressedElement();
  const target = pressed?.isConnected ? pressed : document.documentElement;
  const shared = { bubbles: true, composed: true, clientX: at.x, clientY: at.y };
  const mouse = { pointerId: MOUSE_POINTER_ID, pointerType: "mouse", isPrimary: true };
  target.dispatchEvent(new PointerEvent("pointercancel", { ...shared, ...mouse }));
  const touch = new Touch({ ...shared, identifier: 0, target, pageX: at.x + scrollX, pageY: at.y + scrollY });
  target.dispatchEvent(new TouchEvent("touchcancel", { ...shared, changedTouches: [touch] }));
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
