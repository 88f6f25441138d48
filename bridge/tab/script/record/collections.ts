// A collection is a list or table of records. What comes and goes in it says nothing about the record around it,
// except for the rows that are selected, which are what a toolbar acts on.

import { tidy } from "../dom/text";

const CHOICE_LISTS = new Set(["listbox", "menu", "menubar", "tablist", "feed"]);
const GRIDS = new Set(["grid", "treegrid", "tree"]);
const CONTROL = "a[href],button,input,[role=button],[role=checkbox]";
const ROW_ACTION = "button,[role=button],input[type=checkbox]";
export const SELECTABLE_ROW = "tr,li,[role=row],[role=treeitem]";
export const SELECTED = "[aria-selected=true]:is(tr,li,[role=row],[role=treeitem]),input[type=checkbox]:checked";
/** A table with a header and up to two rows is more likely the details of one record. */
const LONGEST_DETAIL_TABLE = 3;
const MOST_SELECTED = 10;

function isTableOfRecords(table: HTMLTableElement): boolean {
  const columnHeaders = table.rows[0]?.querySelectorAll("th").length ?? 0;
  if (columnHeaders < 2 && !table.tHead) return false;
  return table.rows.length > LONGEST_DETAIL_TABLE || table.querySelector(`td :is(${ROW_ACTION})`) !== null;
}

function itemsHoldControls(list: Element): boolean {
  return [list.firstElementChild, list.lastElementChild].every((item) => item?.querySelector(CONTROL));
}

/** Reports whether the last two children of `el` are built from one template and have the same action. */
function childrenRepeatAnAction(el: Element): boolean {
  const last = el.lastElementChild;
  const previous = last?.previousElementSibling;
  if (!last || !previous || last.localName !== previous.localName || last.classList[0] !== previous.classList[0])
    return false;
  const action = last.querySelector(ROW_ACTION);
  const other = action && previous.querySelector(ROW_ACTION);
  return other !== null && tidy(other.textContent) === tidy(action?.textContent);
}

export function isCollection(el: Element, role: string): boolean {
  if (CHOICE_LISTS.has(role) || GRIDS.has(role)) return true;
  if (role === "list") return itemsHoldControls(el);
  if (el instanceof HTMLTableElement) return isTableOfRecords(el);
  return role !== "row" && childrenRepeatAnAction(el);
}

/** Returns the first rows of a collection that are selected or ticked. */
export function selectedRowsIn(collection: Element): Element[] {
  if (CHOICE_LISTS.has(collection.getAttribute("role") ?? "")) return [];
  const rows = new Set<Element>();
  for (const selected of collection.querySelectorAll(SELECTED)) {
    let row = selected;
    while (row.parentElement && row.parentElement !== collection && !row.matches(SELECTABLE_ROW))
      row = row.parentElement;
    if (rows.add(row).size === MOST_SELECTED) break;
  }
  return [...rows];
}
