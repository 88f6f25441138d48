// Finds controls that collide. Pages also stack controls on purpose: a dialog or a menu over the page, a button inside a
// field or on a card, the thumbs of a slider. Those are left alone.

import { area, type Box, intersect, within } from "../dom/box";
import { closest, contains, descendants } from "../dom/tree";
import { FIELDS } from "../semantics/roles";
import { boxOf, isOutOfFlow, isVisible, ownLinesOf, pixels, styleOf, unclippedPart } from "./geometry";
import type { Control, LayoutFault, Services } from "./services";

/** Joined buttons share their borders, so an overlap must be at least this many pixels wide and high. */
const MIN_OVERLAP = 5;
/** The share of the smaller control that must be covered. */
const MIN_SHARE = 0.15;
const POPUP = "dialog,:popover-open,[role=dialog],[role=alertdialog],[role=menu],[role=listbox],[role=tooltip]";

/** One box of a control. A link that wraps has several. */
interface Piece {
  control: Control;
  box: Box;
}

function hasBackground(el: Element): boolean {
  const { backgroundColor, backgroundImage, boxShadow } = styleOf(el);
  return !/^rgba\(.*, 0\)$/.test(backgroundColor) || backgroundImage !== "none" || boxShadow !== "none";
}

/** Reports whether a control is in something that floats over the other control, such as a menu or a fixed bar. */
function floatsOver(control: Element, other: Element): boolean {
  let isOnPanel = false;
  const layer = closest(control, (el) => {
    if (contains(el, other)) return true;
    isOnPanel ||= el !== control && hasBackground(el);
    const { position, zIndex } = styleOf(el);
    const isRaised = isOutOfFlow(el) || (position === "relative" && zIndex !== "auto");
    return position === "fixed" || position === "sticky" || el.matches(POPUP) || (isRaised && isOnPanel);
  });
  return layer !== null && !contains(layer, other);
}

/** Reports whether a box lies over any of an element's visible text. */
function coversTextOf(box: Box, el: Element): boolean {
  return [el, ...descendants(el)].some((part) => {
    const isCovered = ownLinesOf(part).some((line) => isCollision(box, unclippedPart(line, part), 0));
    return isCovered && isVisible(part) && boxOf(part).width > 1;
  });
}

function isCollision(a: Box, b: Box, minShare = MIN_SHARE): boolean {
  const { left, top, right, bottom } = intersect(a, b);
  const isDeep = Math.min(right - left, bottom - top) >= MIN_OVERLAP;
  return isDeep && (right - left) * (bottom - top) >= minShare * Math.min(area(a), area(b));
}

/** Reports whether `inner` is set into `outer`, as a button in a field or on a card is. */
function isInset(inner: Piece, outer: Piece): boolean {
  const isInside = area(intersect(inner.box, outer.box)) >= area(inner.box) * 0.7;
  if (FIELDS.has(outer.control.role)) return isInside;
  const isMuchSmaller = area(inner.box) < area(outer.box) / 2;
  return isMuchSmaller && !coversTextOf(inner.box, outer.control.surface);
}

/** Reports whether two controls overlap only with their padding, where neither draws anything. */
function touchOnlyInPadding(a: Piece, b: Piece): boolean {
  const isBare = ({ control: { surface, role } }: Piece): boolean =>
    !hasBackground(surface) && parseFloat(styleOf(surface).borderTopWidth) === 0 && !FIELDS.has(role);
  if (!isBare(a) && !isBare(b)) return false;
  if (within(a.box, b.box) && within(b.box, a.box)) return false;
  return !coversTextOf(a.box, b.control.surface) && !coversTextOf(b.box, a.control.surface);
}

/** Reports whether two links are on neighbouring lines of text, whose boxes overlap where the lines are set tight. */
function areOnAdjacentLines(a: Piece, b: Piece): boolean {
  const isInline = ({ control }: Piece): boolean => styleOf(control.surface).display === "inline";
  const { top, bottom } = intersect(a.box, b.box);
  const lower = Math.min(a.box.bottom - a.box.top, b.box.bottom - b.box.top);
  return (isInline(a) || isInline(b)) && bottom - top < lower / 2;
}

/** Reports whether a control is round, as the pictures in a stack of avatars are. */
function isRound({ control: { surface }, box }: Piece): boolean {
  const isSquare = Math.abs(box.right - box.left - (box.bottom - box.top)) < 2;
  const radii = [surface, ...descendants(surface)].map((el) => styleOf(el).borderTopLeftRadius);
  return isSquare && radii.some((radius) => radius === "50%" || parseFloat(radius) >= (box.right - box.left) / 2);
}

/** Reports whether two radio buttons share one place, as "no stars" and "one star" do in a rating. */
function areStackedChoices(a: Piece, b: Piece): boolean {
  const areRadios = a.control.role === "radio" && b.control.role === "radio";
  return areRadios && (within(a.box, b.box) || within(b.box, a.box));
}

function isDeliberate(a: Piece, b: Piece): boolean {
  const [first, second] = [a.control.surface, b.control.surface];
  const goToSamePlace = first.matches("a[href]") && first.getAttribute("href") === second.getAttribute("href");
  return (
    contains(first, second) ||
    contains(second, first) ||
    (goToSamePlace && first.getAttribute("href") !== "#") ||
    a.control.role === "slider" ||
    b.control.role === "slider" ||
    floatsOver(first, second) ||
    floatsOver(second, first) ||
    isInset(a, b) ||
    isInset(b, a) ||
    areOnAdjacentLines(a, b) ||
    areStackedChoices(a, b) ||
    touchOnlyInPadding(a, b) ||
    (isRound(a) && isRound(b))
  );
}

function piecesOf(control: Control): Piece[] {
  const { surface } = control;
  const isOperable = styleOf(surface).pointerEvents !== "none" && !closest(surface, (el) => el.matches("[inert]"));
  // The shapes of a drawing or of an image map do not fill their boxes.
  const isShape = surface instanceof SVGElement || surface instanceof HTMLAreaElement;
  if (!isOperable || isShape || !isVisible(surface)) return [];
  return [...surface.getClientRects()].map((box) => ({ control, box: unclippedPart(box, surface) }));
}

export function overlappingControls(page: Services): LayoutFault[] {
  const pieces = page.controls().flatMap(piecesOf);
  pieces.sort((a, b) => a.box.top - b.box.top);
  const faults = new Map<Element, LayoutFault>();
  let open: Piece[] = [];
  for (const piece of pieces) {
    open = open.filter(({ box }) => box.bottom > piece.box.top);
    const hit = open.find((other) => isCollision(piece.box, other.box) && !isDeliberate(piece, other));
    open.push(piece);
    if (!hit) continue;
    const { left, top, right, bottom } = intersect(piece.box, hit.box);
    const detail = `shares ${Math.round(right - left)} × ${pixels(bottom - top)} with`;
    faults.set(piece.control.el, { el: piece.control.el, detail, other: hit.control.el });
  }
  return [...faults.values()];
}
