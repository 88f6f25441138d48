// Speeds up searches on large pages, by walking only the subtrees that can contain a match.

import { suspectRoot } from "../dom/closed";
import { perPass } from "../dom/pass";
import { hostSelectorsOf } from "../dom/sheets";
import { fold } from "../dom/text";
import { descendants, isElement, isLarge, parentOf, seenRoots } from "../dom/tree";
import type { Bounds } from "./walk";

const MIN_ELEMENTS_TO_PRUNE = 1500;
/** The elements whose name or value may not be in their textContent. */
const HAS_INDIRECT_TEXT =
  "input,select,textarea,label,iframe,frame,object,embed," +
  "[aria-labelledby],[aria-label],[title],[alt],[aria-valuetext],[aria-valuenow]," +
  "[contenteditable],[role=textbox],[role=combobox],[role=checkbox],[role=radio],[role=switch]";
const NAMING_ATTRIBUTES = ["aria-label", "title", "alt"];

function withAncestors(elements: Iterable<Element>): Set<Node> {
  const all = new Set<Node>();
  for (const start of elements) {
    for (let el: Element | null = start; el && !all.has(el); el = parentOf(el)) all.add(el);
  }
  return all;
}

/** The hosts of shadow roots. Their shadow text is not part of their textContent. */
const shadowHosts = perPass((page: Document) => {
  for (const el of descendants(page)) suspectRoot(el, el.localName);
  return seenRoots().flatMap((root) => (root instanceof ShadowRoot ? [root.host] : []));
});

/** Returns the two longest runs of ASCII letters and digits in a text, in lower case. Any match must contain them. */
function cluesOf(text: string): string[] {
  return (fold(text).match(/[a-z\d]+/g) ?? []).sort((a, b) => b.length - a.length).slice(0, 2);
}

function mayHave(text: string | null, clue: string): boolean {
  return text !== null && text.toLowerCase().includes(clue);
}

/** The text by which a table names its columns' fields. */
const headerTextOf = perPass((table: Element): string => {
  const header = table.querySelector("thead") ?? table.querySelector("tr");
  // A table without a header may have one in a table before it, so that its body can scroll.
  return (
    (table.querySelector("th") ? header : (table.parentElement?.parentElement?.querySelector("thead") ?? header))
      ?.textContent ?? ""
  );
});

/**
 * Reports whether an element is an input or a label in a table's row that certainly lacks one of the clues. Such an input
 * is named by its attributes, its row or its column. A long table often has one in each row.
 */
function isUnrelatedRowField(el: Element, clues: string[]): boolean {
  const isSelfContained = el.matches("input:not([aria-labelledby],[id]),label:not([for],[aria-labelledby])");
  const row = isSelfContained ? el.closest("tbody > tr") : null;
  const table = row?.closest("table");
  if (!row || !table) return false;
  const attributes = [...NAMING_ATTRIBUTES, "placeholder", "name"].map((name) => el.getAttribute(name));
  const value = el instanceof HTMLInputElement ? el.value : "";
  const texts = [...attributes, value, row.textContent, headerTextOf(table)];
  return clues.some((clue) => !texts.some((text) => mayHave(text, clue)));
}

/** Returns a quick test that is true only for elements which cannot have a text in their name. */
export function cannotBeNamed(text: string): (el: Element) => boolean {
  const clues = cluesOf(text);
  return (el) => isUnrelatedRowField(el, clues);
}

/** Returns the elements that may match the clues through something other than their textContent. */
function elementsWithIndirectText(clues: string[]): Element[] {
  const { generating } = hostSelectorsOf(document);
  const mayMatch = (el: Element): boolean =>
    (!el.matches("a,button,img,span,abbr,td") && !isUnrelatedRowField(el, clues)) ||
    el.hasAttribute("aria-labelledby") ||
    NAMING_ATTRIBUTES.some((name) => clues.some((clue) => mayHave(el.getAttribute(name), clue)));
  return [
    ...[...document.querySelectorAll(HAS_INDIRECT_TEXT)].filter(mayMatch),
    ...(generating ? document.querySelectorAll(generating) : []),
    ...shadowHosts(document),
  ];
}

/** Returns bounds for a walk that must reach every name and every text containing these words. */
export function boundsForText(text: string): Bounds {
  const clues = cluesOf(text);
  if (clues.length === 0 || !isLarge(MIN_ELEMENTS_TO_PRUNE)) return {};
  const required = withAncestors(elementsWithIndirectText(clues));
  const hasClues = (node: Node): boolean => {
    const own = node.textContent;
    return clues.every((clue) => mayHave(own, clue));
  };
  const mayMatch = (child: Node): boolean =>
    isElement(child) ? required.has(child) || hasClues(child) : Boolean(child.nodeValue?.trim());
  return {
    narrow(look, children) {
      // Within a paragraph, or among fewer than 8 children, the words may be spread over several nodes.
      if (children.length < 8 || look.tag === "p") return children;
      // A shape is named by a text beside it.
      if (look.el instanceof SVGElement) return children;
      const involvesShadowRoot = look.el.getRootNode() !== document || look.el.shadowRoot !== null;
      return involvesShadowRoot ? children : children.filter(mayMatch);
    },
  };
}

/** Returns bounds for a walk that must reach these elements and every frame. */
export function boundsForElements(elements: Element[]): Bounds {
  if (!isLarge(MIN_ELEMENTS_TO_PRUNE)) return {};
  const frames = seenRoots().flatMap((root) => [...root.querySelectorAll("iframe,frame,object,embed")]);
  const required = withAncestors([...elements, ...frames]);
  return { narrow: (_, children) => children.filter((child) => required.has(child)) };
}

/** A quick test that returns false only if a text cannot be on the page. */
export function mayShow(text: string): boolean {
  if (!isLarge(MIN_ELEMENTS_TO_PRUNE) || shadowHosts(document).length > 0 || hostSelectorsOf(document).generating) {
    return true;
  }
  const inputValues = [...document.querySelectorAll("input")].map((input) => input.defaultValue);
  const all = [document.documentElement.textContent, ...inputValues].join(" ").toLowerCase();
  return cluesOf(text).every((clue) => all.includes(clue));
}
