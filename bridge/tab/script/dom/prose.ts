// Most elements of a large page only dress a few words: code, emphasis, a highlighted token. Once one of a shared
// style has been seen to be such, the text of the others is taken with no further look at them.

import { attributesOf, Has } from "./attributes";
import { hears } from "./listeners";
import type { Look } from "./look";
import { sharedStyle, type Style } from "./style";
import { isElement, isText } from "./tree";

const DRESSING = new Set("abbr b cite code em i kbd small span strong tt var".split(" "));

/** Whether all text inside an element shows, unless a child's own style hides it. */
export function holdsProse(look: Look): boolean {
  return look.css.sharing && !look.cut && !hears(look.el) && look.legible && !look.struck;
}

/** Notes whether elements in this one's style only dress their text. */
export function learnProse(look: Look): void {
  const { css, parent } = look;
  if (css.prose !== undefined || !css.shared || !parent || !DRESSING.has(look.tag) || !holdsProse(parent)) return;
  const plain =
    css.display === "inline" &&
    css.position === "static" &&
    css.cursor === parent.cursor &&
    !css.mayGenerate &&
    !css.revealsOnHover;
  css.prose =
    plain &&
    !css.isApart("margin-left") &&
    !css.isApart("margin-right") &&
    !look.struck &&
    look.legible &&
    css.contrasts === true &&
    look.keepsSpace === parent.keepsSpace;
}

/** The style of an element under a parent that holds prose, if it is known only to dress its text. */
export function proseStyle(parent: Style, el: Element): Style | null {
  const tag = el.localName;
  if (!DRESSING.has(tag)) return null;
  const has = attributesOf(el);
  const style = has & ~Has.class || hears(el) ? null : sharedStyle(parent, el, tag, has);
  return style?.prose ? style : null;
}

/** The text of such an element, or null if it or anything in it needs a closer look. */
export function proseOf(parent: Style, el: Element): string | null {
  const style = proseStyle(parent, el);
  let child = style && el.firstChild;
  // An empty element may have a closed shadow root.
  if (!style || !child) return null;
  let text = "";
  for (; child; child = child.nextSibling) {
    const part = isText(child) ? child.data : isElement(child) ? proseOf(style, child) : "";
    if (part === null) return null;
    text += part;
  }
  return text;
}
