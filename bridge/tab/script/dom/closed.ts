// Collects "suspects": elements that may have a closed shadow root. Only the host can check, at about 0.1 ms an
// element. So on a small page every possible shadow host is a suspect, and on a larger page only those with evidence of
// a root.

import { canHostShadow, isLarge, isPlayerTag, shadowOf } from "./tree";

const MAX_SMALL_PAGE_ELEMENTS = 200;
const MAX_SUSPECTS = 1000;
/** The smallest box, in pixels, that could show a few words. Icons are smaller. */
const MIN_TEXT_BOX = { width: 48, height: 12 };
const MAX_RECHECKS = 30;

/** Each element's state when it was last checked. It becomes a suspect again if that changes. */
const checkedStates = new WeakMap<Element, string>();
const suspects = new Set<Element>();
let suspectAll = false;
/** The unchanged empty boxes that have become suspects again in this pass. */
const rechecked = new Set<Element>();

/** Resets the per-pass state. */
export function beginSuspectSearch(): void {
  suspectAll = !isLarge(MAX_SMALL_PAGE_ELEMENTS);
  rechecked.clear();
}

/** Returns a string that describes the evidence for a shadow root, or "" if there is none. */
function evidenceOf(el: Element, tag: string): string {
  const isCustom = tag.includes("-");
  const isCandidate = isCustom ? el.matches(":defined") : isEmpty(el, tag);
  if (!isCandidate) return "";
  // An empty element that takes up room is showing something.
  const { offsetWidth, offsetHeight } = el as HTMLElement;
  const takesRoom = offsetWidth > 0 && offsetHeight > 0;
  // A custom element is always a suspect. Its evidence is "true" or "false", so that gaining a size is a change.
  return isCustom || takesRoom ? String(takesRoom) : "";
}

/** Reports whether an element has no children, or is a div with nothing but white space. */
function isEmpty(el: Element, tag: string): boolean {
  if (!el.firstChild) return true;
  return tag === "div" && !el.firstElementChild && !(el.textContent ?? "").trim();
}

/**
 * Reports whether an element must be rechecked even though it looks unchanged. Attaching a root to an empty box of a
 * fixed size changes nothing that a script can observe.
 */
function isLargeEmptyBox(el: Element): boolean {
  const { offsetWidth, offsetHeight } = el as HTMLElement;
  return (
    !el.firstElementChild &&
    offsetWidth >= MIN_TEXT_BOX.width &&
    offsetHeight >= MIN_TEXT_BOX.height &&
    !el.textContent.trim()
  );
}

/** Adds a video or an audio player to the suspects, once, if the browser draws controls for it. */
function suspectPlayer(player: Element): void {
  if (!player.hasAttribute("controls") || checkedStates.has(player)) return;
  checkedStates.set(player, "controls");
  suspects.add(player);
}

/**
 * Adds an element to the suspects if it may have a closed shadow root. `unslotted` says that one of its children is not
 * rendered at all, which only a shadow root causes.
 */
export function suspectRoot(el: Element, tag: string, unslotted = false): void {
  if (isPlayerTag(tag)) suspectPlayer(el);
  if (!canHostShadow(tag)) return;
  const evidence = unslotted ? "unslotted" : evidenceOf(el, tag);
  if (!evidence && !suspectAll) return;
  if (suspects.size >= MAX_SUSPECTS || shadowOf(el)) return;
  // The content of a new root nearly always changes its host's height.
  const state = `${evidence} ${(el as HTMLElement).offsetHeight}`;
  const before = checkedStates.get(el);
  if (before?.startsWith("unslotted")) return;
  if (before === state) {
    if (!evidence || rechecked.has(el) || rechecked.size >= MAX_RECHECKS || !isLargeEmptyBox(el)) return;
    rechecked.add(el);
  }
  checkedStates.set(el, state);
  suspects.add(el);
}

export function hasSuspects(): boolean {
  return suspects.size > 0;
}

/** Returns the suspects and clears the list. */
export function takeSuspects(): Element[] {
  const taken = [...suspects];
  suspects.clear();
  return taken;
}

/** Is takeSuspects, but leaves the players. The browser's own shadow roots show only when a node is described singly. */
export function takeSuspectedHosts(): Element[] {
  const hosts = [...suspects].filter((el) => !isPlayerTag(el.localName));
  for (const host of hosts) suspects.delete(host);
  return hosts;
}
