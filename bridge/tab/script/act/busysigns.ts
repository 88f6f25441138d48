// Recognises the signs by which a page says that it is working: ARIA's busy state, progress bars, spinners and words.

import { tidy } from "../dom/text";
import { isElement, isLarge } from "../dom/tree";

const BUSY = "[aria-busy=true],[role=progressbar]:not([aria-valuenow]),progress:not([value])";
const BUSY_WORDS = /^(?:loading|please wait)\b.{0,30}$|^\p{L}+ing\b.{0,30}(?:…|\.\.\.)$/iu;
const SPINNER = /(?:^|[\s_-])(?:loading|loader|spinner)(?:$|[\s_-])/i;
const NAMED_PICTURE = "img[alt],:is(svg,[role=img],[role=status])[aria-label]";
const MAX_SIGN_ELEMENTS = 20;
const MAX_RING_SIZE = 48;
/** A document with more elements than this is not searched for busy words. */
const MAX_SEARCHED_ELEMENTS = 1500;

export function isVisible(el: Element): boolean {
  return el.checkVisibility({ opacityProperty: true, visibilityProperty: true });
}

export function isOnScreen(el: Element): boolean {
  const { top, bottom } = el.getBoundingClientRect();
  return bottom > 0 && top < innerHeight && isVisible(el);
}

export function isEndless(animation: Animation): boolean {
  return animation.effect?.getComputedTiming().endTime === Infinity;
}

export function targetOf(animation: Animation): Element | null {
  return (animation.effect as KeyframeEffect | null)?.target ?? null;
}

/** Reports whether a text is like "Loading" or "Saving…". */
export function saysBusy(text: string | null): boolean {
  return BUSY_WORDS.test(tidy(text));
}

/**
 * Reports whether a node is a visible loading indicator, by its markup or its words. An indicator is small: it has at
 * most 5 children and, if only its words identify it, under 10 descendants.
 */
export function isBusyIndicator(node: Node): boolean {
  const el = isElement(node) ? node : node.parentElement;
  if (!node.isConnected || !el || el.childElementCount > 5) return false;
  const looksBusy = el.matches(BUSY) || (el.getElementsByTagName("*").length < 10 && saysBusy(node.textContent));
  return looksBusy && isVisible(el) && !isScrolledOutOfList(el);
}

/** Reports whether an element lies beyond the end of a scrolling list, as the "Loading more…" of an endless list does. */
function isScrolledOutOfList(el: Element): boolean {
  const list = el.parentElement?.closest("[role=listbox],[role=menu],[role=tree]");
  return Boolean(list && el.getBoundingClientRect().top >= list.getBoundingClientRect().bottom);
}

/** Reports whether a picture is named like "Running…". */
function isBusyPicture(el: Element): boolean {
  return saysBusy(el.getAttribute("aria-label") ?? el.getAttribute("alt")) && isOnScreen(el);
}

/** Returns a small element and the elements inside it, as far as they match a selector. */
function matchesIn(node: Node, selector: string): Element[] {
  if (!isElement(node) || !node.isConnected || node.getElementsByTagName("*")[MAX_SIGN_ELEMENTS]) return [];
  return [...(node.matches(selector) ? [node] : []), ...node.querySelectorAll(selector)];
}

/** Reports whether a node that the page has added or changed is a sign of work, or is a small box around one. */
export function holdsBusySign(node: Node): boolean {
  const isSign = (el: Element): boolean => (el.matches(BUSY) ? isBusyIndicator(el) : isBusyPicture(el));
  return isBusyIndicator(node) || matchesIn(node, `${BUSY},${NAMED_PICTURE}`).some(isSign);
}

/** Reports whether a node holds a progress indicator that is the size of an icon, and has not begun to fill. */
export function holdsEmptyProgressRing(node: Node): boolean {
  const isRing = (el: Element): boolean => el.clientWidth <= MAX_RING_SIZE && isOnScreen(el);
  return matchesIn(node, '[role=progressbar][aria-valuenow="0"]').some(isRing);
}

export function isSpinner(animation: Animation): boolean {
  const el = targetOf(animation);
  return el !== null && isEndless(animation) && SPINNER.test(el.getAttribute("class") ?? "") && isOnScreen(el);
}

/** Reports whether the whole page or its main area is a loading indicator, or a part of it is marked as busy. */
export function hasBusyContainer(): boolean {
  return [...document.querySelectorAll("body,main,[aria-busy=true]")].some(isBusyIndicator);
}

/** Reports whether there is a loading indicator anywhere on the screen, however long it has been there. */
export function showsBusySign(): boolean {
  if ([...document.querySelectorAll(BUSY)].some(isOnScreen)) return true;
  if (!document.body || isLarge(MAX_SEARCHED_ELEMENTS)) return false;
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const text = walker.currentNode as Text;
    // "Loading dock" is a name, so the words alone do not do here.
    const isBusyText = text.length < 200 && /(?:…|\.\.\.|^\s*\p{L}+)\s*$/u.test(text.data) && saysBusy(text.data);
    if (isBusyText && text.parentElement && isOnScreen(text.parentElement)) return true;
  }
  return false;
}
