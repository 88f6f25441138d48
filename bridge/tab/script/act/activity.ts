// Watches the page's activity, so that the host can tell when the page has settled after an action. Changes that follow
// from the action are counted. Changes that the page was making anyway, such as a clock's, are not.

import { Events, hasListenerAbove } from "../dom/listeners";
import { tidy } from "../dom/text";
import { focused, onRoot, seenRoots, isElement, shadowOf } from "../dom/tree";
import { noteTextChanges } from "../marks/history";
import { listenForCauses, noteCallBegun, noteCallEnded, setActiveDropdown } from "../marks/inputs";
import { isSecret } from "../semantics/secrecy";
import {
  hasBusyContainer,
  holdsBusySign,
  holdsEmptyProgressRing,
  isEndless,
  isSpinner,
  showsBusySign,
  targetOf,
} from "./busysigns";
import { debounceState, endTyping, forgetTyping, noteTyping } from "./debounce";
import type { Debounce } from "./debounce";
import { dueTimers, hasShortTimeoutSince, untilNextTimeout } from "./due";
import { endHover, hoverMayOpen, noteAddedForHover } from "./hover";
import { listenForMessages, messageIsComing, noteMutations, reportChangedMessages } from "./messages";
import { nextFrame, nextTurn } from "./timers";
import { isEmptyAppShell, looksUndrawn, mayHoldApp } from "./undrawn";
import { mayRunByNextFrame, noteRequestsBeforeAction } from "./rendering";

/** One sample of the page's activity. */
export interface Pulse extends Debounce {
  /** How many changes have followed from the action, and how many of them came during this pulse. */
  changes: number;
  fresh: number;
  /** The time since the latest change, or the document's age if it has had none. */
  unchangedMs: number;
  /** Whether the tool call's input has added or removed elements. */
  changedElements: boolean;
  /** Whether a short animation that the action started is still running, or a message is about to fade in. */
  animating: boolean;
  /** Whether the page shows a loading indicator, or is an app that has not rendered anything yet. */
  busy: boolean;
  /** Whether it shows a sign that counts only while a server is known to be working: an older one, or a vague one. */
  mayBeBusy: boolean;
  /** Whether a new page or route looks as if its content were still to come. */
  undrawn: boolean;
  /** If it does, the time until its next timeout, which may bring that content. It is 0 if none is due. */
  drawsInMs: number;
  /** Whether a short timeout that the page has set since the action began has yet to fire. */
  reactionIsDue: boolean;
  /** Whether a timer that the page set at a hover may still open something. */
  opening: boolean;
  /** Whether the input went to a canvas, whose response is painted, and so is no change to the DOM. */
  onCanvas: boolean;
  /** The document's readyState, but "loading" until DOMContentLoaded. */
  state: string;
  /** The validation error that made the browser refuse to submit a form, or "". */
  refusedForm: string;
}

/** A node that has changed this many times outside an action is ticking, as a clock is. Its changes are ignored. */
const MIN_TICKS = 2;
/** Replaces MIN_TICKS while the page loads, when changes are expected. */
const MIN_TICKS_WHILE_LOADING = 4;
/** A node's count of ticks resets after this long without a change. */
const TICK_MEMORY_MS = 5000;

/** An animation that lasts longer than this is not waited for. */
const MAX_AWAITED_ANIMATION_MS = 3000;
const MAX_CHANGED = 500;
/** The properties whose transitions move nothing. */
const PAINT_ONLY = /color|shadow|border|outline|background|fill|stroke|decoration|filter/;
/** A page counts as changing for this long after a change. */
const RECENT_CHANGE_MS = 400;
const SIGN_MEMORY_MS = 20_000;

const ticks = new WeakMap<Node, { count: number; at: number }>();
/** The nodes that the current tool call has added or changed. No more are added once there are MAX_CHANGED. */
const changed = new Set<Node>();
/** The animations that were already running when the action began. */
let oldAnimations = new Set<Animation>();
let mode: "loading" | "idle" | "acting" = "loading";
let changes = 0;
let removals = 0;
let changedElements = false;
let stamp = 0;
/** When the page last scrolled or changed an inline style, either of which may move an element. */
let movedAt = -Infinity;
let parsed = document.readyState !== "loading";
let refusedForm = "";
/** Whether any of the page's listeners may have run for this call's input. Until then, no script can be reacting. */
let listenerMayHaveRun = false;
let actionBeganAt = 0;
let onCanvas = false;
let latestSign: { node: WeakRef<Node>; at: number } | undefined;
/** When any node but a ticker last changed, in any mode, and when a pulse last found that nothing was changing. */
let changedAt = -Infinity;
let quietAt = -Infinity;

/** Updates a node's count of ticks, and reports whether this change should count as the page's reaction. */
function countsAsChange(node: Node, now: number): boolean {
  const before = ticks.get(node);
  const count = before && now - before.at < TICK_MEMORY_MS ? before.count : 0;
  const ticking = count >= (mode === "loading" ? MIN_TICKS_WHILE_LOADING : MIN_TICKS);
  // A change during an action is no evidence of ticking, but it keeps a known ticker from being forgotten.
  const isTick = mode !== "acting" || ticking;
  if (isTick && before?.at !== now) ticks.set(node, { count: count + 1, at: now });
  return !ticking && mode !== "idle";
}

/** Reports whether a node has recently kept changing by itself, as a clock does. */
export function isTicking(node: Node): boolean {
  const seen = ticks.get(node);
  return seen !== undefined && seen.count >= MIN_TICKS && performance.now() - seen.at < TICK_MEMORY_MS;
}

function handleMutations(records: MutationRecord[]): void {
  const now = performance.now();
  if (records.length > 0) stamp++;
  noteMutations(records);
  noteTextChanges(records);
  for (const { target, addedNodes, removedNodes, attributeName, type } of records) {
    if (attributeName === "style") movedAt = now;
    if (!isTicking(target)) changedAt = now;
    if (!countsAsChange(target, now)) continue;
    changes++;
    changedElements ||= type === "childList" && [...addedNodes, ...removedNodes].some(isElement);
    noteAddedForHover(addedNodes);
    if (addedNodes.length === 0 && removedNodes[0]?.textContent?.trim()) removals++;
    if (changed.size >= MAX_CHANGED) continue;
    for (const added of addedNodes) changed.add(added);
    // An attribute change counts for an element with under 10 children, but not for a large container.
    const restyledSmallElement = type === "attributes" && (target as Element).childElementCount < 10;
    if (type === "characterData" || restyledSmallElement) changed.add(target);
  }
}

const observer = new MutationObserver(handleMutations);

function observe(root: Node): void {
  observer.observe(root, {
    subtree: true,
    childList: true,
    attributes: true,
    characterData: true,
    characterDataOldValue: true,
  });
}

function noteEvent(event: Event): void {
  const now = performance.now();
  stamp++;
  if (event.type === "scroll") movedAt = now;
  if (event.target instanceof Node && countsAsChange(event.target, now)) changes++;
}

/**
 * Records a form submission that the browser refused. A page's own call of checkValidity() fires the same event, and is
 * ignored.
 */
function noteInvalid(event: Event): void {
  const field = event.target as HTMLInputElement;
  if (mode !== "acting" || refusedForm) return;
  const name = tidy(field.labels?.[0]?.textContent ?? field.getAttribute("aria-label") ?? field.name);
  const reason = `${JSON.stringify(name)} is invalid${isSecret(field) ? "" : `: ${field.validationMessage}`}`;
  const hadFocus = focused() === field;
  queueMicrotask(() => {
    // A microtask runs during the dispatch only if no script has caused the event.
    const firedByBrowser = event.eventPhase !== Event.NONE;
    // When it refuses a script's requestSubmit(), the browser marks the field and moves the focus there.
    const refusedToScript = !hadFocus && focused() === field && field.matches(":user-invalid");
    if (firedByBrowser || refusedToScript) refusedForm ||= reason;
  });
}

/**
 * Records whether an event at `el` may reach a listener. A null element, or one in a shadow root, is assumed to. The
 * flag stays set for the rest of the call, because a listener may add others that the host has not reported.
 */
function noteListeners(el: Element | null, kinds: number): void {
  listenerMayHaveRun ||= !el || el.getRootNode() !== document || hasListenerAbove(el, kinds);
}

const EDITING_EVENTS = Events.key | Events.focus | Events.edit;

/** Reports whether a field can be edited without any of the page's listeners running. */
export function editsUnobserved(field: Element): boolean {
  noteListeners(field, EDITING_EVENTS);
  return !listenerMayHaveRun;
}

function noteInput(event: Event): void {
  const { target, type } = event;
  if (mode !== "acting" || !(target instanceof Element)) return;
  const isPointer = type === "pointerdown" || type === "click";
  if (isPointer || type === "keydown") onCanvas = target.localName === "canvas";
  const allEvents = ~0;
  noteListeners(target.shadowRoot ? null : target, isPointer ? allEvents : EDITING_EVENTS);
  if (listenerMayHaveRun && (type === "keydown" || type === "input")) noteTyping(event);
}

/** Adds the event listeners. It is called again for each action, because document.open() drops all listeners. */
function listen(): void {
  for (const type of ["input", "change", "scroll", "toggle"]) {
    addEventListener(type, noteEvent, { capture: true, passive: true });
  }
  for (const type of ["input", "keydown", "focusin", "pointerdown", "click"]) addEventListener(type, noteInput, true);
  listenForCauses();
  addEventListener("invalid", noteInvalid, true);
}

/** Starts watching the page. It is called once, at the document's start. */
export function startWatching(): void {
  listen();
  listenForMessages(currentStamp);
  onRoot(observe);
  // Mutations are observed only after parsing, since the parser would produce a record for every node.
  const start = (): void => {
    parsed = true;
    observe(document);
  };
  if (parsed) start();
  else addEventListener("DOMContentLoaded", start, { capture: true, once: true });
}

function runningAnimations(): Animation[] {
  const roots = seenRoots();
  // Only the first 200 roots are examined, which bounds the cost on a page with many shadow roots.
  return roots
    .slice(0, 200)
    .flatMap((root) => root.getAnimations())
    .filter((animation) => animation.playState === "running");
}

/** Reports whether an element shows nothing that a view has, and is in no pointer's way, as a button's ripple is. */
function isDecoration(el: Element | null): boolean {
  if (!el || el.firstElementChild || el.textContent.trim() || !el.matches("div,span")) return false;
  return !shadowOf(el) && getComputedStyle(el).pointerEvents === "none";
}

function changesLayout(animation: Animation): boolean {
  const onlyPaints = animation instanceof CSSTransition && PAINT_ONLY.test(animation.transitionProperty);
  return !onlyPaints && !isDecoration(targetOf(animation));
}

/** Reports whether anything on the page may be moving, so that it is worth comparing positions across frames. */
export function mayBeMoving(): boolean {
  // A script that moves an element does so in every frame, and 60 ms covers the last few frames.
  return performance.now() - movedAt < 60 || runningAnimations().some(changesLayout);
}

/** Reports whether `el` or one of its ancestors has an animation that never ends. */
export function isInEndlessAnimation(el: Element): boolean {
  return runningAnimations().some(
    (animation) => isEndless(animation) && (animation.effect as KeyframeEffect).target?.contains(el),
  );
}

/** Starts attributing changes to an action. `first` is set for the first action of a tool call. */
export function beginAction(first: boolean): void {
  handleMutations(observer.takeRecords());
  listen();
  observe(document);
  mode = "acting";
  changes = 0;
  oldAnimations = new Set(runningAnimations());
  refusedForm = "";
  onCanvas = false;
  actionBeganAt = performance.now();
  noteRequestsBeforeAction();
  forgetTyping();
  listenerMayHaveRun &&= !first;
  noteListeners(focused(), EDITING_EVENTS);
  setActiveDropdown(null);
  if (!first) return;
  noteCallBegun();
  changed.clear();
  removals = 0;
  changedElements = false;
}

/** Stops attributing changes to an action. */
export function endAction(): void {
  mode = "idle";
  noteCallEnded();
  endHover();
  oldAnimations.clear();
}

/** Returns the nodes that the current tool call has added or changed. */
export function changedNodes(): Iterable<Node> {
  return changed;
}

/** Reports whether the current tool call has removed any text from the document. */
export function hasRemoved(): boolean {
  return removals > 0;
}

/** Returns a number that increases with each DOM mutation and each input, change, scroll or toggle event. */
export function currentStamp(): number {
  handleMutations(observer.takeRecords());
  return stamp;
}

function readyState(): string {
  return parsed || document.readyState === "complete" ? document.readyState : "loading";
}

/** Reports whether a sign of work that an earlier tool call has met a short while ago is still there. */
function showsEarlierBusySign(): boolean {
  const node = latestSign && performance.now() - latestSign.at < SIGN_MEMORY_MS && latestSign.node.deref();
  return Boolean(node && holdsBusySign(node));
}

/** Reports whether the page shows a sign of work that has come with its loading, or with the current tool call. */
function showsNewBusySign(started: Animation[]): boolean {
  const sign = [...changed].find(holdsBusySign);
  if (sign) latestSign = { node: new WeakRef(sign), at: performance.now() };
  if (sign || started.some(isSpinner)) return true;
  return mode === "loading" && (isEmptyAppShell() || hasBusyContainer());
}

/**
 * Waits for the next animation frame, unless the input has only changed texts and attributes, and nothing of the page's
 * is left to run by then.
 */
async function awaitResponse(): Promise<void> {
  const needsFrame = (): boolean =>
    mode !== "acting" || changes === 0 || changedElements || window.length > 0 || window !== top || mayRunByNextFrame();
  if (!needsFrame()) {
    await nextTurn();
    if (!needsFrame()) return;
  }
  await nextFrame();
}

/**
 * Waits for one animation frame or one turn of the event loop, and returns a sample of the page's activity. `arrived`
 * says that the action has led to a new page or route.
 */
export async function pulse(wait: "frame" | "turn", arrived: boolean): Promise<Pulse> {
  handleMutations(observer.takeRecords());
  const before = changes;
  const beganAt = performance.now();
  endTyping();
  // After a key or a click, an attached browser delays timers until the next frame. That makes even a turn slow, so the
  // turn is skipped if none of the page's listeners can have run.
  if (wait === "frame") await awaitResponse();
  else if (listenerMayHaveRun) await nextTurn();
  reportChangedMessages();
  const running = runningAnimations();
  const started = running.filter((animation) => !oldAnimations.has(animation));
  const endsSoon = (animation: Animation): boolean =>
    Number(animation.effect?.getComputedTiming().endTime) <= MAX_AWAITED_ANIMATION_MS;
  const timers = dueTimers(beganAt);
  if (changes === before) quietAt = performance.now();
  const undrawn = arrived && looksUndrawn(running);
  return {
    changes,
    fresh: changes - before,
    unchangedMs: Math.round(performance.now() - Math.max(changedAt, 0)),
    changedElements,
    animating: started.filter(changesLayout).some(endsSoon) || (changes > 0 && messageIsComing()),
    busy: showsNewBusySign(started),
    mayBeBusy: showsEarlierBusySign() || [...changed].some(holdsEmptyProgressRing),
    undrawn,
    drawsInMs: undrawn ? untilNextTimeout(timers) : 0,
    reactionIsDue: mode === "acting" && hasShortTimeoutSince(timers, actionBeganAt),
    ...debounceState(timers),
    opening: hoverMayOpen(),
    onCanvas,
    state: readyState(),
    refusedForm,
  };
}

/** What a document is doing, whichever call has started it. */
export interface Work {
  loading: boolean;
  /** Whether anything but a ticker has just changed. */
  changing: boolean;
  busy: boolean;
  undrawn: boolean;
  /** The time until the next timeout that does not repeat, or 0 if none is due. */
  timerInMs: number;
}

/** Returns what the document is doing, without waiting. */
export function work(): Work {
  handleMutations(observer.takeRecords());
  const now = performance.now();
  // What came before a quiet pulse has had its effect.
  const recently = Math.max(now - RECENT_CHANGE_MS, quietAt);
  const running = runningAnimations();
  return {
    loading: readyState() === "loading",
    changing: changedAt > recently,
    busy: running.some(isSpinner) || showsEarlierBusySign() || isEmptyAppShell() || showsBusySign(),
    undrawn: looksUndrawn(running),
    timerInMs: mayHoldApp() ? untilNextTimeout(dueTimers(recently)) : 0,
  };
}
