// Turns the person's mouse and keyboard events into the messages of bridge/host/hudserver/gesture.go.

import { live } from "./host";
import type { Point } from "./types";

const BUTTONS = ["left", "middle", "right"];
const MAC_COMMANDS: Record<string, string> = { a: "selectAll", c: "copy", x: "cut", z: "undo" };

function modifiersOf(event: MouseEvent | KeyboardEvent): number {
  return Number(event.altKey) + 2 * Number(event.ctrlKey) + 4 * Number(event.metaKey) + 8 * Number(event.shiftKey);
}

function sendKey(event: KeyboardEvent): void {
  const shortcut = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
  const pastes = (shortcut && event.key.toLowerCase() === "v") || (event.shiftKey && event.key === "Insert");
  // These come back as a paste or a composition. A modifier alone must not take the session over.
  if (
    pastes ||
    event.isComposing ||
    ["Dead", "Process", "Unidentified", "Shift", "Control", "Alt", "Meta"].includes(event.key)
  )
    return;
  event.preventDefault();
  const text = event.key === "Enter" ? "\r" : [...event.key].length === 1 && !shortcut ? event.key : "";
  const command = event.metaKey ? MAC_COMMANDS[event.key] : undefined;
  live.send({
    type: event.type,
    key: event.key,
    code: event.code,
    keyCode: event.keyCode,
    modifiers: modifiersOf(event),
    text,
    command,
  });
}

/** `surface` takes the mouse, and `keys` the keyboard. `place` maps an event into the page, or gives null while there is no picture. */
export function forwardInput(
  surface: HTMLElement,
  keys: HTMLTextAreaElement,
  place: (event: MouseEvent) => Point | null,
  signal: AbortSignal,
): void {
  let pressed = false;
  const mouse = (type: string, event: MouseEvent, more: object = {}): void => {
    const at = place(event);
    const button = type === "down" || type === "up" ? BUTTONS[event.button] : event.buttons & 1 ? "left" : "none";
    if (at)
      live.send({
        type,
        ...at,
        button,
        buttons: event.buttons,
        clicks: event.detail,
        modifiers: modifiersOf(event),
        ...more,
      });
  };
  const on = <K extends keyof HTMLElementEventMap>(
    target: EventTarget,
    type: K,
    handle: (event: HTMLElementEventMap[K]) => void,
  ): void => target.addEventListener(type, handle as EventListener, { signal, passive: false });

  on(surface, "mousedown", (event) => {
    event.preventDefault();
    keys.focus({ preventScroll: true });
    pressed = true;
    mouse("down", event);
  });
  // A drag may leave the picture.
  on(window, "mousemove", (event) => (pressed || event.target === surface) && mouse("move", event));
  on(window, "mouseup", (event) => {
    if (pressed) mouse("up", event);
    pressed = event.buttons !== 0 && pressed;
  });
  on(surface, "contextmenu", (event) => event.preventDefault());
  on(surface, "wheel", (event) => {
    event.preventDefault();
    const unit = [1, 40, 800][event.deltaMode] ?? 1;
    mouse("wheel", event, { deltaX: event.deltaX * unit, deltaY: event.deltaY * unit });
  });
  on(keys, "keydown", (event) => (event.key === "Escape" && event.shiftKey ? surface.focus() : sendKey(event)));
  on(keys, "keyup", sendKey);
  const insert = (event: Event): void => {
    if ((event as InputEvent).isComposing || !keys.value) return;
    live.send({ type: "insert", text: keys.value });
    keys.value = "";
  };
  on(keys, "input", insert);
  on(keys, "compositionend", insert);
  on(surface, "keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    keys.focus({ preventScroll: true });
  });
}
