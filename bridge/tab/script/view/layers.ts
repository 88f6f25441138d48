// Tells what lies on top of the page: a modal layer that blocks the rest, or a popup beside it.

import { pointIn } from "../dom/box";
import { lookOf } from "../dom/look";
import { perPass } from "../dom/pass";
import { closest, contains, elementAt, parentOf } from "../dom/tree";
import { DIALOGS, roleOf } from "../semantics/roles";
import { isBehindDialog } from "./control";

/** The points at which to look for a backdrop, as fractions of the window. A dialog or a drawer may cover some. */
const PROBES = [
  [0.5, 0.5],
  [0.03, 0.5],
  [0.97, 0.5],
  [0.5, 0.97],
] as const;

const TRANSLUCENT_COLOUR = /(?:rgba\(.*,|\/) 0\.\d+\)$/;

function floats(el: Element): boolean {
  const position = lookOf(el)?.position;
  return position === "fixed" || position === "absolute";
}

/** Reports whether an element floats over the whole window, and is either empty or translucent. */
function isBackdrop(el: Element): boolean {
  const isLarge = el.clientWidth >= innerWidth * 0.95 && el.clientHeight >= innerHeight * 0.95;
  if (!isLarge || el.localName !== "div" || !floats(el)) return false;
  const isEmpty = !el.firstElementChild && !el.textContent.trim();
  return isEmpty || TRANSLUCENT_COLOUR.test(getComputedStyle(el).backgroundColor);
}

/** The backdrop that takes the pointer, alone in a list, or an empty list. It may hold its dialog or stand beside it. */
const backdropsIn = perPass((_page: Document): Element[] =>
  PROBES.flatMap(([across, down]) => {
    const hit = elementAt(innerWidth * across, innerHeight * down);
    return closest(hit, isBackdrop) ?? [];
  }).slice(0, 1),
);

/** Reports whether a modal dialog, a drawer or a backdrop keeps the pointer from an element. */
export function isBlocked(el: Element): boolean {
  if (isBehindDialog(el)) return true;
  const [backdrop] = backdropsIn(document);
  const layer = document.querySelector("dialog:modal") ?? backdrop;
  if (!layer || contains(layer, el) || closest(el, (each) => each.matches("dialog:modal"))) return false;
  const takesPointer = (box: Element): boolean => {
    const { x, y } = pointIn(box.getBoundingClientRect(), 0.5, 0.5);
    const hit = elementAt(x, y);
    return hit !== null && contains(box, hit);
  };
  // The element may be scrolled out of view in a box on top of the backdrop, so the boxes around it are tried too.
  return !closest(el, (box) => (box === el || floats(box)) && !contains(box, layer) && takesPointer(box));
}

/** Returns the dialog, the popover, or the floating menu or list that an element is in. */
export function popupAround(el: Element): Element | null {
  const isPopup = (each: Element): boolean => {
    const role = roleOf(each);
    if (DIALOGS.has(role) || each.matches(":popover-open")) return true;
    const parent = parentOf(each);
    return (role === "menu" || role === "listbox") && (floats(each) || (parent !== null && floats(parent)));
  };
  return closest(parentOf(el), isPopup);
}
