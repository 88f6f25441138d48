// The page can change between aiming and the arrival of the input. A guard checks each input event as it arrives. If
// the event would miss its target, the guard stops it before the page sees it. The host then asks for a report.

import type { Point } from "../dom/box";
import { beginPass } from "../dom/pass";
import { contains, elementAt, focused, isInPlayer } from "../dom/tree";
import { entryOf } from "../marks/refs";
import { elementOf, resolve } from "../marks/resolve";
import { itemAt } from "../semantics/items";
import { boxOf } from "../view/describe";
import { hitsItem } from "./hits";
import { nextFrame } from "./timers";

/** What a guard has seen of an action's input. */
export interface Report {
  /** Whether input reached the target, and whether any was stopped. */
  landed: boolean;
  stopped: boolean;
  /** Whether a tap's click was stopped, because the browser was about to give it to another element. */
  strayed: boolean;
  /** Whether a touch has led to no click so far, although the page has not asked for that. */
  clickMissing: boolean;
  /** How far the target's centre has moved since the press. */
  drift: Point;
  /** Whether a native drag began, whether the element under it accepts drops, and whether the drop happened. */
  dragging: boolean;
  accepted: boolean;
  dropped: boolean;
}

interface Guard {
  /** The type of the event that is checked, or "keys" to check every key event. */
  decidingEvent: string;
  /** Reports whether the event is on target. */
  allows(event: Event): boolean;
  ref: number;
  landed: boolean;
  stopped: boolean;
  pressedBox?: DOMRect;
  /** For a click, the pressed element, and whether it was still in the document after the page's mousedown handlers. */
  clicked?: Element;
  survivedPress?: boolean;
  /** Set if the press is a touch. The browser then sends the mouse events and the click after the release. */
  isTouch?: boolean;
  strayed?: boolean;
  isLongPress?: boolean;
  /** The events of the touch, from its start to its click. */
  touchEvents: Event[];
  /** The latest drag event of each type. */
  drags: Map<string, Event>;
}

const POINTER_EVENTS = [
  "pointerdown",
  "mousedown",
  "pointerup",
  "mouseup",
  "click",
  "auxclick",
  "dblclick",
  "contextmenu",
];
const TOUCH_EVENTS = ["touchstart", "touchend", "touchcancel"];
const KEY_EVENTS = ["keydown", "keypress", "beforeinput"];
const DRAG_EVENTS = ["dragstart", "dragover", "drop"];
/** A guard expires, so that a host that dies during an action does not leave the page's input blocked. */
const GUARD_TIMEOUT_MS = 30_000;
/** The browser holds the click of a tap back for up to 300 ms, in case a second tap follows. */
const TAP_TIMEOUT_MS = 450;

let guard: Guard | null = null;
let expiresAt = 0;
let pressedPosition: unknown[] = [];

/** Returns an element's position in a form that scrolling does not change, for comparing part by part. */
function positionOf(el: Element): unknown[] {
  const installed = el.getBoundingClientRect();
  const around = el.parentElement?.getBoundingClientRect();
  return [
    el.parentNode,
    el.previousElementSibling,
    Math.round(installed.x - (around?.x ?? 0)),
    Math.round(installed.y - (around?.y ?? 0)),
  ];
}

/** Reports whether a ref's element is gone, or is no longer where a pointer guard last saw its target. */
export function hasMoved(ref: number): boolean {
  const el = entryOf(ref)?.el;
  return !el || positionOf(el).some((part, i) => part !== pressedPosition[i]);
}

let sawPress = false;
let withheld = new Set<string>();
let lastPressed: WeakRef<Element> | undefined;
let lastPressedAt: Point = { x: 0, y: 0 };

/** Returns the point at which the pointer last went down. */
export function pressedPoint(): Point {
  return lastPressedAt;
}

/** Returns the element on which the pointer last went down. */
export function pressedElement(): Element | undefined {
  return lastPressed?.deref();
}

/** Reports whether a tool or the person has clicked or pressed a key in this document. */
export function hasBeenPressed(): boolean {
  return sawPress;
}

/**
 * Reports whether the page replaced the control between the press and the release, as a page that re-renders on a timer
 * may. The browser then sends no click, so the guard stops the release and the host presses the new element.
 */
function wasRedrawnUnderPress({ clicked, survivedPress, ref }: Guard): boolean {
  if (!survivedPress || clicked?.isConnected) return false;
  beginPass();
  return elementOf(ref).isConnected;
}

/** Records whether the pressed element is still in the document after the page's mousedown handlers have run. */
function noteHandledPress(): void {
  if (guard?.landed) guard.survivedPress = guard.clicked?.isConnected ?? false;
}

/** Stops events of these types, once each, whether or not a guard is up. The next press or key ends this. */
export function withholdOnce(types: string[]): void {
  withheld = new Set(types);
}

/** Reports whether a guard is stopping all pointer input. */
export function isStopping(): boolean {
  return guard?.stopped === true;
}

function notePress(event: PointerEvent): void {
  const [target] = event.composedPath();
  lastPressed = target instanceof Element ? new WeakRef(target) : undefined;
  lastPressedAt = { x: event.clientX, y: event.clientY };
}

/** Follows a touch that has landed, and reports whether the event is part of a tap that must not take place. */
function followTouch(current: Guard, event: Event): boolean {
  const { type } = event;
  if (type === "mousedown" && !current.isLongPress) {
    beginPass();
    current.strayed = !current.allows(event);
  }
  if (type === "click" || TOUCH_EVENTS.includes(type)) current.touchEvents.push(event);
  const isTapEvent = type === "mousedown" || type === "mouseup" || type === "click";
  return isTapEvent && Boolean(current.strayed || current.isLongPress);
}

function stop(event: Event): void {
  // The listeners for touch events are passive.
  if (!TOUCH_EVENTS.includes(event.type)) event.preventDefault();
  event.stopImmediatePropagation();
}

function checkEvent(event: Event): void {
  if (!event.isTrusted) return;
  const { type } = event;
  if (type === "pointerdown") notePress(event as PointerEvent);
  if (type === "pointerdown" || type === "keydown") {
    sawPress = true;
    withheld.clear();
  }
  if (withheld.delete(type)) stop(event);
  if (!guard || performance.now() > expiresAt) return;
  if (DRAG_EVENTS.includes(type)) {
    guard.drags.set(type, event);
    return;
  }
  // A key guard ignores the pointer, and a pointer guard ignores keys.
  const guardsKeys = guard.decidingEvent === "keys";
  if (guardsKeys !== KEY_EVENTS.includes(type)) return;
  // A page may replace an element as the pointer enters it. That element gets pointerover, but never pointermove.
  const isMove = type === "pointermove" || type === "pointerover";
  const decides = isMove ? guard.decidingEvent === "pointermove" : type === guard.decidingEvent;
  if (guardsKeys || (decides && !guard.landed)) {
    beginPass();
    guard.isTouch = (event as PointerEvent).pointerType === "touch";
    if (guard.allows(event)) guard.landed = true;
    else guard.stopped ||= !isMove;
  }
  const isLeftRelease = type === "pointerup" && (event as PointerEvent).button === 0;
  if (isLeftRelease && wasRedrawnUnderPress(guard)) guard.stopped = true;
  const isUnwantedTap = guard.isTouch && guard.landed && followTouch(guard, event);
  if ((guard.stopped || isUnwantedTap) && !isMove) stop(event);
}

/**
 * Adds the guard's listeners. It is called at the document's start, so that they run before the page's listeners, and
 * again for each guard, because document.open() drops all listeners.
 */
export function listenForInput(): void {
  for (const type of [...POINTER_EVENTS, ...KEY_EVENTS, ...DRAG_EVENTS, "pointerover", "pointermove"]) {
    addEventListener(type, checkEvent, true);
  }
  // These are passive, so that they do not delay scrolling. The host cancels a touch that the guard has stopped.
  for (const type of TOUCH_EVENTS) addEventListener(type, checkEvent, { capture: true, passive: true });
  // Re-added, so that it runs after the page's own mousedown listeners on the window.
  removeEventListener("mousedown", noteHandledPress);
  addEventListener("mousedown", noteHandledPress);
}

/** A media player keeps the events of its own controls from the window, so the guard must listen on the control. */
function listenInPlayer(el: Element | undefined): void {
  if (!el || !isInPlayer(el)) return;
  for (const type of [...POINTER_EVENTS, ...KEY_EVENTS, "pointerover", "pointermove"]) {
    el.addEventListener(type, checkEvent, true);
  }
}

function install(decidingEvent: string, ref: number, allows: Guard["allows"]): Guard {
  listenForInput();
  expiresAt = performance.now() + GUARD_TIMEOUT_MS;
  guard = { decidingEvent, ref, allows, landed: false, stopped: false, touchEvents: [], drags: new Map() };
  return guard;
}

/** Returns the element that gets a touch's event. The browser moves a touch to a nearby element that listens for it. */
function touchedElement(event: Event, atPoint: Element | null): Element | null {
  const [target] = event.composedPath();
  if (!(target instanceof Element)) return null;
  // The event does not reveal a target inside a closed shadow root.
  return atPoint && contains(target, atPoint) ? atPoint : target;
}

type Scope = "control" | "parts" | "point";

/**
 * Installs a guard that expects the pointer on a ref's element. With ref 0, it expects the pointer nowhere in this
 * document. The values of `scope` are documented on guardScope in act/send.go.
 */
export function guardPointer(ref: number, decidingEvent: "pointerdown" | "pointermove", scope: Scope): void {
  const aimedAt = entryOf(ref)?.el;
  listenInPlayer(aimedAt);
  const anyPart = scope !== "control";
  const nameAtPoint = scope === "point" && aimedAt ? itemAt(aimedAt)?.name : undefined;
  const installed = install(decidingEvent, ref, (event) => {
    const { clientX, clientY } = event as PointerEvent;
    try {
      // The pointer's arrival may itself change the target's text. That makes a press unsafe, but for a hover it means
      // success, so a hover skips the check of the mark's meaning. So does the click of a touch that has landed.
      const isSameAtPoint = nameAtPoint !== undefined && itemAt(elementOf(ref))?.name === nameAtPoint;
      const skipsMeaning = decidingEvent === "pointermove" || installed.landed || isSameAtPoint;
      const item = (skipsMeaning && itemAt(elementOf(ref))) || resolve(ref);
      installed.pressedBox = boxOf(item.el);
      if (!anyPart) installed.clicked = item.el;
      pressedPosition = positionOf(item.el);
      const atPoint = elementAt(clientX, clientY);
      const hit = installed.isTouch ? touchedElement(event, atPoint) : atPoint;
      return hitsItem(item, hit, anyPart ? "any" : "alias");
    } catch {
      return false;
    }
  });
}

/** Lets the release through even if the page replaces the pressed element, as it may in answer to a long press. */
export function allowRelease(): void {
  if (guard) guard.survivedPress = false;
}

/**
 * Makes the current touch a long press, as a phone does: the page gets a contextmenu event now, and no click later. The
 * browser's emulation does neither by itself.
 */
export function beginLongPress(): void {
  if (!guard) return;
  guard.isLongPress = true;
  const position = { clientX: lastPressedAt.x, clientY: lastPressedAt.y };
  const options = { ...position, bubbles: true, cancelable: true, composed: true, pointerType: "touch", button: -1 };
  pressedElement()?.dispatchEvent(new PointerEvent("contextmenu", options));
}

/** Keeps the release of the current press from the page. */
export function withholdRelease(): void {
  if (guard) guard.stopped = true;
}

function isClickMissing(): boolean {
  const endsTap = (event: Event): boolean => event.type === "click" || event.defaultPrevented;
  return guard?.isTouch === true && !guard.touchEvents.some(endsTap);
}

/** Waits until the browser has turned a finger's release into a click, or will send none, and returns the report. */
export async function awaitTap(): Promise<Report> {
  const deadline = performance.now() + TAP_TIMEOUT_MS;
  const mayClick = (): boolean => isClickMissing() && performance.now() < deadline;
  // oxlint-disable-next-line no-await-in-loop
  while (mayClick()) await nextFrame();
  return report(false);
}

/** Installs a guard that lets keys through only while the focus is in one of these fields. */
export function guardKeys(fields: () => Element[]): void {
  listenInPlayer(focused() ?? undefined);
  install("keys", 0, () => {
    const active = focused();
    return active !== null && fields().some((field) => contains(field, active));
  });
}

/** Returns what the current guard has seen. If `release` is set, it also removes the guard. */
export function report(release: boolean): Report {
  const { ref = 0, landed = false, stopped = false, strayed = false, pressedBox, drags } = guard ?? {};
  if (release) guard = null;
  const el = entryOf(ref)?.el;
  const now = el?.isConnected && el.checkVisibility() && pressedBox ? boxOf(el) : undefined;
  const shift = (axis: "x" | "y", size: "width" | "height"): number =>
    now && pressedBox ? now[axis] + now[size] / 2 - pressedBox[axis] - pressedBox[size] / 2 : 0;
  const dragStart = drags?.get("dragstart");
  return {
    landed,
    stopped,
    strayed,
    clickMissing: isClickMissing(),
    drift: { x: shift("x", "width"), y: shift("y", "height") },
    dragging: dragStart !== undefined && !dragStart.defaultPrevented,
    accepted: drags?.get("dragover")?.defaultPrevented ?? false,
    dropped: drags?.has("drop") ?? false,
  };
}
