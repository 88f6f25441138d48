// Finds the points at which the pointer would really hit an element.

import { area, type Box, contentBox, intersect, type Point, pointIn, toInputPoint, within } from "../dom/box";
import { lookOf, visibleAreaAround } from "../dom/look";
import { Refusal } from "../dom/refusal";
import { quote, truncate } from "../dom/text";
import { childElements, closest, contains, elementAt, parentOf } from "../dom/tree";
import { refOf, shortMarkOf } from "../marks/refs";
import { resolve } from "../marks/resolve";
import { type Item, itemAt } from "../semantics/items";
import { CHOICES, CONTROLS, DIALOGS, roleOf } from "../semantics/roles";
import { isDisabled } from "../semantics/states";
import { shownText } from "../view/collect";
import { boxOf } from "../view/describe";
import { isInEndlessAnimation, mayBeMoving } from "./activity";
import { hitsItem, type HitTolerance } from "./hits";
import { rowLabelOf } from "./rowlabel";
import { drawnAs, isInside, isOutline, outerBox, pointAtOffset, pointsOnShape } from "./shapes";
import { nextFrame } from "./timers";

/** The points at which an element can be pressed, and the size of the viewport that they are in. */
export interface Aim {
  /** In this document's viewport, best first. */
  points: Point[];
  width: number;
  height: number;
  /** Set for a control in a canvas's fallback content. Only keys reach it, and the points are merely on its canvas. */
  keysOnly?: boolean;
}

/**
 * What the pointer is to do. Only a press needs an enabled element, and a point that is on no control inside it. "carry"
 * is a move with the button down, during which pages cover or disable their elements, so any point in view will do.
 */
type Purpose = "press" | "point" | "drop" | "carry";

/** The positions to try within a box, as fractions of its width and height, from the centre outwards. */
const SPOTS = [
  [0.5, 0.5],
  [0.25, 0.5],
  [0.75, 0.5],
  [0.5, 0.2],
  [0.5, 0.8],
  [0.08, 0.5],
  [0.92, 0.5],
  [0.08, 0.1],
  [0.92, 0.1],
  [0.08, 0.9],
  [0.92, 0.9],
  [0.5, 0.03],
  [0.5, 0.97],
  [0.02, 0.5],
  [0.98, 0.5],
] as const;
const MAX_POINTS_IN_FRAME = 5;

/** Returns the boxes in which to look for a point: the element's, its content's and its first 5 children's. */
function boxesOf(el: Element): Box[] {
  if (el instanceof HTMLAreaElement) return [outerBox(el)];
  const children = childElements(el).slice(0, 5);
  return [...el.getClientRects(), contentBox(el), ...children.map((child) => child.getBoundingClientRect())];
}

function isInCanvas({ surface }: Item): boolean {
  return drawnAs(surface) !== surface && drawnAs(surface).localName === "canvas";
}

/** A point to try, and which hits there count as hits on the item. */
type Candidate = [point: Point, tolerance: HitTolerance];

/** Yields the visible points at which an item may be hit, best first. */
function* candidatesFor(item: Item, tolerance: HitTolerance, purpose: Purpose): Generator<Candidate> {
  const { surface } = item;
  const visibleArea = visibleAreaAround(lookOf(drawnAs(surface)));
  function* spotsIn(boxes: Box[], allowed: HitTolerance): Generator<Candidate> {
    for (const box of boxes.map((whole) => intersect(whole, visibleArea))) {
      if (area(box) < 1) continue;
      for (const [across, down] of SPOTS) yield [pointIn(box, across, down), allowed];
    }
  }

  // A drop goes into a column's body, and not on its heading.
  const label = purpose === "press" || purpose === "point" || CHOICES.has(item.role) ? rowLabelOf(item) : null;
  if (label) {
    const range = new Range();
    range.selectNodeContents(label.text);
    const lines = [...range.getClientRects()];
    const { left, right } = surface.getBoundingClientRect();
    const bands = lines.map(({ top, bottom }) => ({ left, right, top, bottom }));
    // A row that listens may hold a link of the same name that does something else, so the row itself is preferred.
    const prefersRow = label.rowListens && !CHOICES.has(item.role);
    if (prefersRow) yield* spotsIn([...lines, ...bands], tolerance);
    yield* spotsIn(lines, tolerance === "none" ? "alias" : tolerance);
    yield* spotsIn(bands, tolerance);
    // If the label is out of view, the host scrolls to it. The rest of a row is pressed only if the row listens there.
    const isLabelInView = lines.some((line) => area(intersect(line, visibleArea)) >= 1);
    if (lines.length > 0 && !(isLabelInView && prefersRow)) return;
  }
  // An outline's box may touch its stroke only at the very edge, where a press is easily lost.
  if (!isOutline(surface)) yield* spotsIn(boxesOf(surface), tolerance);
  for (const point of pointsOnShape(surface)) {
    if (isInside(visibleArea, point)) yield [point, tolerance];
  }
}

/** Returns the refusal for a target that `hit` covers. `subject` names the target in the message. */
export function coveredRefusal(subject: string, hit: Element): Refusal {
  const message = `${subject} is covered by ${describeObstacle(hit)}`;
  return new Refusal("COVERED", message, "close or answer what covers it, then try again", true);
}

const DIALOG_SELECTOR = "dialog[open],[role=dialog],[role=alertdialog]";

/** Names the dialog, overlay or control that `hit` belongs to. */
function describeObstacle(hit: Element): string {
  const overlay = closest(hit, (el) => DIALOGS.has(roleOf(el)) || /fixed|sticky/.test(getComputedStyle(el).position));
  // A backdrop is known by the dialog on it.
  const dialog = closest(hit, (el) => DIALOGS.has(roleOf(el))) ?? overlay?.querySelector(DIALOG_SELECTOR);
  const item = (dialog && itemAt(dialog)) ?? itemAt(hit);
  const obstacle = overlay ?? hit;
  const text = truncate(shownText(obstacle, 100), 100);
  if (item?.name && item.role !== "generic") return shortMarkOf(item);
  return text ? `a <${obstacle.localName}> that says ${quote(text)}` : `a <${obstacle.localName}>`;
}

function outOfViewRefusal(subject: string): Refusal {
  return new Refusal("NOT_VISIBLE", `${subject} cannot be scrolled into view`, "open what holds it first", true);
}

/** Returns the point at an offset in an item. Throws a Refusal if that point is outside it, out of view or covered. */
function checkedPointAt(item: Item, offset: Point, purpose: Purpose): Point {
  const box = outerBox(item.surface);
  const point = pointAtOffset(item.surface, offset);
  const subject = `the point ${offset.x},${offset.y} of ${shortMarkOf(item)}`;
  if (point.x > box.right || point.y > box.bottom) {
    const size = `${Math.round(box.right - box.left)}x${Math.round(box.bottom - box.top)}`;
    throw new Refusal("BAD_REQUEST", `${subject} is outside its ${size} px`, "count from its top left corner");
  }
  const isInView = isInside(visibleAreaAround(lookOf(drawnAs(item.surface))), point);
  const hit = isInView ? elementAt(point.x, point.y) : null;
  if (!hit) throw outOfViewRefusal(subject);
  if (purpose === "carry") return point;
  // A drawing often has layers, such as a second canvas, that are no descendants of the element with the mark.
  if (!hitsItem(item, hit, "any") && !isLayerOf(item.surface, hit)) throw coveredRefusal(subject, hit);
  return point;
}

/** Reports whether `hit` is in an element that lies exactly over `surface`, as part of the same drawing. */
function isLayerOf(surface: Element, hit: Element): boolean {
  const layer = surface.matches("svg,canvas") && closest(hit, (el) => parentOf(el) === parentOf(surface));
  if (!layer || closest(hit, (el) => DIALOGS.has(roleOf(el)))) return false;
  const [own, other] = [surface.getBoundingClientRect(), layer.getBoundingClientRect()];
  return layer.matches("svg,canvas") && within(own, other) && within(other, own);
}

/** Returns points that hit the item. Throws a Refusal that gives the reason if there are none. */
function pointsOn(item: Item, tolerance: HitTolerance, purpose: Purpose): Point[] {
  // In a frame, the parent document may still rule points out, so several are needed.
  const wanted = window === top ? 1 : MAX_POINTS_IN_FRAME;
  const points: Point[] = [];
  let obstacle: Element | null = null;
  let hasAliasHit = false;
  for (const [point, allowed] of candidatesFor(item, tolerance, purpose)) {
    const hit = elementAt(point.x, point.y);
    if (!hitsItem(item, hit, allowed)) {
      obstacle ??= hit;
      hasAliasHit ||= allowed === "none" && hitsItem(item, hit, "alias");
      continue;
    }
    points.push(point);
    if (points.length === wanted) return points;
  }
  if (points.length > 0) return points;
  const [covered] = purpose === "carry" ? candidatesFor(item, tolerance, purpose) : [];
  if (covered) return [covered[0]];
  if (hasAliasHit) return pointsOn(item, "alias", purpose);
  if (!obstacle) throw outOfViewRefusal(shortMarkOf(item));
  if (contains(item.surface, obstacle)) {
    throw new Refusal("AMBIGUOUS", `${shortMarkOf(item)} is filled by other controls`, "act on the one that you mean");
  }
  if (lookOf(item.surface)?.style.pointerEvents === "none") {
    throw new Refusal("DISABLED", `${shortMarkOf(item)} takes no pointer input`, "do what enables it first", true);
  }
  throw coveredRefusal(shortMarkOf(item), obstacle);
}

/** Throws a Refusal if an element moves between two animation frames. `subject` names the element in the message. */
export async function requireStill(el: Element, subject: string): Promise<void> {
  if (!mayBeMoving()) return;
  // The first frame may be one that was already under way, so measure only after it.
  await nextFrame();
  const before = boxOf(el);
  await nextFrame();
  const after = boxOf(el);
  const sides = ["left", "top", "right", "bottom"] as const;
  const shift = Math.max(...sides.map((side) => Math.abs(after[side] - before[side])));
  // An endless animation never comes to rest, so it is enough that the element stays under the pointer. Any other
  // element may shift by no more than a tenth of a pixel.
  const allowedShift = isInEndlessAnimation(el) ? Math.min(after.width, after.height) / 2 : 0.1;
  if (shift > allowedShift) {
    throw new Refusal("MOVING", `${subject} keeps moving`, "wait until it rests, then try again", true);
  }
}

/**
 * Returns the points at which the pointer can reach a ref's element. With an offset from the element's top left corner,
 * only that point is considered.
 */
export async function aim(ref: number, purpose: Purpose, offset?: Point | null): Promise<Aim> {
  if (innerWidth === 0 || innerHeight === 0) {
    throw new Refusal("NO_TARGET", "the page's viewport is 0x0", "restore the browser's window", true);
  }
  let item = resolve(ref);
  await requireStill(drawnAs(item.surface), shortMarkOf(item));
  // The page may have changed during the wait.
  item = resolve(ref);
  if (purpose === "press" && isDisabled(item.el)) {
    throw new Refusal("DISABLED", `${shortMarkOf(item)} is disabled`, "do what enables it first", true);
  }
  if (isInCanvas(item)) {
    const canvas = drawnAs(item.surface);
    const onCanvas = pointsOn({ ...item, el: canvas, surface: canvas, holder: true }, "any", "drop");
    return { points: onCanvas.map(toInputPoint), width: innerWidth, height: innerHeight, keysOnly: true };
  }
  const points = offset
    ? [checkedPointAt(item, offset, purpose)]
    : pointsOn(item, purpose === "press" ? "none" : "any", purpose);
  return { points: points.map(toInputPoint), width: innerWidth, height: innerHeight };
}

/**
 * Returns the best point of an item if it can be pressed there at once. Returns null if the item is in a frame, may be
 * moving, is disabled, is off screen or is covered at that point. The host must then call `aim`.
 */
export function immediatePoint(item: Item): Point | null {
  if (window !== top || mayBeMoving() || isDisabled(item.el) || isInCanvas(item)) return null;
  const [best] = candidatesFor(item, "none", "press");
  if (!best) return null;
  const [point, tolerance] = best;
  return hitsItem(item, elementAt(point.x, point.y), tolerance) ? toInputPoint(point) : null;
}

/**
 * Returns the ref of the control that `hit` is part of, or else of `hit` itself. A hit that no view would show, such as
 * a hairline or a transparent layer, counts as the nearest element around it that a view would show.
 */
export function refAt(hit: Element): number {
  const control = closest(hit, (el) => CONTROLS.has(roleOf(el)) || el.localName === "label");
  const item = itemAt((control as HTMLLabelElement | null)?.control ?? control ?? hit);
  const shown = closest(hit, itemAt) ?? hit;
  return refOf(item ?? itemAt(shown) ?? { el: hit, role: "generic", name: "", surface: hit, holder: true });
}
