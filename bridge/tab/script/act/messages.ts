// Tells the host what the page's live regions and small fixed boxes show, whenever that changes.
// A toast may be gone before anyone reads the page. bridge/tab/message decides what is worth reporting.

import { forget } from "../dom/pass";
import { hasLetter, tidy } from "../dom/text";
import { closest, contains, findInside, isElement, isPageRoot, parentOf } from "../dom/tree";
import { type Visit, walk } from "../view/walk";
import { setTimer } from "./timers";

interface Line {
  text: string;
  /** Set if it may have been there for long, because its box has only now been noticed. */
  old: boolean;
}

interface Box {
  id: number;
  /** The lines that the host was last told of, joined, or null before the first reading. */
  reported: string | null;
  /** Until when it is read again and again, since it may be fading or sliding in. */
  watchUntil: number;
  /** The count of presses when it was last reported. */
  presses: number;
  /** Set once a fixed box has been clicked in, which makes it a panel and no message. */
  used: boolean;
}

export const ALERT = "[role=alert],[aria-live=assertive]";
export const LIVE = `${ALERT},[role=status],[role=log],[aria-live=polite],output`;
/** What a fixed box is, or holds, if it is there to be worked and not to be read in passing. */
const WORKED =
  "nav,textarea,select,input:not([type=hidden],[type=button]),dialog:modal,[aria-modal=true]," +
  "[role=dialog],[role=menu],[role=listbox],[role=tooltip],[role=navigation]";

const CHECK_MS = 60;
const WATCH_MS = 1000;
const FADE_IN_MS = 400;
/** A change this soon after a press may be its answer. */
const ANSWER_MS = 5000;
const LONGEST_TEXT = 1000;
const MOST_ELEMENTS = 300;
const MOST_BOXES = 60;
const MOST_TOUCHED = 1000;
/** How many of the latest changed elements are searched for boxes, and how many descendants of each. */
const MOST_SEARCHED = 40;
const SEARCH_SIZE = 30;

const binding = globalThis as { gatewayMessages?: (report: string) => void };
const boxes = new Map<Element, Box>();
/** The elements that have changed since the last check, and the nodes that were added or rewritten. */
const touched = new Set<Element>();
const written = new Set<Node>();
/** Set if changes have gone unrecorded, so that the whole document must be searched. */
let overflowed = false;
let dueAt = -Infinity;
let lastId = 0;
let presses = 0;
let pressedAt = -Infinity;

function schedule(): void {
  const now = performance.now();
  // A timer that is overdue has been cleared with the page's own.
  if (now < dueAt + WATCH_MS) return;
  dueAt = now + CHECK_MS;
  setTimer(() => {
    dueAt = -Infinity;
    checkBetweenCalls();
  }, CHECK_MS);
}

function touch(node: Node): void {
  const el = isElement(node) ? node : node instanceof ShadowRoot ? node.host : parentOf(node);
  if (el) touched.add(el);
}

export function noteMutations(records: MutationRecord[]): void {
  if (!binding.gatewayMessages || records.length === 0) return;
  for (const { target, addedNodes, type } of records) {
    overflowed ||= touched.size + written.size + addedNodes.length > MOST_TOUCHED;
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

function watch(el: Element): void {
  let box = boxes.get(el);
  if (!box) {
    const spare = boxes.size >= MOST_BOXES && ([...boxes].find(([, each]) => !each.reported) ?? [...boxes][0]);
    if (spare) boxes.delete(spare[0]);
    boxes.set(el, (box = { id: ++lastId, reported: null, watchUntil: 0, presses: -1, used: false }));
  }
  box.watchUntil = performance.now() + WATCH_MS;
}

/** Watches the boxes that the changed elements lie in or hold. */
function findBoxes(): void {
  if (overflowed) {
    for (const el of [...boxes.keys(), ...document.querySelectorAll(LIVE)]) watch(el);
    // Toasts are put at either end of the body.
    const outermost = [...(document.body?.children ?? [])];
    for (const el of [...outermost.slice(0, 3), ...outermost.slice(-5)]) touched.add(el);
  }
  const climbed = new Set<Element>();
  for (const start of touched) {
    for (let el = start.isConnected ? start : null; el && !climbed.has(el); el = parentOf(el)) {
      climbed.add(el);
      if (isBox(el)) watch(el);
    }
  }
  for (const el of [...touched].slice(-MOST_SEARCHED)) {
    if (!el.isConnected || isPageRoot(el)) continue;
    findInside(el, SEARCH_SIZE, (inner) => isBox(inner) && watch(inner));
    if (written.has(el)) for (const inner of el.querySelectorAll(LIVE)) watch(inner);
  }
}

/** Whether a fixed box that is no live region looks like a toast, or like the place where toasts are stacked. */
function mayHoldToasts(el: Element): boolean {
  if (el.matches(WORKED) || el.querySelector(WORKED)) return false;
  const { width, height } = el.getBoundingClientRect();
  return width * height < (innerWidth * innerHeight) / 2 || getComputedStyle(el).pointerEvents === "none";
}

function isWritten(node: Node): boolean {
  return written.has(node) || closest(parentOf(node), (el) => written.has(el)) !== null;
}

/** The lines that a person can read in a box, apart from those that only name controls. A large box has none. */
function linesIn(root: Element, firstReading: boolean): Line[] {
  const lines: Line[] = [];
  let line = { text: "", hasProse: false, written: false };
  let length = 0;
  let inButtons = 0;
  let inLinks = 0;
  const endLine = (): void => {
    if (line.hasProse) lines.push({ text: tidy(line.text).toWellFormed(), old: firstReading && !line.written });
    line = { text: "", hasProse: false, written: false };
  };
  const cross = ({ look, role }: Visit, step: number): void => {
    if (look.block) endLine();
    else if (look.display !== "inline" || look.tag === "br") line.text += " ";
    // A toast may itself be one large button.
    if (look.el === root || contains(look.el, root)) return;
    if (role === "button") inButtons += step;
    if (role === "link") inLinks += step;
  };
  walk(root, {
    get done() {
      return length > LONGEST_TEXT;
    },
    repeats: true,
    open: (visit) => cross(visit, 1),
    close: (visit) => cross(visit, -1),
    text(piece, _, from) {
      if (inButtons > 0) return;
      length += piece.trim().length;
      line.text += piece;
      line.hasProse ||= inLinks === 0 && hasLetter(piece);
      line.written ||= firstReading && isWritten(from);
    },
  });
  endLine();
  return length > LONGEST_TEXT ? [] : lines;
}

function isDrawn(el: Element): boolean {
  return el.isConnected && (el.checkVisibility() || getComputedStyle(el).display === "contents");
}

function read(el: Element, box: Box): void {
  const live = el.matches(LIVE);
  const isSmall = el.getElementsByTagName("*")[MOST_ELEMENTS] === undefined;
  const readable = !box.used && isSmall && isDrawn(el) && (live || (isBox(el) && mayHoldToasts(el)));
  const lines = readable ? linesIn(el, box.reported === null) : [];
  const joined = lines.map((line) => line.text).join("\n");
  if (joined !== (box.reported ?? "")) {
    const prompted = box.presses !== presses && performance.now() - pressedAt < ANSWER_MS;
    binding.gatewayMessages?.(
      JSON.stringify({ box: box.id, lines, live, alert: el.matches(ALERT), prompted, used: box.used }),
    );
    box.presses = presses;
  }
  box.reported = joined;
  if (!el.isConnected) boxes.delete(el);
  // A panel that has closed may open again with a message.
  if (!isDrawn(el)) box.used = false;
}

/** Reads the boxes that have changed, or with `all` every box that shows anything. */
function check(all: boolean): void {
  if (!binding.gatewayMessages) return;
  findBoxes();
  const now = performance.now();
  let watching = false;
  for (const [el, box] of boxes) {
    const isWatched = now < box.watchUntil;
    watching ||= isWatched;
    if (isWatched || !el.isConnected || (box.reported && (all || !isDrawn(el)))) read(el, box);
  }
  touched.clear();
  written.clear();
  overflowed = false;
  if (watching) schedule();
}

function checkBetweenCalls(): void {
  forget();
  check(false);
  forget();
}

/** Brings the host up to date, so that what it knows of messages agrees with what the present call reads. */
export function reportMessages(): void {
  check(true);
}

/** Reports at once what the timer would, so that a message is put down to the step that has brought it. */
export function reportChangedMessages(): void {
  if (touched.size > 0 || overflowed) checkBetweenCalls();
}

/** Whether a live region has just changed and has text, but is still transparent. Some toasts pause before they fade in. */
export function messageIsComing(): boolean {
  const changedSince = performance.now() - FADE_IN_MS;
  return [...boxes].some(([el, box]) => {
    const justChanged = box.watchUntil - WATCH_MS > changedSince;
    if (!justChanged || box.reported || !el.matches(LIVE) || !hasLetter(el.textContent)) return false;
    return el.checkVisibility() && !el.checkVisibility({ opacityProperty: true });
  });
}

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

/** A box can appear by its style alone. */
function noteAppearance({ target }: Event): void {
  if (!binding.gatewayMessages || !(target instanceof Element) || touched.size >= MOST_TOUCHED) return;
  touched.add(target);
  schedule();
}

/** `takeMutations` must pass on the mutations that have not been delivered yet. */
export function listenForMessages(takeMutations: () => void): void {
  for (const type of ["click", "keydown"]) addEventListener(type, notePress, true);
  for (const type of ["toggle", "animationstart", "animationend", "transitionend"])
    addEventListener(type, noteAppearance, true);
  // What came with the page, such as the answer to a form, was never a mutation.
  const searchAll = (): void => {
    overflowed = true;
    if (binding.gatewayMessages) schedule();
  };
  if (document.readyState === "loading") addEventListener("DOMContentLoaded", searchAll, { capture: true, once: true });
  else searchAll();
  // A page that shows a message and leaves at once may not get to run another timer.
  (globalThis as { navigation?: EventTarget }).navigation?.addEventListener("navigate", (event) => {
    if ((event as Event & { destination: { sameDocument: boolean } }).destination.sameDocument) return;
    takeMutations();
    checkBetweenCalls();
  });
}
