// Relates the <area> elements of an image map to the image that shows them. An area has no box of its own. See
// https://html.spec.whatwg.org/multipage/image-maps.html.

import { type Box, intersect } from "./box";

function rootOf(el: Element): ParentNode {
  return el.getRootNode() as Document | ShadowRoot;
}

function mapOf(image: Element): HTMLMapElement | undefined {
  const wanted = image.getAttribute("usemap")?.replace(/^[^#]*#/, "");
  if (!wanted) return undefined;
  return [...rootOf(image).querySelectorAll("map")].find((map) => map.name === wanted || map.id === wanted);
}

/** Returns the first displayed image that uses an area's map, or null. */
export function imageOf(area: Element): HTMLImageElement | null {
  const map = area.closest("map");
  if (!map) return null;
  const images = [...rootOf(area).querySelectorAll<HTMLImageElement>("img[usemap]")];
  return images.find((image) => mapOf(image) === map && image.checkVisibility()) ?? null;
}

/** Returns the areas of an image's map. If several images share a map, only the first has them. */
export function areasOf(image: Element): HTMLAreaElement[] {
  const areas = [...(mapOf(image)?.querySelectorAll("area") ?? [])];
  return areas[0] && imageOf(areas[0]) === image ? areas : [];
}

/** Returns the bounds of an area's shape, in pixels from the image's corner, or null if it has too few coordinates. */
export function boundsOfShape(shape: string, coordinates: string): Box | null {
  const kind = shape.toLowerCase();
  if (kind === "default") return { left: 0, top: 0, right: Infinity, bottom: Infinity };
  const numbers = coordinates.match(/-?\d*\.?\d+/g)?.map(Number) ?? [];
  if (kind.startsWith("circ")) {
    const [x = 0, y = 0, radius = 0] = numbers;
    return radius > 0 ? { left: x - radius, top: y - radius, right: x + radius, bottom: y + radius } : null;
  }
  const corners = kind.startsWith("poly")
    ? numbers.slice(0, numbers.length - (numbers.length % 2))
    : numbers.slice(0, 4);
  if (corners.length < 4) return null;
  const xs = corners.filter((_, index) => index % 2 === 0);
  const ys = corners.filter((_, index) => index % 2 === 1);
  return { left: Math.min(...xs), top: Math.min(...ys), right: Math.max(...xs), bottom: Math.max(...ys) };
}

/**
 * Returns the box around an area in the viewport, or null if no image shows it. The coordinates do not follow the
 * image's CSS size, but they do follow a transform or a zoom.
 */
export function boxOfArea(area: Element): Box | null {
  const image = imageOf(area);
  const bounds = boundsOfShape(area.getAttribute("shape") ?? "", area.getAttribute("coords") ?? "");
  if (!image || !bounds || image.offsetWidth === 0 || image.offsetHeight === 0) return null;
  const frame = image.getBoundingClientRect();
  const scaleX = frame.width / image.offsetWidth;
  const scaleY = frame.height / image.offsetHeight;
  return intersect(frame, {
    left: frame.left + bounds.left * scaleX,
    top: frame.top + bounds.top * scaleY,
    right: frame.left + bounds.right * scaleX,
    bottom: frame.top + bounds.bottom * scaleY,
  });
}
