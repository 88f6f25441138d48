// Keeps the blinking caret out of screenshots, so that two pictures of an unchanged page are equal.

import { focused } from "../dom/tree";

let hiding: Animation | undefined;

/** Hides the caret until showCaret is called. An animation does that without a change to the DOM. */
export function hideCaret(): void {
  showCaret();
  const el = focused();
  if (el?.matches(":read-write")) hiding = el.animate({ caretColor: "transparent" }, { fill: "forwards" });
}

export function showCaret(): void {
  hiding?.cancel();
  hiding = undefined;
}
