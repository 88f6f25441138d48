// Decides whether a press on the element at some point would be a press on a given item.

import { Events, hasListener } from "../dom/listeners";
import { lookOf } from "../dom/look";
import { tidy } from "../dom/text";
import { closest, contains, isPageRoot, parentOf } from "../dom/tree";
import { isSubcontrol } from "../semantics/conventions";
import type { Item } from "../semantics/items";
import { labelsOf, nameOf } from "../semantics/names";
import { CHOICES, CONTROLS, FIELDS, roleOf, TOGGLES } from "../semantics/roles";
import { isInChildRows, isRowPart } from "./rowlabel";

function isControl(el: Element): boolean {
  return CONTROLS.has(roleOf(el)) || (hasListener(el, Events.press) && el.localName !== "label") || isSubcontrol(el);
}

/** Reports whether `hit` is a widget's own drawing of its input, such as a tick or a placeholder over the input. */
function isFieldDecoration(item: Item, hit: Element): boolean {
  const wrapper = parentOf(item.el);
  const isInput = item.el.localName === "input" && (FIELDS.has(item.role) || TOGGLES.has(item.role));
  if (!isInput || !wrapper) return false;
  const widget = [wrapper, parentOf(wrapper)].find((each) => each && contains(each, hit));
  if (!widget || isPageRoot(widget)) return false;
  if (widget.querySelectorAll("input,button,a,select,textarea").length > 1) return false;
  // An input under 12 px wide is too small to press, so the person presses its decoration. A wrapper that is 80 px high
  // or more is taken for a panel, and not for the input's own widget.
  const isInputInvisible = !lookOf(item.el)?.shown || item.el.clientWidth < 12;
  return isInputInvisible && widget.clientHeight < 80 && !CONTROLS.has(roleOf(hit));
}

/** Reports whether `hit` is in the row of a checkbox that lets presses through, so that its row can toggle it. */
function isRowBehindToggle(item: Item, hit: Element): boolean {
  if (!TOGGLES.has(item.role) || lookOf(item.surface)?.style.pointerEvents !== "none") return false;
  const rowAround = (el: Element | null): Element | null => closest(el, (each) => CHOICES.has(roleOf(each)));
  const row = rowAround(parentOf(item.el));
  return row !== null && row === rowAround(hit) && contains(hit, item.surface);
}

/** A floating label is at most this many levels below the wrapper that it shares with its field, and so is the field. */
const MAX_LABEL_DEPTH = 3;

/** Reports whether `hit` is in a field's own label, which the page draws over the field without linking the two. */
function isFloatingLabel(item: Item, hit: Element): boolean {
  if (!FIELDS.has(item.role)) return false;
  let part: Element | null = hit;
  for (let level = 0; part && level < MAX_LABEL_DEPTH && !contains(part, item.el); level++, part = parentOf(part)) {
    if (CONTROLS.has(roleOf(part)) || (part as HTMLLabelElement).control) return false;
    const wrapper = parentOf(part);
    if (!wrapper || !isNearAncestor(wrapper, item.el)) continue;
    // The mark of a required field, or a colon, may be in only one of the two texts.
    const words = (text: string): string => tidy(text.replace(/[*:]/g, "")).toLowerCase();
    const text = words(part.textContent);
    return text !== "" && (words(item.name).includes(text) || part.localName === "label");
  }
  return false;
}

function isNearAncestor(wrapper: Element, field: Element): boolean {
  let ancestor = parentOf(field);
  for (let level = 1; ancestor && ancestor !== wrapper && level < MAX_LABEL_DEPTH; level++) {
    ancestor = parentOf(ancestor);
  }
  return ancestor === wrapper;
}

/** Which controls nested in an item count as hits on the item: none, only its aliases (see isAlias), or any. */
export type HitTolerance = "none" | "alias" | "any";

/**
 * Reports whether a control inside the item stands for the item itself. Inside a field, anything but a button or an
 * option does. Elsewhere it must have the same name or text, as the link inside a menu item does.
 */
function isAlias(item: Item, inner: Element): boolean {
  const role = roleOf(inner);
  if (isRowPart(item, inner)) return true;
  if (item.holder) return false;
  if (FIELDS.has(item.role)) return role !== "button" && role !== "option";
  return CONTROLS.has(role) ? nameOf(inner, role) === item.name : inner.textContent === item.el.textContent;
}

/** Reports whether pressing `hit` would press the item, rather than something over it or another control inside it. */
export function hitsItem(item: Item, hit: Element | null, tolerance: HitTolerance): boolean {
  if (!hit) return false;
  const surface = [item.surface, item.el, ...labelsOf(item.el)].find((each) => contains(each, hit));
  if (!surface && isRowBehindToggle(item, hit)) return true;
  if (!surface) return isFieldDecoration(item, hit) || (tolerance !== "none" && isFloatingLabel(item, hit));
  if (tolerance !== "any" && isInChildRows(item, hit)) return false;
  const inner = closest(hit, (el) => el === surface || el === item.el || isControl(el));
  if (!inner || inner === surface || inner === item.el || tolerance === "any") return true;
  // The hit is in the item's label or widget, where only an element with a control's role takes the press for itself.
  if (surface !== item.el) return !CONTROLS.has(roleOf(inner));
  return tolerance === "alias" && isAlias(item, inner);
}
