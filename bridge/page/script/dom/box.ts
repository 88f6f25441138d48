export interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export interface Point {
  x: number;
  y: number;
}

/** Without its scroll bars, which hide what slides in from the edge. */
export function viewport(): Box {
  const page = document.scrollingElement;
  return { left: 0, top: 0, right: page?.clientWidth || innerWidth, bottom: page?.clientHeight || innerHeight };
}

export function intersect(a: Box, b: Box): Box {
  return {
    left: Math.max(a.left, b.left),
    top: Math.max(a.top, b.top),
    right: Math.min(a.right, b.right),
    bottom: Math.min(a.bottom, b.bottom),
  };
}

/** Too narrow or too low for a person to make anything out in. */
export function isSliver(box: Box): boolean {
  return box.right - box.left < 2 || box.bottom - box.top < 2;
}

export function overlaps(a: Box, b: Box): boolean {
  return !isSliver(intersect(a, b));
}

export function within(inner: Box, outer: Box): boolean {
  return inner.left >= outer.left - 1 && inner.top >= outer.top - 1 && inner.right <= outer.right + 1 && inner.bottom <= outer.bottom + 1;
}

export function pointIn(box: Box, across: number, down: number): Point {
  return { x: box.left + (box.right - box.left) * across, y: box.top + (box.bottom - box.top) * down };
}

export function area(box: Box): number {
  return Math.max(0, box.right - box.left) * Math.max(0, box.bottom - box.top);
}

/** The box of a node's content, also where the node has no box of its own. */
export function contentBox(node: Node): DOMRect {
  const range = new Range();
  range.selectNodeContents(node);
  return range.getBoundingClientRect();
}
