// Dropdowns and sliders that a page draws keep a bare input inside, for the keys. The box around that is what a
// person takes for the control, and the text in the box is its value.

import { isPageRoot, parentOf } from "../dom/tree";

export const KEYED_BY_INPUT = "input:is([role=combobox],[aria-autocomplete]),textarea[aria-autocomplete]";
const DEEPEST = 4;

function isOutlined(style: CSSStyleDeclaration): boolean {
  return parseFloat(style.borderBottomWidth) > 0;
}

/** The box that is drawn around such an input, or null if it has its own. */
export function boxAround(input: Element): Element | null {
  const own = getComputedStyle(input);
  if (isOutlined(own) && own.opacity !== "0") return null;
  let above = parentOf(input);
  for (let level = 0; above && level < DEEPEST && !isPageRoot(above); level++, above = parentOf(above)) {
    if (above.matches("td,tr,li:not([class]),form,label") || above.querySelectorAll(KEYED_BY_INPUT).length > 1) break;
    const style = getComputedStyle(above);
    if (isOutlined(style) || (style.cursor === "text" && above.childElementCount > 1)) return above;
  }
  return null;
}

/** The dropdown that a library has drawn around or after a select that it hid, and that does not follow what is done to the select. */
export function drawnFor(el: Element): Element | null {
  if (el.localName !== "select" || el.getAttribute("tabindex") !== "-1") return null;
  const next = el.nextElementSibling;
  return (
    el.closest("[role=combobox]") ??
    (next?.matches("[role=combobox]") ? next : (next?.querySelector("[role=combobox]") ?? null))
  );
}
