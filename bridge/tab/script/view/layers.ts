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

function floats(el: Element): boolean {
  const position = lookOf(el)?.position;
  return position === "fixed" || position === "absolute";
}

/** Reports whether an element is a backdrop that stands beside its dialog: empty, and as large as the window. */
function isEmptyBackdrop(el: Element | null): boolean {
  const isLarge = el !== null && el.clientWidth >= innerWidth * 0.95 && el.clientHeight >= innerHeight * 0.95;
  return isLarge && !el.firstElementChild && !el.textContent.trim() && el.localName === "div" && floats(el);
}

const hasModalLayer = perPass(
  (page: Document) =>
    page.querySelector("dialog:modal") !== null ||
    PROBES.some(([across, down]) => isEmptyBackdrop(elementAt(innerWidth * across, innerHeight * down))),
);

function takesPointerAtCentre(el: Element): boolean {
  const { x, y } = pointIn(el.getBoundingClientRect(), 0.5, 0.5);
  const hit = elementAt(x, y);
  return hit !== null && contains(el, hit) && !isEmptyBackdrop(hit);
}

/** Reports whether a modal dialog, a drawer or a backdrop keeps the pointer from an element. */
export function isBlocked(el: Element): boolean {
  if (isBehindDialog(el)) return true;
  if (!hasModalLayer(document) || closest(el, (each) => each.matches("dialog:modal"))) return false;
  // The element may be scrolled out of view in the layer on top, so the boxes around it are tried too.
  const isOnTop = (each: Element): boolean => (each === el || floats(each)) && takesPointerAtCentre(each);
  return !closest(el, isOnTop);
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
