// Finds the parts of a row in a tree or a list: its text, its checkbox and its expander. In a tree, a row's element may
// contain the rows below it, whose parts are not its own.

import { isShown, lookOf } from "../dom/look";
import { hasWord } from "../dom/text";
import { childElements, childrenOf, closest, contains, isRendered, isText, precedes } from "../dom/tree";
import { CHOICES, roleOf } from "../semantics/roles";

const TOGGLE = "input:is([type=checkbox],[type=radio]),[role=checkbox],[role=switch],[role=radio]";
const NESTED_ROWS = "[role=treeitem],[role=group],[role=menu],[role=tree]";
const PICTURE = "svg,img,i,button";
const TRANSPARENT = "rgba(0, 0, 0, 0)";
const MAX_PARTS = 300;
/** An icon's width and height, in pixels, are within these limits. */
const MIN_ICON_SIZE = 6;
const MAX_ICON_SIZE = 48;

/** Returns the first elements inside a row, in order, leaving out any nested rows. */
function partsOf(row: Element): Element[] {
  const parts: Element[] = [];
  const visit = (el: Element): void => {
    for (const child of childElements(el)) {
      if (parts.length === MAX_PARTS || child.matches(NESTED_ROWS)) continue;
      parts.push(child);
      visit(child);
    }
  };
  visit(row);
  return parts;
}

/** Returns the only checkbox, switch or radio button inside an element, or null. */
export function toggleIn(row: Element): Element | null {
  if (!row.querySelector(TOGGLE)) return null;
  const mayNest = CHOICES.has(roleOf(row));
  const toggles = mayNest ? partsOf(row).filter((el) => el.matches(TOGGLE)) : [...row.querySelectorAll(TOGGLE)];
  // An ARIA toggle may keep a native one inside it.
  const [first] = toggles;
  return first && toggles.every((each) => contains(first, each)) ? first : null;
}

/** Returns the element that holds a row's first word, and where that word's text is. */
export function firstTextOf(row: Element): { el: Element; box: DOMRect } | null {
  for (const el of [row, ...partsOf(row)]) {
    const text = childrenOf(el).find((node) => isText(node) && hasWord(node.data));
    if (!text || !isShown(el)) continue;
    const range = new Range();
    range.selectNode(text);
    return { el, box: range.getBoundingClientRect() };
  }
  return null;
}

function isIcon(el: Element): boolean {
  const { width, height } = el.getBoundingClientRect();
  const hasIconSize = Math.min(width, height) >= MIN_ICON_SIZE && Math.max(width, height) <= MAX_ICON_SIZE;
  const style = hasIconSize && !hasWord(el.textContent) && isRendered(el) ? lookOf(el)?.style : undefined;
  // A row without children may keep an invisible expander, so that its text lines up.
  return style !== undefined && style.pointerEvents !== "none" && style.opacity !== "0" && style.color !== TRANSPARENT;
}

function hasPicture(el: Element): boolean {
  return el.matches(PICTURE) || el.querySelector(PICTURE) !== null || el.textContent.trim() !== "";
}

/** Reports whether an element only indents its row. */
function isIndent(el: Element): boolean {
  return el.closest("[aria-hidden=true]") !== null && !hasPicture(el);
}

/** Returns the small wordless parts of a row that stand before its text, and those after it. */
export function iconsOf(row: Element): { before: Element[]; after: Element[] } {
  const text = firstTextOf(row);
  const toggle = toggleIn(row);
  const all = partsOf(row).filter((el) => isIcon(el) && !isIndent(el));
  const icons = all.filter((el) => {
    const isInsideAnother = all.some((other) => other !== el && contains(other, el));
    return !isInsideAnother && !(toggle && (contains(el, toggle) || contains(toggle, el)));
  });
  const isBefore = (el: Element): boolean => {
    if (!text || !contains(text.el, el)) return !text || precedes(el, text.el);
    const isToTheLeft = el.getBoundingClientRect().left < text.box.left;
    return isToTheLeft !== (lookOf(row)?.style.direction === "rtl");
  };
  return { before: icons.filter(isBefore), after: icons.filter((el) => !isBefore(el)) };
}

/** Returns the tree row that an element is, or is a part of. Returns null outside a tree. */
export function treeRowOf(el: Element): Element | null {
  const row = closest(el, (each) => each.matches("[role=treeitem],[role=tree],[role=listbox],[role=menu]"));
  return row?.matches("[role=treeitem]") ? row : null;
}

/** Reports whether a tree row has no expander although others in its tree do. Some trees call such a leaf collapsed. */
export function looksLikeLeaf(row: Element): boolean {
  if (expanderOf(row)) return false;
  const rows = row.closest("[role=tree]")?.querySelectorAll("[role=treeitem][aria-expanded]") ?? [];
  return [...rows].some((other) => expanderOf(other) !== null);
}

/** Returns the part of a collapsed tree row that expands it, or null. Pressing the rest of the row may select it. */
export function expanderOf(row: Element): Element | null {
  const { before, after } = iconsOf(row);
  return before.find(hasPicture) ?? before.at(-1) ?? after.at(-1) ?? null;
}
