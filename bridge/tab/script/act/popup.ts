// Lists the options that an open dropdown shows: those of a list, a menu, a tree or a grid. options.ts chooses one.

import { fold, hasWord, hasWords, tidy } from "../dom/text";
import { closest, contains, precedes, referenced } from "../dom/tree";
import { type Item, itemAt } from "../semantics/items";
import { CHOICES, roleOf } from "../semantics/roles";
import { collectItems, eachText } from "../view/collect";
import { firstTextOf, looksLikeLeaf, treeRowOf } from "./rows";
import { firstMatching } from "./select";

export interface VisibleOption {
  item: Item;
  /** The option's pieces of text, such as a label and a description. */
  texts: string[];
}

const LIST = "[role=menu],[role=menubar],[role=listbox]";
const GRID_ROW = ":is([role=grid],[role=treegrid]) :is([role=row],tr)";
const GRID_CELL = "[role=gridcell],[role=rowheader],td";
/** A row that is indented by more than this many pixels is below the row before it. */
const MIN_INDENT = 4;

function popupsOf(el: Element): Element[] {
  return [...referenced(el, "aria-controls"), ...referenced(el, "aria-owns")];
}

/**
 * Returns the visible options: those in the control's own list, or else everything that has appeared since it opened.
 * `shownBefore` has the elements that showed text while the list was closed.
 */
export function visibleOptions(el: Element, shownBefore: Set<Element>): VisibleOption[] {
  const lists = [el, ...popupsOf(el)];
  const byElement = new Map(collectItems().map((item) => [item.el, item]));
  const own = new Map<Element, string[]>();
  const appeared = new Map<Element, string[]>();
  eachText(document.documentElement, (text, holder) => {
    const owner = closest(holder, (ancestor) => byElement.has(ancestor));
    const item = owner && byElement.get(owner);
    const itemIsOption = item && item.el !== el && (!item.holder || item.caption);
    const isInside = (option: Element): boolean => lists.some((list) => list !== option && contains(list, option));
    const cell = holder.closest(GRID_ROW) && holder.closest(GRID_CELL);
    const isCellsOwnText = cell && isInside(cell) && !(itemIsOption && contains(cell, item.el));
    let option = itemIsOption ? item.el : holder;
    if (isCellsOwnText) option = cell;
    const isChoice = (item && CHOICES.has(item.role)) || treeRowOf(option) !== null || Boolean(cell);
    const isNew = !shownBefore.has(holder);
    // A submenu is often outside the list that it belongs to.
    const isInSubmenu = isNew && item?.role.startsWith("menuitem");
    const isOwn = isChoice && (isInside(option) || isInSubmenu);
    if (!isOwn && !isNew) return;
    const group = isOwn ? own : appeared;
    group.set(option, [...(group.get(option) ?? []), tidy(text)]);
  });
  return [...(own.size > 0 ? own : appeared)].flatMap(([option, texts]) => {
    const item = byElement.get(option) ?? itemAt(option);
    return item ? [{ item, texts }] : [];
  });
}

/** Returns an option's visible words, without a tick or an arrow that is drawn as a character. */
export function labelOf({ item, texts }: VisibleOption): string {
  return texts.filter(hasWord).join(" ") || item.name;
}

/**
 * Reports whether an option's first piece of text is the label, as when a description follows. An option with bold or
 * highlighted text does not count, since its first piece may be only the matching part of a longer label.
 */
function hasLabelFirst({ item, texts }: VisibleOption, label: string): boolean {
  const startsWithLabel = fold(texts.find(hasWord) ?? "") === fold(label) && hasWords(fold(item.name), fold(label));
  return startsWithLabel && !item.el.querySelector("mark,b,strong,em");
}

/** Returns the options with this label. A row of a grid matches by its first cell, its whole text or another cell. */
export function matchingOptions(options: VisibleOption[], label: string): VisibleOption[] {
  const rowOf = ({ item }: VisibleOption): Element | null => item.el.closest(GRID_ROW);
  const cellsOf = (option: VisibleOption): VisibleOption[] => options.filter((each) => rowOf(each) === rowOf(option));
  const startsRow = (option: VisibleOption): boolean => rowOf(option) !== null && cellsOf(option)[0] === option;
  const found = firstMatching(
    options,
    ({ item }) => item.name === tidy(label),
    ({ item, texts }) => fold(item.name) === fold(label) || fold(texts.join(" ")) === fold(label),
    (option) => fold(labelOf(option)) === fold(label),
    (option) => hasLabelFirst(option, label),
    (option) => startsRow(option) && fold(cellsOf(option).map(labelOf).join(" ")) === fold(label),
  );
  const firstCells = found.filter(startsRow);
  const [first] = firstCells;
  // In a calendar, every cell is an option of its own, and the first column is no more likely than the others.
  const isRowPerOption = first !== undefined && /\p{L}/u.test(labelOf(first));
  return isRowPerOption ? firstCells : found;
}

/** Returns the element that says whether an option's branch is expanded. */
function branchElementOf(option: Element): Element {
  return treeRowOf(option) ?? option;
}

/** Says whether an option has options below it, and whether they are on show. Returns "" if it declares none. */
export function branchStateOf(option: Element): "open" | "closed" | "" {
  const branch = branchElementOf(option);
  const expanded = branch.getAttribute("aria-expanded");
  if (expanded === "true") return "open";
  if (expanded === "false" && roleOf(branch) === "treeitem" && looksLikeLeaf(branch)) return "";
  const hasSubmenu =
    roleOf(branch).startsWith("menuitem") && branch.matches("[aria-haspopup=true],[aria-haspopup=menu]");
  const isDialogOpener = branch.matches("[aria-haspopup=dialog]");
  return (expanded === "false" && !isDialogOpener) || hasSubmenu ? "closed" : "";
}

/** Returns a number that grows with the depth of a row in a tree whose rows are not nested. */
function depthOf(row: Element): number {
  const level = row.getAttribute("aria-level");
  if (level !== null) return Number(level) * 2 * MIN_INDENT;
  const box = firstTextOf(row)?.box ?? row.getBoundingClientRect();
  return getComputedStyle(row).direction === "rtl" ? -box.right : box.left;
}

function rowsUnder(row: Element, later: VisibleOption[]): VisibleOption[] {
  const others = later.filter(({ item }) => treeRowOf(item.el) !== row);
  const nested = others.filter(({ item }) => contains(row, item.el));
  if (nested.length > 0) return nested;
  const depth = depthOf(row);
  const end = others.findIndex(({ item }) => depthOf(branchElementOf(item.el)) <= depth + MIN_INDENT);
  return end < 0 ? others : others.slice(0, end);
}

/** Reports whether two options are in the same list or, where lists have no roles, in the same column. */
function areInOneList(a: Element, b: Element): boolean {
  if (a.closest(LIST) || b.closest(LIST)) return a.closest(LIST) === b.closest(LIST);
  const [first, second] = [a.getBoundingClientRect(), b.getBoundingClientRect()];
  const overlap = Math.min(first.right, second.right) - Math.max(first.left, second.left);
  return overlap > Math.min(first.width, second.width) / 2;
}

/** Returns those of the visible options that are below one option, in a tree, a submenu or the next column. */
export function optionsUnder(parent: Element, options: VisibleOption[]): VisibleOption[] {
  const later = options.filter(({ item }) => item.el !== parent && precedes(parent, item.el));
  const row = treeRowOf(parent);
  if (row) return rowsUnder(row, later);
  const holders = [parent, ...popupsOf(parent)];
  const declared = options.filter(({ item }) => item.el !== parent && holders.some((el) => contains(el, item.el)));
  if (declared.length > 0 || holders.length > 1) return declared;
  const othersPopups = options.flatMap(({ item }) => popupsOf(item.el));
  const unclaimed = later.filter(({ item }) => !othersPopups.some((popup) => contains(popup, item.el)));
  // The rest of an outer menu may follow too, if the menus are nested.
  const isInOuterList = (el: Element): boolean => el.closest(LIST)?.contains(parent) ?? false;
  const first = unclaimed.find(({ item }) => !areInOneList(parent, item.el) && !isInOuterList(item.el));
  return first ? unclaimed.filter(({ item }) => areInOneList(first.item.el, item.el)) : [];
}
