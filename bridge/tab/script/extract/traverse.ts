// Scrolls through a virtual or infinite list. The host identifies rows by their indexes in the latest tree that
// flatten.ts has serialised.

import { nextFrame } from "../act/timers";
import { closest, isPageRoot, parentOf } from "../dom/tree";
import { flattenedAt, idOf } from "./flatten";

/** The fraction of an area's size that one step scrolls. */
const STEP_RATIO = 0.8;

function pageScroller(): Element {
  return document.scrollingElement ?? document.documentElement;
}

function scrollerOf(row: Element, sideways: boolean): Element {
  const scrolls = (el: Element): boolean => {
    const range = sideways ? el.scrollWidth - el.clientWidth : el.scrollHeight - el.clientHeight;
    return (
      range > 1 && !isPageRoot(el) && /auto|scroll/.test(getComputedStyle(el)[sideways ? "overflowX" : "overflowY"])
    );
  };
  return closest(parentOf(row), scrolls) ?? pageScroller();
}

function topOf(scroller: Element): number {
  return scroller === pageScroller() ? 0 : scroller.getBoundingClientRect().top;
}

/** Returns each row's element id and its offset from the top of the scrolled content. */
export function rowPlaces(indexes: number[]): [id: number, top: number][] {
  const rows = indexes.map(flattenedAt);
  const scroller = rows[0] ? scrollerOf(rows[0], false) : pageScroller();
  const origin = topOf(scroller) - scroller.scrollTop;
  return rows.map((row) => (row ? [idOf(row), Math.round(row.getBoundingClientRect().top - origin)] : [0, 0]));
}

/** Scrolls, and reports whether the position changed. If it did, it waits a frame for the page to render new rows. */
async function move(scroller: Element, to: ScrollToOptions): Promise<boolean> {
  const left = scroller.scrollLeft;
  const top = scroller.scrollTop;
  scroller.scrollTo({ ...to, behavior: "instant" });
  const moved = Math.abs(scroller.scrollLeft - left) + Math.abs(scroller.scrollTop - top) >= 1;
  if (moved) await nextFrame();
  return moved;
}

export interface StrideRequest {
  row: number;
  way: "top" | "down" | "left" | "right";
  /** Whether to scroll the page, even if the row is in a scrolling area. */
  window: boolean;
  /** The maximum distance down in pixels, or 0 for no limit. */
  most: number;
}

/**
 * Scrolls one step, and reports whether anything moved. Going down, it brings the row near the top, so that the next
 * rendered rows overlap with the ones already read.
 */
export async function stride({
  row: index,
  way: direction,
  window: wholePage,
  most: maxPixels,
}: StrideRequest): Promise<boolean> {
  const row = flattenedAt(index);
  if (!row?.isConnected) return false;
  const sideways = direction === "left" || direction === "right";
  const scroller = wholePage && !sideways ? pageScroller() : scrollerOf(row, sideways);
  if (direction === "top") {
    // An area that is off screen may render nothing.
    if (scroller !== pageScroller()) scroller.scrollIntoView({ block: "nearest", behavior: "instant" });
    return move(scroller, { top: 0, left: 0 });
  }
  if (sideways) {
    const sign = direction === "left" ? -1 : 1;
    return move(scroller, { left: scroller.scrollLeft + scroller.clientWidth * STEP_RATIO * sign });
  }
  const { top, height } = row.getBoundingClientRect();
  // Leave room for two rows above the row, but no more than a third of the area.
  const toRow = top - topOf(scroller) - Math.min(height * 2, scroller.clientHeight / 3);
  const distance = toRow >= 1 ? toRow : scroller.clientHeight * STEP_RATIO;
  return move(scroller, { top: scroller.scrollTop + Math.min(distance, maxPixels || Infinity) });
}

/** Returns diagnostics about a row's scrolling area, to explain why a list ended. */
export function scrollState(index: number): Record<string, unknown> {
  const row = flattenedAt(index);
  const scroller = row ? scrollerOf(row, false) : pageScroller();
  return {
    scrollTop: scroller.scrollTop,
    scrollHeight: scroller.scrollHeight,
    clientHeight: scroller.clientHeight,
    children: row?.parentElement?.childElementCount ?? 0,
    visibility: document.visibilityState,
    hasFocus: document.hasFocus(),
  };
}
