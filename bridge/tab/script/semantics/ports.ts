// Names the nameless parts at the edge of a diagram's node, such as its ports, by the node and the side that they are
// on: "Filter (left)". Several parts on one side are numbered: "Switch (right 2)".

import { type Box, pointIn } from "../dom/box";
import { isShown, lookOf } from "../dom/look";
import { tidy } from "../dom/text";
import { closest, contains, descendants } from "../dom/tree";
import { joinTexts, visibleTextNodes } from "../dom/visibletext";
import { isDraggable } from "./pointing";
import { nodeAround, respondsToPointer, textsOnShape } from "./shapes";

/** A part whose centre is further inside its node than this, in pixels, is not at an edge. */
const MAX_INSET = 6;
/** The largest part of a node that is made of HTML, in pixels. */
const MAX_HANDLE_SIZE = 28;
const MAX_HANDLE_DEPTH = 4;
const MAX_LABEL_LENGTH = 60;

interface DiagramNode {
  label: string;
  box: Box;
  /** The element that holds the node's parts. */
  group: Element;
}

function isHandle(el: Element): boolean {
  const look = lookOf(el);
  if (look?.position !== "absolute" || tidy(el.textContent) !== "") return false;
  return Math.max(look.rect.width, look.rect.height) <= MAX_HANDLE_SIZE;
}

/** Returns the draggable box that a small, empty element is attached to. */
function htmlNodeAround(part: Element): DiagramNode | null {
  if (!isHandle(part)) return null;
  let depth = 0;
  const isNode = (el: Element): boolean => {
    const look = ++depth <= MAX_HANDLE_DEPTH ? lookOf(el) : null;
    return look !== null && isDraggable(look);
  };
  const group = closest(part.parentElement, isNode);
  const label = group ? joinTexts(visibleTextNodes([group]).slice(0, 1)) : "";
  return group && label ? { label, group, box: group.getBoundingClientRect() } : null;
}

function svgNodeAround(part: Element): DiagramNode | null {
  const node = nodeAround(part);
  return node && { ...node, label: joinTexts(textsOnShape(node.shape)), box: node.shape.getBoundingClientRect() };
}

/** Returns the side or the corner of a node that a part is at, or "" if it lies inside. */
function sideOf(part: Element, { left, top, right, bottom }: Box): string {
  const { x, y } = pointIn(part.getBoundingClientRect(), 0.5, 0.5);
  const insets = { top: y - top, bottom: bottom - y, left: x - left, right: right - x };
  const sides = Object.entries(insets).filter(([, inset]) => inset <= MAX_INSET);
  return sides.map(([side]) => side).join(" ");
}

/** Lists the parts on one side of a node, from the top or from the left. */
function partsOnSide({ group, box }: DiagramNode, side: string): Element[] {
  const isPart = (el: Element): boolean =>
    (el instanceof SVGElement || isHandle(el)) && respondsToPointer(el) && isShown(el) && sideOf(el, box) === side;
  const parts = [...descendants(group)].filter(isPart);
  const outermost = parts.filter((el) => !parts.some((other) => other !== el && contains(other, el)));
  return outermost.sort((a, b) => {
    const [first, second] = [a.getBoundingClientRect(), b.getBoundingClientRect()];
    return Math.round(first.top - second.top) || first.left - second.left;
  });
}

/** Returns the name of a part at a node's edge, or "" for any other element. */
export function nameOfPort(part: Element): string {
  const node = part instanceof SVGElement ? svgNodeAround(part) : htmlNodeAround(part);
  const side = node && node.label.length <= MAX_LABEL_LENGTH ? sideOf(part, node.box) : "";
  if (!node || !side) return "";
  const peers = partsOnSide(node, side);
  const position = peers.findIndex((peer) => contains(peer, part)) + 1;
  const number = peers.length > 1 && position > 0 ? ` ${position}` : "";
  return `${node.label} (${side}${number})`;
}
