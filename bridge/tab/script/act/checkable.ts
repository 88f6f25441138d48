// Finds what `check` is to press for an element, and reads the element's checked state. The element may be a toggle, a
// wrapper or a row around a toggle, or the drawing beside a hidden one.

import { isShown } from "../dom/look";
import { tidy } from "../dom/text";
import { closest, isPageRoot, parentOf } from "../dom/tree";
import { type Item, itemAt } from "../semantics/items";
import { CONTROLS, roleOf, TOGGLES } from "../semantics/roles";
import { checkedState } from "../semantics/values";
import { iconsOf, toggleIn } from "./rows";

/** The wrapper of a drawn toggle is at most this many levels above the drawing, and this many pixels high. */
const MAX_WRAPPER_DEPTH = 2;
const MAX_WRAPPER_HEIGHT = 64;

/** Returns the invisible toggle for which an element is the drawing or the unlinked label, or null. */
function hiddenToggleBeside(el: Element): Element | null {
  if (CONTROLS.has(roleOf(el))) return null;
  let wrapper = parentOf(el);
  for (let level = 0; wrapper && level < MAX_WRAPPER_DEPTH; level++, wrapper = parentOf(wrapper)) {
    if (isPageRoot(wrapper) || wrapper.clientHeight > MAX_WRAPPER_HEIGHT) return null;
    const toggle = toggleIn(wrapper);
    if (!toggle) continue;
    const hasOtherText = tidy(wrapper.textContent) !== tidy(el.textContent);
    const hasOtherControl = wrapper.querySelectorAll("input,button,a[href],select,textarea").length > 1;
    return isShown(toggle) || hasOtherText || hasOtherControl ? null : toggle;
  }
  return null;
}

/** Returns "true", "false", "mixed", or "" for an element that has no checked state. */
export function checkedOf(el: Element): string {
  const role = roleOf(el);
  // A tree row's own aria-checked may be missing, or may lag behind the row's checkbox.
  const own = role === "treeitem" && toggleIn(el) ? null : checkedState(el);
  const stated = own ?? (role === "option" ? el.getAttribute("aria-selected") : null);
  if (stated !== null) return stated;
  const toggle = toggleIn(el) ?? hiddenToggleBeside(el);
  if (toggle) return checkedOf(toggle);
  if (role === "treeitem" && el.closest("[aria-multiselectable=true]")) return el.getAttribute("aria-selected") ?? "";
  return TOGGLES.has(role) ? "false" : "";
}

/** Returns the checkbox of a row, which is pressed in place of the row. Returns null for any other element. */
export function checkboxOfRow(row: Element): Item | null {
  const role = roleOf(row);
  if (CONTROLS.has(role) && role !== "treeitem") return null;
  const toggle = toggleIn(row);
  if (toggle) {
    // A hidden input is pressed where it is drawn.
    const drawing = closest(toggle, (el) => el === row || itemAt(el));
    return drawing && drawing !== row ? itemAt(drawing) : null;
  }
  // A row that has the state itself draws its checkbox right before its text.
  const drawing = role === "treeitem" && row.hasAttribute("aria-checked") ? iconsOf(row).before : [];
  const box = drawing[row.hasAttribute("aria-expanded") ? 1 : drawing.length - 1];
  return box ? itemAt(box) : null;
}
