// Rectangles and points, in the CSS pixels of this document's viewport.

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

/**
 * Returns the visual viewport's offset in the layout viewport. It is not zero when a phone has panned across a page
 * that is wider than its screen.
 */
export function panOffset(): Point {
  return { x: visualViewport?.offsetLeft ?? 0, y: visualViewport?.offsetTop ?? 0 };
}

const viewportOf = perPass(({ scrollingElement: page }: Document): Box => {
  const { x, y } = panOffset();
  return {
    left: x,
    top: y,
    right: x + (page?.clientWidth || innerWidth),
    bottom: y + (page?.clientHeight || innerHeight),
  };
});

/**
 * Returns the visible part of the viewport. Scroll bars are left out, since they hide whatever slides in from the edge.
 */
export function viewport(): Box {
  return viewportOf(document);
}

/** Converts a point in the layout viewport to the coordinates at which input must be sent to hit it. */
export function toInputPoint(point: Point): Point {
  const { x, y } = panOffset();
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

/** Reports whether a box is under 2 px wide or high, which is too small for a person to see anything in it. */
export function isSliver(box: Box): boolean {
  return box.right - box.left < 2 || box.bottom - box.top < 2;
}

export function overlaps(a: Box, b: Box): boolean {
  return !isSliver(intersect(a, b));
}

/** Reports whether `inner` lies inside `outer`, give or take a pixel. */
export function within(inner: Box, outer: Box): boolean {
  return (
    inner.left >= outer.left - 1 &&
    inner.top >= outer.top - 1 &&
    inner.right <= outer.right + 1 &&
    inner.bottom <= outer.bottom + 1
  );
}

/** Returns the point at the given fractions of a box's width and height. */
export function pointIn(box: Box, across: number, down: number): Point {
  return { x: box.left + (box.right - box.left) * across, y: box.top + (box.bottom - box.top) * down };
}

export function area(box: Box): number {
  return Math.max(0, box.right - box.left) * Math.max(0, box.bottom - box.top);
}

/** Returns the box around a node's content, even if the node has no box of its own. */
export function contentBox(node: Node): DOMRect {
  const range = new Range();
  range.selectNodeContents(node);
  return range.getBoundingClientRect();
}
