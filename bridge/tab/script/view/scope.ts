// Finds text on the page, and the part of the page that a text is about. This serves a query's `within`.

import { fold, hasWords } from "../dom/text";
import { childElements, closest, contains, isPageRoot, isText } from "../dom/tree";
import { isDeclaredRow } from "../record/detect";
import type { Item } from "../semantics/items";
import { headingLevel, LANDMARKS, roleOf } from "../semantics/roles";
import { collectItems, eachText, shownText } from "./collect";
import { boundsForText } from "./prune";

const MAX_LINE_LENGTH = 400;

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

/**
 * Returns the part of the page that the text in `holder` is about. If the text is one of several sibling headings, that
 * is its section. Otherwise it is the nearest row, landmark, or ancestor that holds one of `items`.
 */
function scopeOf(holder: Element, items: Item[]): Element[] {
  const isHeading = (el: Element): boolean => roleOf(el) === "heading";
  const heading = closest(holder, isHeading);
  const headings = heading?.parentElement ? childElements(heading.parentElement).filter(isHeading) : [];
  const section = heading ? sectionUnder(heading, headings) : [];
  if (headings.length > 1) return section;
  const holdsItem = (el: Element): boolean => items.some((item) => el !== item.el && contains(el, item.el));
  const container = closest(holder, (el) => isPageRoot(el) || isRowOrLandmark(el) || holdsItem(el));
  return container && !isPageRoot(container) ? [container] : section;
}

/** Returns the items that are in a part of the page that `text` names, each with the page's texts that matched. */
export function inScope(items: Item[], text: string): Map<Item, string[]> {
  const namedContainers = collectItems(document.documentElement, boundsForText(text))
    .filter((item) => item.holder && fold(item.name) === fold(text))
    .map((item) => item.el);
  const scopes = [
    ...namedContainers.map((el) => ({ parts: [el], text })),
    ...[...textsWith(text)].map(([holder, matched]) => ({ parts: scopeOf(holder, items), text: matched })),
  ];
  const found = new Map<Item, string[]>();
  for (const item of items) {
    const enclosing = scopes.filter(({ parts }) => parts.some((part) => contains(part, item.el)));
    if (enclosing.length === 0 || namedContainers.includes(item.el)) continue;
    found.set(item, [...new Set(enclosing.map((scope) => scope.text))]);
  }
  return found;
}
