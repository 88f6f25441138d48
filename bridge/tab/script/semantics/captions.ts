// Text that a person reads as a field's label, though the page does not link the two.

import { tidy } from "../dom/text";

const FIELD = "input:not([type=hidden]),select,textarea,[contenteditable],[role=combobox],[role=textbox]";
const DEEPEST = 3;

function holdsField(el: Element): boolean {
  return el.matches(FIELD) || el.querySelector(FIELD) !== null;
}

/** Where a field comes first, each label follows its field, and the next field is another's. */
function labelsLead(parent: Element): boolean {
  const first = [...parent.childNodes].find(
    (node) => tidy(node.textContent) || (node instanceof Element && holdsField(node)),
  );
  return !(first instanceof Element && holdsField(first));
}

/** The element right after a caption, if that is where its field would be. */
export function afterCaption(caption: Element): Element | null {
  let el = caption;
  for (
    let level = 0;
    level < DEEPEST && el.parentElement && !holdsField(el) && tidy(el.textContent) === tidy(caption.textContent);
    level++
  ) {
    let next = el.nextSibling;
    while (next && !/\p{L}/u.test(next.textContent ?? "") && !(next instanceof Element && holdsField(next)))
      next = next.nextSibling;
    if (next) return next instanceof Element && labelsLead(el.parentElement) ? next : null;
    el = el.parentElement;
  }
  return null;
}
