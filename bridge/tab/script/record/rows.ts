// The rows and cards around a control, and what each is about.

import { clip, tidy } from "../dom/text";
import { closest, contains, isPageRoot, parentOf } from "../dom/tree";
import type { Item } from "../semantics/items";
import { DIALOGS, FIELDS, LINKS, roleOf, TOGGLES } from "../semantics/roles";
import {
  boundaryAround,
  builtAlike,
  hasLookAlike,
  isDeclaredRow,
  repeatsControl,
  ROW_ROLES,
  rowsAround,
  wrapperOf,
} from "./detect";
import {
  isControl,
  type Leaf,
  leavesOf,
  LONGEST_TEXT,
  MOST_TEXTS,
  neighbours,
  ownedBy,
  REGIONS,
  SHORT_QUESTION,
} from "./leaves";
import { identifies, steady } from "./naming";
import { cellsLevelWith, partsBesideControls, partsOfRow } from "./split";

export interface Row {
  texts: string[];
  /** Those that say what it is about, the likeliest first, without what passes. */
  names: string[];
  /** Whether it is the control's subject even where the control has no look-alike. */
  telling: boolean;
  /** Whether it is one of a list, rather than one of a page's sections. */
  item: boolean;
  nests: boolean;
  columns: string[];
  /** The names that are not its own, as its manager's is. */
  remarks: string[];
}

const MOST_ROWS = 3;
const LARGEST_LONE_CARD = 8;
const BOLD = 600;
const INTRODUCES = /(?::|\b(?:by|to|from|with|for))$/i;

function isPeer(row: Element, other: Element, item: Item): boolean {
  return (
    hasLookAlike(other, item) ||
    builtAlike(row, other) ||
    (ROW_ROLES.has(roleOf(other)) && other.localName === row.localName)
  );
}

function columnOf({ el }: Leaf): string {
  const cell = el.closest("td,th");
  const head = cell?.closest("table")?.rows[0];
  if (
    !(cell instanceof HTMLTableCellElement) ||
    head?.childElementCount !== cell.parentElement?.childElementCount ||
    head === cell.parentElement
  )
    return "";
  const header = head?.cells[cell.cellIndex];
  return header?.matches("th,thead td") ? clip(tidy(header.textContent), LONGEST_TEXT) : "";
}

function rowFrom(leaves: Leaf[], telling: boolean, item: boolean): Row {
  const titles = (leaf: Leaf): boolean => leaf.kind === "heading" || leaf.el.localName === "th";
  const ordered = [...leaves.filter(titles), ...leaves.filter((leaf) => !titles(leaf))].slice(0, MOST_TEXTS);
  const [texts, columns] = [ordered.map((leaf) => clip(leaf.text, LONGEST_TEXT)), ordered.map(columnOf)];
  // A number or an address is one thing's wherever it stands.
  const remarks = texts.filter(
    (text, i) =>
      !/[\d@]/.test(text) &&
      (INTRODUCES.test(texts[i - 1] ?? "") || (ordered[0]?.kind === "heading" && ordered[i]?.kind !== "heading")),
  );
  // A long number first is an order's or a ticket's, where a short one only counts the rows.
  const names = texts
    .filter((text, i) => identifies(text) || (i === 0 && /^\D?\d{3,}$/.test(text)))
    .map((text) => steady(text).replace(/^[\s…]+|[\s…]+$/g, ""));
  return { texts, names, telling, item, nests: false, columns: columns.some(Boolean) ? columns : [], remarks };
}

/** A row's texts, without the control's own, other actions, and what is in the rows of an inner list. */
function subjectsIn(row: Element, inner: Element | null, item: Item): Leaf[] {
  const [own, list] = [ownedBy(item), inner && parentOf(inner)];
  const inInnerRow = (leaf: Leaf): boolean => {
    const branch = list && leaf.el !== list && closest(leaf.el, (el) => parentOf(el) === list);
    return Boolean(inner && branch && (branch === inner || isPeer(inner, branch, item)));
  };
  const others = neighbours(wrapperOf(row), 1).flatMap((el) => leavesOf(el).list);
  const isAction = (leaf: Leaf): boolean =>
    leaf.kind === "link" ? others.some((other) => other.kind === "link" && other.text === leaf.text) : isControl(leaf);
  const inChildRow = (leaf: Leaf): boolean => {
    const child = closest(leaf.el, (el) => el === row || ROW_ROLES.has(roleOf(el)));
    return child !== null && child !== row && !contains(child, item.el) && hasLookAlike(child, item);
  };
  return leavesOf(row).list.filter(
    (leaf) => leaf.text && !own(leaf) && !isAction(leaf) && !inInnerRow(leaf) && !inChildRow(leaf),
  );
}

/** Whether a row says what its control is for. Beside a labelled field, or after a link, text is only a remark. */
function tells(row: Element, subjects: Leaf[], item: Item): boolean {
  const { list, large } = leavesOf(row);
  if (large || subjects.every((leaf) => leaf.kind === "label")) return false;
  if (item.name && (FIELDS.has(item.role) || TOGGLES.has(item.role)))
    return roleOf(row) === "row" && !list.some((leaf) => leaf.kind === "label");
  const leads =
    list.findIndex(ownedBy(item)) < list.findIndex((leaf) => subjects.includes(leaf) && identifies(leaf.text));
  return (
    !((LINKS.has(item.role) || item.role === "clickable" || item.role === "generic") && leads) &&
    !list.some((leaf) => leaf.kind === "label")
  );
}

/** The texts of a row that is split over several elements, without those of controls other than links. */
function textsOfParts(parts: Element[], item: Item): Leaf[] {
  const own = ownedBy(item);
  return parts
    .flatMap((part) => leavesOf(part).list)
    .filter((leaf) => (!isControl(leaf) || leaf.kind === "link") && !own(leaf));
}

/** The row of a control whose texts stand beside it in other elements, as in a CSS grid or a grid with pinned columns. */
function splitRow(item: Item): [Row, Element] | null {
  for (const findParts of [cellsLevelWith, partsBesideControls]) {
    const parts = findParts(item);
    const texts = textsOfParts(parts, item);
    const own = parts.find((part) => contains(part, item.el));
    if (own && texts.length > 0) return [rowFrom(texts, true, true), own];
  }
  return null;
}

/** A short question in a dialog is what the dialog's buttons are about. */
function questionIn(dialog: Element): [Row, Element][] {
  const { list } = leavesOf(dialog);
  if (list.length > SHORT_QUESTION || list.some((leaf) => leaf.kind === "field")) return [];
  const question = list.filter((leaf) => leaf.kind === "text");
  return question.length > 0 ? [[rowFrom(question, true, false), dialog]] : [];
}

/** What is left of a list that has one card, which nothing marks as such. */
function loneCard(item: Item): [Row, Element][] {
  if (FIELDS.has(item.role)) return [];
  const own = ownedBy(item);
  const card = closest(
    parentOf(item.el),
    (el) => isPageRoot(el) || leavesOf(el).list.some((leaf) => !isControl(leaf) && !own(leaf)),
  );
  if (!card?.matches("div,span,p") || DIALOGS.has(roleOf(card)) || card.querySelector(":scope > br")) return [];
  const { list, large } = leavesOf(card);
  if (
    large ||
    list.length > LARGEST_LONE_CARD ||
    list.some((leaf) => !own(leaf) && ["heading", "label", "field"].includes(leaf.kind))
  )
    return [];
  const texts = list.filter((leaf) => leaf.kind === "text" && !own(leaf));
  const bold = texts.filter((leaf) => Number(getComputedStyle(leaf.el).fontWeight) >= BOLD && identifies(leaf.text));
  if (bold.length === 1 && texts.length > 1) return [[rowFrom(bold, item.role === "button", false), card]];
  return bold.length < 2 && wrapperOf(card) !== card
    ? [[rowFrom(texts.filter((leaf) => identifies(leaf.text)).slice(0, 1), false, false), card]]
    : [];
}

/** The rows around a control, the innermost first, each with its element. */
export function rowsOf(item: Item): [Row, Element][] {
  const split = splitRow(item);
  if (split) return [split];
  const rows: [Row, Element][] = [];
  let inner: Element | null = null;
  for (const el of rowsAround(item)) {
    const role = roleOf(el);
    const repeats = repeatsControl(el, item);
    const parts = inner ? [el] : partsOfRow(el, item);
    const subjects = parts.flatMap((part) => (part === el ? subjectsIn(el, inner, item) : textsOfParts([part], item)));
    // Links side by side are a menu, unless they come in rows.
    if (!subjects.some((leaf) => repeats || ROW_ROLES.has(role) || leaf.kind !== "link")) continue;
    const isListItem = isDeclaredRow(el) || (repeats && !el.matches("section,fieldset,form"));
    const row = rowFrom(subjects, parts.length > 1 || tells(el, subjects, item), isListItem);
    rows.push([{ ...row, nests: inner !== null && (role === "listitem" || role === "treeitem") }, el]);
    if (rows.length === MOST_ROWS) break;
    inner = wrapperOf(el);
  }
  if (rows.length > 0) return rows;
  const boundary = boundaryAround(item.el);
  const role = boundary ? roleOf(boundary) : "";
  if (boundary && DIALOGS.has(role)) return questionIn(boundary);
  return REGIONS.has(role) ? [] : loneCard(item);
}
