// Custom dropdowns and sliders keep a bare input inside them to receive keys. A person takes the box around that input
// for the control, and the text in the box for its value.

import { isShown } from "../dom/look";
import { isPageRoot, parentOf } from "../dom/tree";

/** Matches the input that receives keys for a custom dropdown. */
export const WIDGET_INPUT =
  "input:is([role=combobox],[aria-autocomplete]),textarea[aria-autocomplete]:not([role=textbox],[aria-multiline=true])";
const MAX_DEPTH = 4;

function isOutlined(style: CSSStyleDeclaration): boolean {
  return parseFloat(style.borderBottomWidth) > 0 || style.boxShadow.includes("inset");
}

/**
 * Returns the box that is drawn around a widget's input, or null if the input shows a border of its own or no box is
 * found.
 */
export function boxAround(input: Element): Element | null {
  const own = getComputedStyle(input);
  if (isOutlined(own) && own.opacity !== "0" && isShown(input)) return null;
  let ancestor = parentOf(input);
  for (let level = 0; ancestor && level < MAX_DEPTH && !isPageRoot(ancestor); level++, ancestor = parentOf(ancestor)) {
    if (ancestor.matches("td,tr,li:not([class]),form,label") || ancestor.querySelectorAll(WIDGET_INPUT).length > 1) {
      break;
    }
    if (ancestor.getAttribute("role") === "combobox") return ancestor;
    const style = getComputedStyle(ancestor);
    if (isOutlined(style) || (style.cursor === "text" && ancestor.childElementCount > 1)) return ancestor;
  }
  return null;
}

/**
 * Returns the custom dropdown that a library has put around or after a hidden <select>. Such a dropdown does not follow
 * changes to the select, so actions must go to the dropdown.
 */
export function customDropdownFor(el: Element): Element | null {
  if (el.localName !== "select" || el.getAttribute("tabindex") !== "-1") return null;
  const wrapper = el.closest("[role=combobox]");
  if (wrapper) return wrapper;
  const next = el.nextElementSibling;
  if (!next) return null;
  return next.matches("[role=combobox]") ? next : next.querySelector("[role=combobox]");
}
