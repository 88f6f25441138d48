// Finds the field for a text that a person reads as its label, although the page does not link the two.

import { hasLetter, tidy } from "../dom/text";

const FIELD = "input:not([type=hidden]),select,textarea,[contenteditable],[role=combobox],[role=textbox]";
const MAX_DEPTH = 3;

function holdsField(el: Element): boolean {
  return el.matches(FIELD) || el.querySelector(FIELD) !== null;
}

/**
 * Reports whether `parent` starts with text rather than with a field. If a field comes first, each label follows its
 * own field, so the field after a label is not that label's.
 */
function labelsComeFirst(parent: Element): boolean {
  const first = [...parent.childNodes].find(
    (node) => tidy(node.textContent) || (node instanceof Element && holdsField(node)),
  );
  return !(first instanceof Element && holdsField(first));
}

/** Returns the next sibling that has a letter or a field in it. */
function nextWithContent(el: Element): Node | null {
  for (let next = el.nextSibling; next; next = next.nextSibling) {
    if (hasLetter(next.textContent ?? "") || (next instanceof Element && holdsField(next))) return next;
  }
  return null;
}

/** Returns the element right after a caption, if the caption's field would be there. */
export function afterCaption(caption: Element): Element | null {
  let el = caption;
  for (let level = 0; level < MAX_DEPTH && el.parentElement; level++) {
    const onlyWrapsCaption = !holdsField(el) && tidy(el.textContent) === tidy(caption.textContent);
    if (!onlyWrapsCaption) break;
    const next = nextWithContent(el);
    if (next) return next instanceof Element && labelsComeFirst(el.parentElement) ? next : null;
    el = el.parentElement;
  }
  return null;
}
