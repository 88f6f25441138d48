// Names the shapes of an SVG drawing by the text that lies on them. In a diagram, a node is often a rectangle with a
// listener, and its label a separate <text> that takes no pointer input.

import { area, type Box, contentBox, type Point, pointIn, within } from "../dom/box";
import { Events, hasListener } from "../dom/listeners";
import { lookOf } from "../dom/look";
import { perPass } from "../dom/pass";
import { precedes } from "../dom/tree";
import { joinTexts, visibleTextNodes } from "../dom/visibletext";
import { CONTROLS, roleOf } from "./roles";

const SHAPES = "rect,circle,ellipse,polygon,path,use,image";
/** A shape with more texts on it than this is a background. */
const MAX_TEXTS_ON_SHAPE = 4;
/** The side of the squares, in pixels, by which shapes are indexed. */
const SQUARE = 128;
const MAX_SQUARES_OF_SHAPE = 64;
const MAX_PARTS_OF_NODE = 30;
/** How far a part of a node may reach beyond the node's labelled shape, in pixels. */
const MAX_GAP = 40;

interface Shape {
  el: Element;
  box: Box;
}

export function respondsToPointer(el: Element): boolean {
  if (hasListener(el, Events.press | Events.hover) || CONTROLS.has(roleOf(el))) return true;
  const look = lookOf(el);
  return look !== null && look.cursor !== look.parent?.cursor;
}

/** Returns the keys of the squares that a box touches, or none if the box is too large to be a labelled shape. */
function squaresOf({ left, top, right, bottom }: Box): string[] {
  const keys: string[] = [];
  for (let x = Math.floor(left / SQUARE); x <= right / SQUARE; x++) {
    for (let y = Math.floor(top / SQUARE); y <= bottom / SQUARE; y++) {
      if (keys.push(`${x},${y}`) > MAX_SQUARES_OF_SHAPE) return [];
    }
  }
  return keys;
}

function indexShapes(drawing: Element): Map<string, Shape[]> {
  const bySquare = new Map<string, Shape[]>();
  for (const el of drawing.querySelectorAll(SHAPES)) {
    if (!respondsToPointer(el)) continue;
    const shape = { el, box: el.getBoundingClientRect() };
    for (const key of squaresOf(shape.box)) {
      const shapes = bySquare.get(key) ?? [];
      shapes.push(shape);
      bySquare.set(key, shapes);
    }
  }
  return bySquare;
}

/** Reports whether a point of the viewport is inside a shape's outline. */
function encloses({ el, box }: Shape, { x, y }: Point): boolean {
  if (x < box.left || x > box.right || y < box.top || y > box.bottom) return false;
  if (!(el instanceof SVGGeometryElement)) return true;
  // The inside of an unfilled path, such as a curved wire, is not part of it.
  if (el.localName === "path" && getComputedStyle(el).fill === "none") return false;
  return el.isPointInFill(new DOMPoint(x, y).matrixTransform(el.getScreenCTM()?.inverse()));
}

/** The visible text nodes that lie on each shape of a drawing. A text belongs to the smallest shape under it. */
export const textsOnShapesIn = perPass((drawing: Element): Map<Element, Text[]> => {
  const byShape = new Map<Element, Text[]>();
  const labels = drawing.querySelectorAll("text,foreignObject");
  const bySquare = labels.length > 0 ? indexShapes(drawing) : new Map<string, Shape[]>();
  if (bySquare.size === 0) return byShape;
  for (const label of labels) {
    for (const text of visibleTextNodes([label])) {
      const centre = pointIn(contentBox(text), 0.5, 0.5);
      const near = bySquare.get(`${Math.floor(centre.x / SQUARE)},${Math.floor(centre.y / SQUARE)}`) ?? [];
      const under = near.filter((shape) => encloses(shape, centre));
      // A transparent shape that only takes the pointer is drawn after its label.
      const order = (shape: Shape): number => area(shape.box) + Number(!precedes(shape.el, label));
      const smallest = under.sort((a, b) => order(a) - order(b))[0]?.el;
      if (smallest) byShape.set(smallest, [...(byShape.get(smallest) ?? []), text]);
    }
  }
  for (const [shape, texts] of byShape) {
    if (texts.length > MAX_TEXTS_ON_SHAPE) byShape.delete(shape);
  }
  return byShape;
});

/** Returns the outermost <svg> around an SVG element, or null for any other element. */
function drawingAround(el: Element): SVGSVGElement | null {
  let drawing = el instanceof SVGElement ? el.ownerSVGElement : null;
  while (drawing?.ownerSVGElement) drawing = drawing.ownerSVGElement;
  return drawing;
}

/** Returns the visible text nodes that lie on a shape. */
export function textsOnShape(el: Element): Text[] {
  const drawing = drawingAround(el);
  return (drawing && textsOnShapesIn(drawing).get(el)) ?? [];
}

/** Returns the only labelled shape in an SVG group, or null. Such a group is one node of a diagram. */
export const labelledShapeIn = perPass((group: Element): Element | null => {
  const drawing = group.localName === "g" && group.childElementCount <= MAX_PARTS_OF_NODE ? drawingAround(group) : null;
  if (!drawing) return null;
  const labelled = [...group.querySelectorAll(SHAPES)].filter((shape) => textsOnShapesIn(drawing).has(shape));
  return labelled.length === 1 ? (labelled[0] ?? null) : null;
});

/** Returns the node that a shape is a part of, as a port or a button is: its group, and its labelled shape. */
export function nodeAround(part: Element): { group: Element; shape: Element } | null {
  const parent = part.parentElement;
  const group = [parent, parent?.parentElement].find((each) => each && labelledShapeIn(each));
  const shape = group && labelledShapeIn(group);
  if (!group || !shape || shape === part) return null;
  const { left, top, right, bottom } = shape.getBoundingClientRect();
  const nearNode = { left: left - MAX_GAP, top: top - MAX_GAP, right: right + MAX_GAP, bottom: bottom + MAX_GAP };
  return within(part.getBoundingClientRect(), nearNode) ? { group, shape } : null;
}

/** Returns the label of the node that a shape is a part of, or "". */
export function labelOfNodeAround(part: Element): string {
  const node = nodeAround(part);
  return node ? joinTexts(textsOnShape(node.shape)) : "";
}
