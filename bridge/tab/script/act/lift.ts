// Watches what the page does during a drag. From that the host learns whether the pressed item has lifted or needs a
// hold first, and whether a drag that left its source in place has had an effect.

import { closest, isElement, seenRoots } from "../dom/tree";
import { elementOf } from "../marks/resolve";
import { isTicking } from "./activity";
import { pressedElement } from "./guard";
import { LastingChanges } from "./lasting";
import { nextFrame, pageTimers } from "./timers";

export interface LiftReport {
  /** How many changes the page has made since it handled the press. */
  reactions: number;
  /** Whether the page set a timer at the press, as one that waits for a hold does. */
  setTimer: boolean;
  /** Whether the pressed element has the cursor or the ARIA markup of a draggable item. */
  looksDraggable: boolean;
  /** Whether any area has scrolled since the press. */
  scrolled: boolean;
  /** Whether an SVG shape has been added, moved or reshaped, and still is. */
  drew: boolean;
  /** Whether the page differs in no way from how the press alone had left it, apart from that press's feedback. */
  onlyPressed: boolean;
}

interface Watch {
  /** The value that each changed attribute had before the press. */
  originals: Map<Element, Map<string, string | null>>;
  added: Set<Node>;
  /** Whether the page's feedback for the press itself is over. */
  isPressHandled: boolean;
  lasting: LastingChanges;
  reactions: number;
  timersBefore: number;
  setTimer: boolean;
  scrolled: boolean;
}

const GEOMETRY = new Set("d points transform viewBox x y x1 y1 x2 y2 cx cy r rx ry width height".split(" "));
const DRAG_CURSORS = new Set(["grab", "grabbing", "move"]);

let watch: Watch | undefined;

/** Reports whether an attribute now differs from what it was before the press. An empty one counts as absent. */
function differs(el: Element, name: string): boolean {
  return (el.getAttribute(name) ?? "") !== (watch?.originals.get(el)?.get(name) ?? "");
}

/** Records a mutation, and reports whether it may show a drag. Taking the press's feedback back shows none. */
function record(current: Watch, { type, target, attributeName, oldValue, addedNodes }: MutationRecord): boolean {
  for (const node of addedNodes) current.added.add(node);
  if (attributeName === null || !isElement(target)) return type === "characterData" || addedNodes.length > 0;
  const originals = current.originals.get(target) ?? new Map<string, string | null>();
  current.originals.set(target, originals);
  if (!originals.has(attributeName)) originals.set(attributeName, oldValue);
  const isRewritten = oldValue === target.getAttribute(attributeName);
  const disablesDragging = attributeName === "draggable" && target.getAttribute("draggable") !== "true";
  return differs(target, attributeName) && !isRewritten && !disablesDragging;
}

function handleMutations(records: MutationRecord[]): void {
  for (const mutation of records) {
    if (!watch || isTicking(mutation.target)) continue;
    if (record(watch, mutation) && watch.isPressHandled) watch.reactions++;
    if (watch.isPressHandled) watch.lasting.note(mutation);
  }
}

const observer = new MutationObserver(handleMutations);

function noteEvent({ type }: Event): void {
  if (!watch) return;
  // Timers that the pointer's arrival has set, such as a tooltip's, are not the press's.
  if (type === "pointerdown") watch.timersBefore = pageTimers();
  if (type === "scroll") watch.scrolled ||= watch.isPressHandled;
  if (type === "input" && watch.isPressHandled) {
    watch.reactions++;
    watch.lasting.noteInput();
  }
}

/** Adds the listeners. It is called at the document's start, so that they run before the page's listeners. */
export function listenForLift(): void {
  for (const type of ["pointerdown", "scroll", "input"]) {
    addEventListener(type, noteEvent, { capture: true, passive: true });
  }
}

/** Starts watching, just before the press. */
export function watchLift(): void {
  stopWatchingLift();
  listenForLift();
  watch = {
    originals: new Map(),
    added: new Set(),
    isPressHandled: false,
    lasting: new LastingChanges(),
    reactions: 0,
    timersBefore: pageTimers(),
    setTimer: false,
    scrolled: false,
  };
  for (const root of seenRoots()) {
    observer.observe(root, { subtree: true, childList: true, attributeOldValue: true, characterData: true });
  }
}

export function stopWatchingLift(): void {
  observer.disconnect();
  watch = undefined;
}

/** Lets the page draw its feedback for the press. Only later changes count as reactions. */
export async function notePressHandled(): Promise<void> {
  await nextFrame();
  handleMutations(observer.takeRecords());
  if (!watch) return;
  watch.isPressHandled = true;
  watch.setTimer = pageTimers() > watch.timersBefore;
}

function looksDraggable(el: Element | undefined): boolean {
  if (!el?.isConnected) return false;
  const isDeclared = (each: Element): boolean => each.matches("[aria-grabbed],[draggable=true]");
  return DRAG_CURSORS.has(getComputedStyle(el).cursor) || closest(el, isDeclared) !== null;
}

function hasDrawn({ added, originals }: Watch): boolean {
  const isShape = (node: Node): node is SVGGraphicsElement =>
    node instanceof SVGGraphicsElement && node.isConnected && node.checkVisibility({ visibilityProperty: true });
  // An icon that has been rendered again is a whole new <svg>, and not a new shape in an old one.
  const isNewShape = (node: Node): boolean => isShape(node) && node.ownerSVGElement !== null;
  const isReshaped = ([el, attributes]: [Element, Map<string, unknown>]): boolean =>
    isShape(el) && [...attributes.keys()].some((name) => GEOMETRY.has(name) && differs(el, name));
  return [...added].some(isNewShape) || [...originals].some(isReshaped);
}

function hasOnlyPressed({ isPressHandled, lasting, originals, added }: Watch): boolean {
  const valueBefore = (el: Element, name: string): string | null => originals.get(el)?.get(name) ?? null;
  return isPressHandled && !lasting.remain(valueBefore, (node) => added.has(node));
}

/** Waits for an animation frame, in which many pages draw a drag, and returns what the page has done. */
export async function liftReport(): Promise<LiftReport> {
  await nextFrame();
  handleMutations(observer.takeRecords());
  return {
    reactions: watch?.reactions ?? 0,
    setTimer: watch?.setTimer ?? false,
    looksDraggable: looksDraggable(pressedElement()),
    scrolled: watch?.scrolled ?? false,
    drew: watch !== undefined && hasDrawn(watch),
    onlyPressed: watch !== undefined && hasOnlyPressed(watch),
  };
}

/** Reports whether the page has marked a ref's element, or one around it, for HTML drag and drop. */
export function dragsNatively(ref: number): boolean {
  return closest(elementOf(ref), (el) => el.getAttribute("draggable") === "true") !== null;
}
