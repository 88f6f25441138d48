// What the page is doing, told apart from what it was doing anyway.

import { Hears, heardAbove } from "../dom/listeners";
import { forget } from "../dom/pass";
import { tidy } from "../dom/text";
import { focused, isElement, onRoot, seenRoots } from "../dom/tree";
import { noteTextChanges } from "../marks/history";
import { listenForCauses, noteCallBegun, noteCallEnded, noteChoosing } from "../marks/inputs";
import { isSecret } from "../semantics/secrecy";
import { listenForMessages, messageIsComing, noteMutations, reportChangedMessages } from "./messages";
import { clearTimers, pageTimers, setTimer } from "./timers";

export interface Pulse {
  /** How many changes have followed from the action, and how many of them came during this pulse. */
  changes: number;
  fresh: number;
  animating: boolean;
  /** Whether the page has put up a sign that it is working. */
  busy: boolean;
  /** Whether the page has set a timer on hearing text typed into a field, as a debounced search does. */
  debouncing: boolean;
  /** The document's readyState, but "loading" until DOMContentLoaded. */
  state: string;
  /** Why the browser would not send a form. */
  refusedForm: string;
}

/** A node is a ticker once it has changed this often, unprompted, in a row. */
const TICKS = 2;
/** While a page loads, changes are expected, so it takes more. */
const TICKS_WHILE_LOADING = 4;
const TICK_MEMORY_MS = 5000;
const LONGEST_FRAME_MS = 40;
const LONGEST_FOLLOWED_ANIMATION_MS = 3000;
const MOST_CHANGED = 500;
const PAINT_ONLY = /color|shadow|border|outline|background|fill|stroke|decoration|filter/;
const SEARCHED_BY = "input:is(:not([type]),[type=text],[type=search],[type=number],[type=email])";
const BUSY = "[aria-busy=true],[role=progressbar]:not([aria-valuenow]),progress:not([value])";
const BUSY_WORDS = /^(?:loading|please wait)\b.{0,30}$|^\p{L}+ing\b.{0,30}(?:…|\.\.\.)$/iu;

const ticks = new WeakMap<Node, { count: number; at: number }>();
const changed = new Set<Node>();
let oldAnimations = new Set<Animation>();
let mode: "loading" | "idle" | "acting" = "loading";
let changes = 0;
let removals = 0;
let stamp = 0;
let movedAt = -Infinity;
let parsed = document.readyState !== "loading";
let refusedForm = "";
/** Whether any script has listened to the input of this call. Until one has, nothing can follow from it. */
let heard = false;
/** The page's count of timers when typing began. */
let timersBeforeTyping: number | undefined;
let typed = false;
let debouncing = false;

/** Counts a change to a node, and says whether it is news. */
function isNews(node: Node, now: number): boolean {
  const before = ticks.get(node);
  const count = before && now - before.at < TICK_MEMORY_MS ? before.count : 0;
  const ticking = count >= (mode === "loading" ? TICKS_WHILE_LOADING : TICKS);
  if ((mode !== "acting" || ticking) && before?.at !== now) ticks.set(node, { count: count + 1, at: now });
  return !ticking && mode !== "idle";
}

function note(records: MutationRecord[]): void {
  const now = performance.now();
  if (records.length > 0) stamp++;
  noteMutations(records);
  noteTextChanges(records);
  for (const { target, addedNodes, removedNodes, attributeName, type } of records) {
    if (attributeName === "style") movedAt = now;
    if (!isNews(target, now)) continue;
    changes++;
    if (addedNodes.length === 0 && removedNodes[0]?.textContent?.trim()) removals++;
    if (changed.size >= MOST_CHANGED) continue;
    for (const added of addedNodes) changed.add(added);
    if (type === "characterData" || (type === "attributes" && (target as Element).childElementCount < 10))
      changed.add(target);
  }
}

const observer = new MutationObserver(note);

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
  if (event.target instanceof Node && isNews(event.target, now)) changes++;
}

/** Notes a submission that the browser has refused. A page's own call of checkValidity() fires the same event. */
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

/** Once a listener has run, it may have added others that the host has not reported. */
function noteHearing(el: Element | null, kinds: number): void {
  heard ||= !el || el.getRootNode() !== document || heardAbove(el, kinds);
}

const EDITING = Hears.key | Hears.focus | Hears.edit;

/** Whether a field can be edited without any script knowing. */
export function editsUnheard(field: Element): boolean {
  noteHearing(field, EDITING);
  return !heard;
}

function noteInput({ target, type }: Event): void {
  if (mode !== "acting" || !(target instanceof Element)) return;
  noteHearing(target.shadowRoot ? null : target, type === "pointerdown" || type === "click" ? ~0 : EDITING);
  // Editors set timers at every key, for their caret and their history.
  if ((type !== "keydown" && type !== "input") || !heard || !focused()?.matches(SEARCHED_BY)) return;
  timersBeforeTyping ??= pageTimers();
  typed ||= type === "input";
}

/** Safe to repeat, which is needed because document.open() drops every listener. */
function listen(): void {
  for (const type of ["input", "change", "scroll", "toggle"])
    addEventListener(type, noteEvent, { capture: true, passive: true });
  for (const type of ["input", "keydown", "focusin", "pointerdown", "click"]) addEventListener(type, noteInput, true);
  listenForCauses();
  addEventListener("invalid", noteInvalid, true);
}

export function startWatching(): void {
  listen();
  listenForMessages(currentStamp);
  onRoot(observe);
  // Not sooner, since the parser would make a record of every node.
  const start = (): void => {
    parsed = true;
    observe(document);
  };
  if (parsed) start();
  else addEventListener("DOMContentLoaded", start, { capture: true, once: true });
}

function animations(): Animation[] {
  const roots = seenRoots();
  return roots
    .slice(0, 200)
    .flatMap((root) => root.getAnimations())
    .filter((animation) => animation.playState === "running");
}

function isEndless(animation: Animation): boolean {
  return animation.effect?.getComputedTiming().endTime === Infinity;
}

function changesLayout(animation: Animation): boolean {
  return !(animation instanceof CSSTransition && PAINT_ONLY.test(animation.transitionProperty));
}

/** Whether anything may be on the move, so that positions are worth comparing over frames. */
export function mayBeMoving(): boolean {
  return performance.now() - movedAt < 60 || animations().some(changesLayout);
}

/** Whether el is moved by an animation that never ends. */
export function loops(el: Element): boolean {
  return animations().some(
    (animation) => isEndless(animation) && (animation.effect as KeyframeEffect).target?.contains(el),
  );
}

/** From here on, changes are taken to follow from an action. */
export function beginAction(first: boolean): void {
  note(observer.takeRecords());
  listen();
  observe(document);
  mode = "acting";
  changes = 0;
  oldAnimations = new Set(animations());
  refusedForm = "";
  timersBeforeTyping = undefined;
  typed = debouncing = false;
  heard &&= !first;
  noteHearing(focused(), EDITING);
  noteChoosing(null);
  if (!first) return;
  noteCallBegun();
  changed.clear();
  removals = 0;
}

export function endAction(): void {
  mode = "idle";
  noteCallEnded();
  oldAnimations.clear();
}

export function changedNodes(): Iterable<Node> {
  return changed;
}

/** Whether the action has taken anything with text out of the document. */
export function hasRemoved(): boolean {
  return removals > 0;
}

/** Goes up whenever the page changes. */
export function currentStamp(): number {
  note(observer.takeRecords());
  return stamp;
}

function readyState(): string {
  return parsed || document.readyState === "complete" ? document.readyState : "loading";
}

/** Lets tasks and zero-delay timers that are already queued run. */
export async function nextTurn(): Promise<void> {
  await waitFor((resolve) => setTimer(resolve));
  forget();
}

/** Frames stop in a frame that is off screen, so a timer stands in. */
export async function nextFrame(): Promise<void> {
  await waitFor((resolve) => {
    requestAnimationFrame(resolve);
    setTimer(resolve, LONGEST_FRAME_MS);
  });
  await nextTurn();
}

function saysBusy(node: Node): boolean {
  const el = isElement(node) ? node : node.parentElement;
  if (!node.isConnected || !el || el.childElementCount > 5) return false;
  const sign =
    el.matches(BUSY) || (el.getElementsByTagName("*").length < 10 && BUSY_WORDS.test(tidy(node.textContent)));
  return sign && el.checkVisibility({ opacityProperty: true, visibilityProperty: true });
}

const SPINNER = /(?:^|[\s_-])(?:loading|loader|spinner)(?:$|[\s_-])/i;

function spins(animation: Animation): boolean {
  const el = (animation.effect as KeyframeEffect | null)?.target;
  if (!el || !isEndless(animation) || !SPINNER.test(el.getAttribute("class") ?? "")) return false;
  const { top, bottom } = el.getBoundingClientRect();
  return bottom > 0 && top < innerHeight && el.checkVisibility({ opacityProperty: true, visibilityProperty: true });
}

/** Whether an app's page has loaded its scripts, and they have drawn nothing yet. */
function isBareShell(): boolean {
  const { body } = document;
  if (
    mode !== "loading" ||
    window !== top ||
    !body ||
    body.getElementsByTagName("*").length > 20 ||
    !document.querySelector("script[src]")
  )
    return false;
  return !body.innerText.trim() && !body.querySelector("img,svg,canvas,video,iframe,input,textarea,select,button");
}

export async function pulse(wait: "frame" | "turn"): Promise<Pulse> {
  note(observer.takeRecords());
  const before = changes;
  debouncing ||= typed && timersBeforeTyping !== undefined && pageTimers() > timersBeforeTyping;
  timersBeforeTyping = undefined;
  // After a key or a click the browser holds timers back until the next frame, so even a turn is slow.
  if (wait === "frame") await nextFrame();
  else if (heard) await nextTurn();
  reportChangedMessages();
  const started = animations().filter((animation) => !oldAnimations.has(animation));
  const ending = (animation: Animation): boolean =>
    Number(animation.effect?.getComputedTiming().endTime) <= LONGEST_FOLLOWED_ANIMATION_MS;
  return {
    changes,
    fresh: changes - before,
    animating: started.filter(changesLayout).some(ending) || (changes > 0 && messageIsComing()),
    busy:
      started.some(spins) ||
      isBareShell() ||
      [...changed, ...(mode === "loading" ? document.querySelectorAll("body,main,[aria-busy=true]") : [])].some(
        saysBusy,
      ),
    debouncing,
    state: readyState(),
    refusedForm,
  };
}

/** Our own waits for a timer or a frame, which must end also if those are stopped. */
const waits = new Set<() => void>();

async function waitFor(start: (resolve: () => void) => void): Promise<void> {
  const { promise, resolve } = Promise.withResolvers<void>();
  waits.add(resolve);
  start(() => resolve());
  await promise;
  waits.delete(resolve);
}

export function stopTimers(): void {
  clearTimers();
  for (const resolve of waits) resolve();
}
