// A control's surface is what a person sees and presses for it: itself, its label, or the widget or editor that it takes keys for.

import { area, intersect, isSliver, pointIn } from "../dom/box";
import { isShown, type Look, lookOf, portAround } from "../dom/look";
import { contains, elementAt, findInside, isPageRoot, parentOf } from "../dom/tree";
import { labelsOf } from "./names";
import { takesText } from "./values";
import { boxAround, drawnFor, KEYED_BY_INPUT } from "./widget";

/** Pressing the label works these even when they are not displayed at all. */
const WORKED_BY_LABEL = "input:is([type=checkbox],[type=radio],[type=file])";
const NEAR = 3;

function takesHits(look: Look): boolean {
  if (!look.reachable || look.style.pointerEvents === "none" || !look.hasSize) return false;
  const onScreen = intersect(look.rect, portAround(look));
  // What is off screen cannot be tested, and a transparent panel is more likely shut than waiting for the pointer.
  if (isSliver(onScreen)) return [look, look.parent, look.parent?.parent].some((near) => near?.el === look.faded);
  // An oversized one may be cut down to the button that it lies over.
  return [onScreen, intersect(onScreen, look.parent?.rect ?? onScreen)].some((part) => {
    const { x, y } = pointIn(part, 0.5, 0.5);
    const hit = isSliver(part) ? null : elementAt(x, y);
    return hit !== null && contains(look.el, hit);
  });
}

/** The part of a code editor that shows its text. */
export function textAreaOf(editor: Element): Element | null {
  const shownText = (el: Element): boolean => !takesText(el) && lookOf(el)?.cursor === "text" && isShown(el);
  const holdsLines = (el: Element): boolean =>
    shownText(el) && el.firstElementChild !== null && area(el.getBoundingClientRect()) > 1000;
  return findInside(editor, 400, holdsLines);
}

/** Code editors and terminals take keys through a tiny field and draw the text themselves. */
function editorOf(el: Element): Element | null {
  if (el.localName === "input" || !takesText(el) || el.matches("[aria-hidden=true],[role=spinbutton]")) return null;
  let above = parentOf(el);
  for (let level = 0; above && level < NEAR && !isPageRoot(above); level++, above = parentOf(above)) {
    if (isShown(above) && textAreaOf(above)) return above;
  }
  return null;
}

function isCaretSized(look: Look): boolean {
  return (
    look.tag !== "input" &&
    look.tag !== "a" &&
    look.tag !== "button" &&
    takesText(look.el) &&
    (look.rect.width < 24 || look.style.zIndex.startsWith("-"))
  );
}

/** The dropdown or slider that the page draws for an input that is out of sight or too small to press. */
function widgetOf({ el, tag }: Look): Element | null {
  if ((tag !== "input" && tag !== "textarea") || el.getAttribute("aria-hidden") === "true") return null;
  const widget = el.matches("[type=range]") ? parentOf(el) : el.matches(KEYED_BY_INPUT) ? boxAround(el) : null;
  return widget && !isPageRoot(widget) && isShown(widget) ? widget : null;
}

/** The control's surface, or null if a person cannot get at it. */
export function surfaceOf(el: Element, look: Look | null): Element | null {
  if (look?.shown) return (isCaretSized(look) && (widgetOf(look) ?? editorOf(el))) || el;
  if (look?.css.get("visibility") === "visible" || (el.localName === "input" && el.matches(WORKED_BY_LABEL))) {
    const standIn = (look && (widgetOf(look) ?? editorOf(el))) ?? (drawnFor(el) ? null : labelsOf(el).find(isShown));
    if (standIn) return standIn;
  }
  return look?.faded && takesHits(look) ? el : null;
}

/** Whether a control takes keys for a code editor. */
export function isEditor({ el, surface }: { el: Element; surface: Element }): boolean {
  return (
    surface !== el &&
    surface.localName !== "label" &&
    el.localName !== "input" &&
    surface !== (el.matches(KEYED_BY_INPUT) && boxAround(el))
  );
}

/** A terminal passes each key on and keeps none, so nothing can be read back, replaced or sent again. */
export function isTerminal(el: Element): boolean {
  const look = el.localName === "textarea" ? lookOf(el) : null;
  if (!look || (look.shown && !isCaretSized(look))) return false;
  const screen = el.parentElement?.parentElement;
  const fills = (canvas: Element): boolean => canvas.clientWidth > (screen?.clientWidth ?? 0) * 0.7;
  return (
    /\b(?:terminal|xterm)\b/i.test(`${el.ariaLabel} ${el.className}`) ||
    (!editorOf(el) && [...(screen?.querySelectorAll("canvas") ?? [])].some(fills))
  );
}
