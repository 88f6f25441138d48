// Decides whether a hover may still open something. Submenus and tooltips often appear only after a delay, and the only
// sign of that delay is that the page sets a timer when the pointer arrives.

import { contains, descendants, isElement, parentOf, referenced } from "../dom/tree";
import { entryOf } from "../marks/refs";
import { pageTimers } from "./timers";

/** How long a timer gets to show something. Tooltips wait for up to 700 ms. */
const MAX_DELAY_MS = 850;
/** Replaces MAX_DELAY_MS for an element that says that it has a popup. */
const MAX_POPUP_DELAY_MS = 1500;
/** Timers that are set within this time count as following from the hover. A framework sets some only after a render. */
const TIMER_WINDOW_MS = 100;
const MAX_WATCHED = 200;

interface Hover {
  el: Element;
  at: number;
  timersBefore: number;
  hasTimer: boolean;
  /** The element that declares a closed popup, if any. */
  opener: Element | null;
  /** The elements near the target that were hidden, and those that have been added anywhere. */
  candidates: Element[];
}

let hover: Hover | undefined;

function isVisible(el: Element): boolean {
  return el.checkVisibility({ opacityProperty: true, visibilityProperty: true });
}

function hiddenNear(el: Element): Element[] {
  const near = [...referenced(el, "aria-controls"), ...referenced(el, "aria-describedby")];
  for (const each of descendants(parentOf(el) ?? el)) {
    if (near.length === MAX_WATCHED) break;
    near.push(each);
  }
  // A popup that has been open before often waits in a container at the end of the body.
  near.push(...[...document.querySelectorAll("body > *, body > * > *")].slice(-MAX_WATCHED));
  return near.filter((each) => !isVisible(each));
}

/** Notes the state of the page just before the pointer arrives on an element. */
export function beginHover(ref: number): void {
  const el = entryOf(ref)?.el;
  if (!el) return;
  const opener = el.matches("[aria-haspopup]:not([aria-haspopup=false],[aria-expanded=true])") ? el : null;
  const candidates = hiddenNear(el);
  hover = { el, opener, candidates, at: performance.now(), timersBefore: pageTimers(), hasTimer: false };
}

/** Notes the nodes that the page has added, any of which may be what the hover opens. */
export function noteAddedForHover(nodes: NodeList): void {
  if (hover && hover.candidates.length < 3 * MAX_WATCHED) hover.candidates.push(...[...nodes].filter(isElement));
}

export function endHover(): void {
  hover = undefined;
}

/** Reports whether an element lies over the page or is outside the target, unlike a row's own buttons on hover. */
function isPopup(el: Element, target: Element): boolean {
  if (!isVisible(el) || contains(el, target) || !(el as HTMLElement).innerText?.trim()) return false;
  return !contains(target, el) || el.getBoundingClientRect().bottom > target.getBoundingClientRect().bottom + 1;
}

/** Reports whether the page has set a timer for the hover, and has yet to show anything. */
export function hoverMayOpen(): boolean {
  if (!hover) return false;
  const { el, opener, candidates } = hover;
  const elapsed = performance.now() - hover.at;
  hover.hasTimer ||= pageTimers() > hover.timersBefore;
  if (!hover.hasTimer && elapsed > TIMER_WINDOW_MS) endHover();
  if (!hover?.hasTimer || elapsed > (opener ? MAX_POPUP_DELAY_MS : MAX_DELAY_MS)) return false;
  // An opener that keeps its state is believed over anything else that appears, such as its tooltip.
  const hasOpened = opener?.hasAttribute("aria-expanded")
    ? opener.getAttribute("aria-expanded") === "true"
    : candidates.some((candidate) => isPopup(candidate, el));
  if (hasOpened) endHover();
  return !hasOpened;
}
