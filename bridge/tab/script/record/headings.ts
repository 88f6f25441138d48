// Finds the headings and captions that a control is under.

import { perPass } from "../dom/pass";
import { hasLetter, tidy } from "../dom/text";
import { childrenOf, isElement, isPageRoot, parentOf } from "../dom/tree";
import { headingLevel, roleOf } from "../semantics/roles";
import { captionFactsIn, type Fact } from "./facts";
import { REGIONS } from "./leaves";

const HEADING = "h1,h2,h3,h4,h5,h6,[role=heading]";
/** The children of these tags are not searched for headings. */
const WITHOUT_HEADINGS = new Set(["ul", "ol", "dl", "tbody", "tr", "select", "p", "pre", "a", "dt", "span", "code"]);
const HEADING_WRAPPERS = new Set(["header", "hgroup", "div"]);
/** A <caption> or a <legend> ranks below every heading. */
const CAPTION_LEVEL = 7;
const MAX_TITLE_BAR_HEIGHT = 120;
const MAX_CAPTION_DEPTH = 6;
const SIBLINGS_SEARCHED = 3;
const MAX_CAPTION_LENGTH = 80;
/**
 * An element with MIN_STRIP_FACTS to MAX_STRIP_FACTS facts is a strip, such as a calendar's weekdays. A strip does not
 * end the search for a caption, because the month comes before it.
 */
const MIN_STRIP_FACTS = 5;
const MAX_STRIP_FACTS = 12;
const BOLD = 600;

const NONE: Fact[] = [];

/**
 * Reports whether a div holds a heading for what follows, rather than being one of several cards with a heading each.
 */
function isTitleBar(div: Element): boolean {
  const next = div.nextElementSibling;
  const isOneOfSeveral =
    next?.className === div.className && next.firstElementChild?.localName === div.firstElementChild?.localName;
  return !isOneOfSeveral && div.childElementCount <= 2 && div.clientHeight < MAX_TITLE_BAR_HEIGHT;
}

/** Returns the heading, caption or legend that `el` is, or that it only wraps. */
function headingIn(el: Element): Element | null {
  const tag = el.localName;
  if (tag === "caption" || tag === "legend" || roleOf(el) === "heading") {
    return el.checkVisibility() && !el.hasAttribute("aria-live") ? el : null;
  }
  // An element with more than 4 children is content, and not a heading's wrapper.
  if (!HEADING_WRAPPERS.has(tag) || el.childElementCount > 4) return null;
  const heading = el.querySelector(`:scope > :is(${HEADING})`);
  return heading && (tag !== "div" || isTitleBar(el)) ? headingIn(heading) : null;
}

/** For each child of an element, the headings among its earlier siblings that apply to it. */
const headingsOfChildren = perPass((parent: Element) => {
  const byChild = new Map<Element, Fact[]>();
  let inEffect = NONE;
  let levels: number[] = [];
  for (const child of childrenOf(parent).filter(isElement)) {
    const heading = headingIn(child);
    const level = heading && roleOf(heading) === "heading" ? headingLevel(heading) : CAPTION_LEVEL;
    if (heading) {
      levels = levels.filter((outer) => outer < level);
      inEffect = inEffect.slice(0, levels.length);
    }
    if (inEffect.length > 0) byChild.set(child, inEffect);
    if (heading) {
      levels = [...levels, level];
      inEffect = [...inEffect, { text: tidy(heading.textContent), el: heading, kind: "heading", owner: null }];
    }
  }
  return byChild;
});

/**
 * Returns the headings that `el` is under, outermost first. Headings outside a region, such as a dialog or a side bar
 * (see REGIONS), do not apply inside the region.
 */
export function headingsOver(el: Element): Fact[] {
  const parent = parentOf(el);
  if (!parent || REGIONS.has(roleOf(el))) return NONE;
  const outer = headingsOverContent(parent);
  const isFirst = el.previousElementSibling === null && el.parentNode === parent;
  const own = isFirst || WITHOUT_HEADINGS.has(parent.localName) ? undefined : headingsOfChildren(parent).get(el);
  return own ? [...outer, ...own] : outer;
}

const headingsOverContent = perPass(headingsOver);

/** Returns the facts of `el` if they are short enough for a caption, and include a letter, a year or a date. */
function asCaption(el: Element): Fact[] {
  const { list } = captionFactsIn(el);
  const isShort = list.length <= MAX_STRIP_FACTS && list.every((fact) => fact.text.length <= MAX_CAPTION_LENGTH);
  const namesSomething = list.some((fact) => hasLetter(fact.text) || /\d{4}|\d[/.]\d/.test(fact.text));
  return isShort && namesSomething ? list : NONE;
}

/** Returns the first element to examine for a caption of `el`. */
function captionCandidate(el: Element): Element | null {
  // The rows before a table row are its peers. Only a header that spans columns can be its caption.
  const isTableRow = el.localName === "tr" || roleOf(el) === "row";
  if (isTableRow) return el.parentElement?.querySelector(":scope > :has(th[colspan])") ?? null;
  return el.previousElementSibling;
}

/** The short text right before a container or one of its ancestors, such as the month before a calendar's days. */
export const captionBefore = perPass((container: Element): Fact[] => {
  const found: Fact[] = [];
  let el: Element | null = container;
  for (let level = 0; el && level < MAX_CAPTION_DEPTH; level++) {
    if (isPageRoot(el) || REGIONS.has(roleOf(el))) break;
    let sibling = captionCandidate(el);
    for (let count = 0; sibling && count < SIBLINGS_SEARCHED; count++) {
      const facts = asCaption(sibling);
      found.unshift(...facts);
      if (facts.length > 0 && facts.length < MIN_STRIP_FACTS) return found;
      sibling = sibling.previousElementSibling;
    }
    el = parentOf(el);
  }
  return found;
});

/** Reports whether a fact is bold, or over 10% larger than the page's body text. */
export function isStyledAsTitle({ el }: Fact): boolean {
  const style = getComputedStyle(el);
  const usualSize = parseFloat(getComputedStyle(document.body ?? el).fontSize);
  return Number(style.fontWeight) >= BOLD || parseFloat(style.fontSize) > usualSize * 1.1;
}

/** The part of a container's caption that is styled as a heading without being marked up as one. */
export const titleBefore = perPass((container: Element): Fact[] => {
  return captionBefore(container).filter(
    (fact) => fact.kind === "text" && !fact.el.closest("th") && isStyledAsTitle(fact),
  );
});
