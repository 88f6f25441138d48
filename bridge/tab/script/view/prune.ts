// On a large page, a search walks only where what it looks for can be.

import { suspectRoot } from "../dom/closed";
import { perPass } from "../dom/pass";
import { hostsOf } from "../dom/sheets";
import { fold } from "../dom/text";
import { descendants, isElement, isLarge, parentOf, seenRoots } from "../dom/tree";
import type { Bounds } from "./walk";

const PRUNING_FROM = 1500;
/** Elements that can be named, or say something, by other than their text. */
const SPEAKS_OTHERWISE =
  "input,select,textarea,label,iframe,frame,object,embed,[aria-labelledby],[aria-label],[title],[alt],[aria-valuetext],[aria-valuenow],[role=textbox]";
const NAMING_ATTRIBUTES = ["aria-label", "title", "alt"];

function withAncestors(elements: Iterable<Element>): Set<Node> {
  const all = new Set<Node>();
  for (const start of elements) for (let el: Element | null = start; el && !all.has(el); el = parentOf(el)) all.add(el);
  return all;
}

/** Hosts of shadow roots, whose text is no part of their textContent. */
const shadowHosts = perPass((page: Document) => {
  for (const el of descendants(page)) suspectRoot(el, el.localName);
  return seenRoots().flatMap((root) => (root instanceof ShadowRoot ? [root.host] : []));
});

/** The longest words of a text, which must then be in whatever has it. */
function cluesOf(text: string): string[] {
  return (fold(text).match(/[a-z\d]+/g) ?? []).sort((a, b) => b.length - a.length).slice(0, 2);
}

function mayHave(text: string | null, clue: string): boolean {
  return text !== null && text.toLowerCase().includes(clue);
}

function speakers(clues: string[]): Element[] {
  const { generating } = hostsOf(document);
  const says = (el: Element): boolean =>
    !el.matches("a,button,img,span,abbr,td") ||
    el.hasAttribute("aria-labelledby") ||
    NAMING_ATTRIBUTES.some((name) => clues.some((clue) => mayHave(el.getAttribute(name), clue)));
  return [
    ...[...document.querySelectorAll(SPEAKS_OTHERWISE)].filter(says),
    ...(generating ? document.querySelectorAll(generating) : []),
    ...shadowHosts(document),
  ];
}

/** Bounds for a walk that must come upon every name and every text that has these words. */
export function toward(text: string): Bounds {
  const clues = cluesOf(text);
  if (clues.length === 0 || !isLarge(PRUNING_FROM)) return {};
  const kept = withAncestors(speakers(clues));
  const hasClues = (node: Node): boolean => {
    const own = node.textContent;
    return clues.every((clue) => mayHave(own, clue));
  };
  return {
    // Within a line, the words may be spread over several nodes.
    narrow: (look, children) =>
      children.length < 8 || look.el.getRootNode() !== document || look.el.shadowRoot || look.tag === "p"
        ? children
        : children.filter((child) => (isElement(child) ? kept.has(child) || hasClues(child) : child.nodeValue?.trim())),
  };
}

/** Bounds for a walk that must come upon these elements and every frame. */
export function towardElements(elements: Element[]): Bounds {
  if (!isLarge(PRUNING_FROM)) return {};
  const kept = withAncestors([
    ...elements,
    ...seenRoots().flatMap((root) => [...root.querySelectorAll("iframe,frame,object,embed")]),
  ]);
  return { narrow: (_, children) => children.filter((child) => kept.has(child)) };
}

/** False only if a text cannot be on the page, which is quick to tell. */
export function mayShow(text: string): boolean {
  if (!isLarge(PRUNING_FROM) || shadowHosts(document).length > 0 || hostsOf(document).generating) return true;
  const all = [
    document.documentElement.textContent,
    ...[...document.querySelectorAll("input")].map((input) => input.defaultValue),
  ]
    .join(" ")
    .toLowerCase();
  return cluesOf(text).every((clue) => all.includes(clue));
}
