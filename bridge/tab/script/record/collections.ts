// Recognises collections: lists and tables of records. Rows that come and go in a collection do not change the record
// around it. Its selected rows do, because a toolbar acts on them.

import { tidy } from "../dom/text";

const CHOICE_LISTS = new Set(["listbox", "menu", "menubar", "tablist", "feed"]);
const GRIDS = new Set(["grid", "treegrid", "tree"]);
const CONTROL = "a[href],button,input,[role=button],[role=checkbox]";
const ROW_ACTION = "button,[role=button],input[type=checkbox]";
export const SELECTABLE_ROW = "tr,li,[role=row],[role=treeitem]";
export const SELECTED = "[aria-selected=true]:is(tr,li,[role=row],[role=treeitem]),input[type=checkbox]:checked";
/** A table with a header and up to two rows is more likely the details of one record. */
const MAX_DETAIL_TABLE_ROWS = 3;
const MAX_SELECTED = 10;

function isTableOfRecords(table: HTMLTableElement): boolean {
  const columnHeaders = table.rows[0]?.querySelectorAll("th").length ?? 0;
  if (columnHeaders < 2 && !table.tHead) return false;
  return table.rows.length > MAX_DETAIL_TABLE_ROWS || table.querySelector(`td :is(${ROW_ACTION})`) !== null;
}

function itemsHoldControls(list: Element): boolean {
  return [list.firstElementChild, list.lastElementChild].every((item) => item?.querySelector(CONTROL));
}

/** Reports whether the last two children of `el` are built from one template and have the same action. */
function childrenRepeatAnAction(el: Element): boolean {
  const last = el.lastElementChild;
  const previous = last?.previousElementSibling;
  if (!last || !previous) return false;
  if (last.localName !== previous.localName || last.classList[0] !== previous.classList[0]) return false;
  const action = last.querySelector(ROW_ACTION);
  const other = action && previous.querySelector(ROW_ACTION);
  return other !== null && tidy(other.textContent) === tidy(action?.textContent);
}

/** Reports whether an element is a list of choices, a grid, or a list or table whose items are records. */
export function isCollection(el: Element, role: string): boolean {
  if (CHOICE_LISTS.has(role) || GRIDS.has(role)) return true;
  if (role === "list") return itemsHoldControls(el);
  if (el instanceof HTMLTableElement) return isTableOfRecords(el);
  return role !== "row" && childrenRepeatAnAction(el);
}

/** Returns the first few selected or ticked rows of a collection. */
export function selectedRowsIn(collection: Element): Element[] {
  if (CHOICE_LISTS.has(collection.getAttribute("role") ?? "")) return [];
  const rows = new Set<Element>();
  for (const selected of collection.querySelectorAll(SELECTED)) {
    let row = selected;
    while (row.parentElement && row.parentElement !== collection && !row.matches(SELECTABLE_ROW)) {
      row = row.parentElement;
    }
    rows.add(row);
    if (rows.size === MAX_SELECTED) break;
  }
  return [...rows];
}
