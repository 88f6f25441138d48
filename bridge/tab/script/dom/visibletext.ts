// Reads the visible text of a few nodes. For whole parts of a page, view/collect.ts has a faster walk.

import { contentBox } from "./box";
import { type Look, lookOf } from "./look";
import { tidy } from "./text";
import { isElement, isText, parentOf } from "./tree";

const MAX_NODES = 100;

/** Returns the visible, non-blank text nodes in or at `nodes`. Elements that `skip` accepts are left out. */
export function visibleTextNodes(nodes: Node[], skip: (look: Look) => boolean = () => false): Text[] {
  const found: Text[] = [];
  let nodesLeft = MAX_NODES;
  const visit = (node: Node): void => {
    nodesLeft--;
    if (nodesLeft < 0) return;
    if (isElement(node)) {
      const look = lookOf(node);
      if (look && !skip(look)) look.renderedChildren().forEach(visit);
    } else if (isText(node) && tidy(node.data)) {
      const parent = parentOf(node);
      if (parent && lookOf(parent)?.shows(node)) found.push(node);
    }
  };
  nodes.forEach(visit);
  return found;
}

/** Joins text nodes as they read: with a space between two, unless nothing separates them on the screen. */
export function joinTexts(texts: Text[]): string {
  let joined = "";
  let previous: DOMRect | undefined;
  for (const text of texts) {
    const box = texts.length > 1 ? contentBox(text) : undefined;
    const touches = box && previous && Math.abs(box.left - previous.right) < 1 && box.top < previous.bottom;
    joined += touches ? text.data : ` ${text.data}`;
    previous = box;
  }
  return tidy(joined);
}
