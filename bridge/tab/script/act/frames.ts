// Carrying points between a frame and the document that holds it.

import { onGlass, type Point } from "../dom/box";
import { Refusal } from "../dom/refusal";
import { elementAt, frameIds, frameOwners, parentOf } from "../dom/tree";
import { type Aim, coveredBy, refAt, requireStill } from "./aim";

export function ownerOf(frame: string): Element {
  const owner = frameOwners.get(frame)?.deref();
  if (!owner?.isConnected)
    throw new Refusal("STALE_REF", "the element's frame is gone from the page", "use a mark from the current view");
  return owner;
}

/** The turning, scaling and skewing that an element and its ancestors apply to it. */
function distortion(el: Element): DOMMatrix {
  let total = new DOMMatrix().scale(el.currentCSSZoom);
  for (let above: Element | null = el; above; above = parentOf(above)) {
    const { rotate, scale, transform } = getComputedStyle(above);
    const [x = 1, y = x] = scale === "none" ? [] : scale.split(" ").map(Number);
    const { a, b, c, d } = new DOMMatrix()
      .rotate(rotate.includes(" ") ? 0 : parseFloat(rotate) || 0)
      .scale(x, y)
      .multiply(new DOMMatrix(transform));
    total = new DOMMatrix([a, b, c, d, 0, 0]).multiply(total);
  }
  return total;
}

/** Maps a frame's content, as fractions of its width and height, into this viewport. */
function placement(owner: Element): DOMMatrix {
  const { offsetWidth, offsetHeight, clientLeft, clientTop, clientWidth, clientHeight } = owner as HTMLElement;
  const style = getComputedStyle(owner);
  const [left = 0, top = 0, right = 0, bottom = 0] = [
    style.paddingLeft,
    style.paddingTop,
    style.paddingRight,
    style.paddingBottom,
  ].map(parseFloat);
  // Whatever the distortion, the middle of the element is the middle of its bounding box.
  const box = owner.getBoundingClientRect();
  return new DOMMatrix()
    .translate(box.x + box.width / 2, box.y + box.height / 2)
    .multiply(distortion(owner))
    .translate(clientLeft + left - offsetWidth / 2, clientTop + top - offsetHeight / 2)
    .scale(clientWidth - left - right, clientHeight - top - bottom);
}

/** Carries points of a frame's viewport into this one. */
export function outOf(frame: string, inner: Aim): Aim {
  const matrix = placement(ownerOf(frame));
  const points = inner.points.map((point): Point => {
    const { x, y } = matrix.transformPoint({ x: point.x / inner.width, y: point.y / inner.height });
    return { x, y };
  });
  return { points, width: innerWidth, height: innerHeight };
}

/** Like outOf, but keeps only the points at which the frame is on top. */
export async function aimThrough(frame: string, inner: Aim): Promise<Aim> {
  const owner = ownerOf(frame);
  await requireStill(owner, "the target's frame");
  const outer = outOf(frame, inner);
  const hits = outer.points.map(({ x, y }) => elementAt(x, y));
  const points = outer.points.filter((_, i) => hits[i] === owner);
  if (points.length > 0) return { ...outer, points: points.map(onGlass) };
  const obstacle = hits.find(Boolean);
  if (obstacle) throw coveredBy("the target's frame", obstacle);
  throw new Refusal("NOT_VISIBLE", "the target's frame cannot be scrolled into view", "open what holds it first", true);
}

/** What lies at a point: an element, or a frame and the place in it as fractions. */
export function probePoint(point: Point, fractions: boolean): { ref?: number; frame?: string; point?: Point } {
  const [x, y] = fractions ? [point.x * innerWidth, point.y * innerHeight] : [point.x, point.y];
  const hit = elementAt(x, y);
  if (!hit)
    throw new Refusal(
      "NO_TARGET",
      `(${x}, ${y}) is outside the ${innerWidth}x${innerHeight} viewport`,
      "scroll first, or go by a mark",
    );
  const frame = frameIds.get(hit);
  if (!frame) return { ref: refAt(hit) };
  const inner = placement(hit).inverse().transformPoint({ x, y });
  return { frame, point: { x: inner.x, y: inner.y } };
}
