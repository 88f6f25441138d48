// Only the host can tell whether an element has a closed shadow root, at about 0.1 ms an element.
// So it is asked about every possible host on a small page, and elsewhere about those that give a sign.

import { canHost, isLarge, shadowOf } from "./tree";

const SMALL_PAGE = 200;
const MOST_AT_ONCE = 1000;

/** What each element looked like when it was asked about. It is asked about again if that changes. */
const asked = new WeakMap<Element, string>();
const suspects: Element[] = [];
let askAll = false;

export function beginSuspecting(): void {
  askAll = !isLarge(SMALL_PAGE);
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

/** `unslotted` says that a child of el is not rendered at all, which only a shadow root causes. */
export function suspectRoot(el: Element, tag: string, unslotted = false): void {
  if (!canHost(tag)) return;
  const state = unslotted ? "unslotted" : sign(el, tag);
  if (!state && !askAll) return;
  const before = asked.get(el);
  if (before === state || before === "unslotted" || suspects.length >= MOST_AT_ONCE || shadowOf(el)) return;
  asked.set(el, state);
  suspects.push(el);
}

export function hasSuspects(): boolean {
  return suspects.length > 0;
}

export function takeSuspects(): Element[] {
  return suspects.splice(0);
}
