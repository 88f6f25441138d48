// Scrolling through a list whose rows come and go. Rows are given by their places in the latest flattened tree.

import { nextFrame } from "../act/activity";
import { closest, isPageRoot, parentOf } from "../dom/tree";
import { flattenedAt, idOf } from "./flatten";

const STRIDE = 0.8;

function page(): Element {
  return document.scrollingElement ?? document.documentElement;
}

function scrollerOf(row: Element, sideways: boolean): Element {
  const scrolls = (el: Element): boolean => {
    const range = sideways ? el.scrollWidth - el.clientWidth : el.scrollHeight - el.clientHeight;
    return (
      range > 1 && !isPageRoot(el) && /auto|scroll/.test(getComputedStyle(el)[sideways ? "overflowX" : "overflowY"])
    );
  };
  return closest(parentOf(row), scrolls) ?? page();
}

function topOf(scroller: Element): number {
  return scroller === page() ? 0 : scroller.getBoundingClientRect().top;
}

/** For each row, its element's id, and how far down the scrolled content it is. */
export function rowPlaces(indexes: number[]): [id: number, top: number][] {
  const rows = indexes.map(flattenedAt);
  const scroller = rows[0] ? scrollerOf(rows[0], false) : page();
  const origin = topOf(scroller) - scroller.scrollTop;
  return rows.map((row) => (row ? [idOf(row), Math.round(row.getBoundingClientRect().top - origin)] : [0, 0]));
}

async function move(scroller: Element, to: ScrollToOptions): Promise<boolean> {
  const [left, top] = [scroller.scrollLeft, scroller.scrollTop];
  scroller.scrollTo({ ...to, behavior: "instant" });
  const moved = Math.abs(scroller.scrollLeft - left) + Math.abs(scroller.scrollTop - top) >= 1;
  if (moved) await nextFrame();
  return moved;
}

export interface Stride {
  row: number;
  way: "top" | "down" | "left" | "right";
  /** Scroll the page, whatever area the row is in. */
  window: boolean;
  /** The most pixels, or 0. */
  most: number;
}

/** Says whether anything moved. Going down, the row ends up near the top, so that the next rows to be drawn begin with it. */
export async function stride({ row: index, way, window: wholePage, most }: Stride): Promise<boolean> {
  const row = flattenedAt(index);
  if (!row?.isConnected) return false;
  const sideways = way === "left" || way === "right";
  const scroller = wholePage && !sideways ? page() : scrollerOf(row, sideways);
  if (way === "top") {
    // An area off the screen may draw nothing.
    if (scroller !== page()) scroller.scrollIntoView({ block: "nearest", behavior: "instant" });
    return move(scroller, { top: 0, left: 0 });
  }
  if (sideways)
    return move(scroller, { left: scroller.scrollLeft + scroller.clientWidth * STRIDE * (way === "left" ? -1 : 1) });
  const { top, height } = row.getBoundingClientRect();
  const toRow = top - topOf(scroller) - Math.min(height * 2, scroller.clientHeight / 3);
  return move(scroller, {
    top: scroller.scrollTop + Math.min(toRow >= 1 ? toRow : scroller.clientHeight * STRIDE, most || Infinity),
  });
}

/** Where a row's area is scrolled to, for telling why a list ended. */
export function scrollState(index: number): Record<string, unknown> {
  const row = flattenedAt(index);
  const { scrollTop, scrollHeight, clientHeight } = row ? scrollerOf(row, false) : page();
  return {
    scrollTop,
    scrollHeight,
    clientHeight,
    children: row?.parentElement?.childElementCount ?? 0,
    visibility: document.visibilityState,
    hasFocus: document.hasFocus(),
  };
}
