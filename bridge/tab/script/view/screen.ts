// Which part of the page is on screen, found without visiting the rest.

import { type Box, intersect, pointIn, viewport, within } from "../dom/box";
import { type Look, lookOf, portAround } from "../dom/look";
import { queryEach } from "../dom/selectors";
import { childElements, closest, contains, elementAt, isElement, isPageRoot, parentOf, seenRoots } from "../dom/tree";
import { CONTROLS, DIALOGS, roleOf } from "../semantics/roles";
import { inReadingOrder } from "../semantics/values";

const MANY_CHILDREN = 60;
const LARGEST_BANNER = 400;
const SMALLEST_SPLIT = 240;

/** The box through which an element's content is seen. */
function portOf(look: Look): Box {
  return look.scrolls ? intersect(portAround(look), look.rect) : portAround(look);
}

/** Where a block in the flow lies: -1 above the port, 1 below, 0 in it. Null for anything else. */
function side(node: Node | undefined, port: Box): number | null {
  if (!node || !isElement(node)) return null;
  const rect = node.getBoundingClientRect();
  if (rect.height === 0 && rect.width === 0) return null;
  const style = getComputedStyle(node);
  if (style.display === "inline" || style.position === "fixed" || style.position === "sticky") return null;
  const bottom = style.overflowY === "visible" ? Math.max(rect.bottom, rect.top + node.scrollHeight) : rect.bottom;
  if (bottom <= port.top + 1) return -1;
  return rect.top >= port.bottom ? 1 : 0;
}

/** The first index whose side is at least `least`, taking the children to run downwards. */
function bisect(children: Node[], port: Box, least: number): number {
  let [low, high] = [0, children.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    let probe = middle;
    let found = side(children[probe], port);
    while (found === null && ++probe < Math.min(high, middle + MANY_CHILDREN)) found = side(children[probe], port);
    if (found === null ? least > 0 && probe < high : found < least) low = Math.min(probe + 1, high);
    else high = middle;
  }
  return low;
}

function isInFlow(el: Element): boolean {
  const { position, float } = getComputedStyle(el);
  return float === "none" && (position === "static" || position === "relative");
}

/** The range of children that are on screen or between ones that are. */
function onScreen(children: Node[], port: Box): [start: number, end: number] {
  if (children.length > MANY_CHILDREN) return [bisect(children, port, 0), bisect(children, port, 1)];
  const sides = children.map((child) => side(child, port));
  const first = sides.findIndex((each) => each !== null && each >= 0);
  const last = sides.findLastIndex((each) => each !== null && each <= 0);
  const start = sides.slice(0, first < 0 ? undefined : first).lastIndexOf(-1) + 1;
  // What flows on after a block that reaches below the screen is below it too.
  const lastBlock = children[last];
  const overflows =
    lastBlock &&
    isElement(lastBlock) &&
    getComputedStyle(lastBlock).display === "block" &&
    isInFlow(lastBlock) &&
    lastBlock.getBoundingClientRect().bottom > port.bottom;
  const end =
    overflows && !children.slice(last).some((child) => isElement(child) && !isInFlow(child))
      ? last + 1
      : sides.indexOf(1, last + 1);
  return [start, end < 0 ? children.length : Math.max(start, end)];
}

/** Narrows walks to what is on screen. Used again, it keeps to the same part of the page even if that has moved. */
export class Screenful {
  readonly #edges = new WeakMap<Element, [before: Node | undefined, after: Node | undefined]>();

  readonly narrow = (look: Look, children: Node[]): Node[] => {
    if (!look.block || children.length === 0) return children;
    const edges = this.#edges.get(look.el);
    if (edges) {
      const start = edges[0] ? children.indexOf(edges[0]) : -1;
      const end = edges[1] ? children.indexOf(edges[1]) : children.length;
      if ((start >= 0 || !edges[0]) && end > start && end - start < MANY_CHILDREN * 10)
        return children.slice(start + 1, end);
    }
    const port = portOf(look);
    const fits = !look.scrolls && within(look.rect, port) && look.el.scrollHeight <= look.el.clientHeight + 1;
    const [start, end] = fits ? [0, children.length] : onScreen(children, port);
    this.#edges.set(look.el, [children[start - 1], children[end]]);
    return children.slice(start, end);
  };
}

function firstUnder(look: Look): Element {
  const port = portOf(look);
  const children = inReadingOrder(look.children());
  const blocks = children
    .slice(...onScreen(children, port))
    .filter((child): child is Element => side(child, port) === 0);
  // Of columns that reach above the screen, the widest is the content and the others are side bars.
  const straddling = blocks
    .filter((el) => el.getBoundingClientRect().top < port.top)
    .sort((a, b) => b.clientWidth - a.clientWidth);
  const [first = blocks[0]] = straddling;
  const inner = first && lookOf(first);
  if (!inner) return look.el;
  const whole = inner.rect.height < SMALLEST_SPLIT || first.localName === "pre" || CONTROLS.has(roleOf(first));
  return straddling.length === 0 || whole ? first : firstUnder(inner);
}

/** The element at the top of the screen if the page, or the area in its middle, is scrolled. */
export function firstOnScreen(): Element | null {
  const { x, y } = pointIn(viewport(), 0.5, 0.5);
  const scrolled =
    scrollY > 0
      ? document.body
      : closest(elementAt(x, y), (el) => el.scrollTop > 0 && el.clientHeight > innerHeight / 2);
  const look = scrolled && lookOf(scrolled);
  let first = look && firstUnder(look);
  if (first === document.body) return null;
  // A bullet or a card's mark belongs with its first content.
  for (
    let above = first && parentOf(first);
    above && above !== scrolled && above.firstElementChild === first;
    above = parentOf(above)
  ) {
    if (above.clientHeight > SMALLEST_SPLIT && above.localName !== "li") break;
    first = above;
  }
  return first;
}

function floats(look: Look): boolean {
  const { el, position } = look;
  if (position !== "fixed" && position !== "absolute") return false;
  const role = roleOf(el);
  if (
    DIALOGS.has(role) ||
    el.matches(":popover-open") ||
    (position === "fixed" && el.querySelector("[role=dialog],[role=alertdialog]"))
  )
    return true;
  // A large fixed element is the app's frame rather than something on top of it.
  const parent = parentOf(el);
  const portal = parent !== null && isPageRoot(parent) && Number(look.style.zIndex) > 0;
  const popup = parent !== null && isPageRoot(parent) && (role === "listbox" || role === "menu");
  return (
    (position === "fixed" || portal || popup) &&
    !isPageRoot(el) &&
    !el.getElementsByTagName("*")[LARGEST_BANNER] &&
    !el.querySelector("main")
  );
}

/** What floats on top of the page, dialogs first. */
export function findFloats(): Element[] {
  const candidates = new Set<Element>(seenRoots().flatMap((root) => queryEach(root, ["dialog[open]", "[popover]"])));
  const top = document.body ? childElements(document.body) : [];
  for (const el of top.length > MANY_CHILDREN ? [...top.slice(0, 10), ...top.slice(-20)] : top) candidates.add(el);
  // Hit tests find fixed banners however deep in off-screen content they are.
  for (const down of [0.5, 0.02, 0.1, 0.9, 0.98]) {
    for (const across of down === 0.5 ? [0.5, 0.03, 0.97] : [0.5, 0.05, 0.95]) {
      const { x, y } = pointIn(viewport(), across, down);
      for (let el = elementAt(x, y); el && !candidates.has(el); el = parentOf(el)) candidates.add(el);
    }
  }
  const found = [...candidates].filter((el) => {
    const position = getComputedStyle(el).position;
    const look = position === "fixed" || position === "absolute" ? lookOf(el) : null;
    return look && !look.faded && floats(look);
  });
  const modal = (el: Element): number =>
    Number(
      el.matches("dialog,[role=dialog],[role=alertdialog]") ||
        el.querySelector("[role=dialog],[role=alertdialog]") !== null,
    );
  const order = (a: Element, b: Element): number =>
    a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1;
  return found
    .filter((el) => !found.some((other) => other !== el && contains(other, el)))
    .sort((a, b) => modal(b) - modal(a) || order(a, b));
}
