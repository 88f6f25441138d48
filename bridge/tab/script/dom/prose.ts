// A fast path for plain inline markup. Most elements of a large page only format a few words: code, emphasis, a
// highlighted token. This file calls such elements prose. Once one element with a shared style (see style.ts) has been
// found to be prose, the text of the others is taken without examining them.

import { attributesOf, Has } from "./attributes";
import { hasListener } from "./listeners";
import type { Look } from "./look";
import { sharedStyle, type Style } from "./style";
import { isElement, isText } from "./tree";

const FORMATTING_TAGS = new Set("abbr b cite code em i kbd small span strong tt var".split(" "));

/** Reports whether all text inside an element is visible, unless a child's own style hides it. */
export function holdsProse(look: Look): boolean {
  return look.css.sharing && !look.mayBeClipped && !hasListener(look.el) && look.legible && !look.struck;
}

/** Records on an element's shared style whether the elements with that style are prose. */
export function learnProse(look: Look): void {
  const { css, parent } = look;
  if (css.prose !== undefined || !css.shared || !parent || !FORMATTING_TAGS.has(look.tag) || !holdsProse(parent)) {
    return;
  }
  css.prose = isPlainInline(css, parent) && readsLikeParent(look, parent);
}

function isPlainInline(css: Style, parent: Look): boolean {
  if (css.display !== "inline" || css.position !== "static" || css.cursor !== parent.cursor) return false;
  return !css.mayGenerate && !css.revealsOnHover && !css.isApart("margin-left") && !css.isApart("margin-right");
}

function readsLikeParent(look: Look, parent: Look): boolean {
  return !look.struck && look.legible && look.css.contrasts === true && look.keepsSpace === parent.keepsSpace;
}

/** Returns an element's style if the element is known to be prose, or else null. Its parent must pass holdsProse. */
export function proseStyle(parent: Style, el: Element): Style | null {
  const tag = el.localName;
  if (!FORMATTING_TAGS.has(tag)) return null;
  const has = attributesOf(el);
  const hasOnlyClass = (has & ~Has.class) === 0;
  const style = hasOnlyClass && !hasListener(el) ? sharedStyle(parent, el, tag, has) : null;
  return style?.prose ? style : null;
}

/** Returns the text of a prose element, or null if it or any descendant must be examined individually. */
export function proseOf(parent: Style, el: Element): string | null {
  const style = proseStyle(parent, el);
  let child = style && el.firstChild;
  // An empty element may have a closed shadow root, so it must be examined.
  if (!style || !child) return null;
  let text = "";
  for (; child; child = child.nextSibling) {
    if (isText(child)) {
      text += child.data;
    } else if (isElement(child)) {
      const inner = proseOf(style, child);
      if (inner === null) return null;
      text += inner;
    }
  }
  return text;
}
