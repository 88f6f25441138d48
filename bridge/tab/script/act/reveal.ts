// Scrolls a target into view, and scrolls back if the action is then refused.

import { contentBox, type Point, pointIn, viewport } from "../dom/box";
import { lookOf } from "../dom/look";
import { childElements, parentOf } from "../dom/tree";
import { resolve } from "../marks/resolve";
import type { Item } from "../semantics/items";
import { rowLabelOf } from "./rowlabel";
import { drawnAs, isInside, isOutline, outerBox, pointAtOffset, pointsOnShape } from "./shapes";
import { nextFrame } from "./timers";

const ALIGNMENTS = ["center", "end", "start"] as const;

let savedScroll: [el: Element, left: number, top: number][] = [];

/**
 * Saves the scroll positions of an element's ancestors, so that restoreScroll can undo a refused action's scrolling.
 */
export function rememberScroll(el: Element): void {
  savedScroll = [];
  for (let ancestor = parentOf(el); ancestor; ancestor = parentOf(ancestor)) {
    savedScroll.push([ancestor, ancestor.scrollLeft, ancestor.scrollTop]);
  }
}

/** Restores the scroll positions that rememberScroll saved. */
export function restoreScroll(): void {
  for (const [el, left, top] of savedScroll.splice(0)) {
    if (el.scrollLeft !== left || el.scrollTop !== top) el.scrollTo({ left, top, behavior: "instant" });
  }
}

/** Scrolls each area around `el` that does not show a point of it, so that the point is in the area's middle. */
function scrollToPoint(el: Element, pointNow: () => Point, evenIfShown: boolean): void {
  for (let ancestor = parentOf(el); ancestor; ancestor = parentOf(ancestor)) {
    const isPage = ancestor === document.documentElement;
    if (!isPage && !lookOf(ancestor)?.scrolls) continue;
    const port = isPage ? viewport() : ancestor.getBoundingClientRect();
    const point = pointNow();
    if (isInside(port, point) && !evenIfShown) continue;
    const middle = pointIn(port, 0.5, 0.5);
    (isPage ? window : ancestor).scrollBy({ left: point.x - middle.x, top: point.y - middle.y, behavior: "instant" });
  }
}

/** Returns a function that locates the part of an item to aim at, or null if any part will do. */
function aimedPartOf(item: Item, offset?: Point | null): (() => Point) | null {
  const { surface } = item;
  if (offset) return () => pointAtOffset(surface, offset);
  const label = rowLabelOf(item);
  if (label) return () => pointIn(contentBox(label.text), 0.5, 0.5);
  if (!isOutline(surface) && !(surface instanceof HTMLAreaElement)) return null;
  return () => pointsOnShape(surface).next().value ?? pointIn(outerBox(surface), 0.5, 0.5);
}

/**
 * Scrolls an element, or the point at an offset in it, into view. Each attempt uses another alignment, to get the
 * element out from under sticky bars.
 */
export async function reveal(ref: number, attempt: number, offset?: Point | null): Promise<void> {
  const item = resolve(ref);
  const drawn = drawnAs(item.surface);
  if (attempt === 0) rememberScroll(drawn);
  const boxed = drawn.getClientRects().length > 0 ? drawn : (childElements(drawn)[0] ?? drawn);
  boxed.scrollIntoView({
    block: ALIGNMENTS[attempt % ALIGNMENTS.length] ?? "center",
    inline: attempt === 0 ? "nearest" : "center",
    behavior: "instant",
  });
  // An element that is larger than the screen may be in view while the part to aim at is not.
  const aimedPart = aimedPartOf(item, offset);
  if (aimedPart) scrollToPoint(drawn, aimedPart, attempt === ALIGNMENTS.length);
  await nextFrame();
}
