// Finds text on the page, and the part of the page that a text is about. This serves a query's `within`.

import { fold, hasWords, tidy } from "../dom/text";
import { childElements, closest, contains, isPageRoot, isText, parentOf } from "../dom/tree";
import { isDeclaredRow, roleRowAt } from "../record/detect";
import { type Item, itemAt } from "../semantics/items";
import { nameOf } from "../semantics/names";
import { headingLevel, LANDMARKS, roleOf } from "../semantics/roles";
import { labelOfNodeAround } from "../semantics/shapes";
import { shownValueOf } from "../semantics/states";
import { collectItems, eachText, shownText } from "./collect";
import { boundsForText } from "./prune";

const MAX_LINE_LENGTH = 400;
const HEADING = "h1,h2,h3,h4,h5,h6,[role=heading]";

function innermost(elements: Set<Element>): Element[] {
  return [...elements].filter((el) => ![...elements].some((other) => other !== el && contains(el, other)));
}

/**
 * Extends a piece of text to the whole word if its inline element holds only part of the word. That is so for a <mark>,
 * and for a piece that is joined to its neighbour by one of - _ . @ /.
 */
function withWholeWords(piece: string, el: Element): string {
  if (el.childNodes.length > 1 || getComputedStyle(el).display !== "inline") return piece;
  const textOf = (node: Node | null): string => (node && isText(node) ? node.data : "");
  const isHighlight = el.localName === "mark";
  const start = textOf(el.previousSibling).match(isHighlight ? /\S+$/ : /\S+[-_.@/]$/)?.[0] ?? "";
  const end = textOf(el.nextSibling).match(isHighlight ? /^\S+/ : /^[-_.@/]\S+/)?.[0] ?? "";
  return start + piece + end;
}

/**
 * Returns the elements that show these words, each with its matching text. Only the best kind of match is returned: an
 * element's whole text, or else a part of it, or else words that span several elements.
 */
export function textsWith(text: string): Map<Element, string> {
  const wanted = fold(text);
  const firstWord = wanted.split(" ")[0] ?? "";
  const whole = new Map<Element, string>();
  const partial = new Map<Element, string>();
  const possibleStarts = new Set<Element>();
  const classify = (piece: string, el: Element): void => {
    const folded = fold(piece);
    if (hasWords(folded, wanted)) {
      const extended = fold(withWholeWords(piece, el));
      if (extended === wanted) whole.set(el, extended);
      else partial.set(el, `${partial.get(el) ?? ""}\n${extended}`.trim());
    } else if (folded.endsWith(firstWord) || wanted.startsWith(folded)) {
      possibleStarts.add(el);
    }
  };
  eachText(document.documentElement, classify, boundsForText(text));
  if (whole.size > 0) return whole;
  if (partial.size > 0) return partial;

  const spanning = new Set<Element>();
  for (const el of possibleStarts) {
    const nearby = [el, el.parentElement, el.parentElement?.parentElement];
    const holder = nearby.find((each) => each && hasWords(fold(shownText(each, MAX_LINE_LENGTH)), wanted));
    if (holder) spanning.add(holder);
  }
  return new Map(innermost(spanning).map((el) => [el, shownText(el, MAX_LINE_LENGTH)]));
}

/** Returns the elements that textsWith finds. */
export function holdersOf(text: string): Element[] {
  return [...textsWith(text).keys()];
}

/** Reports whether an element is just a line of text in a card. Such lines repeat as rows do, but hold no controls. */
function isTextLine(el: Element): boolean {
  if (/^(?:row|listitem|article)$/.test(roleOf(el))) return false;
  const siblings = [el, el.previousElementSibling, el.nextElementSibling];
  const alike = siblings.filter((each) => each?.localName === el.localName);
  return !alike.some((each) => each?.querySelector("a,button,input,select,textarea,[role]"));
}

function isRowOrLandmark(el: Element): boolean {
  return (isDeclaredRow(el) || LANDMARKS.has(roleOf(el))) && !el.matches("span,td") && !isTextLine(el);
}

/** Returns a heading and the siblings after it, up to the next of `headings` that has the same or a higher rank. */
function sectionUnder(heading: Element, headings: Element[]): Element[] {
  const section = [heading];
  for (let next = heading.nextElementSibling; next; next = next.nextElementSibling) {
    if (headings.includes(next) && headingLevel(next) <= headingLevel(heading)) break;
    section.push(next);
  }
  return section;
}

/** Returns the heading that an element is, or that it begins with, as a section or a title bar does. */
function leadingHeadingOf(el: Element): Element | null {
  const heading = roleOf(el) === "heading" ? el : el.querySelector(HEADING);
  const leads = heading !== null && tidy(el.textContent).startsWith(tidy(heading.textContent));
  return leads && heading.checkVisibility() ? heading : null;
}

/**
 * Returns the part of the page that a heading is the title of: its box, or its run of siblings, up to where another
 * heading of the same or a higher rank begins. Returns null if no such heading stands beside it.
 */
function sectionBesideOthers(heading: Element): Element[] | null {
  const isRival = (el: Element): boolean => {
    const other = leadingHeadingOf(el);
    return other !== null && headingLevel(other) <= headingLevel(heading);
  };
  for (let box = heading, parent = parentOf(box); parent; box = parent, parent = parentOf(box)) {
    const siblings = childElements(parent);
    if (siblings.some((el) => el !== box && isRival(el))) {
      const following = siblings.slice(siblings.indexOf(box) + 1);
      const end = following.findIndex(isRival);
      // A box with fields or text of its own is the whole section. A title bar's section goes on after it.
      const isWhole = box !== heading && (box.matches("section,article,form,details") || !isTitleBar(box, heading));
      return isWhole ? [box] : [box, ...following.slice(0, end < 0 ? undefined : end)];
    }
    if (isPageRoot(parent) || isRowOrLandmark(parent)) break;
  }
  return null;
}

/** Reports whether a box holds little more than its heading, on one line. */
function isTitleBar(box: Element, heading: Element): boolean {
  return (
    box.getBoundingClientRect().height <= heading.getBoundingClientRect().height * 3 && !box.querySelector("input")
  );
}

/** A part of the page that a text is about. */
interface Scope {
  parts: Element[];
  /** The page's text that matched. */
  text: string;
  /** Set if the part is merely the nearest box around the text that holds an item. */
  isLoose?: boolean;
}

/**
 * Returns the part of the page that the text in `holder` is about. For a heading or a legend, that is its section.
 * Otherwise it is the nearest row, landmark, or ancestor that holds one of `items`.
 */
function scopeOf(holder: Element, text: string, items: Item[]): Scope {
  const titled = closest(holder, (el) => el.matches("legend,caption,summary"))?.parentElement;
  if (titled) return { parts: [titled], text };
  const heading = closest(holder, (el) => roleOf(el) === "heading");
  const headings = heading?.parentElement
    ? childElements(heading.parentElement).filter((el) => el.matches(HEADING))
    : [];
  const siblings = heading ? sectionUnder(heading, headings) : [];
  const holdsItem = (el: Element): boolean => items.some((item) => el !== item.el && contains(el, item.el));
  const container = closest(holder, (el) => isPageRoot(el) || isRowOrLandmark(el) || holdsItem(el));
  const section = heading && sectionBesideOthers(heading);
  const isTighter = section?.[0] && container && section[0] !== container && contains(container, section[0]);
  if (section && isTighter) return { parts: section, text };
  if (!container || isPageRoot(container)) return { parts: siblings, text };
  const isRow = isRowOrLandmark(container) && roleOf(container) !== "main";
  return { parts: [container], text, isLoose: !heading && !isRow };
}

/** The landmarks that a caller may name by their kind. */
const AREAS = new Map([
  ["dialog", "dialog"],
  ["modal", "dialog"],
  ["header", "banner"],
  ["footer", "contentinfo"],
  ["sidebar", "complementary"],
  ["nav", "navigation"],
  ["navigation", "navigation"],
  ["main", "main"],
  ["menu", "menu"],
  ["toolbar", "toolbar"],
]);

/** Returns the scopes that only an item's own ancestors name: by a label, a field's value, or their kind. */
function scopesAround({ el }: Item, text: string, byKind: boolean): Scope[] {
  const wanted = fold(text);
  const scopes: Scope[] = [];
  for (let box = parentOf(el); box; box = parentOf(box)) {
    const role = roleOf(box).replace("alertdialog", "dialog");
    const label = box.matches("[aria-label],[aria-labelledby]") ? nameOf(box, "region") : "";
    if (byKind ? AREAS.get(wanted) === role : fold(label) === wanted) scopes.push({ parts: [box], text });
    if (byKind && hasWords(fold(label), wanted)) scopes.push({ parts: [box], text: label });
  }
  const row = byKind ? roleRowAt(el) : null;
  const values = [...(row?.querySelectorAll("input,select") ?? [])].flatMap((field) => itemAt(field) ?? []);
  if (row && values.some((field) => fold(shownValueOf(field)) === wanted)) scopes.push({ parts: [row], text });
  return scopes;
}

/** Returns the scopes that a text shown on the page gives. A loose scope yields to a tighter one that has an item. */
function scopesOfText(items: Item[], text: string): Scope[] {
  const scopes = [...textsWith(text)].map(([holder, matched]) => scopeOf(holder, matched, items));
  const hasItem = ({ parts }: Scope): boolean => items.some(({ el }) => parts.some((part) => contains(part, el)));
  const hasTightScope =
    scopes.some((scope) => scope.isLoose) && scopes.some((scope) => !scope.isLoose && hasItem(scope));
  const isAroundAnother = ({ parts: [box] }: Scope): boolean =>
    scopes.some(({ parts: [inner] }) => box && inner && inner !== box && contains(box, inner));
  return hasTightScope ? scopes.filter((scope) => !scope.isLoose || !isAroundAnother(scope)) : scopes;
}

/** Returns the items that are in a part of the page that `text` names, each with the page's texts that matched. */
export function inScope(items: Item[], text: string): Map<Item, string[]> {
  const namedContainers = collectItems(document.documentElement, boundsForText(text))
    .filter((item) => item.holder && fold(item.name) === fold(text))
    .map((item) => item.el);
  // "dialog" means a dialog if one has a match, and not the place of a text such as "Close dialog".
  const meansKind = AREAS.has(fold(text)) && items.some((item) => scopesAround(item, text, true).length > 0);
  const textScopes = scopesOfText(items, text).filter((scope) => !meansKind || fold(scope.text) === fold(text));
  const shared = [...namedContainers.map((el) => ({ parts: [el], text })), ...textScopes];
  const found = new Map<Item, string[]>();
  // A landmark's kind, a part of its label and a field's value count only if nothing else has the text.
  for (const byKind of [false, true]) {
    for (const item of items.filter(({ el }) => !namedContainers.includes(el))) {
      // In a drawing, a port or a button belongs to the node that it lies on, whatever group holds them both.
      const node = labelOfNodeAround(item.el);
      const enclosing = shared.filter(({ parts }) => parts.some((part) => contains(part, item.el)));
      const texts = [...enclosing, ...scopesAround(item, text, byKind)].map((scope) => scope.text);
      if (node && fold(node) === fold(text)) texts.push(node);
      if (texts.length > 0) found.set(item, [...new Set(texts)]);
    }
    if (found.size > 0) break;
  }
  return found;
}

/** Returns the frames that `text` names, or that are in a row or section that it names, each with the matching texts. */
export function framesInScope(frames: Item[], text: string): Map<Item, string[]> {
  const scopes = [...textsWith(text)].map(([holder, matched]) => scopeOf(holder, matched, frames));
  const textsFor = (frame: Item): string[] => {
    const enclosing = scopes.filter(({ parts, isLoose }) => !isLoose && parts.some((part) => contains(part, frame.el)));
    const texts = [...enclosing, ...scopesAround(frame, text, false)].map((scope) => scope.text);
    return fold(frame.name) === fold(text) ? [text] : texts;
  };
  return new Map(frames.map((frame) => [frame, textsFor(frame)]));
}
