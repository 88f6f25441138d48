// Finds the label of a row, such as a tree item, a menu item or a list item. A row's box may include its expanded
// children, and its handler is often on an inner part. So its centre may be a child or dead space, but its label works.

import { Events, hasListener } from "../dom/listeners";
import { type Look, lookOf } from "../dom/look";
import { tidy } from "../dom/text";
import { closest, contains, isElement, isText, parentOf } from "../dom/tree";
import type { Item } from "../semantics/items";
import { nameOf } from "../semantics/names";
import { CELLS, CHOICES, CONTROLS, FIELDS, GROUPS, roleOf } from "../semantics/roles";

const ROWS = new Set([...CHOICES, ...CELLS, "tab", "row", "listitem"]);
/** The browser itself handles a click on any part of these. */
const NATIVE_CONTROLS = "a[href],button,input,select,textarea,summary,label";
const MAX_VISITED = 60;

function isRow(item: Item): boolean {
  return ROWS.has(item.role) || ROWS.has(roleOf(item.el));
}

/** Reports whether an element inside a row is a child row, or a list of child rows. */
function isNestedIn(item: Item, el: Element): boolean {
  const role = roleOf(el);
  if (role === "list" || GROUPS.has(role)) return true;
  if (role === "group") return CHOICES.has(item.role);
  if (CHOICES.has(role) || role === "row" || role === "listitem") return true;
  // A tree that is made of plain elements repeats the row's own markup.
  const classes = el.classList;
  const repeatsRow = el.localName === item.el.localName && classes.length > 0 && classes[0] === item.el.classList[0];
  return repeatsRow && item.holder;
}

/** Reports whether `hit`, which is inside a row, belongs to the row's children. */
export function isInChildRows(item: Item, hit: Element): boolean {
  if (!CHOICES.has(item.role) || !contains(item.el, hit)) return false;
  const boundary = closest(hit, (el) => el === item.el || isNestedIn(item, el));
  // A list that holds the row's only text is the row's own content.
  return boundary !== item.el && contentOf(item).texts.length > 0;
}

interface Content {
  /** The visible texts that are outside any child rows. */
  texts: Text[];
  hasChildRows: boolean;
}

function contentOf(item: Item): Content {
  const content: Content = { texts: [], hasChildRows: false };
  let visited = 0;
  const visit = (look: Look): void => {
    for (const child of look.renderedChildren()) {
      if (isText(child) && child.data.trim() && look.shows(child)) content.texts.push(child);
      const inner = isElement(child) && visited < MAX_VISITED ? lookOf(child) : null;
      if (!inner) continue;
      visited++;
      if (isNestedIn(item, inner.el)) content.hasChildRows ||= inner.shown;
      else visit(inner);
    }
  };
  const look = lookOf(item.el);
  if (look) visit(look);
  return content;
}

/** Returns the first text that is a word of the row's name. An icon's glyph or a count may come before that text. */
function labelAmong(texts: Text[], name: string): Text | undefined {
  const isInName = (text: Text): boolean => /\p{L}/u.test(text.data) && name.includes(tidy(text.data));
  return texts.find(isInName) ?? texts[0];
}

function takesPresses(el: Element): boolean {
  return hasListener(el, Events.press) || lookOf(el)?.cursor === "pointer";
}

/** The label of a row, and how to press it. */
export interface RowLabel {
  text: Text;
  /** Set if the row itself takes presses, so that a press anywhere at the label's height works. */
  rowListens: boolean;
}

/** Returns an item's label if a press should go there. Returns null if the item's centre is as good. */
export function rowLabelOf(item: Item): RowLabel | null {
  const { el, role } = item;
  if (item.surface !== el || FIELDS.has(role) || el.matches(NATIVE_CONTROLS)) return null;
  if (item.holder && !isRow(item) && role !== "clickable") return null;
  const { texts, hasChildRows } = contentOf(item);
  const text = labelAmong(texts, item.name);
  if (!text) return null;
  const rowListens = takesPresses(el);
  if (hasChildRows) return { text, rowListens };
  const part = closest(parentOf(text), (each) => each === el || takesPresses(each));
  const looksClickable = lookOf(el)?.cursor === "pointer";
  // A choice may listen only to take the focus, and leave the click to the part that has the pointer cursor.
  const isNeeded = CHOICES.has(role) ? !looksClickable : !rowListens && part !== el;
  return isNeeded ? { text, rowListens } : null;
}

/** Reports whether `inner`, which takes presses inside a row, is the part through which the row is pressed. */
export function isRowPart(item: Item, inner: Element): boolean {
  const label = rowLabelOf(item);
  if (!label || !contains(inner, label.text)) return false;
  const role = roleOf(inner);
  if (!CONTROLS.has(role)) return CHOICES.has(item.role) || !label.rowListens;
  const name = nameOf(inner, role);
  return name === item.name || (CHOICES.has(item.role) && name === tidy(label.text.data));
}
