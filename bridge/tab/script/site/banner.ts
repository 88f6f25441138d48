// A quick check for a possible consent banner, so that autoconsent, which is slow to load, runs only where it is
// needed.

import { hasBeenPressed } from "../act/guard";
import { isShown } from "../dom/look";
import { anyOf } from "../dom/text";
import { childElements, contains, findInside, isFrame, isLarge } from "../dom/tree";
import { shownText } from "../view/collect";
import { findFloats } from "../view/screen";
import { currentStamp } from "../act/activity";

const CONSENT_WORDS = anyOf(
  /cookie|consent|consenti|gdpr|privacy|personal (?:data|information)|tracking/,
  /datenschutz|einwillig|confidentialité|privacidad|kakor|eväste|ciasteczk|informasjonskapsl|slapuk|süti|çerez/,
  /kolačić|куки|クッキー|쿠키/,
);
const VENDOR = /onetrust|didomi|usercentrics|iubenda|osano|klaro|tarteaucitron/i;
const CONSENT_NAME = anyOf(/cookie|consent|gdpr|truste|sp_message|cmp/, VENDOR);
const PRESSABLE = "button,a,input,[role=button],[onclick],[class*=button i],[class*=btn i]";
const MAX_TEXT_LENGTH = 1500;
const MAX_EXAMINED = 300;
const MAX_BANNER_ELEMENTS = 3000;

function isOverlay(el: Element): boolean {
  const { position } = getComputedStyle(el);
  return position === "fixed" || position === "sticky" || el.matches("dialog,[role$=dialog]");
}

/** Reports whether an element's tag, id or class matches `names`. */
function isNamedLike(el: Element, names = CONSENT_NAME): boolean {
  return names.test(`${el.localName} ${el.getAttribute("id")} ${el.getAttribute("class")}`);
}

/**
 * Returns the children near the start and the end of an element, which is where pages insert banners: all of up to 40,
 * the first 10 and last 30 of up to 200, and otherwise only the first and the last.
 */
function outerChildren(el: Element): Element[] {
  if (el.childElementCount > 200) return [el.firstElementChild, el.lastElementChild].filter((child) => child !== null);
  const children = childElements(el);
  return children.length > 40 ? [...children.slice(0, 10), ...children.slice(-30)] : children;
}

/** Returns the elements that may be banners. The search is breadth first, because banners are not deeply nested. */
function candidates(): Element[] {
  const found = isLarge(MAX_BANNER_ELEMENTS) ? [] : findFloats();
  const queue: Element[] = document.body ? [document.body] : [];
  for (const [index, el] of queue.entries()) {
    if (index === MAX_EXAMINED) break;
    queue.push(...outerChildren(el));
    // A frame's body may be nothing but the banner.
    const mayBeBanner = index === 0 ? window !== top && innerWidth > 0 : isNamedLike(el) || isOverlay(el);
    if (mayBeBanner) found.push(el);
  }
  return found.filter((el) => !el.getElementsByTagName("*")[MAX_BANNER_ELEMENTS]);
}

/**
 * Returns an element's text if it looks like a consent banner, or else "". A banner in a frame has the text "consent".
 */
function textOf(el: Element): string {
  const holdsFrame = isNamedLike(el) && findInside(el, 20, (inner) => isFrame(inner) && isShown(inner));
  if (holdsFrame) return "consent";
  // Reading the visible text of a long sidebar is slow, and its raw text shows that it has none of the words.
  const rawText = el.textContent;
  if (rawText.length > MAX_TEXT_LENGTH && !CONSENT_WORDS.test(rawText) && !isNamedLike(el)) return "";
  const text = shownText(el, MAX_TEXT_LENGTH);
  if (!CONSENT_WORDS.test(text) && !isNamedLike(el, VENDOR)) return "";
  const button = findInside(el, MAX_BANNER_ELEMENTS, (inner) => inner.matches(PRESSABLE) && isShown(inner));
  return button ? text : "";
}

let stateWithoutBanner = "";

/** Returns the text of all possible banners, or "". An `automatic` check skips a page that has already had input. */
export function bannerText(automatic: boolean): string {
  if (automatic && hasBeenPressed()) return "";
  // Nothing can have appeared if the document, its style sheets and its animations are as at a search that found nothing.
  const state = [currentStamp(), document.readyState, document.styleSheets.length].join();
  if (automatic && state === stateWithoutBanner && document.getAnimations().length === 0) return "";
  const all = [...new Set(candidates())];
  const text = all
    .filter((el) => !all.some((other) => other !== el && contains(other, el) && isShown(other)))
    .map(textOf)
    .join("");
  // A frame's content, and whether it shows, are not this document's changes.
  const isComplete = document.readyState === "complete" && window === top && window.length === 0;
  stateWithoutBanner = text === "" && isComplete ? state : "";
  return text;
}
