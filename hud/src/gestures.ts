// Forwards the person's mouse and keyboard events to the host, as the messages of bridge/host/hudserver/gesture.go.

import { copySelection } from "./copy";
import { live } from "./host";
import type { Point } from "./types";

/** The names of the mouse buttons, indexed by `MouseEvent.button`. */
const BUTTON_NAMES = ["left", "middle", "right"];
/** The left button's bit in `MouseEvent.buttons`. */
const LEFT_BUTTON_BIT = 1;
/** The pixels in one unit of scrolling, indexed by `WheelEvent.deltaMode`: a pixel, a line and a page. */
const WHEEL_UNIT_PIXELS = [1, 40, 800];
/** The editing commands for Command+key. On macOS, a synthetic key event does not trigger them by itself. */
const MAC_COMMANDS: Record<string, string> = { a: "selectAll", c: "copy", x: "cut", z: "undo" };
/** The `KeyboardEvent.key` values of dead keys, input methods and virtual keyboards. */
const COMPOSITION_KEYS = ["Dead", "Process", "Unidentified"];
const MODIFIER_KEYS = ["Shift", "Control", "Alt", "Meta"];

/** Returns the pressed modifier keys as the DevTools protocol's bit mask. */
function modifiersOf(event: MouseEvent | KeyboardEvent): number {
  return Number(event.altKey) + 2 * Number(event.ctrlKey) + 4 * Number(event.metaKey) + 8 * Number(event.shiftKey);
}

/** Reports whether Control or Command is down. AltGr does not count, though Windows reports it as Control+Alt. */
function isShortcut(event: KeyboardEvent): boolean {
  return (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
}

function isPaste(event: KeyboardEvent): boolean {
  return (isShortcut(event) && event.key.toLowerCase() === "v") || (event.shiftKey && event.key === "Insert");
}

function isCopyOrCut(event: KeyboardEvent): boolean {
  return isShortcut(event) && !event.altKey && ["c", "x", "insert"].includes(event.key.toLowerCase());
}

/** Returns the text that a key types, or "" if it types nothing. */
function textOf(event: KeyboardEvent): string {
  if (event.key === "Enter") return "\r";
  const isCharacter = [...event.key].length === 1;
  return isCharacter && !isShortcut(event) ? event.key : "";
}

function sendKey(event: KeyboardEvent): void {
  // Pasted and composed text lands in the text area, and is sent from there.
  if (isPaste(event) || event.isComposing || COMPOSITION_KEYS.includes(event.key)) return;
  // Any forwarded key takes the session over, which a modifier alone must not do.
  if (MODIFIER_KEYS.includes(event.key)) return;
  event.preventDefault();
  // The selection is read before the key arrives, because a cut removes it.
  if (event.type === "keydown" && isCopyOrCut(event)) void copySelection();
  live.send({
    type: event.type,
    key: event.key,
    code: event.code,
    keyCode: event.keyCode,
    modifiers: modifiersOf(event),
    text: textOf(event),
    command: event.metaKey ? MAC_COMMANDS[event.key] : undefined,
  });
}

type MouseAction = "down" | "up" | "move" | "wheel";

/** Returns the button that was pressed or released, or for other actions the button that is dragging. */
function buttonOf(action: MouseAction, event: MouseEvent): string | undefined {
  if (action === "down" || action === "up") return BUTTON_NAMES[event.button];
  return event.buttons & LEFT_BUTTON_BIT ? "left" : "none";
}

/** The elements that receive the person's input for a page. */
export interface InputSource {
  /** Shows the page, and receives mouse events. */
  canvas: HTMLElement;
  /** An invisible text area that receives keys, pasted text and composed text. */
  textArea: HTMLTextAreaElement;
  /** Converts a mouse event's position to page coordinates. It returns null until there is a frame. */
  toPagePoint: (event: MouseEvent) => Point | null;
  /** Removes all listeners when aborted. */
  signal: AbortSignal;
}

/** Forwards clicks, moves and scrolling on the canvas. A click also moves the keyboard focus into the page. */
export function forwardMouse({ canvas, textArea, toPagePoint, signal }: InputSource): void {
  const send = (action: MouseAction, event: MouseEvent, extra: object = {}): void => {
    const point = toPagePoint(event);
    if (!point) return;
    live.send({
      type: action,
      ...point,
      button: buttonOf(action, event),
      buttons: event.buttons,
      clicks: event.detail,
      modifiers: modifiersOf(event),
      ...extra,
    });
  };
  let dragging = false;
  const onDown = (event: MouseEvent): void => {
    event.preventDefault();
    textArea.focus({ preventScroll: true });
    dragging = true;
    send("down", event);
  };
  const onMove = (event: MouseEvent): void => {
    if (dragging || event.target === canvas) send("move", event);
  };
  const onUp = (event: MouseEvent): void => {
    if (dragging) send("up", event);
    if (event.buttons === 0) dragging = false;
  };
  const onWheel = (event: WheelEvent): void => {
    event.preventDefault();
    const unit = WHEEL_UNIT_PIXELS[event.deltaMode] ?? 1;
    send("wheel", event, { deltaX: event.deltaX * unit, deltaY: event.deltaY * unit });
  };

  canvas.addEventListener("mousedown", onDown, { signal });
  // These two listen on the window, because a drag may leave the canvas.
  window.addEventListener("mousemove", onMove, { signal });
  window.addEventListener("mouseup", onUp, { signal });
  canvas.addEventListener("contextmenu", (event) => event.preventDefault(), { signal });
  canvas.addEventListener("wheel", onWheel, { signal, passive: false });
}

/** Forwards keys and text. Enter on the canvas moves the focus into the page, and Shift+Escape moves it back. */
export function forwardKeyboard({ canvas, textArea, signal }: InputSource): void {
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === "Escape" && event.shiftKey) canvas.focus();
    else sendKey(event);
  };
  const sendText = (event: Event): void => {
    if ((event as InputEvent).isComposing || !textArea.value) return;
    live.send({ type: "insert", text: textArea.value });
    textArea.value = "";
  };
  const onCanvasKeyDown = (event: KeyboardEvent): void => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    textArea.focus({ preventScroll: true });
  };

  textArea.addEventListener("keydown", onKeyDown, { signal });
  textArea.addEventListener("keyup", sendKey, { signal });
  textArea.addEventListener("input", sendText, { signal });
  textArea.addEventListener("compositionend", sendText, { signal });
  canvas.addEventListener("keydown", onCanvasKeyDown, { signal });
}
