// Converts points between a frame's viewport and the viewport of the document that holds the frame.

import { type Point, toInputPoint } from "../dom/box";
import { Refusal } from "../dom/refusal";
import { elementAt, frameIds, frameOwners, parentOf } from "../dom/tree";
import { type Aim, coveredRefusal, refAt, requireStill } from "./aim";

/** Returns the element, such as an <iframe>, that holds the frame with this id. */
export function ownerOf(frame: string): Element {
  const owner = frameOwners.get(frame)?.deref();
  if (!owner?.isConnected) {
    throw new Refusal("STALE_REF", "the element's frame is gone from the page", "use a mark from the current view");
  }
  return owner;
}

/** Returns the combined zoom, rotation, scale and skew that an element and its ancestors apply to it. */
function linearTransformOf(el: Element): DOMMatrix {
  let total = new DOMMatrix().scale(el.currentCSSZoom);
  for (let ancestor: Element | null = el; ancestor; ancestor = parentOf(ancestor)) {
    const { rotate, scale, transform } = getComputedStyle(ancestor);
    const [x = 1, y = x] = scale === "none" ? [] : scale.split(" ").map(Number);
    // A rotation with an axis is three-dimensional, and is ignored.
    const degrees = rotate.includes(" ") ? 0 : parseFloat(rotate) || 0;
    const { a, b, c, d } = new DOMMatrix().rotate(degrees).scale(x, y).multiply(new DOMMatrix(transform));
    total = new DOMMatrix([a, b, c, d, 0, 0]).multiply(total);
  }
  return total;
}

/** Returns the matrix that maps a point in a frame, given as fractions of the frame's size, into this viewport. */
function frameTransformOf(owner: Element): DOMMatrix {
  const { offsetWidth, offsetHeight, clientLeft, clientTop, clientWidth, clientHeight } = owner as HTMLElement;
  const style = getComputedStyle(owner);
  const left = parseFloat(style.paddingLeft);
  const top = parseFloat(style.paddingTop);
  const right = parseFloat(style.paddingRight);
  const bottom = parseFloat(style.paddingBottom);
  // Under a two-dimensional transform, the centre of the element is the centre of its bounding box.
  const box = owner.getBoundingClientRect();
  return new DOMMatrix()
    .translate(box.x + box.width / 2, box.y + box.height / 2)
    .multiply(linearTransformOf(owner))
    .translate(clientLeft + left - offsetWidth / 2, clientTop + top - offsetHeight / 2)
    .scale(clientWidth - left - right, clientHeight - top - bottom);
}

/** Converts points from a frame's viewport into this document's. */
export function outOf(frame: string, inner: Aim): Aim {
  const matrix = frameTransformOf(ownerOf(frame));
  const points = inner.points.map((point): Point => {
    const { x, y } = matrix.transformPoint({ x: point.x / inner.width, y: point.y / inner.height });
    return { x, y };
  });
  return { points, width: innerWidth, height: innerHeight };
}

/** Like outOf, but keeps only the points at which nothing covers the frame. Throws a Refusal if none is left. */
export async function aimThrough(frame: string, inner: Aim): Promise<Aim> {
  const owner = ownerOf(frame);
  await requireStill(owner, "the target's frame");
  const outer = outOf(frame, inner);
  const hits = outer.points.map(({ x, y }) => elementAt(x, y));
  const points = outer.points.filter((_, i) => hits[i] === owner);
  if (points.length > 0) return { ...outer, points: points.map(toInputPoint) };
  const obstacle = hits.find(Boolean);
  if (obstacle) throw coveredRefusal("the target's frame", obstacle);
  throw new Refusal("NOT_VISIBLE", "the target's frame cannot be scrolled into view", "open what holds it first", true);
}

/**
 * Returns the ref of the element at a point. For a frame, it returns the frame's id and the point within it, as
 * fractions of its size. `fractions` says that `point` is given in that form too.
 */
export function probePoint(point: Point, fractions: boolean): { ref?: number; frame?: string; point?: Point } {
  const [x, y] = fractions ? [point.x * innerWidth, point.y * innerHeight] : [point.x, point.y];
  const hit = elementAt(x, y);
  if (!hit) {
    const message = `(${x}, ${y}) is outside the ${innerWidth}x${innerHeight} viewport`;
    throw new Refusal("NO_TARGET", message, "scroll first, or go by a mark");
  }
  const frame = frameIds.get(hit);
  if (!frame) return { ref: refAt(hit) };
  const inner = frameTransformOf(hit).inverse().transformPoint({ x, y });
  return { frame, point: { x: inner.x, y: inner.y } };
}
