// Reports the text of live regions and small fixed boxes to the host whenever it changes, because a toast may be gone
// before anyone reads the page. bridge/tab/message decides which reports reach the caller.

import { clearPassCaches } from "../dom/pass";
import { hasLetter, tidy } from "../dom/text";
import { closest, contains, findInside, isElement, isPageRoot, parentOf } from "../dom/tree";
import { type Visit, walk } from "../view/walk";
import { setTimer } from "./timers";

interface Line {
  text: string;
  /** Set if the line may have been there for a long time, because its box has only just been noticed. */
  old: boolean;
}

/** The state of a watched element: a live region, or a fixed element that may hold toasts. */
interface Box {
  id: number;
  /** The text that was last reported to the host, or null before the first reading. */
  reported: string | null;
  /** Until this time the box is polled, since it may be fading or sliding in. */
  watchUntil: number;
  /** The value of `presses` when the box was last reported. */
  presses: number;
  /** Set once someone has clicked in a fixed box, which shows that it is a panel and not a message. */
  used: boolean;
}

/** Selectors for urgent live regions, and for all live regions. */
export const ALERT = "[role=alert],[aria-live=assertive]";
export const LIVE = `${ALERT},[role=status],[role=log],[aria-live=polite],output`;
/** A fixed box that matches or contains one of these is an interactive panel, and not a message. */
const INTERACTIVE =
  "nav,textarea,select,input:not([type=hidden],[type=button]),dialog:modal,[aria-modal=true]," +
  "[role=dialog],[role=menu],[role=listbox],[role=tooltip],[role=navigation]";

/** A changed box is read every CHECK_MS for WATCH_MS. */
const CHECK_MS = 60;
const WATCH_MS = 1000;
/** How long after a change a transparent live region is still expected to fade in. */
const FADE_IN_MS = 400;
/** A change this soon after a press may be the page's response to it. */
const RESPONSE_WINDOW_MS = 5000;
const MAX_TEXT_LENGTH = 1000;
/** A box with more descendants than this is not read. */
const MAX_ELEMENTS = 300;
const MAX_BOXES = 60;
const MAX_TOUCHED = 1000;
/** How many of the most recently changed elements are searched for boxes inside them. */
const MAX_SEARCHED = 40;
const MAX_DESCENDANTS_SEARCHED = 30;

/** The host defines this function in the isolated world. Without it, nothing is watched. */
const binding = globalThis as { gatewayMessages?: (report: string) => void };
const boxes = new Map<Element, Box>();
/** The elements that have changed since the last check. */
const touched = new Set<Element>();
/** The nodes that have been added or rewritten since the last check. */
const written = new Set<Node>();
/** Set if some changes were not recorded. The next check then searches the likely places (see findBoxes). */
let overflowed = false;
let dueAt = -Infinity;
let lastId = 0;
/** How many clicks and Enter keys the document has had. */
let presses = 0;
let pressedAt = -Infinity;

/** Schedules a check, unless one is already due. */
function schedule(): void {
  const now = performance.now();
  // A timer that is long overdue was cancelled by stopTimers, and must be set again.
  if (now < dueAt + WATCH_MS) return;
  dueAt = now + CHECK_MS;
  setTimer(() => {
    dueAt = -Infinity;
    checkBetweenCalls();
  }, CHECK_MS);
}

function touch(node: Node): void {
  const changed = node instanceof ShadowRoot ? node.host : node;
  const el = isElement(changed) ? changed : parentOf(changed);
  if (el) touched.add(el);
}

/** Records which elements have changed, and schedules a check. */
export function noteMutations(records: MutationRecord[]): void {
  if (!binding.gatewayMessages || records.length === 0) return;
  for (const { target, addedNodes, type } of records) {
    overflowed ||= touched.size + written.size + addedNodes.length > MAX_TOUCHED;
    if (overflowed) break;
    touch(target);
    if (type === "characterData") written.add(target);
    for (const added of addedNodes) {
      written.add(added);
      touch(added);
    }
  }
  schedule();
}

function isBox(el: Element): boolean {
  return !isPageRoot(el) && (el.matches(LIVE) || getComputedStyle(el).position === "fixed");
}

/** Starts or extends the polling of a box. If there are too many boxes, it evicts an empty one, or else the oldest. */
function watch(el: Element): void {
  let box = boxes.get(el);
  if (!box) {
    const evicted = boxes.size >= MAX_BOXES && ([...boxes].find(([, each]) => !each.reported) ?? [...boxes][0]);
    if (evicted) boxes.delete(evicted[0]);
    lastId++;
    box = { id: lastId, reported: null, watchUntil: 0, presses: -1, used: false };
    boxes.set(el, box);
  }
  box.watchUntil = performance.now() + WATCH_MS;
}

/** Watches the boxes around and inside the changed elements. */
function findBoxes(): void {
  if (overflowed) {
    for (const el of [...boxes.keys(), ...document.querySelectorAll(LIVE)]) watch(el);
    // Pages insert toasts at the start or the end of the body.
    const outermost = [...(document.body?.children ?? [])];
    for (const el of [...outermost.slice(0, 3), ...outermost.slice(-5)]) touched.add(el);
  }
  const visited = new Set<Element>();
  for (const start of touched) {
    for (let el = start.isConnected ? start : null; el && !visited.has(el); el = parentOf(el)) {
      visited.add(el);
      if (isBox(el)) watch(el);
    }
  }
  for (const el of [...touched].slice(-MAX_SEARCHED)) {
    if (!el.isConnected || isPageRoot(el)) continue;
    findInside(el, MAX_DESCENDANTS_SEARCHED, (inner) => {
      if (isBox(inner)) watch(inner);
      return false;
    });
    if (written.has(el)) {
      for (const inner of el.querySelectorAll(LIVE)) watch(inner);
    }
  }
}

/**
 * Reports whether a fixed box that is not a live region looks like a toast, or like a container for toasts. It must not
 * be interactive, and must either cover under half of the viewport or let clicks pass through.
 */
function mayHoldToasts(el: Element): boolean {
  if (el.matches(INTERACTIVE) || el.querySelector(INTERACTIVE)) return false;
  const { width, height } = el.getBoundingClientRect();
  return width * height < (innerWidth * innerHeight) / 2 || getComputedStyle(el).pointerEvents === "none";
}

function isWritten(node: Node): boolean {
  return written.has(node) || closest(parentOf(node), (el) => written.has(el)) !== null;
}

/**
 * Returns the visible lines of a box, without the text of buttons and without lines whose only words are in links.
 * Returns no lines if the box has more than MAX_TEXT_LENGTH characters.
 */
function linesIn(root: Element, firstReading: boolean): Line[] {
  const lines: Line[] = [];
  let line = { text: "", hasProse: false, isNew: false };
  let length = 0;
  let inButtons = 0;
  let inLinks = 0;
  const endLine = (): void => {
    if (line.hasProse) lines.push({ text: tidy(line.text).toWellFormed(), old: firstReading && !line.isNew });
    line = { text: "", hasProse: false, isNew: false };
  };
  const crossEdge = ({ look, role }: Visit, step: number): void => {
    if (look.block) endLine();
    else if (look.display !== "inline" || look.tag === "br") line.text += " ";
    // A toast may itself be one large button.
    if (look.el === root || contains(look.el, root)) return;
    if (role === "button") inButtons += step;
    if (role === "link") inLinks += step;
  };
  walk(root, {
    get done() {
      return length > MAX_TEXT_LENGTH;
    },
    wantsAllText: true,
    open: (visit) => crossEdge(visit, 1),
    close: (visit) => crossEdge(visit, -1),
    text(piece, _, from) {
      if (inButtons > 0) return;
      length += piece.trim().length;
      line.text += piece;
      line.hasProse ||= inLinks === 0 && hasLetter(piece);
      line.isNew ||= firstReading && isWritten(from);
    },
  });
  endLine();
  return length > MAX_TEXT_LENGTH ? [] : lines;
}

function isDrawn(el: Element): boolean {
  return el.isConnected && (el.checkVisibility() || getComputedStyle(el).display === "contents");
}

/** Reads a box, and reports it to the host if its text has changed. */
function readBox(el: Element, box: Box): void {
  const live = el.matches(LIVE);
  const isSmall = el.getElementsByTagName("*")[MAX_ELEMENTS] === undefined;
  const readable = !box.used && isSmall && isDrawn(el) && (live || (isBox(el) && mayHoldToasts(el)));
  const lines = readable ? linesIn(el, box.reported === null) : [];
  const joined = lines.map((line) => line.text).join("\n");
  if (joined !== (box.reported ?? "")) {
    const prompted = box.presses !== presses && performance.now() - pressedAt < RESPONSE_WINDOW_MS;
    const report = { box: box.id, lines, live, alert: el.matches(ALERT), prompted, used: box.used };
    binding.gatewayMessages?.(JSON.stringify(report));
    box.presses = presses;
  }
  box.reported = joined;
  if (!el.isConnected) boxes.delete(el);
  // A panel that has closed may open again with a message.
  if (!isDrawn(el)) box.used = false;
}

/** Reads the boxes that may have changed. If `all` is set, it also reads every box that has text. */
function checkBoxes(all: boolean): void {
  if (!binding.gatewayMessages) return;
  findBoxes();
  const now = performance.now();
  let watching = false;
  for (const [el, box] of boxes) {
    const isWatched = now < box.watchUntil;
    watching ||= isWatched;
    if (isWatched || !el.isConnected || (box.reported && (all || !isDrawn(el)))) readBox(el, box);
  }
  touched.clear();
  written.clear();
  overflowed = false;
  if (watching) schedule();
}

/** Runs a check outside a pass (see dom/pass.ts), clearing the per-pass caches before and after. */
function checkBetweenCalls(): void {
  clearPassCaches();
  checkBoxes(false);
  clearPassCaches();
}

/** Reports all pending messages, so that the host's log agrees with what the current call reads. */
export function reportMessages(): void {
  checkBoxes(true);
}

/** Runs a pending check now, so that a message is attributed to the step that caused it. */
export function reportChangedMessages(): void {
  if (touched.size > 0 || overflowed) checkBetweenCalls();
}

/** Reports whether a live region has just got text but is still transparent. Some toasts pause before they fade in. */
export function messageIsComing(): boolean {
  const changedSince = performance.now() - FADE_IN_MS;
  return [...boxes].some(([el, box]) => {
    const justChanged = box.watchUntil - WATCH_MS > changedSince;
    if (!justChanged || box.reported || !el.matches(LIVE) || !hasLetter(el.textContent)) return false;
    return el.checkVisibility() && !el.checkVisibility({ opacityProperty: true });
  });
}

/** Counts a click or an Enter key, and marks a fixed box in which it happened as a panel. */
function notePress(event: Event): void {
  if (event instanceof KeyboardEvent && event.key !== "Enter") return;
  presses++;
  pressedAt = performance.now();
  const path = event.composedPath();
  for (const [el, box] of boxes) {
    if (!box.reported || el.matches(LIVE) || el.querySelector(LIVE) || !path.includes(el)) continue;
    box.used = true;
    touched.add(el);
    schedule();
  }
}

/** Handles a transition, an animation or a toggle, any of which can reveal a box without a mutation. */
function noteAppearance({ target }: Event): void {
  if (!binding.gatewayMessages || !(target instanceof Element) || touched.size >= MAX_TOUCHED) return;
  touched.add(target);
  schedule();
}

/** Starts watching for messages. `takeMutations` must deliver any pending mutation records to noteMutations. */
export function listenForMessages(takeMutations: () => void): void {
  for (const type of ["click", "keydown"]) addEventListener(type, notePress, true);
  for (const type of ["toggle", "animationstart", "animationend", "transitionend"]) {
    addEventListener(type, noteAppearance, true);
  }
  // A message in the page's initial HTML, such as the response to a form, causes no mutation.
  const searchAll = (): void => {
    overflowed = true;
    if (binding.gatewayMessages) schedule();
  };
  if (document.readyState === "loading") addEventListener("DOMContentLoaded", searchAll, { capture: true, once: true });
  else searchAll();
  // A page that shows a message and navigates at once may never run another timer.
  const { navigation } = globalThis as { navigation?: Navigation };
  navigation?.addEventListener("navigate", (event) => {
    if (event.destination.sameDocument) return;
    takeMutations();
    checkBetweenCalls();
  });
}
