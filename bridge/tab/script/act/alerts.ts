// What the page itself marks as an alert or an error. Its words are not judged.

import { isShown } from "../dom/look";
import { hasLetter } from "../dom/text";
import { closest, seenRoots } from "../dom/tree";
import { itemAt } from "../semantics/items";
import { shownText } from "../view/collect";
import { ALERT, LIVE, reportMessages } from "./messages";

export interface Alert {
  text: string;
  /** Set if the page styles it as an error. An alert may also be good news. */
  error: boolean;
}

const MOST_ALERTS = 100;
const LONGEST_TEXT = 200;
const MOST_ELEMENTS = 30;
const CANDIDATES = `${ALERT},[class*=error i],[class*=danger],[class*=invalid],[data-type=error],[aria-invalid=true]`;
const FIELDS = "input,select,textarea,[contenteditable]";

/** Whether an element's classes or type name a style. Utility classes with a condition, as in `invalid:red`, name none. */
function hasStyle(el: Element, style: RegExp): boolean {
  const names = [...el.classList, el.getAttribute("data-type") ?? ""];
  return names.some((name) => !name.includes(":") && style.test(name));
}

/** A toast's style is often on the box around its live region. */
function isStyledNearby(el: Element, style: RegExp): boolean {
  return [el, el.parentElement, el.firstElementChild].some((each) => each && hasStyle(each, style));
}

function alertOf(el: Element): Alert | null {
  if (el.matches("[aria-invalid=true]")) {
    return { text: `${itemAt(el)?.name || "a field"} is invalid`, error: false };
  }
  if (el.getElementsByTagName("*")[MOST_ELEMENTS] || el.querySelector(FIELDS)) return null;
  if (closest(el, (above) => above.matches(`a,button,${FIELDS}`))) return null;
  const announced = closest(el, (above) => above.matches(LIVE)) !== null || el.querySelector(LIVE) !== null;
  // Outside a message, "danger" only warns of what a control would do.
  const error = announced ? isStyledNearby(el, /error|invalid|danger/i) : hasStyle(el, /error|invalid|alert-danger/i);
  if (!error && (!el.matches(ALERT) || isStyledNearby(el, /success/i))) return null;
  const text = shownText(el, LONGEST_TEXT);
  return hasLetter(text) && text.length <= LONGEST_TEXT ? { text, error } : null;
}

export function alerts(): Alert[] {
  reportMessages();
  const candidates = seenRoots().flatMap((root) => [...root.querySelectorAll(CANDIDATES)]);
  return candidates
    .filter(isShown)
    .slice(0, MOST_ALERTS)
    .flatMap((el) => alertOf(el) ?? []);
}
