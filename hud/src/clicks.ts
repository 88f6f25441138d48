// Guards against a click landing on a button that has just appeared or moved, before the person could read it.

import type { RefObject } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";

/** The usual maximum pause in a double click. On systems set to a longer pause, the event's click count is used. */
const DOUBLE_CLICK_MS = 500;
/** The maximum distance between the two clicks of a double click. */
const DOUBLE_CLICK_PIXELS = 12;
/** How long an element must stay in one place to count as stable. */
const STABLE_MS = 700;

/** The click whose repeats are being blocked, if any. */
let guardedClick: MouseEvent | undefined;

/**
 * Blocks the rest of a double click that starts with `click`. Call it when a click removes or changes its own
 * button, so that the second click cannot hit the button that takes its place.
 */
export function ignoreDoubleClick(click: MouseEvent): void {
  const isByPointer = click.detail > 0;
  if (isByPointer && (click.target as Element).closest("button")) guardedClick = click;
}

/** Keeps an Enter key that is held down from pressing a button again and again. */
export function ignoreKeyRepeat(event: KeyboardEvent): void {
  if (event.repeat && event.key === "Enter") event.preventDefault();
}

function blockRepeatedClick(event: MouseEvent): void {
  if (!guardedClick) return;
  const distance = Math.hypot(event.clientX - guardedClick.clientX, event.clientY - guardedClick.clientY);
  const isRepeat = event.detail > 1 || event.timeStamp - guardedClick.timeStamp < DOUBLE_CLICK_MS;
  if (isRepeat && distance <= DOUBLE_CLICK_PIXELS) {
    event.preventDefault();
    event.stopImmediatePropagation();
  } else if (event.type === "mousedown") {
    guardedClick = undefined;
  }
}

for (const type of ["mousedown", "mouseup", "click"] as const) {
  addEventListener(type, blockRepeatedClick, { capture: true });
}

/** Returns a ref to put on an element, and whether that element has stayed in place long enough to be read. */
export function useStablePosition<T extends HTMLElement>(): [ref: RefObject<T | null>, isStable: boolean] {
  const ref = useRef<T>(null);
  const [position, setPosition] = useState("");
  const [stablePosition, setStablePosition] = useState<string>();
  useLayoutEffect(() => {
    // Unlike its position on the screen, an element's offset does not change as the person scrolls.
    const current = `${ref.current?.offsetLeft} ${ref.current?.offsetTop}`;
    if (current === position) return;
    setPosition(current);
    setStablePosition(undefined);
  });
  useEffect(() => {
    const timer = setTimeout(() => setStablePosition(position), STABLE_MS);
    return () => clearTimeout(timer);
  }, [position]);
  return [ref, stablePosition === position];
}
