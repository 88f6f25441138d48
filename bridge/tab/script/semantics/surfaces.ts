// Finds a control's surface: the element that a person sees and presses to operate it. That is the control itself, its
// label, or the widget or code editor for which it receives keys.

import { area, intersect, isSliver, pointIn } from "../dom/box";
import { isShown, type Look, lookOf, visibleAreaAround } from "../dom/look";
import { perPass } from "../dom/pass";
import { contains, elementAt, findInside, isInPlayer, isPageRoot, parentOf } from "../dom/tree";
import { possibleFieldsIn } from "./fieldlabels";
import { labelsOf } from "./names";
import { takesText } from "./values";
import { boxAround, customDropdownFor, WIDGET_INPUT } from "./widget";

/** Pressing the label operates these inputs even when they are not displayed at all. */
const OPERATED_BY_LABEL = "input:is([type=checkbox],[type=radio],[type=file])";
const MAX_EDITOR_DEPTH = 3;
const MAX_CARET_WIDTH = 24;

/** Reports whether a transparent control would receive a click, as one that lies over a drawn button does. */
function receivesClicks(look: Look): boolean {
  if (!look.reachable || look.style.pointerEvents === "none" || !look.hasSize) return false;
  const onScreen = intersect(look.rect, visibleAreaAround(look));
  // An off-screen control cannot be hit-tested. Accept it only if the transparency is its own or a close ancestor's: a
  // whole transparent panel is more likely closed.
  if (isSliver(onScreen)) return [look, look.parent, look.parent?.parent].some((near) => near?.el === look.fadedBy);
  // An oversized control may be clipped to the button that it lies over.
  return [onScreen, intersect(onScreen, look.parent?.rect ?? onScreen)].some((part) => {
    const { x, y } = pointIn(part, 0.5, 0.5);
    const hit = isSliver(part) ? null : elementAt(x, y);
    return hit !== null && contains(look.el, hit);
  });
}

/**
 * Returns the part of a code editor that shows its text: the first of its first 400 descendants that has a text cursor,
 * content and an area of over 1000 square pixels.
 */
export function textAreaOf(editor: Element): Element | null {
  const showsText = (el: Element): boolean => !takesText(el) && lookOf(el)?.cursor === "text" && isShown(el);
  const holdsLines = (el: Element): boolean =>
    showsText(el) && el.firstChild !== null && area(el.getBoundingClientRect()) > 1000;
  return findInside(editor, 400, holdsLines);
}

/**
 * Returns the code editor or terminal around a field. These receive keys through a tiny field, and draw the text
 * themselves.
 */
function editorOf(el: Element): Element | null {
  if (el.localName === "input" || !takesText(el) || el.matches("[aria-hidden=true],[role=spinbutton]")) return null;
  let ancestor = parentOf(el);
  for (
    let level = 0;
    ancestor && level < MAX_EDITOR_DEPTH && !isPageRoot(ancestor);
    level++, ancestor = parentOf(ancestor)
  ) {
    if (isShown(ancestor) && textAreaOf(ancestor)) return ancestor;
  }
  return null;
}

/**
 * Reports whether a textarea or an editable region is only as wide as a caret or has a negative z-index. Such a field
 * only receives keys, and is not what the person sees.
 */
function isCaretSized(look: Look): boolean {
  if (look.tag === "input" || look.tag === "a" || look.tag === "button" || !takesText(look.el)) return false;
  return look.rect.width < MAX_CARET_WIDTH || look.style.zIndex.startsWith("-");
}

/** Returns the drawn thumb that holds a range input, perhaps inside a wrapper that hides the input. */
function thumbAround(input: Element): Element | null {
  const wrapper = parentOf(input);
  const hidesOnlyInput = wrapper?.childElementCount === 1 && !isShown(wrapper);
  return hidesOnlyInput ? parentOf(wrapper) : wrapper;
}

/** Returns the drawn dropdown, slider or boxes of a code around an input that is hidden or too small to press. */
function widgetOf({ el, tag }: Look): Element | null {
  if ((tag !== "input" && tag !== "textarea") || el.getAttribute("aria-hidden") === "true") return null;
  let widget: Element | null = null;
  if (el.matches("[type=range]") && !isInPlayer(el)) widget = thumbAround(el);
  else if (el.matches(WIDGET_INPUT)) widget = boxAround(el);
  else if (el.matches("[autocomplete=one-time-code]")) widget = parentOf(el);
  return widget && !isPageRoot(widget) && isShown(widget) ? widget : null;
}

/** Reports whether a field leaves the pointer to the widget around it. */
function letsPressesThrough({ tag, css }: Look): boolean {
  return tag === "input" && css.get("pointer-events") === "none";
}

/** Returns the widget or code editor for which a field receives keys, or null. */
function ownerOfField(look: Look): Element | null {
  return widgetOf(look) ?? editorOf(look.el);
}

/** Returns a control's surface, or null if a person cannot operate the control. */
export function surfaceOf(el: Element, look: Look | null): Element | null {
  if (look?.shown && !isCaretSized(look)) return letsPressesThrough(look) ? (widgetOf(look) ?? el) : el;
  // An editor may keep a second tiny field, which it hides from screen readers, for composing text.
  if (look?.shown) return ownerOfField(look) ?? (el.getAttribute("aria-hidden") === "true" ? null : el);
  const isDisplayed = look?.css.get("visibility") === "visible";
  if (isDisplayed || (el.localName === "input" && el.matches(OPERATED_BY_LABEL))) {
    const owner = look && ownerOfField(look);
    if (owner) return owner;
    // Some widgets keep an input only to hold their value for the form. Their label is not for that input.
    const onlyHoldsValue = el.matches("[aria-hidden=true][tabindex='-1']") && !el.matches(OPERATED_BY_LABEL);
    const label = onlyHoldsValue || customDropdownFor(el) ? undefined : labelsOf(el).find(isShown);
    if (label) return label;
  }
  return look?.fadedBy && receivesClicks(look) ? el : null;
}

/** Reports whether a control receives keys for a code editor. */
export function isEditor({ el, surface }: { el: Element; surface: Element }): boolean {
  if (surface === el || surface.localName === "label" || el.localName === "input") return false;
  const isDropdown = el.matches(WIDGET_INPUT) && surface === boxAround(el);
  return !isDropdown;
}

/**
 * Reports whether a field receives keys for a terminal. A terminal passes each key on and stores none, so its text
 * cannot be read back, replaced or sent again.
 */
export function isTerminal(el: Element): boolean {
  const look = el.localName === "textarea" ? lookOf(el) : null;
  if (!look || (look.shown && !isCaretSized(look))) return false;
  const screen = el.parentElement?.parentElement;
  // A terminal that is not named as such draws on a canvas, which takes over 70% of the width of the field's
  // grandparent.
  const fills = (canvas: Element): boolean => canvas.clientWidth > (screen?.clientWidth ?? 0) * 0.7;
  if (/\b(?:terminal|xterm)\b/i.test(`${el.ariaLabel} ${el.className}`)) return true;
  return !editorOf(el) && [...(screen?.querySelectorAll("canvas") ?? [])].some(fills);
}

/** The code editors of a document: for each surface, the field that receives its keys. */
export const editorsIn = perPass((page: Document): Map<Element, Element> => {
  const editors = new Map<Element, Element>();
  for (const el of possibleFieldsIn(page).filter((field) => field.matches("textarea,[role=textbox]"))) {
    const surface = el.clientWidth < MAX_CARET_WIDTH ? surfaceOf(el, lookOf(el)) : null;
    if (surface && isEditor({ el, surface })) editors.set(surface, el);
  }
  return editors;
});
