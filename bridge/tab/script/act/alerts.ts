// Finds the texts that the page marks as alerts or errors, by their roles, classes and attributes, and the fields that
// it marks as invalid. The wording of a text is not examined.

import { isShown } from "../dom/look";
import { hasLetter } from "../dom/text";
import { closest, seenRoots } from "../dom/tree";
import { itemAt } from "../semantics/items";
import { shownText } from "../view/collect";
import { ALERT, LIVE, reportMessages } from "./messages";

/** One alert or error message on the page. */
export interface Alert {
  text: string;
  /** Set if the page styles the text as an error. An alert may also report success. */
  error: boolean;
}

const MAX_ALERTS = 100;
const MAX_TEXT_LENGTH = 200;
/** An element with more descendants than this is a part of the page, and not a message. */
const MAX_ELEMENTS = 30;
const CANDIDATES = `${ALERT},[class*=error i],[class*=danger],[class*=invalid],[data-type=error],[aria-invalid=true]`;
const FIELDS = "input,select,textarea,[contenteditable]";

/**
 * Reports whether an element's classes or data-type match `style`. Conditional utility classes, such as `invalid:red`,
 * are ignored.
 */
function hasStyle(el: Element, style: RegExp): boolean {
  const names = [...el.classList, el.getAttribute("data-type") ?? ""];
  return names.some((name) => !name.includes(":") && style.test(name));
}

/** Like hasStyle, but also checks the parent and the first child: a toast's class is often next to its live region. */
function isStyledNearby(el: Element, style: RegExp): boolean {
  return [el, el.parentElement, el.firstElementChild].some((each) => each && hasStyle(each, style));
}

function alertOf(el: Element): Alert | null {
  if (el.matches("[aria-invalid=true]")) {
    return { text: `${itemAt(el)?.name || "a field"} is invalid`, error: false };
  }
  if (el.getElementsByTagName("*")[MAX_ELEMENTS] || el.querySelector(FIELDS)) return null;
  if (closest(el, (ancestor) => ancestor.matches(`a,button,${FIELDS}`))) return null;
  const isLive = closest(el, (ancestor) => ancestor.matches(LIVE)) !== null || el.querySelector(LIVE) !== null;
  // Outside a live region, a "danger" class usually marks a destructive control rather than an error.
  const error = isLive ? isStyledNearby(el, /error|invalid|danger/i) : hasStyle(el, /error|invalid|alert-danger/i);
  if (!error && (!el.matches(ALERT) || isStyledNearby(el, /success/i))) return null;
  const text = shownText(el, MAX_TEXT_LENGTH);
  return hasLetter(text) && text.length <= MAX_TEXT_LENGTH ? { text, error } : null;
}

/** Returns the visible alerts and errors. */
export function alerts(): Alert[] {
  reportMessages();
  const candidates = seenRoots().flatMap((root) => [...root.querySelectorAll(CANDIDATES)]);
  return candidates
    .filter(isShown)
    .slice(0, MAX_ALERTS)
    .flatMap((el) => alertOf(el) ?? []);
}
