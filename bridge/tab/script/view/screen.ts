// Finds the part of the page that is on screen, and whatever floats over it, without visiting the rest of the page.

import { type Box, intersect, pointIn, viewport, within } from "../dom/box";
import { type Look, lookOf, visibleAreaAround } from "../dom/look";
import { queryEach } from "../dom/selectors";
import {
  childElements,
  closest,
  contains,
  elementAt,
  isElement,
  isPageRoot,
  parentOf,
  precedes,
  seenRoots,
} from "../dom/tree";
import { CONTROLS, DIALOGS, roleOf } from "../semantics/roles";
import { inReadingOrder } from "../semantics/values";

/** An element with more children than this is searched by bisection. */
const MANY_CHILDREN = 60;
const MAX_BANNER_ELEMENTS = 400;
/** A view does not start in the middle of a block that is lower than this many pixels. */
const MIN_SPLIT_HEIGHT = 240;

/** Where a block lies in relation to the visible area. */
const ABOVE = -1;
const INSIDE = 0;
const BELOW = 1;

const DIALOG_ROLE = "[role=dialog],[role=alertdialog]";

/** Returns the box through which an element's content is seen. */
function visibleAreaOf(look: Look): Box {
  return look.scrolls ? intersect(visibleAreaAround(look), look.rect) : visibleAreaAround(look);
}

/** Returns ABOVE, INSIDE or BELOW for a block that scrolls with the page, and null for any other node. */
function sideOf(node: Node | undefined, visible: Box): number | null {
  if (!node || !isElement(node)) return null;
  const rect = node.getBoundingClientRect();
  if (rect.height === 0 && rect.width === 0) return null;
  const style = getComputedStyle(node);
  if (style.display === "inline" || style.position === "fixed" || style.position === "sticky") return null;
  const bottom = style.overflowY === "visible" ? Math.max(rect.bottom, rect.top + node.scrollHeight) : rect.bottom;
  // A block that takes no room at the screen's top edge may hold an app that is positioned over the whole screen.
  if (bottom <= visible.top + 1 && rect.top < visible.top) return ABOVE;
  return rect.top >= visible.bottom ? BELOW : INSIDE;
}

/** Returns the index of the first child whose side is at least `minSide`, assuming that the children run downwards. */
function bisect(children: Node[], visible: Box, minSide: number): number {
  let low = 0;
  let high = children.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    // Move forward to the next child that has a side.
    const probeEnd = Math.min(high, middle + MANY_CHILDREN);
    let probe = middle;
    let found: number | null = null;
    for (; probe < probeEnd; probe++) {
      found = sideOf(children[probe], visible);
      if (found !== null) break;
    }
    // If sideOf is null for a long run of children, err towards a wider range.
    const isFurtherDown = found === null ? minSide === BELOW && probe < high : found < minSide;
    if (isFurtherDown) low = Math.min(probe + 1, high);
    else high = middle;
  }
  return low;
}

function isInFlow(el: Element): boolean {
  const { position, float } = getComputedStyle(el);
  return float === "none" && (position === "static" || position === "relative");
}

/** Reports whether a node is a block in normal flow that extends below the visible area. */
function extendsBelow(node: Node | undefined, visible: Box): boolean {
  if (!node || !isElement(node) || getComputedStyle(node).display !== "block") return false;
  return isInFlow(node) && node.getBoundingClientRect().bottom > visible.bottom;
}

/** Returns the range of children that are on screen, or between children that are. */
function rangeOnScreen(children: Node[], visible: Box): [start: number, end: number] {
  if (children.length > MANY_CHILDREN) return [bisect(children, visible, INSIDE), bisect(children, visible, BELOW)];
  const sides = children.map((child) => sideOf(child, visible));
  const first = sides.findIndex((each) => each === INSIDE || each === BELOW);
  const last = sides.findLastIndex((each) => each === INSIDE || each === ABOVE);
  const start = sides.slice(0, first < 0 ? undefined : first).lastIndexOf(ABOVE) + 1;
  // Whatever flows on after a block that extends below the screen is below the screen too.
  const restIsBelow =
    extendsBelow(children[last], visible) &&
    children.slice(last).every((child) => !isElement(child) || isInFlow(child));
  const end = restIsBelow ? last + 1 : sides.indexOf(BELOW, last + 1);
  return [start, end < 0 ? children.length : Math.max(start, end)];
}

/** Narrows walks to what is on screen. A second walk covers the same content as the first, even if it has moved. */
export class Screenful {
  /** For each element visited, its nearest children outside the screen. */
  readonly #edges = new WeakMap<Element, [before: Node | undefined, after: Node | undefined]>();

  readonly narrow = (look: Look, children: Node[]): Node[] => {
    if (!look.block || children.length === 0) return children;
    const edges = this.#edges.get(look.el);
    if (edges) {
      const before = edges[0];
      const after = edges[1];
      const start = before ? children.indexOf(before) : -1;
      const end = after ? children.indexOf(after) : children.length;
      const edgesRemain = (start >= 0 || !before) && end > start;
      // Reuse the first walk's range, unless it has grown to hundreds of children.
      if (edgesRemain && end - start < MANY_CHILDREN * 10) return children.slice(start + 1, end);
    }
    const visible = visibleAreaOf(look);
    const fits = !look.scrolls && within(look.rect, visible) && look.el.scrollHeight <= look.el.clientHeight + 1;
    const [start, end] = fits ? [0, children.length] : rangeOnScreen(children, visible);
    this.#edges.set(look.el, [children[start - 1], children[end]]);
    return children.slice(start, end);
  };
}

/** Returns the element inside `look` at which a view of the screen should start. */
function firstOnScreenIn(look: Look): Element {
  const visible = visibleAreaOf(look);
  const children = inReadingOrder(look.renderedChildren());
  const blocks = children
    .slice(...rangeOnScreen(children, visible))
    .filter((child): child is Element => sideOf(child, visible) === INSIDE);
  // Of columns that reach above the screen, the widest is the content and the others are side bars.
  const straddling = blocks
    .filter((el) => el.getBoundingClientRect().top < visible.top)
    .sort((a, b) => b.clientWidth - a.clientWidth);
  const first = straddling[0] ?? blocks[0];
  const inner = first && lookOf(first);
  if (!inner) return look.el;
  const isIndivisible =
    inner.rect.height < MIN_SPLIT_HEIGHT || first.localName === "pre" || CONTROLS.has(roleOf(first));
  return straddling.length === 0 || isIndivisible ? first : firstOnScreenIn(inner);
}

/** Returns the element at the top of the screen if the page, or a large area in its centre, is scrolled. */
export function firstOnScreen(): Element | null {
  const { x, y } = pointIn(viewport(), 0.5, 0.5);
  const isScrolledArea = (el: Element): boolean => el.scrollTop > 0 && el.clientHeight > innerHeight / 2;
  const scrolled = scrollY > 0 ? document.body : closest(elementAt(x, y), isScrolledArea);
  const look = scrolled && lookOf(scrolled);
  let first = look && firstOnScreenIn(look);
  if (!first || first === document.body) return null;
  // Start at the list item or card that this content opens, so that its bullet or mark is included.
  for (let parent = parentOf(first); parent && parent !== scrolled; parent = parentOf(parent)) {
    if (parent.firstElementChild !== first) break;
    if (parent.clientHeight > MIN_SPLIT_HEIGHT && parent.localName !== "li") break;
    first = parent;
  }
  return first;
}

/** Reports whether an element floats over the page, as a dialog, a popup or a banner does. */
function isFloating(el: Element): boolean {
  const { position } = getComputedStyle(el);
  const look = position === "fixed" || position === "absolute" ? lookOf(el) : null;
  if (!look || look.fadedBy) return false;
  const isFixed = look.position === "fixed";
  if (!isFixed && look.position !== "absolute") return false;
  const role = roleOf(el);
  if (DIALOGS.has(role) || el.matches(":popover-open")) return true;
  if (isFixed && el.querySelector(DIALOG_ROLE)) return true;
  const parent = parentOf(el);
  const isTopLevel = parent !== null && isPageRoot(parent);
  const isPortal = isTopLevel && (Number(look.style.zIndex) > 0 || role === "listbox" || role === "menu");
  if (!isFixed && !isPortal) return false;
  // A large fixed element is the app's layout, rather than something on top of it.
  return !isPageRoot(el) && !el.getElementsByTagName("*")[MAX_BANNER_ELEMENTS] && !el.querySelector("main");
}

/** Returns the elements that are worth testing with isFloating. */
function floatCandidates(): Element[] {
  const candidates = new Set<Element>(seenRoots().flatMap((root) => queryEach(root, ["dialog[open]", "[popover]"])));
  const topLevel = document.body ? childElements(document.body) : [];
  // Of a long body, only the start and the end are examined, since pages insert overlays there.
  const sample = topLevel.length > MANY_CHILDREN ? [...topLevel.slice(0, 10), ...topLevel.slice(-20)] : topLevel;
  for (const el of sample) candidates.add(el);
  // Hit tests at the viewport's centre and near its edges find a fixed banner, however deeply it is nested in
  // off-screen content. The numbers are fractions of the viewport's height and width.
  for (const down of [0.5, 0.02, 0.1, 0.9, 0.98]) {
    for (const across of down === 0.5 ? [0.5, 0.03, 0.97] : [0.5, 0.05, 0.95]) {
      const { x, y } = pointIn(viewport(), across, down);
      for (let el = elementAt(x, y); el && !candidates.has(el); el = parentOf(el)) candidates.add(el);
    }
  }
  return [...candidates];
}

function holdsDialog(el: Element): boolean {
  return el.matches(`dialog,${DIALOG_ROLE}`) || el.querySelector(DIALOG_ROLE) !== null;
}

/** Returns the outermost elements that float over the page: dialogs first, and otherwise in document order. */
export function findFloats(): Element[] {
  const found = floatCandidates().filter(isFloating);
  const outermost = found.filter((el) => !found.some((other) => other !== el && contains(other, el)));
  return outermost.sort((a, b) => {
    const dialogsFirst = Number(holdsDialog(b)) - Number(holdsDialog(a));
    return dialogsFirst || (precedes(a, b) ? -1 : 1);
  });
}
