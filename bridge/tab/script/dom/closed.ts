// Only the host can tell whether an element has a closed shadow root, at about 0.1 ms an element.
// So it is asked about every possible host on a small page, and elsewhere about those that give a sign.

import { canHost, isLarge, shadowOf } from "./tree";

const SMALL_PAGE = 200;
const MOST_AT_ONCE = 1000;
/** The smallest box, in pixels, that could show a few words. Icons are smaller. */
const ROOMY = { width: 48, height: 12 };
const MOST_ASKED_AGAIN = 30;

/** What each element looked like when it was asked about. It is asked about again if that changes. */
const asked = new WeakMap<Element, string>();
const suspects = new Set<Element>();
let askAll = false;
/** The empty boxes that this pass has asked about again. */
const askedAgain = new Set<Element>();

export function beginSuspecting(): void {
  askAll = !isLarge(SMALL_PAGE);
  askedAgain.clear();
}

/** A sign of a root, or "" if there is none. */
function sign(el: Element, tag: string): string {
  const custom = tag.includes("-");
  if (!custom && el.firstChild && (tag !== "div" || el.firstElementChild || (el.textContent ?? "").trim())) return "";
  if (custom && !el.matches(":defined")) return "";
  // An empty element that takes up room is showing something.
  const { offsetWidth, offsetHeight } = el as HTMLElement;
  const shows = offsetWidth > 0 && offsetHeight > 0;
  return custom || shows ? String(shows) : "";
}

/** A root can be attached at any time, and in an empty box of a fixed size that changes nothing that a script can see. */
function isRoomyAndEmpty(el: Element): boolean {
  const { offsetWidth, offsetHeight } = el as HTMLElement;
  return !el.firstElementChild && offsetWidth >= ROOMY.width && offsetHeight >= ROOMY.height && !el.textContent.trim();
}

/** `unslotted` says that a child of el is not rendered at all, which only a shadow root causes. */
export function suspectRoot(el: Element, tag: string, unslotted = false): void {
  if (!canHost(tag)) return;
  const ownSign = unslotted ? "unslotted" : sign(el, tag);
  if (!ownSign && !askAll) return;
  if (suspects.size >= MOST_AT_ONCE || shadowOf(el)) return;
  // The content of a new root nearly always changes its host's height.
  const state = `${ownSign} ${(el as HTMLElement).offsetHeight}`;
  const before = asked.get(el);
  if (before?.startsWith("unslotted")) return;
  if (before === state) {
    if (!ownSign || askedAgain.has(el) || askedAgain.size >= MOST_ASKED_AGAIN || !isRoomyAndEmpty(el)) return;
    askedAgain.add(el);
  }
  asked.set(el, state);
  suspects.add(el);
}

export function hasSuspects(): boolean {
  return suspects.size > 0;
}

export function takeSuspects(): Element[] {
  const taken = [...suspects];
  suspects.clear();
  return taken;
}
