// Finds text that a box cuts off, with no sign that there is more and no way to see it. Text that is hidden as a whole
// is left alone, since that is how pages hide menus, slides and labels for screen readers.

import { type Box, overlaps } from "../dom/box";
import { childElements, closest, descendants, parentOf } from "../dom/tree";
import {
  boxOf,
  containersFrom,
  isOutOfFlow,
  isTransformed,
  isVisible,
  overflowOf,
  ownLinesOf,
  pixels,
  styleOf,
  viewportOwner,
} from "./geometry";
import type { LayoutFault, Services } from "./services";

/** How much of a line's height may be cut before a letter is. A line's box has room above and below the letters. */
const HARMLESS_CUT = 0.3;
/** A box that is narrower or lower than this is closed, or is for screen readers. */
const MIN_BOX = 6;

type Axis = "x" | "y";

/** Returns how far the lines reach out of a box along an axis, or 0 if no letter is lost. */
function cutOf(lines: DOMRect[], box: Box, axis: Axis): number {
  let most = 0;
  for (const line of lines) {
    const across = Math.max(line.right - box.right, box.left - line.left);
    const down = Math.max(line.bottom - box.bottom, box.top - line.top);
    const cut = axis === "x" ? across : down;
    if (cut > line.height * HARMLESS_CUT) most = Math.max(most, cut);
  }
  return most;
}

/** Reports whether an element draws a sign that its content goes on: an ellipsis, or a fade. */
function showsThereIsMore(el: Element, axis: Axis): boolean {
  const { textOverflow, display, webkitLineClamp, maskImage } = styleOf(el);
  // text-overflow has no effect on a flex or grid container.
  const hasEllipsis = axis === "x" && textOverflow !== "clip" && !/flex|grid/.test(display);
  if (hasEllipsis || webkitLineClamp !== "none" || maskImage !== "none") return true;
  const overlays = [getComputedStyle(el, "::before"), getComputedStyle(el, "::after")];
  overlays.push(...childElements(el).filter(isOutOfFlow).map(styleOf));
  return overlays.some((style) => style.position === "absolute" && style.backgroundImage.includes("gradient"));
}

/** Reports whether a box has a control that shows the rest of its text, such as "Read more". */
function canExpand(clipper: Element): boolean {
  const opener = "[aria-expanded=false]:not([aria-haspopup],[role=combobox])";
  if (closest(clipper, (el) => el.matches(opener))) return true;
  const next = clipper.nextElementSibling;
  if (next?.matches(opener) || next?.querySelector(opener)) return true;
  // A box that is limited by max-height and followed by a button is the same pattern without ARIA.
  const button = "button,[role=button],label[for],a[href^='#']";
  return styleOf(clipper).maxHeight !== "none" && Boolean(next?.matches(button) || next?.querySelector(button));
}

/** Reports whether an element is one of a row of slides or tabs that goes on past the edge of `clipper`. */
function isSlide(el: Element, clipper: Element): boolean {
  const parent = parentOf(el);
  if (!parent || /^(?:inline$|table-)/.test(styleOf(el).display)) return false;
  const alike = childElements(parent).filter((other) => other.localName === el.localName && boxOf(other).width > 0);
  const isBeside = (other: Element): boolean => boxOf(other).left !== boxOf(el).left;
  const isTwin = (other: Element): boolean => isBeside(other) && Math.abs(boxOf(other).width - boxOf(el).width) < 1;
  const isOutside = (other: Element): boolean => isBeside(other) && !overlaps(boxOf(other), boxOf(clipper));
  return alike.some((other) => isTwin(other) || isOutside(other));
}

/** Reports whether the page moves an element through its clipping box, as in a carousel, a ticker or a map. */
function isMoved(el: Element): boolean {
  const { position, left, top, marginLeft, willChange } = styleOf(el);
  const isOffset = position === "relative" && (parseFloat(left) < 0 || parseFloat(top) < 0);
  const isPulled = parseFloat(marginLeft) < -boxOf(el).width / 10;
  const isAnimated = el.getAnimations().length > 0 || willChange.includes("transform");
  return isTransformed(el) || isOutOfFlow(el) || isOffset || isPulled || isAnimated;
}

/** Reports whether the page means `clipper` to cut the text. `path` leads from the text up to it, without it. */
function isDeliberate(path: Element[], clipper: Element, axis: Axis): boolean {
  const isScrolled = (axis === "x" ? clipper.scrollLeft : clipper.scrollTop) !== 0;
  // A tall box that hides its overflow is a pane, which a script scrolls or a dialog has locked.
  const isPane = axis === "y" && boxOf(clipper).height > innerHeight / 2;
  return (
    isScrolled ||
    isPane ||
    [...path, clipper].some((el) => showsThereIsMore(el, axis)) ||
    path.some((el) => isMoved(el) || (axis === "x" && isSlide(el, clipper))) ||
    canExpand(clipper) ||
    hasOwnScrollBar(clipper)
  );
}

/** Reports whether a box is scrolled by a script, with a bar that the page draws. */
function hasOwnScrollBar(clipper: Element): boolean {
  const around = [...childElements(clipper), ...childElements(parentOf(clipper) ?? clipper)];
  return around.some((el) => {
    const { width, height } = boxOf(el);
    const isBarShaped = Math.min(width, height) <= 16 && Math.max(width, height) >= 48;
    return el.matches("[role=scrollbar]") || (isOutOfFlow(el) && isBarShaped && !el.textContent.trim());
  });
}

/** Returns the area in which an element shows its content. The root element's is the width of the page. */
function windowOf(clipper: Element): Box {
  const { left, top, right, bottom } = boxOf(clipper);
  if (clipper !== document.documentElement) return { left, top, right, bottom };
  return { left, right: left + clipper.clientWidth, top: -Infinity, bottom: Infinity };
}

function faultAlong(el: Element, axis: Axis): LayoutFault | null {
  const lines = ownLinesOf(el);
  const containers = containersFrom(el);
  const hidesPageOverflow = axis === "x" && /hidden|clip/.test(styleOf(viewportOwner()).overflowX);
  for (const [i, container] of containers.entries()) {
    const isPage = container === document.documentElement;
    const overflow = isPage && hidesPageOverflow ? "clip" : overflowOf(container, axis);
    if (overflow === "scroll") return null;
    if (overflow === "visible") continue;
    const box = windowOf(container);
    const cut = cutOf(lines, box, axis);
    if (cut === 0) continue;
    const isOpen = Math.min(box.right - box.left, box.bottom - box.top) >= MIN_BOX;
    const isPartlyShown = isOpen && lines.some((line) => overlaps(line, box));
    if (!isPartlyShown || isDeliberate(containers.slice(0, i), container, axis)) return null;
    const detail = `${pixels(cut)} too ${axis === "x" ? "wide" : "high"} for`;
    if (container === el) return { el, detail: `${detail} its box` };
    return isPage ? { el, detail: `${detail} the page, which cannot scroll` } : { el, detail, other: container };
  }
  return null;
}

function hasLegibleText(el: Element, page: Services): boolean {
  const isTransparent = /^rgba\(.*, 0\)$/.test(styleOf(el).color);
  const isDecoration = closest(el, (above) => above.matches("[aria-hidden=true],[inert],[role=img],svg"));
  return !isTransparent && !isDecoration && isVisible(el) && page.isShown(el);
}

export function clippedText(page: Services): LayoutFault[] {
  // A box is reported once, with the first text that it cuts.
  const byClipper = new Map<Element, LayoutFault>();
  for (const el of descendants(document)) {
    if (ownLinesOf(el).length === 0) continue;
    const fault = faultAlong(el, "x") ?? faultAlong(el, "y");
    const clipper = fault?.other ?? el;
    if (fault && !byClipper.has(clipper) && hasLegibleText(el, page)) byClipper.set(clipper, fault);
  }
  return [...byClipper.values()];
}
