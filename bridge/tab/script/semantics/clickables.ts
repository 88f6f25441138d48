// Gives marks to the elements that have no control's role, but that the page has made respond to the pointer.

import { isFrameworkRoot } from "../dom/listeners";
import { type Look, lookOf } from "../dom/look";
import { tidy } from "../dom/text";
import { isPageRoot } from "../dom/tree";
import { containerItem, MAX_CAPTION_LENGTH } from "./containers";
import { isFieldLabel } from "./fieldlabels";
import type { Item } from "./items";
import { namingOf } from "./naming";
import {
  hasOwnClickListener,
  isAroundChoices,
  isDelegatedTo,
  isDraggable,
  looksInteractive,
  respondsToHover,
} from "./pointing";
import { CELLS, CONTROLS, FIELDS, GROUPS, roleOf } from "./roles";
import { labelledShapeIn } from "./shapes";
import { surfaceOf } from "./surfaces";
import { MAX_CLICKABLE_LENGTH, type Survey, survey } from "./survey";
import { boxAround, WIDGET_INPUT } from "./widget";

const MIN_CARD_HEIGHT = 64;

/** Returns the item for an element that has no control's role, but that responds to clicks, drags or hovering. */
export function clickableItem(look: Look, role: string): Item | null {
  const { el } = look;
  const handlesClicks = hasOwnClickListener(look);
  const looksClickable = looksInteractive(look);
  const isClickable = handlesClicks || looksClickable || isDelegatedTo(look);
  if (!isClickable && !respondsToHover(look)) return null;
  if (isPageRoot(el) || isFrameworkRoot(el)) return null;
  if ((el instanceof HTMLLabelElement && el.control) || isFieldLabel(look) || !surfaceOf(el, look)) return null;
  if (isSeparator(el) || isAroundChoices(look)) return null;

  const keepsRole = GROUPS.has(role) || (el.hasAttribute("role") && (CELLS.has(role) || role === "row"));
  const shownRole = keepsRole ? role : "clickable";
  const inside = survey(look);
  if (look.scrolls || isFloatingLabel(look, inside)) return null;
  if (!isClickable) {
    // A hover target is named by its first text, so that the content it reveals does not rename it.
    const hasCaption = inside.first && tidy(inside.first.data).length <= MAX_CAPTION_LENGTH;
    return hasCaption && !el.querySelector("pre") ? containerItem(look, shownRole, true) : null;
  }
  if (!inside.controls && inside.textLength <= MAX_CLICKABLE_LENGTH) {
    return { el, role: shownRole, ...namingOf(el, "button"), surface: el, holder: false };
  }
  const isClickableContainer = looksClickable || (handlesClicks && isCardLike(look, inside));
  return isClickableContainer && !onlyGroupsControls(look, inside) ? containerItem(look, shownRole, true) : null;
}

/** Reports whether an element lies over the field beside it, and gives that field its name. */
function isFloatingLabel({ el, position }: Look, { first }: Survey): boolean {
  const field = position === "absolute" && first ? el.parentElement?.querySelector("input,textarea") : null;
  if (!field || !first || el.contains(field)) return false;
  return FIELDS.has(roleOf(field)) && Boolean(namingOf(field, roleOf(field)).labelNodes?.includes(first));
}

/** Reports whether an element is the punctuation between the segments of a date or a time. */
function isSeparator(el: Element): boolean {
  const isBesideSegment = [el.previousElementSibling, el.nextElementSibling].some((other) =>
    other?.matches("[role=spinbutton]"),
  );
  return isBesideSegment && !el.firstElementChild && /^[\s\p{Cf}/.:,-]+$/u.test(el.textContent);
}

/**
 * Reports whether an element could be a card: it starts with text, is under a third of the window high, and holds no
 * list items or table rows. A listener on anything else is far more often meant for the children.
 */
function isCardLike(look: Look, inside: Survey): boolean {
  return inside.first !== undefined && look.rect.height < innerHeight / 3 && !look.el.querySelector("li,tr");
}

/** Reports whether a text is what a dropdown or a code editor in `wrapper` draws as its value. */
function isValueOfField(text: Text, wrapper: Element): boolean {
  const input = wrapper.querySelector(WIDGET_INPUT);
  if (input) return Boolean(boxAround(input)?.contains(text));
  const editor = wrapper.querySelector("textarea");
  return Boolean(editor && surfaceOf(editor, lookOf(editor))?.contains(text));
}

/**
 * Reports whether an element is only a wrapper for controls: it has no text before them, and is not a row or a card.
 */
function onlyGroupsControls(look: Look, inside: Survey): boolean {
  if (inside.controls && labelledShapeIn(look.el)) return true;
  if (!inside.controls || isDraggable(look)) return false;
  if (inside.first) return isValueOfField(inside.first, look.el);
  const only = look.el.childElementCount === 1 ? look.el.firstElementChild : null;
  if (only && CONTROLS.has(roleOf(only))) return true;
  const hasOwnRole = look.el.matches(":is(tr,li,article,[role]):not([role=presentation],[role=none])");
  return !hasOwnRole && look.rect.height < MIN_CARD_HEIGHT;
}
