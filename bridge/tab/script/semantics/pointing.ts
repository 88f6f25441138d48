// Gathers the evidence that an element without a control's role responds to the pointer: its listeners, its parent's
// listeners and its cursor.

import { Has } from "../dom/attributes";
import { Events, hasListener, isFrameworkRoot } from "../dom/listeners";
import type { Look } from "../dom/look";
import { perPass } from "../dom/pass";
import { isPageRoot } from "../dom/tree";
import { labelledShapeIn } from "./shapes";

/** Matches a day, a seat or a time, such as "14", "B7" or "9:30", and an empty cell. */
const CHOICE = /^(?:\p{L}?\d{1,2}|\d{1,2}:\d\d)?$/u;
const HOVER_HOSTS = new Set(["div", "span", "li", "tr"]);

/** Reports whether an element has this cursor and its parent does not. */
function startsCursor(look: Look, cursor: string): boolean {
  return look.cursor === cursor && look.parent?.cursor !== cursor;
}

export function isDraggable(look: Look): boolean {
  if (look.has & Has.semantics && look.el.getAttribute("draggable") === "true") return true;
  if (startsCursor(look, "grab") || startsCursor(look, "move")) return true;
  // A diagram's node gets its mark at its labelled shape, and not at the group around it.
  return look.parent?.tag === "g" && isDraggable(look.parent) && labelledShapeIn(look.parent.el) === look.el;
}

/** Reports whether an element itself listens for drops. */
export function isDropZone(el: Element): boolean {
  return hasListener(el, Events.drop) && !isPageRoot(el) && !isFrameworkRoot(el);
}

/**
 * Reports whether an element is an empty separator among its siblings, such as the handle between two column headers.
 */
function isDivider(el: Element): boolean {
  return (
    !el.firstChild && el.localName !== "img" && el.classList[0] !== el.parentElement?.firstElementChild?.classList[0]
  );
}

/**
 * Reports whether an element's click listener is probably meant for each of its children, as in event delegation. The
 * first two children must have the same tag, and must differ in a data attribute, be <li> or <tr>, or share a class.
 */
function delegatesClicks(el: Element): boolean {
  const first = el.firstElementChild;
  const next = first?.nextElementSibling;
  const second = next && isDivider(next) ? next.nextElementSibling : next;
  if (!first || !second || first.localName !== second.localName) return false;
  if (!hasListener(el, Events.press) || isPageRoot(el) || isFrameworkRoot(el)) return false;
  const differInData = first
    .getAttributeNames()
    .some((name) => name.startsWith("data-") && second.getAttribute(name) !== first.getAttribute(name));
  if (differInData || first.matches("li,tr")) return true;
  const firstClass = first.classList[0];
  return firstClass !== undefined && second.classList.contains(firstClass);
}

/** Whether a table's row holds days or time slots: at least three cells, each with a small number or empty. */
const isRowOfChoices = perPass((row: Element): boolean => {
  const cells = row instanceof HTMLTableRowElement ? [...row.cells] : [];
  return cells.length >= 3 && /\d/.test(row.textContent) && cells.every((cell) => CHOICE.test(cell.textContent.trim()));
});

/** Reports whether a part of a table, or one of the two elements around it, listens for clicks. */
function isListenedTo(look: Look): boolean {
  return [look, look.parent, look.parent?.parent].some((part) => part && hasListener(part.el, Events.press));
}

/** Reports whether a cell is one of a row of choices, whose clicks a listener on its row or its table handles. */
export function isChoiceInTable({ el, tag, parent: row }: Look): boolean {
  if (tag !== "td" || !row) return false;
  return (
    isListenedTo(row) && isRowOfChoices(row.el) && el.textContent.trim() !== "" && !el.querySelector("a,button,input")
  );
}

/** Reports whether an element is a table or a row whose listener is for its cells, which get the marks. */
export function isAroundChoices(look: Look): boolean {
  const { el, tag } = look;
  if (!isListenedTo(look)) return false;
  const row = tag === "table" || tag === "tbody" ? el.querySelector("tr:has(> td)") : el;
  return row !== null && isRowOfChoices(row);
}

/** Reports whether a listener on an element's parent, or on its table, handles clicks for the element. */
export function isDelegatedTo(look: Look): boolean {
  const { parent, el } = look;
  if (!parent) return false;
  if (isChoiceInTable(look)) return true;
  const table = el.localName === "tr" ? parent.parent?.el : undefined;
  if (table && hasListener(table, Events.press) && parent.el.localName === "tbody") return !el.querySelector("th");
  // A parent with a pointer cursor is itself the control.
  if (!hasListener(parent.el, Events.press) || parent.cursor === "pointer") return false;
  return el.localName === parent.el.firstElementChild?.localName && !isDivider(el) && delegatesClicks(parent.el);
}

export function looksInteractive(look: Look): boolean {
  return startsCursor(look, "pointer") || isDraggable(look);
}

/** Reports whether an element has a click listener that is meant for itself, rather than for its children. */
export function hasOwnClickListener({ el, cursor }: Look): boolean {
  if (!hasListener(el, Events.press)) return false;
  return cursor === "pointer" || (!delegatesClicks(el) && el.localName !== "table");
}

export function respondsToHover(look: Look): boolean {
  return hasListener(look.el, Events.hover) || (HOVER_HOSTS.has(look.tag) && look.css.revealsOnHover);
}
