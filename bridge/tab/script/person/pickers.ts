// The browser draws a dropdown's list, a calendar and a colour picker outside the page, so the HUD's picture lacks
// them. This file closes such a picker and describes it, so that the HUD can show one of its own.

import { dispatchChange } from "../act/fields";
import { tidy } from "../dom/text";
import { focused, seenRoots } from "../dom/tree";
import { recordPicked } from "../recipe/recorder";

type Control = HTMLSelectElement | HTMLInputElement;

/** The fields are documented on Popup in popup/popup.go. */
interface Picker {
  kind: string;
  label: string;
  rect: { x: number; y: number; width: number; height: number };
  value: string;
  options?: { label: string; group: string; disabled: boolean }[];
  min?: string;
  max?: string;
  step?: string;
}

/** The control whose picker was last closed, and the options that it offered then. */
let pending: { control: Control; options: HTMLOptionElement[] } | undefined;

/** How long after its opening a picker that the browser has closed again is still reported. */
const DISMISSED_PICKER_MS = 1000;

/** The control whose picker the latest click or key has opened. */
let lastOpened: { control: Control; at: number } | undefined;

/** Chrome before version 133 cannot tell which pickers are open. */
const canTellOpen = CSS.supports("selector(:open)");

function showsBrowsersPicker(el: Element | null): el is Control {
  if (!canTellOpen) return false;
  if (el instanceof HTMLInputElement) return el.matches(":open");
  if (!(el instanceof HTMLSelectElement) || !el.matches(":open")) return false;
  // The list of a customisable select is a part of the page.
  return getComputedStyle(el, "::picker(select)").appearance !== "base-select";
}

function findOpenControl(): Control | undefined {
  if (!canTellOpen) return undefined;
  const candidates = seenRoots().flatMap((root) => [...root.querySelectorAll("select:open, input:open")]);
  return [focused(), ...candidates].find(showsBrowsersPicker);
}

/**
 * Notes the pickers that clicks and keys open. In a window that is in the background, the browser closes a picker again
 * before the host can ask for it.
 */
export function listenForPickers(): void {
  const noteOpening = (): void => {
    const control = focused();
    if (showsBrowsersPicker(control)) lastOpened = { control, at: performance.now() };
  };
  const onInput = (event: Event): void => {
    if (event.type === "mousedown" || event.type === "keydown") lastOpened = undefined;
    // A picker opens after the listeners have run.
    const hasPicker = event
      .composedPath()
      .some((target) => target instanceof Element && target.matches("select,input"));
    if (event.isTrusted && hasPicker) void scheduler.postTask(noteOpening, { priority: "user-blocking" });
  };
  for (const type of ["mousedown", "click", "keydown", "keypress", "keyup"]) {
    addEventListener(type, onInput, { capture: true, passive: true });
  }
}

/** Returns and forgets the control whose picker has just opened, if there is one. */
function takeLastOpened(): Control | undefined {
  const opened = lastOpened;
  lastOpened = undefined;
  return opened && performance.now() - opened.at < DISMISSED_PICKER_MS ? opened.control : undefined;
}

/**
 * Closes a select's list by taking the focus away for an instant, which the page is not told of. That commits an option
 * that the arrow keys have moved to. The select is showing that option already, although its value is still the old one.
 */
function closeList(select: HTMLSelectElement): void {
  const listening = new AbortController();
  const hide = (event: Event): void => {
    if (event.composedPath()[0] === select) event.stopImmediatePropagation();
  };
  for (const type of ["blur", "focusout", "focus", "focusin"]) {
    addEventListener(type, hide, { capture: true, signal: listening.signal });
  }
  select.focus({ preventScroll: true });
  select.blur();
  // The page's handler of the change may have moved the focus on.
  if (focused() === document.body) select.focus({ preventScroll: true });
  listening.abort();
}

/** Closes an input's picker by removing the input's box for an instant. An animation does so without a DOM change. */
function closeInputPicker(input: HTMLInputElement): void {
  const hiding = input.animate({ display: ["none", "none"] }, 1000);
  // Reading the box makes the browser apply the style now.
  input.getClientRects();
  hiding.cancel();
  input.getClientRects();
}

function labelOf(control: Control): string {
  const texts = [...(control.labels?.[0]?.childNodes ?? [])].filter((node) => !node.contains(control));
  return tidy(control.getAttribute("aria-label") ?? texts.map((node) => node.textContent).join(" "));
}

function isListed(option: HTMLOptionElement): boolean {
  const group = option.closest("optgroup");
  return [option, group].every((el) => !el || getComputedStyle(el).display !== "none");
}

function describe(control: Control, options: HTMLOptionElement[]): Picker {
  const { x, y, width, height } = control.getBoundingClientRect();
  const common = { label: labelOf(control), rect: { x, y, width, height } };
  if (control instanceof HTMLInputElement) {
    const { type, value, min, max, step } = control;
    return { ...common, kind: type, value, min, max, step };
  }
  return {
    ...common,
    kind: "select",
    value: String(options.findIndex((option) => option.selected)),
    options: options.map((option) => ({
      label: tidy(option.label),
      group: option.closest("optgroup")?.label ?? "",
      disabled: option.matches(":disabled"),
    })),
  };
}

/** Reports whether the browser has a select's list open. Keys then move its highlight, and leave the value as it is. */
export function hasOpenList(): boolean {
  return findOpenControl() instanceof HTMLSelectElement;
}

/** Closes the picker that the browser has open in this document, and describes it. It returns null if none is open. */
export function closePicker(): Picker | null {
  const open = findOpenControl();
  if (open instanceof HTMLSelectElement) closeList(open);
  else if (open) closeInputPicker(open);
  const justOpened = takeLastOpened();
  const control = open ?? justOpened;
  if (!control) return null;
  const options = control instanceof HTMLSelectElement ? [...control.options].filter(isListed) : [];
  pending = { control, options };
  return describe(control, options);
}

/**
 * Gives the person's choice to the control whose picker was last closed. For a select, `value` is the position in the
 * described options. It returns false if the page has taken the control or the option away meanwhile.
 */
export function answerPicker(value: string): boolean {
  if (!pending) return false;
  const { control, options } = pending;
  pending = undefined;
  if (!control.isConnected || control.matches(":disabled")) return false;
  if (control instanceof HTMLInputElement) {
    if (control.value === value) return true;
    control.value = value;
  } else {
    const option = options[Number(value)];
    if (!option || !control.contains(option) || option.matches(":disabled")) return false;
    if (option.selected) return true;
    option.selected = true;
  }
  recordPicked(control);
  dispatchChange(control);
  return true;
}
