// The page can change between aiming and the input's arrival. A guard checks each event as it arrives,
// stops it before the page sees it if it has gone astray, and records that it came.

import type { Point } from "../dom/box";
import { beginPass } from "../dom/pass";
import { contains, elementAt, focused } from "../dom/tree";
import { entryOf } from "../marks/refs";
import { elementOf, resolve } from "../marks/resolve";
import { itemAt } from "../semantics/items";
import { boxOf } from "../view/describe";
import { lands } from "./aim";

export interface Report {
  /** Whether input reached the target, and whether any was stopped. */
  landed: boolean;
  stopped: boolean;
  /** How far the target has moved since it was pressed. */
  drift: Point;
  /** Whether a native drag began, the place under it would take it, and it was dropped. */
  dragging: boolean;
  accepted: boolean;
  dropped: boolean;
}

interface Guard {
  /** The event that decides, and the test that it must pass. */
  decider: string;
  allows(event: Event): boolean;
  ref: number;
  landed: boolean;
  stopped: boolean;
  pressedAt?: DOMRect;
  /** For a click, the element that was pressed, and whether the page's own handlers of the press have left it there. */
  clicked?: Element;
  outlivedPress?: boolean;
  drags: Map<string, Event>;
}

const POINTER = ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "auxclick", "dblclick", "contextmenu"];
const KEYS = ["keydown", "keypress", "beforeinput"];
const DRAGS = ["dragstart", "dragover", "drop"];
/** So that a host that died in the middle of an action does not leave the page deaf. */
const LONGEST_MS = 30_000;

let guard: Guard | null = null;
let expiresAt = 0;
let pressed: unknown[] = [];

/** Where an element is, in a way that scrolling does not change. */
function placeOf(el: Element): unknown[] {
  const [own, around] = [el.getBoundingClientRect(), el.parentElement?.getBoundingClientRect()];
  return [
    el.parentNode,
    el.previousElementSibling,
    Math.round(own.x - (around?.x ?? 0)),
    Math.round(own.y - (around?.y ?? 0)),
  ];
}

/** Whether the element that was last pressed has gone elsewhere since. */
export function hasMoved(ref: number): boolean {
  const el = entryOf(ref)?.el;
  return !el || placeOf(el).some((part, i) => part !== pressed[i]);
}

let worked = false;

/** Whether anyone, a tool or the person, has pressed anything in this document. */
export function isWorked(): boolean {
  return worked;
}

/**
 * A page that draws itself anew on a timer may replace a control between its press and its release. The browser then
 * sends no click, so the release is stopped too, and the host presses the new element.
 */
function wasRedrawnUnderPress({ clicked, outlivedPress, ref }: Guard): boolean {
  if (!outlivedPress || clicked?.isConnected) return false;
  beginPass();
  return elementOf(ref).isConnected;
}

function noteHandledPress(): void {
  if (guard?.landed) guard.outlivedPress = guard.clicked?.isConnected ?? false;
}

function check(event: Event): void {
  worked ||= event.isTrusted && (event.type === "pointerdown" || event.type === "keydown");
  if (!guard || !event.isTrusted || performance.now() > expiresAt) return;
  const { type } = event;
  if (DRAGS.includes(type)) return void guard.drags.set(type, event);
  const typing = guard.decider === "keys";
  if (typing !== KEYS.includes(type)) return;
  // A page may replace an element as the pointer enters it, and then that element never gets the move.
  const isMove = type === "pointermove" || type === "pointerover";
  const decides = isMove ? guard.decider === "pointermove" : type === guard.decider;
  if (typing || (decides && !guard.landed)) {
    beginPass();
    if (guard.allows(event)) guard.landed = true;
    else guard.stopped ||= !isMove;
  }
  if (type === "pointerup" && (event as PointerEvent).button === 0 && wasRedrawnUnderPress(guard)) guard.stopped = true;
  if (guard.stopped && !isMove) {
    event.preventDefault();
    event.stopImmediatePropagation();
  }
}

/** Called at the document's start, to be ahead of the page's listeners, and again after document.open() has dropped them. */
export function listenForInput(): void {
  for (const type of [...POINTER, ...KEYS, ...DRAGS, "pointerover", "pointermove"]) addEventListener(type, check, true);
  // Added anew, to come after the page's own listeners.
  removeEventListener("mousedown", noteHandledPress);
  addEventListener("mousedown", noteHandledPress);
}

function install(decider: string, ref: number, allows: Guard["allows"]): Guard {
  listenForInput();
  expiresAt = performance.now() + LONGEST_MS;
  return (guard = { decider, ref, allows, landed: false, stopped: false, drags: new Map() });
}

/** Expects the pointer on a ref's element or, with ref 0, nowhere in this document. */
export function guardPointer(ref: number, decider: "pointerdown" | "pointermove", anyPart: boolean): void {
  const own = install(decider, ref, (event) => {
    const { clientX, clientY } = event as PointerEvent;
    try {
      // The pointer's arrival may itself change the target's text. That is a reason not to press, but a hover has worked.
      const item = (decider === "pointermove" && itemAt(elementOf(ref))) || resolve(ref);
      own.pressedAt = boxOf(item.el);
      if (!anyPart) own.clicked = item.el;
      pressed = placeOf(item.el);
      return lands(item, elementAt(clientX, clientY), anyPart ? "any" : "alias");
    } catch {
      return false;
    }
  });
}

/** Expects keys in these fields only. */
export function guardKeys(fields: () => Element[]): void {
  install("keys", 0, () => {
    const active = focused();
    return active !== null && fields().some((field) => contains(field, active));
  });
}

export function report(release: boolean): Report {
  const { ref = 0, landed = false, stopped = false, pressedAt, drags } = guard ?? {};
  if (release) guard = null;
  const el = entryOf(ref)?.el;
  const now = el?.isConnected && el.checkVisibility() && pressedAt ? boxOf(el) : undefined;
  const shift = (axis: "x" | "y", size: "width" | "height"): number =>
    now && pressedAt ? now[axis] + now[size] / 2 - pressedAt[axis] - pressedAt[size] / 2 : 0;
  const began = drags?.get("dragstart");
  return {
    landed,
    stopped,
    drift: { x: shift("x", "width"), y: shift("y", "height") },
    dragging: began !== undefined && !began.defaultPrevented,
    accepted: drags?.get("dragover")?.defaultPrevented ?? false,
    dropped: drags?.has("drop") ?? false,
  };
}
