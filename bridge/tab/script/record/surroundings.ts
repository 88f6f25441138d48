// Describes a control's surroundings for matching: its headings, its part of the page, and the text and controls near
// it.

import { perPass } from "../dom/pass";
import { tidy, truncate } from "../dom/text";
import {
  childrenOf,
  closest,
  contains,
  type Direction,
  isElement,
  isPageRoot,
  isText,
  parentOf,
  precedes,
  siblingOf,
} from "../dom/tree";
import type { Item } from "../semantics/items";
import { labelsOf, nameOf } from "../semantics/names";
import { DIALOGS, FIELDS, headingLevel, roleOf, TOGGLES } from "../semantics/roles";
import {
  isControl,
  isHeading,
  isOwnLeafOf,
  type Leaf,
  leavesOf,
  MAX_QUESTION_LEAVES,
  MAX_TEXT_LENGTH,
  MAX_TEXTS,
  REGIONS,
  siblingsAround,
} from "./leaves";

const MAX_LABEL_DEPTH = 5;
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

/** The page's only <h1>, or null. It says nothing about where on the page a control is. */
const pageTitleOf = perPass((page: Document) => {
  const titles = [...page.querySelectorAll("h1")].filter((el) => el.checkVisibility());
  return titles.length === 1 ? (titles[0] ?? null) : null;
});

/** The heading that an element is, or for which it is only a wrapper or a title bar. */
const headingIn = perPass((el: Element): Element | null => {
  if (isHeading(el)) return el.checkVisibility() ? el : null;
  // A wrapper or a title bar is small: it has at most 4 children, and a title bar has at most 4 leaves.
  if (!el.matches("div,span,header,hgroup,summary") || el.childElementCount > 4) return null;
  const { list } = leavesOf(el);
  const heading = closest(list.find((leaf) => leaf.kind === "heading")?.el ?? null, (ancestor) => isHeading(ancestor));
  const isBar = el.matches("header,hgroup,[class*=head],[class*=title]") && list.length <= 4;
  return heading && (isBar || list.every((leaf) => contains(heading, leaf.el))) ? heading : null;
});

const headingsAmong = perPass((parent: Element) =>
  WITHOUT_HEADINGS.has(parent.localName) ? [] : childrenOf(parent).filter(isElement).filter(headingIn),
);

/** Returns the children of `parent` that hold a heading for `child`, nearest first. */
function headingsFor(child: Element, parent: Element): Element[] {
  const all = headingsAmong(parent).filter((other) => other !== child);
  const [only] = all;
  if (only && all.length === 1) {
    // A section's or a card's only heading applies to all of it, even to the content before the heading. An element
    // counts as a card here if the heading is its last or second-last child.
    const isNearEnd = parent.lastElementChild === (only.nextElementSibling ?? only);
    const isCard = isNearEnd && !isPageRoot(parent) && roleOf(parent) !== "main";
    if (isCard || parent.matches("section,fieldset,article")) return all;
  }
  return all.filter((other) => precedes(other, child)).toReversed();
}

function textOfHeading(heading: Element): string {
  const texts = leavesOf(heading).list.filter((leaf) => !isControl(leaf));
  return texts.map((leaf) => leaf.text).join(" ");
}

function isInDialog(el: Element): boolean {
  return closest(el, (ancestor) => DIALOGS.has(roleOf(ancestor))) !== null;
}

/** Returns the headings and the names of the groups that a control is under, nearest first. */
export function sectionsOf(item: Item): string[] {
  const sections: string[] = [];
  // Each further heading must outrank the last one.
  let level = Infinity;
  for (let el = item.el, parent = parentOf(el); parent; el = parent, parent = parentOf(el)) {
    for (const holder of headingsFor(el, parent)) {
      const heading = headingIn(holder) ?? holder;
      const hasLevel = roleOf(heading) === "heading";
      if (hasLevel && headingLevel(heading) >= level) continue;
      if (heading === pageTitleOf(document) && !isInDialog(parent)) continue;
      if (hasLevel) level = headingLevel(heading);
      sections.push(textOfHeading(heading));
    }
    const role = roleOf(parent);
    if (NAMED_GROUPS.has(role) && (parent.hasAttribute("aria-label") || parent.hasAttribute("aria-labelledby"))) {
      sections.push(nameOf(parent, "region"));
    }
    if (REGIONS.has(role)) break;
  }
  return [...new Set(sections.map((text) => truncate(tidy(text), MAX_TEXT_LENGTH)))].filter(Boolean);
}

/**
 * Returns the role of the main landmark or the region (see REGIONS) around a control, with "dialog" for any dialog.
 * Outside these, it returns "top" before the page's only <h1>, and otherwise "main".
 */
export function regionOf({ el }: Item): string {
  const landmark = closest(parentOf(el), (ancestor) => REGIONS.has(roleOf(ancestor)) || roleOf(ancestor) === "main");
  if (landmark) return DIALOGS.has(roleOf(landmark)) ? "dialog" : roleOf(landmark);
  const title = pageTitleOf(document);
  return title && precedes(el, title) ? "top" : "main";
}

/**
 * Returns the first text beside `from` that is not the item's own. It returns "" if there is none, and null if another
 * field, a look-alike or a large element comes first.
 */
function textBeside(from: Element, direction: Direction, item: Item): string | null {
  const isOwn = isOwnLeafOf(item);
  let node = siblingOf(from, direction);
  for (let count = 0; node && count < MAX_TEXTS; node = siblingOf(node, direction), count++) {
    const text = isText(node) ? tidy(node.data) : "";
    if (text && !isOwn({ el: parentOf(node) ?? from, kind: "text", text })) return text;
    if (!isElement(node)) continue;
    const { list, large } = leavesOf(node);
    if (large) return null;
    for (const leaf of direction === "next" ? list : list.toReversed()) {
      if (isControl(leaf) && (leaf.kind === "field" || leaf.text === item.name)) return null;
      if (!isControl(leaf) && !isOwn(leaf)) return leaf.text;
    }
  }
  return "";
}

/** Returns the text that a person would take for a control's label: usually before a field, and after a checkbox. */
export function nearbyLabelOf(item: Item): string {
  const directions: Direction[] = ["previous", "next"];
  if (TOGGLES.has(item.role)) directions.reverse();
  let el: Element | null = item.surface;
  for (let level = 0; el && !isPageRoot(el) && level < MAX_LABEL_DEPTH; level++) {
    const from = el;
    const found = directions.map((direction) => textBeside(from, direction, item));
    const text = found.find(Boolean);
    if (text) return truncate(text, MAX_TEXT_LENGTH);
    if (found.includes(null)) break;
    el = parentOf(el);
  }
  return "";
}

/**
 * Returns about `maxNames` names of nearby controls of the same kind: fields for a field, and otherwise links and
 * buttons.
 */
export function namesAround(item: Item, maxNames: number): string[] {
  const { el, name, role } = item;
  const names = new Set<string>();
  const labels = labelsOf(el);
  const kinds = FIELDS.has(role) || TOGGLES.has(role) ? ["field", "label"] : ["link", "button"];
  const isSameKind = (leaf: Leaf): boolean =>
    kinds.includes(leaf.kind) && !labels.some((label) => contains(label, leaf.el));
  for (let at: Element | null = el; at && !isPageRoot(at) && names.size < maxNames; at = parentOf(at)) {
    for (const other of siblingsAround(at, 12)) {
      if (names.size >= maxNames) break;
      for (const leaf of leavesOf(other).list) {
        if (isSameKind(leaf)) names.add(truncate(leaf.text, MAX_TEXT_LENGTH));
      }
    }
  }
  return [...names].filter((other) => other && other !== name);
}

/** The content of the smallest group that a control shares with anything else. */
export interface Neighbours {
  /** The names of the group's other controls. */
  controls: string[];
  /** Whether the group has a text of its own and is short (or has no other controls), as a banner is. */
  speaks: boolean;
}

/** Describes the smallest ancestor that holds more than the control. Returns null if that is most of the page. */
export function neighboursOf(item: Item): Neighbours | null {
  const own = isOwnLeafOf(item);
  for (let el = parentOf(item.el); el && !isPageRoot(el) && roleOf(el) !== "main"; el = parentOf(el)) {
    const { list, large } = leavesOf(el);
    const others = list.filter((leaf) => !own(leaf));
    if (large || el.contains(pageTitleOf(document))) break;
    if (others.length === 0) continue;
    const controls = others.filter((leaf) => isControl(leaf) || leaf.kind === "label");
    const names = controls.map((leaf) => truncate(leaf.text, MAX_TEXT_LENGTH)).filter(Boolean);
    const hasText = controls.length < others.length;
    const isShort = controls.length === 0 || others.length <= MAX_QUESTION_LEAVES;
    return { controls: names.slice(0, MAX_TEXTS), speaks: hasText && isShort };
  }
  return null;
}
