// Makes two screenshots of an unchanged page equal. Animations restyle the page without a change to its DOM.

import { focused, seenRoots } from "../dom/tree";

let hiding: Animation | undefined;

/** Hides the caret until showCaret is called. It blinks, and so would be in only some pictures. */
export function hideCaret(): void {
  showCaret();
  const el = focused();
  if (el?.matches(":read-write")) hiding = el.animate({ caretColor: "transparent" }, { fill: "forwards" });
}

export function showCaret(): void {
  hiding?.cancel();
  hiding = undefined;
}

function mayScroll(el: Element): boolean {
  return el === document.documentElement || /auto|scroll/.test(getComputedStyle(el).overflow);
}

/**
 * Brings back the scroll bars that the browser removes for a picture beyond the viewport. By itself it does that only
 * when their styles next change, and until then the page is laid out wider than it was.
 */
export function restoreScrollbars(): void {
  const scrollers = seenRoots().flatMap((root) => [...root.querySelectorAll("*")].filter(mayScroll));
  const animations = scrollers.map((el) => el.animate({ scrollbarWidth: "none" }, { fill: "forwards" }));
  const layOut = (): unknown => scrollers[0]?.getBoundingClientRect();
  layOut();
  for (const animation of animations) animation.cancel();
  layOut();
}
