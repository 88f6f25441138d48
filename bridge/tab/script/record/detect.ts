// Detects the rows and cards that a control is in, largely by comparing their leaves (texts and controls, see
// leaves.ts). Marks, find, recipes and drive all use this one detector.

import { perPass } from "../dom/pass";
import { closest, isPageRoot, parentOf } from "../dom/tree";
import type { Item } from "../semantics/items";
import { accessibleNameOf } from "../semantics/naming";
import { CELLS, DIALOGS, roleOf } from "../semantics/roles";
import { isControl, leavesOf, REGIONS, siblingsAround } from "./leaves";

export const ROW_ROLES = new Set(["row", "listitem", "article", "treeitem", "option"]);

/** How many siblings on each side a row is compared with. */
const NEIGHBOURS_COMPARED = 2;
const MIN_SHARED_RATIO = 0.6;
const CARD_CLASS = /(?:^|[\s_-])(?:card|tile|item|entry)(?:\s|$)/i;

/** Returns the outermost element that holds nothing but `el`. */
export function wrapperOf(el: Element): Element {
  const parent = el.parentElement;
  // This checks siblings rather than childElementCount, which takes linear time and would run for each row of a list.
  if (!parent || el.previousElementSibling || el.nextElementSibling || isPageRoot(parent)) return el;
  return leavesOf(parent).list.length === leavesOf(el).list.length ? wrapperOf(parent) : el;
}

/** Reports whether two elements have mostly the same kinds of leaves, as the cards of a list do. */
export function haveSimilarLeaves(a: Element, b: Element): boolean {
  const own = leavesOf(a).list;
  const unmatched = leavesOf(b).list.map((leaf) => leaf.kind);
  const total = Math.max(own.length, unmatched.length);
  let shared = 0;
  for (const { kind } of own) {
    const at = unmatched.indexOf(kind);
    if (at < 0) continue;
    unmatched.splice(at, 1);
    shared++;
  }
  return own.length > 1 && shared / total >= MIN_SHARED_RATIO;
}

/**
 * Reports whether `el` holds a leaf with the item's name. For a button, the leaf must be a control. For a nameless
 * item, it must be a control with the same tag.
 */
export function hasLookAlike(el: Element, item: Item): boolean {
  const name = accessibleNameOf(item);
  return leavesOf(el).list.some((leaf) => {
    const hasName = leaf.text === name || (isControl(leaf) && leaf.text === item.name);
    if (!hasName) return false;
    if (leaf.text === "") return isControl(leaf) && leaf.el.localName === item.el.localName;
    // The word "Delete" in a question is not a second Delete button.
    return item.role !== "button" || isControl(leaf);
  });
}

/** Reports whether the page itself says that `el` is a row or a card, by its role or its class. */
export function isDeclaredRow(el: Element): boolean {
  return ROW_ROLES.has(roleOf(el)) || CARD_CLASS.test(el.getAttribute("class") ?? "");
}

/** The nearest siblings of a row, which it is compared with. */
export const peersOf = perPass((row: Element): Element[] => siblingsAround(wrapperOf(row), NEIGHBOURS_COMPARED));

/** Reports whether a sibling of `row` has the same control, which makes both of them items of one list. */
export function repeatsControl(row: Element, item: Item): boolean {
  return peersOf(row).some((peer) => hasLookAlike(peer, item));
}

function isRow(el: Element, item: Item): boolean {
  const role = roleOf(el);
  if (ROW_ROLES.has(role)) return true;
  if (CELLS.has(role) || el.localName === "tbody") return false;
  const { list, large } = leavesOf(el);
  if (list.length < 2) return false;
  if (isDeclaredRow(el) || repeatsControl(el, item)) return true;
  return !large && peersOf(el).some((peer) => haveSimilarLeaves(wrapperOf(el), peer));
}

function isBoundary(el: Element): boolean {
  const role = roleOf(el);
  return isPageRoot(el) || role === "main" || REGIONS.has(role);
}

/** Returns the nearest page root, main landmark or region (see REGIONS) around `el`. No row reaches beyond it. */
export function boundaryAround(el: Element): Element | null {
  return closest(parentOf(el), isBoundary);
}

/** Yields the rows and cards around a control, innermost first, starting at the element `from`. */
export function* rowsAround(item: Item, from = parentOf(item.el)): Generator<Element> {
  for (let el = from; el && !isBoundary(el); el = parentOf(el)) {
    if (!isRow(el, item)) continue;
    yield el;
    el = wrapperOf(el);
  }
}

/**
 * Returns the nearest of `el` and its ancestors that has a row's role, without leaving a dialog. It reads no content,
 * so it is fast enough for pages with thousands of links.
 */
export const roleRowAt: (el: Element) => Element | null = perPass((el: Element) => {
  const role = roleOf(el);
  if (ROW_ROLES.has(role)) return el;
  const parent = parentOf(el);
  return parent && !DIALOGS.has(role) ? roleRowAt(parent) : null;
});
