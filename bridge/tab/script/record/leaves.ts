// The texts and controls under an element, in order. Wrappers, ids and classes make no difference to them.

import { perPass } from "../dom/pass";
import { tidy } from "../dom/text";
import { childrenOf, contains, isElement, isText } from "../dom/tree";
import type { Item } from "../semantics/items";
import { labelsOf } from "../semantics/names";
import { CONTROLS, DIALOGS, FIELDS, LINKS, LIVE, roleOf, TOGGLES } from "../semantics/roles";

export interface Leaf {
  /** The control, or the element that has the text. */
  el: Element;
  kind: "text" | "heading" | "label" | "link" | "button" | "field";
  text: string;
}

export interface Leaves {
  list: Leaf[];
  /** Set if there were too many to list. */
  large: boolean;
}

export const LONGEST_TEXT = 120;
export const MOST_TEXTS = 16;
export const SHORT_QUESTION = 6;
export const REGIONS = new Set(["banner", "navigation", "complementary", "contentinfo", ...DIALOGS]);
const MOST_NODES = 160;
const SILENT = new Set([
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
const SEPARATORS = / [·|•] /;

export function isControl({ kind }: Leaf): boolean {
  return kind === "link" || kind === "button" || kind === "field";
}

export function isHeading(el: Element, role = roleOf(el)): boolean {
  return role === "heading" || el.localName === "legend" || el.localName === "caption";
}

function shows(el: Element): boolean {
  return el.checkVisibility({ visibilityProperty: true }) || getComputedStyle(el).display === "contents";
}

function controlLeaf(el: Element, role: string): Leaf {
  const stated = el.getAttribute("aria-label");
  if (FIELDS.has(role) || TOGGLES.has(role))
    return { el, kind: "field", text: tidy(stated ?? el.getAttribute("placeholder")) };
  return {
    el,
    kind: LINKS.has(role) ? "link" : "button",
    text: tidy(stated ?? el.textContent) || tidy(el.getAttribute("value") ?? el.getAttribute("title")),
  };
}

export const leavesOf = perPass((root: Element): Leaves => {
  const list: Leaf[] = [];
  let budget = MOST_NODES;
  const visit = (el: Element, outer: Leaf["kind"]): void => {
    const role = roleOf(el);
    if (SILENT.has(el.localName) || SILENT.has(role) || !shows(el)) return;
    const kind = isHeading(el, role) ? "heading" : el instanceof HTMLLabelElement && el.control ? "label" : outer;
    // A card that is all one link is read as a card, and a heading's link as the heading.
    if (CONTROLS.has(role) && !(LINKS.has(role) && (kind === "heading" || el.childElementCount > 2)))
      return void list.push(controlLeaf(el, role));
    let run = role === "img" ? (el.getAttribute("alt") ?? "") : "";
    const flush = (): void => {
      for (const text of run ? tidy(run).split(SEPARATORS) : []) if (text) list.push({ el, kind, text });
      run = "";
    };
    for (const child of childrenOf(el)) {
      if (--budget < 0) break;
      if (isText(child) || child.nodeName === "MARK") {
        run += child.textContent ?? "";
      } else if (isElement(child)) {
        flush();
        visit(child, kind);
      }
    }
    flush();
  };
  visit(root, "text");
  return { list, large: budget < 0 };
});

export function ownedBy({ el, name }: Item): (leaf: Leaf) => boolean {
  const parts = [el, ...labelsOf(el)];
  return (leaf) => leaf.text === name || parts.some((part) => contains(part, leaf.el));
}

export function neighbours(el: Element, most: number): Element[] {
  const found: Element[] = [];
  for (const way of ["previousElementSibling", "nextElementSibling"] as const) {
    for (let next = el[way], count = 0; next && count < most; next = next[way], count++) found.push(next);
  }
  return found;
}
