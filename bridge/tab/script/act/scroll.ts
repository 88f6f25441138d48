// Chooses the area that a scroll action means, and scrolls it.

import { area, intersect, viewport } from "../dom/box";
import { Events, hasListener } from "../dom/listeners";
import { lookOf } from "../dom/look";
import { closest, elementAt, findInside, frameIds, isPageRoot } from "../dom/tree";
import { refOf, shortMarkOf } from "../marks/refs";
import { resolve } from "../marks/resolve";
import { itemAt } from "../semantics/items";
import { collectItems } from "../view/collect";

export interface ScrollRequest {
  /** An element in the area to scroll, or 0 for the page's main area. */
  ref: number;
  direction: string;
  /** The distance in pixels, or null for most of a screenful. */
  amount: number | null;
}

/** The area that was chosen, and its scroll position. */
export interface Scroller {
  /** Set if the area is a frame. The host then repeats the request in that frame. */
  frame?: string;
  /** Set to the area's ref if only wheel events move it. The host then sends those. */
  wheel?: number;
  brief?: string;
  position?: number;
  max?: number;
}

/** The default distance, as a fraction of the area's visible size. */
const DEFAULT_SCROLL_RATIO = 0.85;

let lastScrolled: { el: Element; sideways: boolean } | undefined;

function scrollRange(el: Element, sideways: boolean): number {
  return sideways ? el.scrollWidth - el.clientWidth : el.scrollHeight - el.clientHeight;
}

function scrolls(el: Element, sideways: boolean): boolean {
  const overflow = getComputedStyle(el)[sideways ? "overflowX" : "overflowY"];
  return (
    scrollRange(el, sideways) > 1 &&
    (overflow === "auto" || overflow === "scroll") &&
    (el.localName === "textarea" || el.localName === "select" || lookOf(el)?.scrolls === true)
  );
}

function pageScrolls(sideways: boolean): boolean {
  const overflowOf = (el: Element | null) => el && getComputedStyle(el)[sideways ? "overflowX" : "overflowY"];
  const rootOverflow = overflowOf(document.documentElement);
  const overflow = rootOverflow === "visible" ? overflowOf(document.body) : rootOverflow;
  const scroller = document.scrollingElement ?? document.documentElement;
  return scrollRange(scroller, sideways) > 1 && overflow !== "hidden" && overflow !== "clip";
}

/** Reports whether the page scrolls an element by script, in response to wheel events. */
function scrollsByScript(el: Element): boolean {
  return !isPageRoot(el) && hasListener(el, Events.wheel) && lookOf(el)?.style.overflow === "hidden";
}

/**
 * Returns the area to scroll by default: an area of the dialog at the viewport's centre, or else the page (as null) if
 * it scrolls, or else the largest scrolling area or frame on screen.
 */
function mainArea(sideways: boolean): Element | null {
  const canScroll = (el: Element): boolean => scrolls(el, sideways);
  const middle = elementAt(innerWidth / 2, innerHeight / 2);
  const dialog = closest(middle, (el) => el.matches("dialog,[role=dialog],[role=alertdialog]"));
  const inDialog = dialog && (closest(middle, canScroll) ?? findInside(dialog, 2000, canScroll));
  if (inDialog || pageScrolls(sideways)) return inDialog;
  const visibleSize = (el: Element): number => area(intersect(el.getBoundingClientRect(), viewport()));
  const areas = collectItems()
    .map((item) => item.el)
    .filter((el) => canScroll(el) || frameIds.has(el) || scrollsByScript(el));
  return areas.sort((a, b) => visibleSize(b) - visibleSize(a))[0] ?? null;
}

/** Returns the scrolling area that an element is, holds or is inside. */
function areaOf(el: Element, sideways: boolean): Element | null {
  const canScroll = (each: Element): boolean => scrolls(each, sideways) || scrollsByScript(each);
  if (canScroll(el) || frameIds.has(el)) return el;
  // The mark of a grid or a dialog is on a container around the part that scrolls. The numbers limit how many
  // descendants are searched.
  return (
    findInside(el, 2000, (each) => scrolls(each, sideways)) ??
    findInside(el, 200, scrollsByScript) ??
    closest(el, canScroll)
  );
}

/** Returns the position of the area that was last scrolled. */
export function scrollPosition(): Scroller {
  if (!lastScrolled) return {};
  const { el, sideways } = lastScrolled;
  const max = scrollRange(el, sideways);
  const offset = sideways ? el.scrollLeft : el.scrollTop;
  const style = getComputedStyle(el);
  // An area that starts at its far end has negative offsets.
  const fromEnd = sideways ? style.direction === "rtl" : style.flexDirection === "column-reverse" && !isPageRoot(el);
  return { position: Math.round(fromEnd ? max + offset : offset), max };
}

/** Scrolls, and returns the area's position before scrolling. */
export function scroll({ ref, direction, amount }: ScrollRequest): Scroller {
  const sideways = direction === "left" || direction === "right";
  const inner = ref ? areaOf(resolve(ref).surface, sideways) : mainArea(sideways);
  const frame = inner && frameIds.get(inner);
  if (frame) return { frame };
  const item = inner && itemAt(inner);
  const documentName = window === top ? "the page" : "the frame";
  const brief = item ? shortMarkOf(item) : documentName;
  if (item && inner && !scrolls(inner, sideways)) return { wheel: refOf(item), brief };
  const el = inner ?? document.scrollingElement ?? document.documentElement;
  lastScrolled = { el, sideways };
  const before = scrollPosition();
  if (!inner && !pageScrolls(sideways)) return { brief, position: before.position ?? 0, max: 0 };
  const screenful = (sideways ? el.clientWidth : el.clientHeight) * DEFAULT_SCROLL_RATIO;
  const toEnd = direction === "top" || direction === "bottom";
  const distance = toEnd ? el.scrollHeight : (amount ?? screenful);
  const sign = direction === "up" || direction === "left" || direction === "top" ? -1 : 1;
  el.scrollBy({ [sideways ? "left" : "top"]: sign * Math.round(distance), behavior: "instant" });
  return { ...before, brief };
}
