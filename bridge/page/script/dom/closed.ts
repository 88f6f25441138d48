// Only the host can tell whether an element has a closed shadow root, at about 0.1 ms an element.
// So it is asked about every possible host on a small page, and elsewhere about those that give a sign.

import { shadowOf } from "./tree";

const HOSTS = new Set("article aside blockquote body div footer h1 h2 h3 h4 h5 h6 header main nav p section span".split(" "));
const SMALL_PAGE = 200;
const MOST_AT_ONCE = 1000;

/** What each element looked like when it was asked about. It is asked about again if that changes. */
const asked = new WeakMap<Element, string>();
const suspects: Element[] = [];
let askAll = false;

export function beginSuspecting(): void {
  askAll = !document.getElementsByTagName("*")[SMALL_PAGE];
}

/** A sign of a root, or "" if there is none. */
function sign(el: Element, tag: string): string {
  const custom = tag.includes("-");
  if (!custom && el.firstElementChild) return "";
  if (!custom && el.firstChild && (tag !== "div" || (el.textContent ?? "").trim())) return "";
  if (custom && !el.matches(":defined")) return "";
  // An empty element that takes up room is showing something.
  const height = (el as HTMLElement).offsetHeight;
  return custom || height > 0 ? String(height > 0) : "";
}

/** `unslotted` says that a child of el is not rendered at all, which only a shadow root causes. */
export function suspectRoot(el: Element, unslotted = false): void {
  const tag = el.localName;
  if (!HOSTS.has(tag) && !tag.includes("-")) return;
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
