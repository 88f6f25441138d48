// Lists the leaves of an element: its texts and controls in order, regardless of wrappers, ids and classes. Leaves
// describe structure, for detecting rows and for describing a control's surroundings. facts.ts explains how they differ
// from facts.

import { perPass } from "../dom/pass";
import { tidy } from "../dom/text";
import { childrenOf, contains, isElement, isRendered, isText, siblingElementOf } from "../dom/tree";
import type { Item } from "../semantics/items";
import { labelsOf } from "../semantics/names";
import { accessibleNameOf } from "../semantics/naming";
import { CONTROLS, DIALOGS, FIELDS, LINKS, LIVE, roleOf, TOGGLES } from "../semantics/roles";

/** One text or control. */
export interface Leaf {
  /** The control, or the element that has the text. */
  el: Element;
  kind: "text" | "heading" | "label" | "link" | "button" | "field";
  text: string;
}

export interface Leaves {
  list: Leaf[];
  /** Set if the element has too many nodes, so that the list is incomplete. */
  large: boolean;
}

export const MAX_TEXT_LENGTH = 120;
export const MAX_TEXTS = 16;
/** A dialog or a banner with no more leaves than this is a short question with its buttons. */
export const MAX_QUESTION_LEAVES = 6;
/** The roles of the parts of a page that are separate from its main content. */
export const REGIONS = new Set(["banner", "navigation", "complementary", "contentinfo", ...DIALOGS]);
const MAX_NODES = 160;
/** The tags and roles whose content is skipped. */
const SKIPPED = new Set([
  "script",
  "style",
  "template",
  "svg",
  "timer",
  "progressbar",
  "tooltip",
  "listbox",
  "menu",
  ...LIVE,
]);
/** Text is split at these, as in "Ann · 3 comments". */
const SEPARATORS = / [·|•] /;

export function isControl({ kind }: Leaf): boolean {
  return kind === "link" || kind === "button" || kind === "field";
}

export function isHeading(el: Element, role = roleOf(el)): boolean {
  return role === "heading" || el.localName === "legend" || el.localName === "caption";
}

function controlLeaf(el: Element, role: string): Leaf {
  const label = el.getAttribute("aria-label");
  if (FIELDS.has(role) || TOGGLES.has(role)) {
    return { el, kind: "field", text: tidy(label ?? el.getAttribute("placeholder")) };
  }
  return {
    el,
    kind: LINKS.has(role) ? "link" : "button",
    text: tidy(label ?? el.textContent) || tidy(el.getAttribute("value") ?? el.getAttribute("title")),
  };
}

/** Reports whether an element is listed as one control. A link that wraps a whole card, or is in a heading, is not. */
function isControlLeaf(el: Element, role: string, kind: Leaf["kind"]): boolean {
  // A link with more than two child elements is taken for a card.
  if (LINKS.has(role)) return kind !== "heading" && el.childElementCount <= 2;
  return CONTROLS.has(role);
}

function kindOfText(el: Element, role: string, inherited: Leaf["kind"]): Leaf["kind"] {
  if (isHeading(el, role)) return "heading";
  return el instanceof HTMLLabelElement && el.control ? "label" : inherited;
}

/** The leaves of an element. */
export const leavesOf = perPass((root: Element): Leaves => {
  const list: Leaf[] = [];
  let nodesLeft = MAX_NODES;

  const addText = (run: string, el: Element, kind: Leaf["kind"]): void => {
    if (!run) return;
    for (const text of tidy(run).split(SEPARATORS)) {
      if (text) list.push({ el, kind, text });
    }
  };

  const visit = (el: Element, inherited: Leaf["kind"]): void => {
    const role = roleOf(el);
    if (SKIPPED.has(el.localName) || SKIPPED.has(role) || !isRendered(el)) return;
    const kind = kindOfText(el, role, inherited);
    if (isControlLeaf(el, role, kind)) {
      list.push(controlLeaf(el, role));
      return;
    }
    let run = role === "img" ? (el.getAttribute("alt") ?? "") : "";
    for (const child of childrenOf(el)) {
      nodesLeft--;
      if (nodesLeft < 0) break;
      // A search highlight does not split a text.
      if (isText(child) || child.nodeName === "MARK") {
        run += child.textContent ?? "";
      } else if (isElement(child)) {
        addText(run, el, kind);
        run = "";
        visit(child, kind);
      }
    }
    addText(run, el, kind);
  };

  visit(root, "text");
  return { list, large: nodesLeft < 0 };
});

/** Returns a test for the leaves that are an item's own name or label. */
export function isOwnLeafOf(item: Item): (leaf: Leaf) => boolean {
  const parts = [item.el, ...labelsOf(item.el)];
  return (leaf) => leaf.text === accessibleNameOf(item) || parts.some((part) => contains(part, leaf.el));
}

/** Returns an element's previous siblings and then its next siblings, each nearest first. */
export function siblingsAround(el: Element, maxPerSide: number): Element[] {
  const found: Element[] = [];
  for (const direction of ["previous", "next"] as const) {
    let next = siblingElementOf(el, direction);
    for (let count = 0; next && count < maxPerSide; next = siblingElementOf(next, direction), count++) {
      found.push(next);
    }
  }
  return found;
}
