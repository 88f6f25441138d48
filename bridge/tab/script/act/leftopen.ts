// Finds a popup that a field has left open, such as a calendar or suggestions, if it lies over the next target.

import { type Box, type Point, pointIn } from "../dom/box";
import { closest, contains, elementAt, focused, parentOf } from "../dom/tree";
import { elementOf } from "../marks/resolve";
import { CONTROLS, DIALOGS, roleOf } from "../semantics/roles";
import { rawValue } from "../semantics/values";
import { enteredField } from "./entering";
import { isInside } from "./shapes";

/** The widest gap between a field and its popup, in pixels. */
const MAX_GAP = 40;
const OPEN_DROPDOWN = "[role=combobox][aria-expanded=true]";

/** The popup that was last found, and its field. */
let found: { field: Element; popup: Element } | undefined;

/** Returns the fields that may have a popup open: the one that still has the focus after an entry, and dropdowns. */
function possibleOwners(): Element[] {
  const holder = focused();
  const isEntered = holder !== null && (holder === enteredField() || roleOf(holder) === "spinbutton");
  return [...(isEntered ? [holder] : []), ...document.querySelectorAll(OPEN_DROPDOWN)];
}

/** Reports whether a box hangs just below a field, or stands just above it. */
function adjoins(box: Box, field: Box): boolean {
  const gap = Math.min(Math.abs(box.top - field.bottom), Math.abs(field.top - box.bottom));
  const isAsWideAsScreen = box.right - box.left >= document.documentElement.clientWidth;
  return gap <= MAX_GAP && box.left < field.right && box.right > field.left && !isAsWideAsScreen;
}

/** Returns the floating element that adjoins a field and lies over the centre of a target, or null. */
function popupOf(field: Element, target: Element): Element | null {
  const fieldBox = field.getBoundingClientRect();
  const centre = pointIn(target.getBoundingClientRect(), 0.5, 0.5);
  const isPopup = (el: Element): boolean => {
    const floats = /absolute|fixed/.test(getComputedStyle(el).position) && !el.matches(":modal");
    if (!floats || contains(el, field) || contains(el, target)) return false;
    const box = el.getBoundingClientRect();
    return adjoins(box, fieldBox) && isInside(box, centre);
  };
  // The target may be off screen, and the popup is then found by its part next to the field.
  const { x } = pointIn(fieldBox, 0.25, 0.5);
  const points: Point[] = [centre, { x, y: fieldBox.bottom + MAX_GAP }, { x, y: fieldBox.top - MAX_GAP }];
  return points.map((point) => closest(elementAt(point.x, point.y), isPopup)).find(Boolean) ?? null;
}

/** Reports whether another field's popup lies over an element. */
export function isUnderPopup(target: Element): boolean {
  for (const field of possibleOwners().filter((owner) => !contains(target, owner) && !contains(owner, target))) {
    const popup = popupOf(field, target);
    if (popup) {
      found = { field, popup };
      return true;
    }
  }
  return false;
}

/** The state of the popup that isUnderPopup has found. */
export interface PopupState {
  isOpen: boolean;
  /** Whether Escape may be pressed. In a dialog, a popup that does not declare itself may let it close the dialog. */
  takesEscape: boolean;
  /** The text of the popup's field. */
  text: string;
}

export function popupState(): PopupState {
  if (!found) return { isOpen: false, takesEscape: false, text: "" };
  const { field, popup } = found;
  const isInDialog = closest(field, (el) => DIALOGS.has(roleOf(el))) !== null;
  return {
    isOpen: popup.checkVisibility({ visibilityProperty: true, opacityProperty: true }),
    takesEscape: !isInDialog || field.getAttribute("aria-expanded") === "true",
    text: rawValue(field),
  };
}

/**
 * Does to the popup what a press on a ref's element would do, without pressing that element: the field loses the focus,
 * and the element's ancestors hear the button go down and up. They get no click.
 */
export function pressOutsidePopup(ref: number): void {
  const isPlain = (el: Element): boolean => !CONTROLS.has(roleOf(el)) && el.localName !== "label";
  const outside = closest(parentOf(elementOf(ref)), isPlain);
  // A press on a dialog's own element is often taken for one on its backdrop.
  if (outside && !DIALOGS.has(roleOf(outside))) {
    const options = { bubbles: true, cancelable: true, composed: true, pointerType: "mouse", isPrimary: true };
    for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup"]) {
      outside.dispatchEvent(new PointerEvent(type, options));
    }
  }
  (focused() as HTMLElement | null)?.blur();
}

/** Gives the focus back to the popup's field, unless it is in the popup, so that a key reaches one of them. */
export function focusPopupsField(): void {
  const holder = focused();
  if (!found || (holder && contains(found.popup, holder))) return;
  (found.field as HTMLElement).focus({ preventScroll: true });
}
