// The headings and captions that a control stands under.

import { perPass } from "../dom/pass";
import { hasLetter, tidy } from "../dom/text";
import { childrenOf, isElement, isPageRoot, parentOf } from "../dom/tree";
import { headingLevel, roleOf } from "../semantics/roles";
import { captionFactsIn, type Fact } from "./facts";
import { REGIONS } from "./leaves";

const HEADING = "h1,h2,h3,h4,h5,h6,[role=heading]";
const WITHOUT_HEADINGS = new Set(["ul", "ol", "dl", "tbody", "tr", "select", "p", "pre", "a", "dt", "span", "code"]);
const HEADING_WRAPPERS = new Set(["header", "hgroup", "div"]);
const CAPTION_LEVEL = 7;
const TALLEST_TITLE_BAR = 120;
const FARTHEST_CAPTION = 6;
const SIBLINGS_SEARCHED = 3;
const LONGEST_CAPTION = 80;
/** A strip of seven weekdays is passed over on the way to a calendar's month, which has fewer parts than this. */
const SMALLEST_STRIP = 5;
const LARGEST_STRIP = 12;
const BOLD = 600;

const NONE: Fact[] = [];

/** Reports whether a div holds a heading for what follows it, rather than being one of several cards with a heading each. */
function isTitleBar(div: Element): boolean {
  const next = div.nextElementSibling;
  const isOneOfSeveral =
    next?.className === div.className && next.firstElementChild?.localName === div.firstElementChild?.localName;
  return !isOneOfSeveral && div.childElementCount <= 2 && div.clientHeight < TALLEST_TITLE_BAR;
}

/** Returns the heading, caption or legend that `el` is, or that it only wraps. */
function headingIn(el: Element): Element | null {
  const tag = el.localName;
  if (tag === "caption" || tag === "legend" || roleOf(el) === "heading")
    return el.checkVisibility() && !el.hasAttribute("aria-live") ? el : null;
  if (!HEADING_WRAPPERS.has(tag) || el.childElementCount > 4) return null;
  const heading = el.querySelector(`:scope > :is(${HEADING})`);
  return heading && (tag !== "div" || isTitleBar(el)) ? headingIn(heading) : null;
}

/** For each child of an element, the headings among its earlier siblings that it stands under. */
const headingsOfChildren = perPass((parent: Element) => {
  const byChild = new Map<Element, Fact[]>();
  let open = NONE;
  let levels: number[] = [];
  for (const child of childrenOf(parent).filter(isElement)) {
    const heading = headingIn(child);
    const level = heading && roleOf(heading) === "heading" ? headingLevel(heading) : CAPTION_LEVEL;
    if (heading) {
      levels = levels.filter((outer) => outer < level);
      open = open.slice(0, levels.length);
    }
    if (open.length > 0) byChild.set(child, open);
    if (heading) {
      levels = [...levels, level];
      open = [...open, { text: tidy(heading.textContent), el: heading, kind: "heading", owner: null }];
    }
  }
  return byChild;
});

/** Returns the headings that `el` stands under, the outermost first. Those outside a dialog or a landmark say nothing about its content. */
export function headingsOver(el: Element): Fact[] {
  const parent = parentOf(el);
  if (!parent || REGIONS.has(roleOf(el))) return NONE;
  const outer = headingsOverContent(parent);
  const isFirst = el.previousElementSibling === null && el.parentNode === parent;
  const own = isFirst || WITHOUT_HEADINGS.has(parent.localName) ? undefined : headingsOfChildren(parent).get(el);
  return own ? [...outer, ...own] : outer;
}

const headingsOverContent = perPass(headingsOver);

/** Returns the facts of `el` if they are short enough for a caption. */
function asCaption(el: Element): Fact[] {
  const { list } = captionFactsIn(el);
  const isShort = list.length <= LARGEST_STRIP && list.every((fact) => fact.text.length <= LONGEST_CAPTION);
  const namesSomething = list.some((fact) => hasLetter(fact.text) || /\d{4}|\d[/.]\d/.test(fact.text));
  return isShort && namesSomething ? list : NONE;
}

/** The short text that stands right before a container or one of its ancestors, as the month does before a calendar's days. */
export const captionBefore = perPass((container: Element): Fact[] => {
  const found: Fact[] = [];
  let el: Element | null = container;
  for (
    let level = 0;
    el && level < FARTHEST_CAPTION && !isPageRoot(el) && !REGIONS.has(roleOf(el));
    level++, el = parentOf(el)
  ) {
    // The rows before a row are its peers, and no caption of it.
    const isTableRow = el.localName === "tr" || roleOf(el) === "row";
    let sibling = isTableRow
      ? el.parentElement?.querySelector(":scope > :has(th[colspan])")
      : el.previousElementSibling;
    for (let count = 0; sibling && count < SIBLINGS_SEARCHED; count++, sibling = sibling.previousElementSibling) {
      const facts = asCaption(sibling);
      found.unshift(...facts);
      if (facts.length > 0 && facts.length < SMALLEST_STRIP) return found;
    }
  }
  return found;
});

export function isStyledAsTitle({ el }: Fact): boolean {
  const style = getComputedStyle(el);
  const usualSize = parseFloat(getComputedStyle(document.body ?? el).fontSize);
  return Number(style.fontWeight) >= BOLD || parseFloat(style.fontSize) > usualSize * 1.1;
}

/** The part of a container's caption that the page draws as a heading without declaring it as one. */
export const titleBefore = perPass((container: Element): Fact[] => {
  return captionBefore(container).filter(
    (fact) => fact.kind === "text" && !fact.el.closest("th") && isStyledAsTitle(fact),
  );
});
