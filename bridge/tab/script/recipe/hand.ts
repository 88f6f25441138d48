// Tells the host what a person does, while it is recording: only then is there a binding to tell it through.

import { checkedOf } from "../act/control";
import { setTimer } from "../act/timers";
import { type ToggleState, toggleState } from "../act/toggles";
import { lookOf } from "../dom/look";
import { beginPass } from "../dom/pass";
import { closest, elementAt, focused, isPageRoot } from "../dom/tree";
import { refOf } from "../marks/refs";
import { isDraggable, type Item, itemAt, itemFor } from "../semantics/items";
import { roleOf, TOGGLES } from "../semantics/roles";
import { isSecret } from "../semantics/secrecy";
import { rawValue, takesText } from "../semantics/values";
import { drawnFor } from "../semantics/widget";
import { type Sight, sightOf } from "./sketch";

interface Deed {
  action: string;
  /** Equal for deeds on the same element. */
  ref?: number;
  sight?: Sight;
  to?: Sight;
  text?: string;
  options?: string[];
  button?: string;
  modifiers?: string[];
  secret?: boolean;
  /** With the action "toggled": the state that the last click has led to. */
  state?: ToggleState;
}

const DRAG_PIXELS = 12;
const TOGGLE_MS = 100;
const NAMED_KEYS = new Set(["Enter", "Escape", "Delete", "F2"]);
const ARROWS = new Set(["ArrowDown", "ArrowUp", "ArrowLeft", "ArrowRight"]);
const BUTTONS = ["left", "middle", "right"];

const binding = globalThis as { gatewayHand?: (deed: string) => void };
let pressed: { deed: Deed; x: number; y: number; drags: boolean } | null = null;
/** A field is described as it was before the typing. */
let typedIn: { el: Element; ref: number; sight: Sight } | null = null;
/** The toggle that was pressed last, with its state before. */
let toggle: { el: Element; ref: number; before: ToggleState } | null = null;

function tell(deed: Deed): void {
  const name = window.name || location.pathname.split("/").findLast(Boolean);
  binding.gatewayHand?.(
    JSON.stringify({ ...deed, frame: window === top ? "" : (frameElement?.getAttribute("title") ?? name ?? "frame") }),
  );
}

function tellToggled(): void {
  const state = toggle?.el.isConnected ? toggleState(toggle.el) : "";
  if (!toggle || !state || state === toggle.before) return;
  tell({ action: "toggled", ref: toggle.ref, state });
  toggle = null;
}

function about(item: Item): { ref: number; sight: Sight } {
  return { ref: refOf(item), sight: sightOf(item) };
}

/** The control that a press on an element is for, or else the element. */
function itemUnder(hit: Element | null): Item | null {
  const marked = (el: Element): Item | null => {
    const look = lookOf(el);
    const item = look && itemFor(look, roleOf(el), false);
    return item && (!item.holder || item.role === "clickable") ? item : null;
  };
  const el = closest(hit, marked) ?? hit;
  return el && !isPageRoot(el) ? itemAt(el) : null;
}

function fieldAt(el: Element): Item | null {
  return itemAt(drawnFor(el) ?? el);
}

function modifiersOf(event: MouseEvent | KeyboardEvent): string[] {
  return ["Alt", "Control", "Meta", "Shift"].filter((key) => event.getModifierState(key));
}

function onDown(event: PointerEvent): void {
  tellToggled();
  pressed = toggle = null;
  const hit = elementAt(event.clientX, event.clientY);
  const label = hit?.closest("label")?.control;
  const item = itemUnder(hit);
  // What is done to these comes as an input or a change.
  const native = "select,option,input:is([type=checkbox],[type=radio],[type=range],[type=file])";
  if (
    !item ||
    (label && !item.el.matches("a,button")) ||
    item.el.matches(native) ||
    (takesText(item.el) && item.role !== "combobox" && !item.el.hasAttribute("readonly"))
  )
    return;
  if (item.holder && item.role !== "clickable") return;
  const ticking =
    TOGGLES.has(item.role) && event.button === 0
      ? checkedOf(item.el) === "true" && !item.role.endsWith("radio")
        ? "uncheck"
        : "check"
      : "";
  const deed: Deed = ticking
    ? { action: ticking }
    : { action: "click", modifiers: modifiersOf(event), button: event.button ? (BUTTONS[event.button] ?? "") : "" };
  const drags = closest(hit, (el) => {
    const look = lookOf(el);
    return look && isDraggable(look);
  });
  pressed = { deed: { ...deed, ...about(item) }, x: event.clientX, y: event.clientY, drags: drags !== null };
  const before = event.button === 0 ? toggleState(item.el) : "";
  if (before) toggle = { el: item.el, ref: refOf(item), before };
}

function onUp(event: MouseEvent): void {
  const from = pressed;
  pressed = null;
  if (!from) return;
  if (toggle) setTimer(tellToggled, TOGGLE_MS);
  if (Math.hypot(event.clientX - from.x, event.clientY - from.y) < DRAG_PIXELS) return tell(from.deed);
  const under = document
    .elementsFromPoint(event.clientX, event.clientY)
    .map(itemUnder)
    .find((item) => item && refOf(item) !== from.deed.ref);
  if (from.drags && under) tell({ ...from.deed, action: "drag", button: "", to: sightOf(under) });
}

function onInput(event: Event): void {
  const [target] = event.composedPath();
  const el = target instanceof Element && target.shadowRoot === null && takesText(target) ? target : focused();
  const item =
    el &&
    takesText(el) &&
    (el === target || !(target instanceof HTMLInputElement || target instanceof HTMLSelectElement))
      ? fieldAt(el)
      : null;
  if (!el || !item) return;
  if (typedIn?.el !== el) typedIn = { el, ...about(item) };
  const secret = isSecret(el);
  tell({ action: "fill", ref: typedIn.ref, sight: typedIn.sight, secret, text: secret ? "" : rawValue(el) });
}

function onChange(event: Event): void {
  const [el] = event.composedPath();
  const item = el instanceof Element ? fieldAt(el) : null;
  if (el instanceof HTMLSelectElement && item)
    tell({ action: "select", ...about(item), options: [...el.selectedOptions].map((option) => option.label) });
  if (!(el instanceof HTMLInputElement)) return;
  if (el.type === "file") tell({ action: "upload", ...(item && about(item)) });
  if (item && (el.type === "checkbox" || el.type === "radio"))
    tell({ action: el.checked ? "check" : "uncheck", ...about(item) });
}

function onKey(event: KeyboardEvent): void {
  const el = focused();
  const item = el && !isPageRoot(el) ? fieldAt(el) : null;
  const [held, writing] = [modifiersOf(event), el !== null && takesText(el)];
  const chord = held.some((key) => key !== "Shift") && !["Alt", "Control", "Meta", "Shift"].includes(event.key);
  const chooses =
    ARROWS.has(event.key) &&
    el?.localName !== "select" &&
    (writing ? item?.role === "combobox" : item !== null && el?.localName !== "input");
  const presses =
    event.key === " " && item !== null && !writing && !el?.matches("input:is([type=checkbox],[type=radio]),select");
  // What a key does to a field's text is in the text.
  const edits =
    writing && (event.key === "Enter" ? el?.localName !== "input" && !chord : event.key !== "Escape" && !chooses);
  if (edits || event.isComposing || !(NAMED_KEYS.has(event.key) || chord || chooses || presses)) return;
  const known = typedIn?.el === el ? { ref: typedIn.ref, sight: typedIn.sight } : item && about(item);
  tell({ action: "press", text: [...held, presses ? "Space" : event.key].join("+"), ...known });
}

export function listenForHand(): void {
  const listen = <K extends keyof WindowEventMap>(type: K, listener: (event: WindowEventMap[K]) => void): void =>
    addEventListener(
      type,
      (event) => {
        if (!binding.gatewayHand || !event.isTrusted) return;
        beginPass();
        listener(event);
      },
      true,
    );
  listen("pointerdown", onDown);
  listen("pointerup", onUp);
  listen("drop", onUp);
  listen("dblclick", () => tell({ action: "dblclick" }));
  listen("input", onInput);
  listen("change", onChange);
  listen("keydown", onKey);
  listen("focusout", () => (typedIn = null));
}
