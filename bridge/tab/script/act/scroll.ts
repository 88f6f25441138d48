// Scrolling the area that is meant.

import { area, intersect, viewport } from "../dom/box";
import { Hears, hears } from "../dom/listeners";
import { lookOf } from "../dom/look";
import { closest, elementAt, findInside, frameIds, isPageRoot } from "../dom/tree";
import { briefOf, refOf } from "../marks/refs";
import { resolve } from "../marks/resolve";
import { itemAt } from "../semantics/items";
import { collectItems } from "../view/collect";

export interface ScrollRequest {
  /** An element in the area to scroll, or 0 for the page's main area. */
  ref: number;
  direction: string;
  /** Pixels, or null for most of a screenful. */
  amount: number | null;
}

export interface Scroller {
  /** The frame to ask instead. */
  frame?: string;
  /** The ref of an area that only a wheel moves. */
  wheel?: number;
  brief?: string;
  position?: number;
  max?: number;
}

const SCREENFUL = 0.85;

let current: { el: Element; sideways: boolean } | undefined;

function range(el: Element, sideways: boolean): number {
  return sideways ? el.scrollWidth - el.clientWidth : el.scrollHeight - el.clientHeight;
}

function scrolls(el: Element, sideways: boolean): boolean {
  const overflow = getComputedStyle(el)[sideways ? "overflowX" : "overflowY"];
  return (
    range(el, sideways) > 1 &&
    (overflow === "auto" || overflow === "scroll") &&
    (el.localName === "textarea" || el.localName === "select" || lookOf(el)?.scrolls === true)
  );
}

function pageScrolls(sideways: boolean): boolean {
  const overflows = [document.documentElement, document.body].map(
    (el) => el && getComputedStyle(el)[sideways ? "overflowX" : "overflowY"],
  );
  const overflow = overflows[0] === "visible" ? overflows[1] : overflows[0];
  return (
    range(document.scrollingElement ?? document.documentElement, sideways) > 1 &&
    overflow !== "hidden" &&
    overflow !== "clip"
  );
}

function drawsOwnScrolling(el: Element): boolean {
  return !isPageRoot(el) && hears(el, Hears.wheel) && lookOf(el)?.style.overflow === "hidden";
}

/** An open dialog's area, else the page if it scrolls, else the largest area on screen. */
function mainArea(sideways: boolean): Element | null {
  const moves = (el: Element): boolean => scrolls(el, sideways);
  const middle = elementAt(innerWidth / 2, innerHeight / 2);
  const dialog = closest(middle, (el) => el.matches("dialog,[role=dialog],[role=alertdialog]"));
  const inDialog = dialog && (closest(middle, moves) ?? findInside(dialog, 2000, moves));
  if (inDialog || pageScrolls(sideways)) return inDialog;
  const size = (el: Element): number => area(intersect(el.getBoundingClientRect(), viewport()));
  const areas = collectItems()
    .map((item) => item.el)
    .filter((el) => moves(el) || frameIds.has(el) || drawsOwnScrolling(el));
  return areas.sort((a, b) => size(b) - size(a))[0] ?? null;
}

function areaOf(el: Element, sideways: boolean): Element | null {
  const moves = (each: Element): boolean => scrolls(each, sideways) || drawsOwnScrolling(each);
  if (moves(el) || frameIds.has(el)) return el;
  // A grid's or a dialog's mark is on the frame around the part that scrolls.
  return (
    findInside(el, 2000, (each) => scrolls(each, sideways)) ??
    findInside(el, 200, drawsOwnScrolling) ??
    closest(el, moves)
  );
}

/** Where the area that was last scrolled stands. */
export function scrollPosition(): Scroller {
  if (!current) return {};
  const { el, sideways } = current;
  const max = range(el, sideways);
  const offset = sideways ? el.scrollLeft : el.scrollTop;
  const style = getComputedStyle(el);
  const fromEnd = sideways ? style.direction === "rtl" : style.flexDirection === "column-reverse" && !isPageRoot(el);
  return { position: Math.round(fromEnd ? max + offset : offset), max };
}

/** Scrolls, and returns where the area stood before. */
export function scroll({ ref, direction, amount }: ScrollRequest): Scroller {
  const sideways = direction === "left" || direction === "right";
  const inner = ref ? areaOf(resolve(ref).surface, sideways) : mainArea(sideways);
  const frame = inner && frameIds.get(inner);
  if (frame) return { frame };
  const item = inner && itemAt(inner);
  const brief = item ? briefOf(item) : window === top ? "the page" : "the frame";
  if (item && inner && !scrolls(inner, sideways)) return { wheel: refOf(item), brief };
  const el = inner ?? document.scrollingElement ?? document.documentElement;
  current = { el, sideways };
  const before = scrollPosition();
  if (!inner && !pageScrolls(sideways)) return { brief, position: before.position ?? 0, max: 0 };
  const distance =
    direction === "top" || direction === "bottom"
      ? el.scrollHeight
      : (amount ?? (sideways ? el.clientWidth : el.clientHeight) * SCREENFUL);
  const sign = direction === "up" || direction === "left" || direction === "top" ? -1 : 1;
  el.scrollBy({ [sideways ? "left" : "top"]: sign * Math.round(distance), behavior: "instant" });
  return { ...before, brief };
}
