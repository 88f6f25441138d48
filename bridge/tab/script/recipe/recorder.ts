// Reports the person's clicks, keys and edits to the host while a recipe is being recorded by hand. The host defines
// the binding that carries the reports only during such a recording.

import { checkedOf } from "../act/checkable";
import { setTimer } from "../act/timers";
import { toggleState, type ToggleState } from "../act/toggles";
import { lookOf } from "../dom/look";
import { beginPass } from "../dom/pass";
import { closest, elementAt, focused, isPageRoot } from "../dom/tree";
import { refOf } from "../marks/refs";
import { type Item, itemAt, itemFor } from "../semantics/items";
import { isDraggable } from "../semantics/pointing";
import { roleOf, TOGGLES } from "../semantics/roles";
import { isSecret } from "../semantics/secrecy";
import { rawValue, takesText } from "../semantics/values";
import { customDropdownFor } from "../semantics/widget";
import { type ControlSnapshot, snapshotControl } from "./candidates";

interface RecordedAction {
  action: string;
  /** Equal for actions on the same element. */
  ref?: number;
  /** The control that was acted on and, for a drag, the control that it was dropped on. */
  sight?: ControlSnapshot;
  to?: ControlSnapshot;
  text?: string;
  options?: string[];
  button?: string;
  modifiers?: string[];
  secret?: boolean;
  /** For the action "toggled", the state that the last click led to. */
  state?: ToggleState;
}

const MIN_DRAG_PIXELS = 12;
const TOGGLE_DELAY_MS = 100;
const NAMED_KEYS = new Set(["Enter", "Escape", "Delete", "F2"]);
const ARROWS = new Set(["ArrowDown", "ArrowUp", "ArrowLeft", "ArrowRight"]);
const BUTTONS = ["left", "middle", "right"];

const MODIFIERS = ["Alt", "Control", "Meta", "Shift"];
/** Actions on these controls are recorded from their input and change events, and not from the pointer. */
const NATIVE_CONTROLS = "select,option,input:is([type=checkbox],[type=radio],[type=range],[type=file])";

const binding = globalThis as { gatewayHand?: (recorded: string) => void };
/** The press in progress. It is sent on release, once it is known whether it was a click or a drag. */
let pressed: { recorded: RecordedAction; x: number; y: number; draggable: boolean } | null = null;
/**
 * The field being typed into, described once, at the first edit, so that later typing does not alter the description.
 */
let typedIn: { el: Element; ref: number; sight: ControlSnapshot } | null = null;
/** The toggle that was pressed last, with its state before the press. */
let toggle: { el: Element; ref: number; before: ToggleState } | null = null;

function send(recorded: RecordedAction): void {
  const name = window.name || location.pathname.split("/").findLast(Boolean);
  const frame = window === top ? "" : (frameElement?.getAttribute("title") ?? name ?? "frame");
  binding.gatewayHand?.(JSON.stringify({ ...recorded, frame }));
}

function sendToggleState(): void {
  const state = toggle?.el.isConnected ? toggleState(toggle.el) : "";
  if (!toggle || !state || state === toggle.before) return;
  send({ action: "toggled", ref: toggle.ref, state });
  toggle = null;
}

function identify(item: Item): { ref: number; sight: ControlSnapshot } {
  return { ref: refOf(item), sight: snapshotControl(item) };
}

/** Returns the item that a press on `hit` is meant for: the nearest control around it, or else the element itself. */
function itemUnder(hit: Element | null): Item | null {
  const markedItem = (el: Element): Item | null => {
    const look = lookOf(el);
    const item = look && itemFor(look, roleOf(el), false);
    return item && (!item.holder || item.role === "clickable") ? item : null;
  };
  const el = closest(hit, markedItem) ?? hit;
  return el && !isPageRoot(el) ? itemAt(el) : null;
}

function fieldAt(el: Element): Item | null {
  return itemAt(customDropdownFor(el) ?? el);
}

function modifiersOf(event: MouseEvent | KeyboardEvent): string[] {
  return MODIFIERS.filter((key) => event.getModifierState(key));
}

/** Reports whether a press on an item is worth recording. Some presses only focus a field, or cause a change event. */
function isRecordedPress(item: Item, hit: Element | null): boolean {
  const isOnLabel = Boolean(hit?.closest("label")?.control) && !item.el.matches("a,button");
  if (isOnLabel || item.el.matches(NATIVE_CONTROLS)) return false;
  const onlyFocuses = takesText(item.el) && item.role !== "combobox" && !item.el.hasAttribute("readonly");
  const isContainer = item.holder && item.role !== "clickable";
  return !onlyFocuses && !isContainer;
}

function actionForPress(item: Item, event: PointerEvent): RecordedAction {
  if (TOGGLES.has(item.role) && event.button === 0) {
    const unchecks = checkedOf(item.el) === "true" && !item.role.endsWith("radio");
    return { action: unchecks ? "uncheck" : "check" };
  }
  const button = event.button ? (BUTTONS[event.button] ?? "") : "";
  return { action: "click", modifiers: modifiersOf(event), button };
}

function onPointerDown(event: PointerEvent): void {
  sendToggleState();
  pressed = null;
  toggle = null;
  const hit = elementAt(event.clientX, event.clientY);
  const item = itemUnder(hit);
  if (!item || !isRecordedPress(item, hit)) return;
  const recorded = { ...actionForPress(item, event), ...identify(item) };
  const dragSource = closest(hit, (el) => {
    const look = lookOf(el);
    return look && isDraggable(look);
  });
  pressed = { recorded, x: event.clientX, y: event.clientY, draggable: dragSource !== null };
  const before = event.button === 0 ? toggleState(item.el) : "";
  if (before) toggle = { el: item.el, ref: refOf(item), before };
}

function onPointerUp(event: MouseEvent): void {
  const press = pressed;
  pressed = null;
  if (!press) return;
  if (toggle) setTimer(sendToggleState, TOGGLE_DELAY_MS);
  if (Math.hypot(event.clientX - press.x, event.clientY - press.y) < MIN_DRAG_PIXELS) return send(press.recorded);
  const dropTarget = document
    .elementsFromPoint(event.clientX, event.clientY)
    .map(itemUnder)
    .find((item) => item && refOf(item) !== press.recorded.ref);
  if (press.draggable && dropTarget) {
    send({ ...press.recorded, action: "drag", button: "", to: snapshotControl(dropTarget) });
  }
}

function onInput(event: Event): void {
  const [target] = event.composedPath();
  // An event from a closed shadow root names only the host, so fall back on the focused element.
  const targetIsField = target instanceof Element && target.shadowRoot === null && takesText(target);
  const el = targetIsField ? target : focused();
  const isForOtherControl =
    el !== target && (target instanceof HTMLInputElement || target instanceof HTMLSelectElement);
  if (el && takesText(el) && !isForOtherControl) recordText(el);
}

function recordText(el: Element): void {
  const item = fieldAt(el);
  if (!item) return;
  if (typedIn?.el !== el) typedIn = { el, ...identify(item) };
  const secret = isSecret(el);
  send({ action: "fill", ref: typedIn.ref, sight: typedIn.sight, secret, text: secret ? "" : rawValue(el) });
}

function recordChange(el: EventTarget | undefined): void {
  const item = el instanceof Element ? fieldAt(el) : null;
  if (el instanceof HTMLSelectElement && item) {
    send({ action: "select", ...identify(item), options: [...el.selectedOptions].map((option) => option.label) });
  }
  if (!(el instanceof HTMLInputElement)) return;
  if (el.type === "file") send({ action: "upload", ...(item && identify(item)) });
  if (item && (el.type === "checkbox" || el.type === "radio")) {
    send({ action: el.checked ? "check" : "uncheck", ...identify(item) });
  }
}

/** Reports whether a key is an action in itself. A key that only edits text is recorded as the field's new value. */
function isRecordedKey(event: KeyboardEvent, el: Element | null, item: Item | null): boolean {
  const { key } = event;
  if (event.isComposing) return false;
  const isShortcut = modifiersOf(event).some((modifier) => modifier !== "Shift") && !MODIFIERS.includes(key);
  const isArrow = ARROWS.has(key) && el?.localName !== "select";
  if (el && takesText(el)) {
    if (key === "Enter") return el.localName === "input" || isShortcut;
    return key === "Escape" || (isArrow && item?.role === "combobox");
  }
  const movesSelection = isArrow && item !== null && el?.localName !== "input";
  return NAMED_KEYS.has(key) || isShortcut || movesSelection || activatesWithSpace(event, item, el);
}

function activatesWithSpace({ key }: KeyboardEvent, item: Item | null, el: Element | null): boolean {
  return key === " " && item !== null && !el?.matches("input:is([type=checkbox],[type=radio]),select");
}

function onKey(event: KeyboardEvent): void {
  const el = focused();
  const item = el && !isPageRoot(el) ? fieldAt(el) : null;
  if (!isRecordedKey(event, el, item)) return;
  const key = activatesWithSpace(event, item, el) ? "Space" : event.key;
  const target = typedIn?.el === el ? { ref: typedIn.ref, sight: typedIn.sight } : item && identify(item);
  send({ action: "press", text: [...modifiersOf(event), key].join("+"), ...target });
}

/** Records the value that the person has chosen in one of the HUD's pickers. No real input has brought it. */
export function recordPicked(control: HTMLSelectElement | HTMLInputElement): void {
  if (!binding.gatewayHand) return;
  beginPass();
  if (control instanceof HTMLSelectElement) recordChange(control);
  else recordText(control);
}

/** Adds a listener that runs only for real input, and only during a recording. */
function listen<K extends keyof WindowEventMap>(type: K, listener: (event: WindowEventMap[K]) => void): void {
  const whileRecording = (event: WindowEventMap[K]): void => {
    if (!binding.gatewayHand || !event.isTrusted) return;
    beginPass();
    listener(event);
  };
  addEventListener(type, whileRecording, true);
}

export function listenForRecording(): void {
  listen("pointerdown", onPointerDown);
  listen("pointerup", onPointerUp);
  listen("drop", onPointerUp);
  listen("dblclick", () => send({ action: "dblclick" }));
  listen("input", onInput);
  listen("change", (event) => recordChange(event.composedPath()[0]));
  listen("keydown", onKey);
  listen("focusout", () => {
    typedIn = null;
  });
}
