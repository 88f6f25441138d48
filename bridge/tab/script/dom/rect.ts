// Measures elements, including those that the browser reports without a size although a person sees them.

import { type Box, isSliver } from "./box";
import { boxOfArea } from "./imagemap";

/** A visible stroke counts as at least this many pixels wide, so that its box is no sliver. */
const MIN_STROKE_WIDTH = 3;

function toRect({ left, top, right, bottom }: Box): DOMRect {
  return new DOMRect(left, top, Math.max(0, right - left), Math.max(0, bottom - top));
}

/** Widens the box of a straight line by its stroke, which the browser leaves out. */
function withStroke(shape: SVGGeometryElement, rect: DOMRect): DOMRect {
  const { stroke, strokeWidth } = getComputedStyle(shape);
  const isDrawn = stroke !== "none" && parseFloat(strokeWidth) > 0 && Math.max(rect.width, rect.height) >= 2;
  if (!isDrawn) return rect;
  const margin = Math.max(parseFloat(strokeWidth), MIN_STROKE_WIDTH) / 2;
  return new DOMRect(rect.x - margin, rect.y - margin, rect.width + margin * 2, rect.height + margin * 2);
}

/** Returns an element's box in the viewport. */
export function rectOf(el: Element): DOMRect {
  const rect = el.getBoundingClientRect();
  if (!isSliver(rect)) return rect;
  if (el instanceof SVGGeometryElement) return withStroke(el, rect);
  const areaBox = el instanceof HTMLAreaElement ? boxOfArea(el) : null;
  return areaBox ? toRect(areaBox) : rect;
}
