// What a control belongs to: its rows, its headings, its part of the page and the text beside it.

import { perPass } from "../dom/pass";
import { clip, tidy } from "../dom/text";
import { childrenOf, closest, contains, isElement, isPageRoot, isText, parentOf } from "../dom/tree";
import { identifies, steady } from "../marks/subject";
import type { Item } from "../semantics/items";
import { labelsOf, nameOf } from "../semantics/names";
import { CELLS, DIALOGS, FIELDS, headingLevel, LINKS, roleOf, TOGGLES } from "../semantics/roles";
import { isControl, isHeading, type Leaf, leavesOf } from "./leaves";

export interface Row {
  texts: string[];
  /** Those that say what it is about, the likeliest first, without what passes. */
  names: string[];
  /** Whether it is the control's subject even where the control has no look-alike. */
  telling: boolean;
  /** Whether it is one of a list, rather than one of a page's sections. */
  item: boolean;
}

const LONGEST_TEXT = 120;
const MOST_ROWS = 3;
const MOST_TEXTS = 16;
const NEIGHBOURS = 2;
const FARTHEST_LABEL = 5;
const SHORT_QUESTION = 6;
const ROWS = new Set(["row", "listitem", "article", "treeitem", "option"]);
const REGIONS = new Set(["banner", "navigation", "complementary", "contentinfo", ...DIALOGS]);
const NAMED_GROUPS = new Set(["group", "radiogroup", "region", "form", "search", "toolbar", "tabpanel", "table", "grid", "list", ...REGIONS]);
const WITHOUT_HEADINGS = new Set(["ul", "ol", "tbody", "tr", "p", "select"]);

function ownedBy({ el, name }: Item): (leaf: Leaf) => boolean {
  const parts = [el, ...labelsOf(el)];
  return (leaf) => leaf.text === name || parts.some((part) => contains(part, leaf.el));
}

/** The outermost of the elements that hold nothing but this one. */
function wrapped(el: Element): Element {
  const parent = el.parentElement;
  return parent && parent.childElementCount === 1 && !isPageRoot(parent) && leavesOf(parent).list.length === leavesOf(el).list.length ? wrapped(parent) : el;
}

function neighbours(el: Element, most: number): Element[] {
  const found: Element[] = [];
  for (const way of ["previousElementSibling", "nextElementSibling"] as const) {
    for (let next = el[way], count = 0; next && count < most; next = next[way], count++) found.push(next);
  }
  return found;
}

/** Whether two elements are built alike, as the cards of a list are, even if one lacks a part. */
function builtAlike(a: Element, b: Element): boolean {
  const shape = (el: Element): string[] => leavesOf(el).list.map((leaf) => leaf.kind);
  const [own, other] = [shape(a), shape(b)];
  const [total, rest] = [Math.max(own.length, other.length), [...other]];
  const shared = own.filter((kind) => rest.includes(kind) && rest.splice(rest.indexOf(kind), 1)).length;
  return own.length > 1 && shared / total >= 0.6;
}

function hasLookAlike(el: Element, item: Item): boolean {
  const bare = (leaf: Leaf): boolean => isControl(leaf) && leaf.el.localName === item.el.localName;
  return leavesOf(el).list.some((leaf) => leaf.text === item.name && (item.name !== "" || bare(leaf)));
}

function isPeer(row: Element, other: Element, item: Item): boolean {
  return hasLookAlike(other, item) || builtAlike(row, other) || (ROWS.has(roleOf(other)) && other.localName === row.localName);
}

function rowFrom(leaves: Leaf[], telling: boolean, item: boolean): Row {
  const titles = (leaf: Leaf): boolean => leaf.kind === "heading" || leaf.el.localName === "th";
  const texts = [...leaves.filter(titles), ...leaves.filter((leaf) => !titles(leaf))].slice(0, MOST_TEXTS).map((leaf) => clip(leaf.text, LONGEST_TEXT));
  // A long number first is an order's or a ticket's, where a short one only counts the rows.
  const names = texts.filter((text, i) => identifies(text) || (i === 0 && /^\D?\d{3,}$/.test(text))).map((text) => steady(text).replace(/^[\s…]+|[\s…]+$/g, ""));
  return { texts, names, telling, item };
}

/** A row's texts, without the control's own, other actions, and what is in the rows of an inner list. */
function subjectsIn(row: Element, inner: Element | null, item: Item): Leaf[] {
  const [own, list] = [ownedBy(item), inner && parentOf(inner)];
  const inInnerRow = (leaf: Leaf): boolean => {
    const branch = list && leaf.el !== list && closest(leaf.el, (el) => parentOf(el) === list);
    return Boolean(inner && branch && (branch === inner || isPeer(inner, branch, item)));
  };
  const others = neighbours(wrapped(row), 1).flatMap((el) => leavesOf(el).list);
  const isAction = (leaf: Leaf): boolean =>
    leaf.kind === "link" ? others.some((other) => other.kind === "link" && other.text === leaf.text) : isControl(leaf);
  return leavesOf(row).list.filter((leaf) => leaf.text && !own(leaf) && !isAction(leaf) && !inInnerRow(leaf));
}

/** Whether a row says what its control is for. Beside a labelled field, or after a link, text is only a remark. */
function tells(row: Element, subjects: Leaf[], item: Item): boolean {
  const { list, large } = leavesOf(row);
  if (large || subjects.every((leaf) => leaf.kind === "label")) return false;
  if (item.name && (FIELDS.has(item.role) || TOGGLES.has(item.role))) return roleOf(row) === "row" && !list.some((leaf) => leaf.kind === "label");
  const leads = list.findIndex(ownedBy(item)) < list.findIndex((leaf) => subjects.includes(leaf) && identifies(leaf.text));
  return !((LINKS.has(item.role) || item.role === "clickable" || item.role === "generic") && leads) && !list.some((leaf) => leaf.kind === "label");
}

function isMarkedAsRow(el: Element): boolean {
  return ROWS.has(roleOf(el)) || /(?:^|[\s_-])(?:card|tile|item|entry)(?:\s|$)/i.test(el.getAttribute("class") ?? "");
}

/** The rows around a control, the innermost first, each with its element. */
export function rowsOf(item: Item): [Row, Element][] {
  const rows: [Row, Element][] = [];
  let inner: Element | null = null;
  for (let el = parentOf(item.el); el && !isPageRoot(el) && rows.length < MOST_ROWS; el = parentOf(el)) {
    const role = roleOf(el);
    if (DIALOGS.has(role)) {
      const { list } = leavesOf(el);
      const question = list.length <= SHORT_QUESTION && !list.some((leaf) => leaf.kind === "field") ? list.filter((leaf) => leaf.kind === "text") : [];
      if (question.length > 0 && rows.length === 0) rows.push([rowFrom(question, true, false), el]);
      break;
    }
    if (role === "main" || REGIONS.has(role)) break;
    if (CELLS.has(role) || el.localName === "tbody" || leavesOf(el).list.length < 2) continue;
    const outer = wrapped(el);
    const near = neighbours(outer, NEIGHBOURS);
    const repeats = near.some((other) => hasLookAlike(other, item));
    if (!repeats && !isMarkedAsRow(el) && (leavesOf(el).large || !near.some((other) => builtAlike(outer, other)))) continue;
    const subjects = subjectsIn(el, inner, item);
    // Links side by side are a menu, unless they come in rows.
    if (subjects.some((leaf) => repeats || ROWS.has(role) || leaf.kind !== "link")) {
      rows.push([rowFrom(subjects, tells(el, subjects, item), isMarkedAsRow(el) || (repeats && !el.matches("section,fieldset,form"))), el]);
      inner = outer;
    }
    el = outer;
  }
  return rows;
}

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

const headingsAmong = perPass((parent: Element) => (WITHOUT_HEADINGS.has(parent.localName) ? [] : childrenOf(parent).filter(isElement).filter(headingIn)));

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
    const ownsSole = all.length === 1 && !isPageRoot(parent) && role !== "main" && parent.lastElementChild === (all[0]?.nextElementSibling ?? all[0]);
    for (const holder of ownsSole || (all.length === 1 && parent.matches("section,fieldset,article")) ? all : all.filter((other) => precedes(other, el)).toReversed()) {
      const heading = headingIn(holder) ?? holder;
      const isCaption = roleOf(heading) !== "heading";
      if ((!isCaption && headingLevel(heading) >= level) || (heading === titleOf(document) && !closest(parent, (above) => DIALOGS.has(roleOf(above))))) continue;
      if (!isCaption) level = headingLevel(heading);
      sections.push(leavesOf(heading).list.filter((leaf) => !isControl(leaf)).map((leaf) => leaf.text).join(" "));
    }
    if (NAMED_GROUPS.has(role) && (parent.hasAttribute("aria-label") || parent.hasAttribute("aria-labelledby"))) sections.push(nameOf(parent, "region"));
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
      if (isText(node) && tidy(node.data) && !own({ el: parentOf(node) ?? from, kind: "text", text: tidy(node.data) })) return tidy(node.data);
      const { list, large } = isElement(node) ? leavesOf(node) : { list: [], large: false };
      if (large) return undefined;
      for (const leaf of way === "nextSibling" ? list : list.toReversed()) {
        if (isControl(leaf) && (leaf.kind === "field" || leaf.text === item.name)) return undefined;
        if (!isControl(leaf) && !own(leaf)) return leaf.text;
      }
    }
    return "";
  };
  const ways = TOGGLES.has(item.role) ? (["nextSibling", "previousSibling"] as const) : (["previousSibling", "nextSibling"] as const);
  for (let el: Element | null = item.surface, count = 0; el && !isPageRoot(el) && count < FARTHEST_LABEL; el = parentOf(el), count++) {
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
      for (const leaf of names.size < most ? leavesOf(other).list : []) if (isKin(leaf)) names.add(clip(leaf.text, LONGEST_TEXT));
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
    const controls = named.map((leaf) => clip(leaf.text, LONGEST_TEXT)).filter(Boolean).slice(0, MOST_TEXTS);
    if (others.length > 0) return { controls, speaks: named.length < others.length && (named.length === 0 || others.length <= SHORT_QUESTION) };
  }
  return null;
}
