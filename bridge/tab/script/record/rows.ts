// Describes the rows and cards around a control, for matching a description or a recorded step to the control.

import { tidy, truncate } from "../dom/text";
import { closest, contains, isPageRoot, parentOf } from "../dom/tree";
import type { Item } from "../semantics/items";
import { accessibleNameOf } from "../semantics/naming";
import { DIALOGS, FIELDS, LINKS, roleOf, TOGGLES } from "../semantics/roles";
import {
  boundaryAround,
  hasLookAlike,
  haveSimilarLeaves,
  isDeclaredRow,
  repeatsControl,
  ROW_ROLES,
  rowsAround,
  wrapperOf,
} from "./detect";
import {
  isControl,
  isOwnLeafOf,
  type Leaf,
  leavesOf,
  MAX_QUESTION_LEAVES,
  MAX_TEXT_LENGTH,
  MAX_TEXTS,
  REGIONS,
  siblingsAround,
} from "./leaves";
import { isIdentifying, maskVolatile } from "./naming";
import { cellsLevelWith, partsBesideControls, partsOfRow } from "./split";

/** A row or a card, as the host's matcher sees it. */
export interface Row {
  /** Its texts, with headings first. */
  texts: string[];
  /** The texts that can identify it, likeliest first, with times, prices and counts masked. */
  names: string[];
  /**
   * Whether the row says what the control acts on. If so, the row must match even when no other control looks the same.
   */
  telling: boolean;
  /** Whether it is an item of a list, rather than a section of the page. */
  item: boolean;
  /** Whether it is a list or tree item that holds the previous row as a child. */
  nests: boolean;
  /** The column header of each text, or an empty list outside a table. */
  columns: string[];
  /** The texts that mention something else, such as the name after "Reports to". */
  remarks: string[];
}

const MAX_ROWS = 3;
const MAX_LONE_CARD_LEAVES = 8;
const BOLD = 600;
/** Matches a text that introduces the next text as a mention of something else. */
const INTRODUCES_OTHER = /(?::|\b(?:by|to|from|with|for))$/i;

function isPeer(row: Element, other: Element, item: Item): boolean {
  return (
    hasLookAlike(other, item) ||
    haveSimilarLeaves(row, other) ||
    (ROW_ROLES.has(roleOf(other)) && other.localName === row.localName)
  );
}

/** Returns the header of a leaf's table column, or "". */
function columnOf({ el }: Leaf): string {
  const cell = el.closest("td,th");
  if (!(cell instanceof HTMLTableCellElement)) return "";
  const row = cell.parentElement;
  const firstRow = cell.closest("table")?.rows[0];
  if (firstRow === row || firstRow?.childElementCount !== row?.childElementCount) return "";
  const header = firstRow?.cells[cell.cellIndex];
  return header?.matches("th,thead td") ? truncate(tidy(header.textContent), MAX_TEXT_LENGTH) : "";
}

function rowFrom(leaves: Leaf[], { telling, item }: Pick<Row, "telling" | "item">): Row {
  const isTitle = (leaf: Leaf): boolean => leaf.kind === "heading" || leaf.el.localName === "th";
  const ordered = [...leaves.filter(isTitle), ...leaves.filter((leaf) => !isTitle(leaf))].slice(0, MAX_TEXTS);
  const texts = ordered.map((leaf) => truncate(leaf.text, MAX_TEXT_LENGTH));
  const columns = ordered.map(columnOf);
  const remarks = texts.filter((text, i) => {
    // A number or an email address identifies the row wherever it appears.
    if (/[\d@]/.test(text)) return false;
    const isUnderHeading = ordered[0]?.kind === "heading" && ordered[i]?.kind !== "heading";
    return isUnderHeading || INTRODUCES_OTHER.test(texts[i - 1] ?? "");
  });
  // A long number in first place is an order or ticket number. A short one only counts the rows.
  const names = texts
    .filter((text, i) => isIdentifying(text) || (i === 0 && /^\D?\d{3,}$/.test(text)))
    .map((text) => maskVolatile(text).replace(/^[\s…]+|[\s…]+$/g, ""));
  return { texts, names, telling, item, nests: false, columns: columns.some(Boolean) ? columns : [], remarks };
}

/**
 * Returns a row's texts, without the control's own text, other actions, and the rows of nested lists. `inner` is the
 * nested row that holds the control, if any.
 */
function contentOf(row: Element, inner: Element | null, item: Item): Leaf[] {
  const isOwn = isOwnLeafOf(item);
  const list = inner && parentOf(inner);
  const inInnerRow = (leaf: Leaf): boolean => {
    const branch = list && leaf.el !== list && closest(leaf.el, (el) => parentOf(el) === list);
    return Boolean(inner && branch && (branch === inner || isPeer(inner, branch, item)));
  };
  const others = siblingsAround(wrapperOf(row), 1).flatMap((el) => leavesOf(el).list);
  // A link is an action, rather than content, if an adjacent row has the same link.
  const isAction = (leaf: Leaf): boolean =>
    leaf.kind === "link" ? others.some((other) => other.kind === "link" && other.text === leaf.text) : isControl(leaf);
  const inChildRow = (leaf: Leaf): boolean => {
    const child = closest(leaf.el, (el) => el === row || ROW_ROLES.has(roleOf(el)));
    return child !== null && child !== row && !contains(child, item.el) && hasLookAlike(child, item);
  };
  return leavesOf(row).list.filter(
    (leaf) => leaf.text && !isOwn(leaf) && !isAction(leaf) && !inInnerRow(leaf) && !inChildRow(leaf),
  );
}

/**
 * Reports whether a row's texts say what its control acts on. They do not if the row is very large or has a <label>, if
 * the control is a named field outside a table row, or if the control is a link that comes before the row's name.
 */
function identifiesControl(row: Element, subjects: Leaf[], item: Item): boolean {
  const { list, large } = leavesOf(row);
  if (large || subjects.every((leaf) => leaf.kind === "label")) return false;
  if (list.some((leaf) => leaf.kind === "label")) return false;
  const isNamedField = accessibleNameOf(item) !== "" && (FIELDS.has(item.role) || TOGGLES.has(item.role));
  if (isNamedField) return roleOf(row) === "row";
  const isLinkLike = LINKS.has(item.role) || item.role === "clickable" || item.role === "generic";
  if (!isLinkLike) return true;
  const firstName = list.findIndex((leaf) => subjects.includes(leaf) && isIdentifying(leaf.text));
  return list.findIndex(isOwnLeafOf(item)) >= firstName;
}

/** Returns the texts of a row that is split over several elements, without those of controls other than links. */
function textsOfParts(parts: Element[], item: Item): Leaf[] {
  const isOwn = isOwnLeafOf(item);
  return parts
    .flatMap((part) => leavesOf(part).list)
    .filter((leaf) => (!isControl(leaf) || leaf.kind === "link") && !isOwn(leaf));
}

/**
 * Returns the row of a control in a CSS grid or a grid with pinned columns (see split.ts), with the part that holds the
 * control, or null.
 */
function splitRow(item: Item): [Row, Element] | null {
  for (const findParts of [cellsLevelWith, partsBesideControls]) {
    const parts = findParts(item);
    const texts = textsOfParts(parts, item);
    const ownPart = parts.find((part) => contains(part, item.el));
    if (ownPart && texts.length > 0) return [rowFrom(texts, { telling: true, item: true }), ownPart];
  }
  return null;
}

/** Returns a dialog's short question as the row of the dialog's buttons. */
function questionIn(dialog: Element): [Row, Element][] {
  const { list } = leavesOf(dialog);
  if (list.length > MAX_QUESTION_LEAVES || list.some((leaf) => leaf.kind === "field")) return [];
  const question = list.filter((leaf) => leaf.kind === "text");
  return question.length > 0 ? [[rowFrom(question, { telling: true, item: false }), dialog]] : [];
}

/**
 * Returns the row of a control in a list that has only one card left, with no siblings or markup to show that it is a
 * card.
 */
function loneCard(item: Item): [Row, Element][] {
  if (FIELDS.has(item.role)) return [];
  const isOwn = isOwnLeafOf(item);
  const hasOtherText = (el: Element): boolean => leavesOf(el).list.some((leaf) => !isControl(leaf) && !isOwn(leaf));
  const card = closest(parentOf(item.el), (el) => isPageRoot(el) || hasOtherText(el));
  if (!card?.matches("div,span,p") || DIALOGS.has(roleOf(card)) || card.querySelector(":scope > br")) return [];

  const { list, large } = leavesOf(card);
  if (large || list.length > MAX_LONE_CARD_LEAVES) return [];
  const others = list.filter((leaf) => !isOwn(leaf));
  const isFormOrSection = others.some((leaf) => ["heading", "label", "field"].includes(leaf.kind));
  if (isFormOrSection) return [];

  const texts = others.filter((leaf) => leaf.kind === "text");
  const names = texts.filter((leaf) => isIdentifying(leaf.text));
  const bold = names.filter((leaf) => Number(getComputedStyle(leaf.el).fontWeight) >= BOLD);
  if (bold.length === 1 && texts.length > 1) {
    return [[rowFrom(bold, { telling: item.role === "button", item: false }), card]];
  }
  // With no bold title, the only evidence of a list is an otherwise empty element around the card.
  if (bold.length > 1 || wrapperOf(card) === card) return [];
  return [[rowFrom(names.slice(0, 1), { telling: false, item: false }), card]];
}

/** Returns the rows around a control, innermost first, each with its element. */
export function rowsOf(item: Item): [Row, Element][] {
  const split = splitRow(item);
  if (split) return [split];
  const rows: [Row, Element][] = [];
  let inner: Element | null = null;
  for (const el of rowsAround(item)) {
    const role = roleOf(el);
    const repeats = repeatsControl(el, item);
    const parts = inner ? [el] : partsOfRow(el, item);
    const subjects = parts.flatMap((part) => (part === el ? contentOf(el, inner, item) : textsOfParts([part], item)));
    // A group of nothing but links is a menu, unless it repeats or has a row's role.
    if (!subjects.some((leaf) => repeats || ROW_ROLES.has(role) || leaf.kind !== "link")) continue;
    const isListItem = isDeclaredRow(el) || (repeats && !el.matches("section,fieldset,form"));
    const telling = parts.length > 1 || identifiesControl(el, subjects, item);
    const row = rowFrom(subjects, { telling, item: isListItem });
    rows.push([{ ...row, nests: inner !== null && (role === "listitem" || role === "treeitem") }, el]);
    if (rows.length === MAX_ROWS) break;
    inner = wrapperOf(el);
  }
  if (rows.length > 0) return rows;
  const boundary = boundaryAround(item.el);
  const role = boundary ? roleOf(boundary) : "";
  if (boundary && DIALOGS.has(role)) return questionIn(boundary);
  return REGIONS.has(role) ? [] : loneCard(item);
}
