// Proposes points on elements that do not fill their box: SVG shapes and the areas of an image map. The caller
// hit-tests each point, so a proposal may miss.

import { type Box, type Point, pointIn } from "../dom/box";
import { isCanvasFallback } from "../dom/canvas";
import { boxOfArea, imageOf } from "../dom/imagemap";
import { closest, parentOf } from "../dom/tree";
import { boxOf } from "../view/describe";

/** How often a stroke or a range is halved. Six halvings give 63 points. */
const STROKE_HALVINGS = 6;
const GRID_HALVINGS = 4;
const SCAN_HALVINGS = 8;
/** How many shapes of a group are followed. */
const MAX_SHAPES = 8;
const SHAPES = "path,line,polyline,polygon,circle,ellipse,rect";

/** Yields fractions between 0 and 1, coarse ones first: 1/2, 1/4, 3/4, 1/8 and so on. */
function* fractions(halvings: number): Generator<number> {
  for (let parts = 2; parts <= 2 ** halvings; parts *= 2) {
    for (let part = 1; part < parts; part += 2) yield part / parts;
  }
}

/** Yields points on the centre line of a shape's stroke. */
function* alongStroke(shape: SVGGeometryElement): Generator<Point> {
  const toViewport = shape.checkVisibility() ? shape.getScreenCTM() : null;
  const length = toViewport ? shape.getTotalLength() : 0;
  if (!toViewport || length === 0) return;
  for (const fraction of fractions(STROKE_HALVINGS)) {
    // The slight shift keeps the points off the corners of a regular shape, and out of step with a dash pattern.
    const { x, y } = shape.getPointAtLength(length * fraction * 0.987).matrixTransform(toViewport);
    yield { x, y };
  }
}

/** Yields points spread over a box, and then closely spaced points on its two centre lines. */
function* acrossBox(box: Box): Generator<Point> {
  for (const down of fractions(GRID_HALVINGS)) {
    for (const across of fractions(GRID_HALVINGS)) yield pointIn(box, across, down);
  }
  for (const fraction of fractions(SCAN_HALVINGS)) {
    yield pointIn(box, fraction, 0.5);
    yield pointIn(box, 0.5, fraction);
  }
}

/** Reports whether an element is an SVG shape of which only the stroke is drawn. */
export function isOutline(el: Element): boolean {
  return el instanceof SVGLineElement || (el instanceof SVGGeometryElement && getComputedStyle(el).fill === "none");
}

/** Yields points that may be on an SVG element or an area. It yields none for any other element. */
export function* pointsOnShape(el: Element): Generator<Point> {
  if (el instanceof HTMLAreaElement) {
    const box = boxOfArea(el);
    if (box) yield* acrossBox(box);
    return;
  }
  if (!(el instanceof SVGElement) || !el.ownerSVGElement) return;
  const shapes = el instanceof SVGGeometryElement ? [el] : [...el.querySelectorAll<SVGGeometryElement>(SHAPES)];
  for (const shape of shapes.slice(0, MAX_SHAPES)) yield* alongStroke(shape);
  // A filled shape may have no stroke, and a <use> does not expose its geometry.
  yield* acrossBox(el.getBoundingClientRect());
}

/** Returns the element that is drawn for `el`. That is the image of an area, or the canvas of fallback content. */
export function drawnAs(el: Element): Element {
  if (isCanvasFallback(el)) return closest(parentOf(el), (ancestor) => ancestor.localName === "canvas") ?? el;
  return (el instanceof HTMLAreaElement && imageOf(el)) || el;
}

/** Returns the box around an element, also if the element is an image map's area. */
export function outerBox(el: Element): Box {
  return (el instanceof HTMLAreaElement && boxOfArea(el)) || boxOf(el);
}

export function isInside(box: Box, { x, y }: Point): boolean {
  return x >= box.left && x < box.right && y >= box.top && y < box.bottom;
}

/** Returns the point at an offset from the top left corner of an element. */
export function pointAtOffset(el: Element, offset: Point): Point {
  const { left, top } = outerBox(el);
  return { x: left + offset.x, y: top + offset.y };
}
