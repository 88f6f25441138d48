// Finding points at which the pointer is really on an element.

import { area, type Box, contentBox, intersect, onGlass, type Point, pointIn } from "../dom/box";
import { Hears, hears } from "../dom/listeners";
import { lookOf, portAround } from "../dom/look";
import { Refusal } from "../dom/refusal";
import { clip } from "../dom/text";
import { childElements, closest, contains, elementAt, isPageRoot, parentOf } from "../dom/tree";
import { briefOf, refOf } from "../marks/refs";
import { resolve } from "../marks/resolve";
import { isPart } from "../semantics/customs";
import { type Item, itemAt } from "../semantics/items";
import { labelsOf, nameOf } from "../semantics/names";
import { CONTROLS, DIALOGS, FIELDS, roleOf, TOGGLES } from "../semantics/roles";
import { isDisabled } from "../semantics/states";
import { shownText } from "../view/collect";
import { boxOf } from "../view/describe";
import { loops, mayBeMoving, nextFrame } from "./activity";

export interface Aim {
  /** In this document's viewport, the best first. */
  points: Point[];
  width: number;
  height: number;
}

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
const MOST_POINTS_IN_FRAME = 5;
const ALIGNMENTS = ["center", "end", "start"] as const;

function isControl(el: Element): boolean {
  return CONTROLS.has(roleOf(el)) || (hears(el, Hears.press) && el.localName !== "label") || isPart(el);
}

/** A widget's own drawing of its field, such as a tick or a placeholder, which lies over the field itself. */
function isSkin(item: Item, hit: Element): boolean {
  const wrapper = parentOf(item.el);
  if (item.el.localName !== "input" || !(FIELDS.has(item.role) || TOGGLES.has(item.role)) || !wrapper) return false;
  const shared = [wrapper, parentOf(wrapper)].find((each) => each && contains(each, hit));
  if (!shared || isPageRoot(shared) || shared.querySelectorAll("input,button,a,select,textarea").length > 1)
    return false;
  const drawnInstead = !lookOf(item.el)?.shown || item.el.clientWidth < 12;
  return drawnInstead && shared.clientHeight < 80 && !CONTROLS.has(roleOf(hit));
}

/** How far a press may be from the item's own part: not at all, on a part that is the item by another name, or anywhere inside. */
export type Leeway = "none" | "alias" | "any";

/** Whether a control inside the item only repeats it, as the link inside a menu item does. */
function isAlias(item: Item, inner: Element): boolean {
  const role = roleOf(inner);
  if (item.holder) return false;
  if (FIELDS.has(item.role)) return role !== "button" && role !== "option";
  return CONTROLS.has(role) ? nameOf(inner, role) === item.name : inner.textContent === item.el.textContent;
}

/** Whether pressing `hit` presses the item, and not another control inside it. */
export function lands(item: Item, hit: Element | null, leeway: Leeway): boolean {
  if (!hit) return false;
  const surface = [item.surface, item.el, ...labelsOf(item.el)].find((each) => contains(each, hit));
  if (!surface) return isSkin(item, hit);
  const inner = closest(hit, (el) => el === surface || el === item.el || isControl(el));
  if (!inner || inner === surface || inner === item.el || leeway === "any") return true;
  if (surface !== item.el) return !CONTROLS.has(roleOf(inner));
  return leeway === "alias" && isAlias(item, inner);
}

function boxesOf(el: Element): Box[] {
  const port = portAround(lookOf(el));
  const boxes = [
    ...el.getClientRects(),
    contentBox(el),
    ...childElements(el)
      .slice(0, 5)
      .map((child) => child.getBoundingClientRect()),
  ];
  return boxes.map((box) => intersect(box, port)).filter((box) => area(box) >= 1);
}

export function coveredBy(subject: string, hit: Element): Refusal {
  const overlay = closest(hit, (el) => DIALOGS.has(roleOf(el)) || /fixed|sticky/.test(getComputedStyle(el).position));
  const item = itemAt(overlay && DIALOGS.has(roleOf(overlay)) ? overlay : hit);
  const text = clip(shownText(overlay ?? hit, 100), 100);
  const what =
    item?.name && item.role !== "generic"
      ? briefOf(item)
      : `a <${(overlay ?? hit).localName}>${text && ` that says ${JSON.stringify(text).replaceAll("[#", "\\[#")}`}`;
  return new Refusal(
    "COVERED",
    `${subject} is covered by ${what}`,
    "close or answer what covers it, then try again",
    true,
  );
}

function pointsOn(item: Item, leeway: Leeway): Point[] {
  // Only a frame's parent may still rule a point out.
  const wanted = window === top ? 1 : MOST_POINTS_IN_FRAME;
  const points: Point[] = [];
  const boxes = boxesOf(item.surface);
  let obstacle: Element | null = null;
  for (const box of boxes) {
    for (const [across, down] of SPOTS) {
      const point = pointIn(box, across, down);
      const hit = elementAt(point.x, point.y);
      if (!lands(item, hit, leeway)) obstacle ??= hit;
      else if (points.push(point) === wanted) return points;
    }
  }
  if (points.length > 0) return points;
  if (!obstacle)
    throw new Refusal("NOT_VISIBLE", `${briefOf(item)} cannot be scrolled into view`, "open what holds it first", true);
  if (contains(item.surface, obstacle)) {
    if (leeway === "none") return pointsOn(item, "alias");
    throw new Refusal("AMBIGUOUS", `${briefOf(item)} is filled by other controls`, "act on the one that you mean");
  }
  if (lookOf(item.surface)?.style.pointerEvents === "none")
    throw new Refusal("DISABLED", `${briefOf(item)} takes no pointer input`, "do what enables it first", true);
  throw coveredBy(briefOf(item), obstacle);
}

export async function requireStill(el: Element, subject: string): Promise<void> {
  if (!mayBeMoving()) return;
  // The first frame may be the one already drawn.
  await nextFrame();
  const before = boxOf(el);
  await nextFrame();
  const after = boxOf(el);
  const shift = Math.max(
    ...(["left", "top", "right", "bottom"] as const).map((side) => Math.abs(after[side] - before[side])),
  );
  if (shift > (loops(el) ? Math.min(after.width, after.height) / 2 : 0.1))
    throw new Refusal("MOVING", `${subject} keeps moving`, "wait until it rests, then try again", true);
}

/** `passive` is for actions that press nothing, and so may be aimed at what is disabled or at any part. */
export async function aim(ref: number, passive: boolean): Promise<Aim> {
  if (innerWidth === 0 || innerHeight === 0)
    throw new Refusal("NO_TARGET", "the page's viewport is 0x0", "restore the browser's window", true);
  let item = resolve(ref);
  await requireStill(item.surface, briefOf(item));
  item = resolve(ref);
  if (!passive && isDisabled(item.el))
    throw new Refusal("DISABLED", `${briefOf(item)} is disabled`, "do what enables it first", true);
  return { points: pointsOn(item, passive ? "any" : "none").map(onGlass), width: innerWidth, height: innerHeight };
}

/** The point that `aim` would give, if that needs no waiting, no scrolling and no frame's parent. */
export function pointAtOnce(item: Item): Point | null {
  const box = window === top && !mayBeMoving() && !isDisabled(item.el) ? boxesOf(item.surface)[0] : undefined;
  const point = box && pointIn(box, ...SPOTS[0]);
  return point && lands(item, elementAt(point.x, point.y), "none") ? onGlass(point) : null;
}

let scrolledFrom: [el: Element, left: number, top: number][] = [];

/** Notes where everything around el is scrolled to, so that a refused action can leave it so. */
export function rememberScroll(el: Element): void {
  scrolledFrom = [];
  for (let above = parentOf(el); above; above = parentOf(above))
    scrolledFrom.push([above, above.scrollLeft, above.scrollTop]);
}

export function restoreScroll(): void {
  for (const [el, left, top] of scrolledFrom.splice(0))
    if (el.scrollLeft !== left || el.scrollTop !== top) el.scrollTo({ left, top, behavior: "instant" });
}

/** Scrolls an element into view, each attempt to another place, to get it from under sticky bars. */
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

/** The ref of the control at a point, or else of the element there. */
export function refAt(hit: Element): number {
  const control = closest(hit, (el) => CONTROLS.has(roleOf(el)) || el.localName === "label");
  const item = itemAt((control as HTMLLabelElement | null)?.control ?? control ?? hit) ?? itemAt(hit);
  return refOf(item ?? { el: hit, role: "generic", name: "", surface: hit, holder: true });
}
