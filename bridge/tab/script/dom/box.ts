import { perPass } from "./pass";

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

/** How far the screen is panned across the viewport, as a phone's is on a page too wide for it. */
export function pan(): Point {
  return { x: visualViewport?.offsetLeft ?? 0, y: visualViewport?.offsetTop ?? 0 };
}

const viewportOf = perPass(({ scrollingElement: page }: Document): Box => {
  const { x, y } = pan();
  return {
    left: x,
    top: y,
    right: x + (page?.clientWidth || innerWidth),
    bottom: y + (page?.clientHeight || innerHeight),
  };
});

/** Without its scroll bars, which hide what slides in from the edge. */
export function viewport(): Box {
  return viewportOf(document);
}

/** Where input must be sent to arrive at a point of the viewport. */
export function onGlass(point: Point): Point {
  const { x, y } = pan();
  return { x: point.x - x, y: point.y - y };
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
  return (
    inner.left >= outer.left - 1 &&
    inner.top >= outer.top - 1 &&
    inner.right <= outer.right + 1 &&
    inner.bottom <= outer.bottom + 1
  );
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
