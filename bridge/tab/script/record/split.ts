// Finds rows that no single element holds. A data grid with pinned columns keeps the parts of each row in containers
// that stand side by side, and a CSS grid has no row elements at all.

import { perPass } from "../dom/pass";
import { childElements, closest, isPageRoot, parentOf, precedes } from "../dom/tree";
import type { Item } from "../semantics/items";
import { FIELDS, roleOf } from "../semantics/roles";
import { hasLookAlike } from "./detect";
import { isControl, leavesOf, MAX_TEXTS, siblingsAround } from "./leaves";

const MIN_GRID_CELLS = 3;
const MAX_DEPTH = 5;
const MAX_CONTAINERS = 6;
const MAX_SEARCHED = 12;
const TOLERANCE_PIXELS = 3;

/** Reports whether two boxes overlap vertically by more than a pixel. */
function areLevel(a: DOMRect, b: DOMRect): boolean {
  return a.top < b.bottom - 1 && a.bottom > b.top + 1;
}

function standSideBySide(a: DOMRect, b: DOMRect): boolean {
  const apart = Math.abs(a.left - b.left) > TOLERANCE_PIXELS;
  return apart && areLevel(a, b);
}

/**
 * Returns the cells in the same row of a CSS grid as a control's cell, left to right. Returns none outside such a grid,
 * for a field, if the cell holds more than controls, or if another cell of the row has the same control.
 */
export function cellsLevelWith(item: Item): Element[] {
  const cell = closest(item.el, (el) => el.parentElement?.children[MIN_GRID_CELLS - 1] !== undefined);
  if (!cell?.parentElement || FIELDS.has(item.role) || !isGrid(cell.parentElement)) return [];
  if (!leavesOf(cell).list.every(isControl)) return [];
  const box = cell.getBoundingClientRect();
  const level = siblingsAround(cell, MAX_TEXTS).filter((other) => areLevel(other.getBoundingClientRect(), box));
  if (level.some((other) => hasLookAlike(other, item))) return [];
  return [cell, ...level].sort((a, b) => a.getBoundingClientRect().left - b.getBoundingClientRect().left);
}

const isGrid = perPass((el: Element) => getComputedStyle(el).display.endsWith("grid"));

/** The parts of each row of an ARIA grid, by the row's index. */
const partsByIndex = perPass((grid: Element) => {
  const rows = grid.querySelectorAll("[aria-rowindex]:is(tr,[role=row])");
  return Map.groupBy(rows, (row) => row.getAttribute("aria-rowindex"));
});

/** A container's children by their top edge, rounded to whole pixels. */
const childrenByTop = perPass((list: Element) => {
  return new Map(childElements(list).map((child) => [Math.round(child.getBoundingClientRect().top), child]));
});

/** Returns the child of `list` that has the same top and height as `row`. */
function childLevelWith(list: Element, row: Element): Element | undefined {
  const { top, height } = row.getBoundingClientRect();
  for (let offset = -TOLERANCE_PIXELS; offset <= TOLERANCE_PIXELS; offset++) {
    const child = childrenByTop(list).get(Math.round(top) + offset);
    if (child && Math.abs(child.getBoundingClientRect().height - height) <= 2 * TOLERANCE_PIXELS) return child;
  }
  return undefined;
}

/**
 * Searches `container` for a list that has as many rows as `list`, with its first and last rows at the same heights.
 */
function matchingList(container: Element, list: Element): Element | undefined {
  const ends = [list.firstElementChild, list.lastElementChild];
  const queue = [container];
  for (const candidate of queue) {
    const sameLength = candidate.childElementCount === list.childElementCount;
    if (sameLength && ends.every((row) => row && childLevelWith(candidate, row))) return candidate;
    if (queue.length < MAX_SEARCHED && candidate.childElementCount <= MAX_CONTAINERS) {
      queue.push(...childElements(candidate));
    }
  }
  return undefined;
}

/** Reports whether a list's children run downwards. */
function isStacked(list: Element): boolean {
  const first = list.firstElementChild;
  const last = list.lastElementChild;
  return first !== null && last !== null && !areLevel(first.getBoundingClientRect(), last.getBoundingClientRect());
}

/** The lists that stand beside a list and line up with it row by row. */
const listsBeside = perPass((list: Element): Element[] => {
  if (!isStacked(list)) return [];
  let container: Element | null = list;
  for (let level = 0; container && level < MAX_DEPTH && !isPageRoot(container); level++) {
    const box = container.getBoundingClientRect();
    const beside = siblingsAround(container, 2).filter((other) => standSideBySide(other.getBoundingClientRect(), box));
    const lists = beside.flatMap((other) => matchingList(other, list) ?? []);
    if (lists.length > 0) return lists;
    container = parentOf(container);
  }
  return [];
});

function inDocumentOrder(elements: Element[]): Element[] {
  return elements.sort((a, b) => (precedes(a, b) ? -1 : 1));
}

/** Returns `row` together with its parts in other containers, in document order. */
export function partsOfRow(row: Element, item: Item): Element[] {
  const index = roleOf(row) === "row" ? row.getAttribute("aria-rowindex") : null;
  const grid = index === null ? null : row.closest("[role=grid],[role=treegrid],[role=table],table");
  const indexed = grid ? partsByIndex(grid).get(index) : undefined;
  if (indexed && indexed.length > 1) return indexed;
  const lists = row.parentElement ? listsBeside(row.parentElement) : [];
  // The columns of a kanban board line up too, but its cards are separate records, each with the same controls.
  const parts = lists.flatMap((list) => childLevelWith(list, row) ?? []).filter((part) => !hasLookAlike(part, item));
  return inDocumentOrder([row, ...parts]);
}

/**
 * Returns the parts of a control's row if the control's own part holds only controls, as a pinned column of actions
 * does. Otherwise returns none.
 */
export function partsBesideControls(item: Item): Element[] {
  let el: Element | null = item.el;
  for (let level = 0; el && level < MAX_DEPTH && leavesOf(el).list.every(isControl); level++) {
    const isRepeated = siblingsAround(el, 1).some((peer) => hasLookAlike(peer, item));
    const parts = isRepeated || roleOf(el) === "row" ? partsOfRow(el, item) : [];
    if (parts.length > 1) return parts;
    el = parentOf(el);
  }
  return [];
}
