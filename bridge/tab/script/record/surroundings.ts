// What a control belongs to: its headings, its part of the page and the text beside it.

import { perPass } from "../dom/pass";
import { clip, tidy } from "../dom/text";
import { childrenOf, closest, contains, isElement, isPageRoot, isText, parentOf } from "../dom/tree";
import type { Item } from "../semantics/items";
import { labelsOf, nameOf } from "../semantics/names";
import { DIALOGS, FIELDS, headingLevel, roleOf, TOGGLES } from "../semantics/roles";
import {
  isControl,
  isHeading,
  type Leaf,
  leavesOf,
  LONGEST_TEXT,
  MOST_TEXTS,
  neighbours,
  ownedBy,
  REGIONS,
  SHORT_QUESTION,
} from "./leaves";

const FARTHEST_LABEL = 5;
const NAMED_GROUPS = new Set([
  "group",
  "radiogroup",
  "region",
  "form",
  "search",
  "toolbar",
  "tabpanel",
  "table",
  "grid",
  "list",
  ...REGIONS,
]);
const WITHOUT_HEADINGS = new Set(["ul", "ol", "tbody", "tr", "p", "select"]);

/** The page's one main heading, which says nothing about where on it a control is. */
const titleOf = perPass((page: Document) => {
  const titles = [...page.querySelectorAll("h1")].filter((el) => el.checkVisibility());
  return titles.length === 1 ? (titles[0] ?? null) : null;
});

/** The heading that el is, or is only a wrapper or a title bar for. */
const headingIn = perPass((el: Element): Element | null => {
  if (isHeading(el)) return el.checkVisibility() ? el : null;
  if (!el.matches("div,span,header,hgroup,summary") || el.childElementCount > 4) return null;
  const { list } = leavesOf(el);
  const heading = closest(list.find((leaf) => leaf.kind === "heading")?.el ?? null, (above) => isHeading(above));
  const isBar = el.matches("header,hgroup,[class*=head],[class*=title]") && list.length <= 4;
  return heading && (isBar || list.every((leaf) => contains(heading, leaf.el))) ? heading : null;
});

const headingsAmong = perPass((parent: Element) =>
  WITHOUT_HEADINGS.has(parent.localName) ? [] : childrenOf(parent).filter(isElement).filter(headingIn),
);

function precedes(a: Element, b: Element): boolean {
  return (a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING) !== 0;
}

/** The headings and the names of groups that a control stands under, the nearest first. */
export function sectionsOf(item: Item): string[] {
  const sections: string[] = [];
  let level = Infinity;
  for (let el = item.el, parent = parentOf(el); parent; el = parent, parent = parentOf(el)) {
    const role = roleOf(parent);
    const all = headingsAmong(parent).filter((other) => other !== el);
    const ownsSole =
      all.length === 1 &&
      !isPageRoot(parent) &&
      role !== "main" &&
      parent.lastElementChild === (all[0]?.nextElementSibling ?? all[0]);
    for (const holder of ownsSole || (all.length === 1 && parent.matches("section,fieldset,article"))
      ? all
      : all.filter((other) => precedes(other, el)).toReversed()) {
      const heading = headingIn(holder) ?? holder;
      const isCaption = roleOf(heading) !== "heading";
      if (
        (!isCaption && headingLevel(heading) >= level) ||
        (heading === titleOf(document) && !closest(parent, (above) => DIALOGS.has(roleOf(above))))
      )
        continue;
      if (!isCaption) level = headingLevel(heading);
      sections.push(
        leavesOf(heading)
          .list.filter((leaf) => !isControl(leaf))
          .map((leaf) => leaf.text)
          .join(" "),
      );
    }
    if (NAMED_GROUPS.has(role) && (parent.hasAttribute("aria-label") || parent.hasAttribute("aria-labelledby")))
      sections.push(nameOf(parent, "region"));
    if (REGIONS.has(role)) break;
  }
  return [...new Set(sections.map((text) => clip(tidy(text), LONGEST_TEXT)))].filter(Boolean);
}

export function regionOf({ el }: Item): string {
  const landmark = closest(parentOf(el), (above) => REGIONS.has(roleOf(above)) || roleOf(above) === "main");
  if (landmark) return DIALOGS.has(roleOf(landmark)) ? "dialog" : roleOf(landmark);
  const title = titleOf(document);
  return title && precedes(el, title) ? "top" : "main";
}

/** The text that labels a control in all but markup: before a field, after a box. */
export function nearOf(item: Item): string {
  const own = ownedBy(item);
  const look = (from: Element, way: "previousSibling" | "nextSibling"): string | undefined => {
    for (let node = from[way], count = 0; node && count < MOST_TEXTS; node = node[way], count++) {
      if (isText(node) && tidy(node.data) && !own({ el: parentOf(node) ?? from, kind: "text", text: tidy(node.data) }))
        return tidy(node.data);
      const { list, large } = isElement(node) ? leavesOf(node) : { list: [], large: false };
      if (large) return undefined;
      for (const leaf of way === "nextSibling" ? list : list.toReversed()) {
        if (isControl(leaf) && (leaf.kind === "field" || leaf.text === item.name)) return undefined;
        if (!isControl(leaf) && !own(leaf)) return leaf.text;
      }
    }
    return "";
  };
  const ways = TOGGLES.has(item.role)
    ? (["nextSibling", "previousSibling"] as const)
    : (["previousSibling", "nextSibling"] as const);
  for (
    let el: Element | null = item.surface, count = 0;
    el && !isPageRoot(el) && count < FARTHEST_LABEL;
    el = parentOf(el), count++
  ) {
    const from = el;
    const found = ways.map((way) => look(from, way));
    const text = found.find(Boolean);
    if (text || found.includes(undefined)) return clip(text ?? "", LONGEST_TEXT);
  }
  return "";
}

/** What the controls of its kind around a control are called. */
export function namesAround(item: Item, most: number): string[] {
  const { el, name, role } = item;
  const [names, labels] = [new Set<string>(), labelsOf(el)];
  const kinds = FIELDS.has(role) || TOGGLES.has(role) ? ["field", "label"] : ["link", "button"];
  const isKin = (leaf: Leaf): boolean => kinds.includes(leaf.kind) && !labels.some((label) => contains(label, leaf.el));
  for (let at: Element | null = el; at && !isPageRoot(at) && names.size < most; at = parentOf(at)) {
    for (const other of neighbours(at, 12)) {
      for (const leaf of names.size < most ? leavesOf(other).list : [])
        if (isKin(leaf)) names.add(clip(leaf.text, LONGEST_TEXT));
    }
  }
  return [...names].filter((other) => other && other !== name);
}

export interface Company {
  controls: string[];
  /** Whether it has a text of its own, as a banner does. */
  speaks: boolean;
}

/** The smallest part of the page that has anything besides a control, or null if that is the whole page. */
export function companyOf(item: Item): Company | null {
  const own = ownedBy(item);
  for (let el = parentOf(item.el); el && !isPageRoot(el) && roleOf(el) !== "main"; el = parentOf(el)) {
    const { list, large } = leavesOf(el);
    const others = list.filter((leaf) => !own(leaf));
    if (large || el.contains(titleOf(document))) break;
    const named = others.filter((leaf) => isControl(leaf) || leaf.kind === "label");
    const controls = named
      .map((leaf) => clip(leaf.text, LONGEST_TEXT))
      .filter(Boolean)
      .slice(0, MOST_TEXTS);
    if (others.length > 0)
      return {
        controls,
        speaks: named.length < others.length && (named.length === 0 || others.length <= SHORT_QUESTION),
      };
  }
  return null;
}
