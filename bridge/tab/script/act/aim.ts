// Finds the points at which the pointer would really hit an element, and scrolls elements into view.

import { area, type Box, contentBox, intersect, type Point, pointIn, toInputPoint } from "../dom/box";
import { Events, hasListener } from "../dom/listeners";
import { lookOf, visibleAreaAround } from "../dom/look";
import { Refusal } from "../dom/refusal";
import { quote, truncate } from "../dom/text";
import { childElements, closest, contains, elementAt, isPageRoot, parentOf } from "../dom/tree";
import { refOf, shortMarkOf } from "../marks/refs";
import { resolve } from "../marks/resolve";
import { isSubcontrol } from "../semantics/conventions";
import { type Item, itemAt } from "../semantics/items";
import { labelsOf, nameOf } from "../semantics/names";
import { CONTROLS, DIALOGS, FIELDS, roleOf, TOGGLES } from "../semantics/roles";
import { isDisabled } from "../semantics/states";
import { shownText } from "../view/collect";
import { boxOf } from "../view/describe";
import { isInEndlessAnimation, mayBeMoving } from "./activity";
import { nextFrame } from "./timers";

/** The points at which an element can be pressed, and the size of the viewport that they are in. */
export interface Aim {
  /** In this document's viewport, best first. */
  points: Point[];
  width: number;
  height: number;
}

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
const ALIGNMENTS = ["center", "end", "start"] as const;

function isControl(el: Element): boolean {
  return CONTROLS.has(roleOf(el)) || (hasListener(el, Events.press) && el.localName !== "label") || isSubcontrol(el);
}

/** Reports whether `hit` is a widget's own drawing of its input, such as a tick or a placeholder over the input. */
function isFieldDecoration(item: Item, hit: Element): boolean {
  const wrapper = parentOf(item.el);
  const isInput = item.el.localName === "input" && (FIELDS.has(item.role) || TOGGLES.has(item.role));
  if (!isInput || !wrapper) return false;
  const widget = [wrapper, parentOf(wrapper)].find((each) => each && contains(each, hit));
  if (!widget || isPageRoot(widget)) return false;
  if (widget.querySelectorAll("input,button,a,select,textarea").length > 1) return false;
  // An input under 12 px wide is too small to press, so the person presses its decoration. A wrapper that is 80 px high
  // or more is taken for a panel, and not for the input's own widget.
  const isInputInvisible = !lookOf(item.el)?.shown || item.el.clientWidth < 12;
  return isInputInvisible && widget.clientHeight < 80 && !CONTROLS.has(roleOf(hit));
}

/** Which controls nested in an item count as hits on the item: none, only its aliases (see isAlias), or any. */
export type HitTolerance = "none" | "alias" | "any";

/**
 * Reports whether a control inside the item stands for the item itself. Inside a field, anything but a button or an
 * option does. Elsewhere it must have the same name or text, as the link inside a menu item does.
 */
function isAlias(item: Item, inner: Element): boolean {
  const role = roleOf(inner);
  if (item.holder) return false;
  if (FIELDS.has(item.role)) return role !== "button" && role !== "option";
  return CONTROLS.has(role) ? nameOf(inner, role) === item.name : inner.textContent === item.el.textContent;
}

/** Reports whether pressing `hit` would press the item, rather than something over it or another control inside it. */
export function hitsItem(item: Item, hit: Element | null, tolerance: HitTolerance): boolean {
  if (!hit) return false;
  const surface = [item.surface, item.el, ...labelsOf(item.el)].find((each) => contains(each, hit));
  if (!surface) return isFieldDecoration(item, hit);
  const inner = closest(hit, (el) => el === surface || el === item.el || isControl(el));
  if (!inner || inner === surface || inner === item.el || tolerance === "any") return true;
  // The hit is in the item's label or widget, where only an element with a control's role takes the press for itself.
  if (surface !== item.el) return !CONTROLS.has(roleOf(inner));
  return tolerance === "alias" && isAlias(item, inner);
}

/** Returns the visible boxes in which to look for a point: the element's, its content's and its first 5 children's. */
function boxesOf(el: Element): Box[] {
  const visibleArea = visibleAreaAround(lookOf(el));
  const boxes = [...el.getClientRects(), contentBox(el)];
  for (const child of childElements(el).slice(0, 5)) boxes.push(child.getBoundingClientRect());
  return boxes.map((box) => intersect(box, visibleArea)).filter((box) => area(box) >= 1);
}

/** Returns the refusal for a target that `hit` covers. `subject` names the target in the message. */
export function coveredRefusal(subject: string, hit: Element): Refusal {
  const message = `${subject} is covered by ${describeObstacle(hit)}`;
  return new Refusal("COVERED", message, "close or answer what covers it, then try again", true);
}

/** Names the dialog, overlay or control that `hit` belongs to. */
function describeObstacle(hit: Element): string {
  const overlay = closest(hit, (el) => DIALOGS.has(roleOf(el)) || /fixed|sticky/.test(getComputedStyle(el).position));
  const item = itemAt(overlay && DIALOGS.has(roleOf(overlay)) ? overlay : hit);
  const obstacle = overlay ?? hit;
  const text = truncate(shownText(obstacle, 100), 100);
  if (item?.name && item.role !== "generic") return shortMarkOf(item);
  return text ? `a <${obstacle.localName}> that says ${quote(text)}` : `a <${obstacle.localName}>`;
}

/** Returns points that hit the item. Throws a Refusal that gives the reason if there are none. */
function pointsOn(item: Item, tolerance: HitTolerance): Point[] {
  // In a frame, the parent document may still rule points out, so several are needed.
  const wanted = window === top ? 1 : MAX_POINTS_IN_FRAME;
  const points: Point[] = [];
  const boxes = boxesOf(item.surface);
  let obstacle: Element | null = null;
  for (const box of boxes) {
    for (const [across, down] of SPOTS) {
      const point = pointIn(box, across, down);
      const hit = elementAt(point.x, point.y);
      if (!hitsItem(item, hit, tolerance)) {
        obstacle ??= hit;
        continue;
      }
      points.push(point);
      if (points.length === wanted) return points;
    }
  }
  if (points.length > 0) return points;
  if (!obstacle) {
    throw new Refusal(
      "NOT_VISIBLE",
      `${shortMarkOf(item)} cannot be scrolled into view`,
      "open what holds it first",
      true,
    );
  }
  if (contains(item.surface, obstacle)) {
    if (tolerance === "none") return pointsOn(item, "alias");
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
 * Returns the points at which a ref's element can be pressed. `passive` is for actions that press nothing, such as
 * hovering. They may aim at a disabled element, and at any part of it.
 */
export async function aim(ref: number, passive: boolean): Promise<Aim> {
  if (innerWidth === 0 || innerHeight === 0) {
    throw new Refusal("NO_TARGET", "the page's viewport is 0x0", "restore the browser's window", true);
  }
  let item = resolve(ref);
  await requireStill(item.surface, shortMarkOf(item));
  // The page may have changed during the wait.
  item = resolve(ref);
  if (!passive && isDisabled(item.el)) {
    throw new Refusal("DISABLED", `${shortMarkOf(item)} is disabled`, "do what enables it first", true);
  }
  return { points: pointsOn(item, passive ? "any" : "none").map(toInputPoint), width: innerWidth, height: innerHeight };
}

/**
 * Returns the centre of an item if it can be pressed there at once. Returns null if the item is in a frame, may be
 * moving, is disabled, is off screen or is covered at its centre. The host must then call `aim`.
 */
export function immediatePoint(item: Item): Point | null {
  if (window !== top || mayBeMoving() || isDisabled(item.el)) return null;
  const [box] = boxesOf(item.surface);
  if (!box) return null;
  const point = pointIn(box, ...SPOTS[0]);
  return hitsItem(item, elementAt(point.x, point.y), "none") ? toInputPoint(point) : null;
}

let savedScroll: [el: Element, left: number, top: number][] = [];

/**
 * Saves the scroll positions of an element's ancestors, so that restoreScroll can undo a refused action's scrolling.
 */
export function rememberScroll(el: Element): void {
  savedScroll = [];
  for (let ancestor = parentOf(el); ancestor; ancestor = parentOf(ancestor)) {
    savedScroll.push([ancestor, ancestor.scrollLeft, ancestor.scrollTop]);
  }
}

/** Restores the scroll positions that rememberScroll saved. */
export function restoreScroll(): void {
  for (const [el, left, top] of savedScroll.splice(0)) {
    if (el.scrollLeft !== left || el.scrollTop !== top) el.scrollTo({ left, top, behavior: "instant" });
  }
}

/** Scrolls an element into view. Each attempt uses another alignment, to get the element out from under sticky bars. */
export async function reveal(ref: number, attempt: number): Promise<void> {
  const { surface } = resolve(ref);
  if (attempt === 0) rememberScroll(surface);
  const boxed = surface.getClientRects().length > 0 ? surface : (childElements(surface)[0] ?? surface);
  boxed.scrollIntoView({
    block: ALIGNMENTS[attempt % ALIGNMENTS.length] ?? "center",
    inline: attempt === 0 ? "nearest" : "center",
    behavior: "instant",
  });
  await nextFrame();
}

/** Returns the ref of the control that `hit` is part of, or else of `hit` itself. */
export function refAt(hit: Element): number {
  const control = closest(hit, (el) => CONTROLS.has(roleOf(el)) || el.localName === "label");
  const item = itemAt((control as HTMLLabelElement | null)?.control ?? control ?? hit) ?? itemAt(hit);
  return refOf(item ?? { el: hit, role: "generic", name: "", surface: hit, holder: true });
}
