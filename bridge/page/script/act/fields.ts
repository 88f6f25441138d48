// The page's side of entering text: focus, selection, and reading back what arrived.

import { isShown } from "../dom/look";
import { forget } from "../dom/pass";
import { Refusal } from "../dom/refusal";
import { contains, elementAt, focused, parentOf } from "../dom/tree";
import { briefOf } from "../marks/refs";
import { elementOf, resolve } from "../marks/resolve";
import { valueOf } from "../semantics/states";
import { isEditor } from "../semantics/surfaces";
import { isTextField, keepSecret, rawValue, takesText } from "../semantics/values";
import { itemAt } from "../semantics/items";
import { editsUnheard } from "./activity";
import { guardKeys } from "./guard";

const WIDEST_BOX = 72;
const LONGEST_SEGMENT = 6;

/** The field that took over when the latest one was given the focus, as the real search box does for a dummy. */
let deputy: { of: number; el: Element } | null = null;

function fieldOf(ref: number): Element {
  return deputy?.of === ref ? deputy.el : elementOf(ref);
}

function capacity(input: HTMLInputElement): number {
  if (input.maxLength > 0) return input.maxLength <= LONGEST_SEGMENT ? input.maxLength : 0;
  return input.offsetWidth <= WIDEST_BOX && input.offsetWidth < input.offsetHeight * 2 ? 1 : 0;
}

/** The run of small boxes, from el on, that one code is spread over. */
function boxesFrom(el: Element): HTMLInputElement[] {
  if (!(el instanceof HTMLInputElement) || !capacity(el)) return [];
  let around = parentOf(el);
  for (let level = 0; around && level < 4; level++, around = parentOf(around)) {
    const inputs = [...around.querySelectorAll("input")].filter((input) => isTextField(input) && isShown(input));
    const later = inputs.slice(inputs.indexOf(el));
    const end = later.findIndex((input) => !capacity(input) || input.type !== el.type || Math.abs(input.getBoundingClientRect().top - el.getBoundingClientRect().top) > 10);
    const run = end < 0 ? later : later.slice(0, end);
    const outer = parentOf(around);
    // Groups of three are often wrapped apart, so go on while the run keeps growing.
    if (run.length > 1 && (end >= 0 || level === 3 || !outer || outer.querySelectorAll("input").length === around.querySelectorAll("input").length)) return run;
  }
  return [];
}

export function boxSizes(el: Element): number[] {
  return boxesFrom(el).map(capacity);
}

function isInFront(el: Element): boolean {
  const { x, y, width, height } = el.getBoundingClientRect();
  const hit = el.isConnected && isShown(el) ? elementAt(x + width / 2, y + height / 2) : null;
  return hit !== null && contains(el, hit);
}

export function focus(ref: number): void {
  const item = resolve(ref);
  const el = item.el as HTMLElement;
  deputy = null;
  el.focus({ preventScroll: true });
  forget();
  const active = focused();
  if (active && contains(el, active)) return;
  if (active && takesText(el) && takesText(active) && !isInFront(el)) deputy = { of: ref, el: active };
  else throw new Refusal("NO_EFFECT", `${briefOf(item)} does not take the focus`, "click it, and see what that opens");
}

export interface Entering {
  ref: number;
  /** Which box of a split field, or -1. */
  box: number;
  /** How many boxes the text is spread over. */
  boxes: number;
  /** Where to put the caret, or "" to leave that to the keys that follow. */
  caret: "all" | "end" | "";
  secret: boolean;
}

/** Focuses a field, selects what is to be replaced, and guards the keys to come. Says what it held. */
export function enter({ ref, box, boxes: count, caret, secret }: Entering): { held: string; unheard: boolean } {
  const held = heldText(ref, count) ?? "";
  if (box <= 0) focus(ref);
  const boxes = box < 0 ? [] : boxesFrom(fieldOf(ref));
  const el = boxes[box] ?? fieldOf(ref);
  if (el.hasAttribute("readonly")) throw new Refusal("NOT_EDITABLE", "the field is read-only", "set it with the control that the page offers for it");
  if (secret) for (const each of [el, ...boxes]) keepSecret(each);
  if (focused() !== el && box > 0) (el as HTMLElement).focus();
  if (caret === "end") getSelection()?.modify("move", "forward", "documentboundary");
  if (caret === "all" && isTextField(el)) el.select();
  guardKeys(() => (box < 0 ? [fieldOf(ref)] : boxes));
  return { held, unheard: editsUnheard(el) };
}

/** What a field holds, secret or not, or null if it has gone. */
export function heldText(ref: number, boxes: number): string | null {
  const el = fieldOf(ref);
  if (!el.isConnected) return null;
  if (boxes > 0) return boxesFrom(el).slice(0, boxes).map(rawValue).join("");
  if (el instanceof HTMLInputElement && el.selectionStart && el.selectionEnd === el.value.length && focused() === el) {
    // A selected tail is the page's suggestion, not the value.
    return el.value.slice(0, el.selectionStart);
  }
  const item = itemAt(el);
  return item && (isEditor(item) || !takesText(el)) ? valueOf(item) : rawValue(el);
}

function clipboardEvent(type: string, data: DataTransfer): boolean {
  const event = new ClipboardEvent(type, { clipboardData: data, bubbles: true, cancelable: true, composed: true });
  return focused()?.dispatchEvent(event) === false;
}

/** Offers text as a paste, which editors take as it is, and leaves the person's clipboard alone. Says whether the page took it. */
export function paste(ref: number, text: string): boolean {
  const active = focused();
  if (!active || !contains(fieldOf(ref), active)) return false;
  const data = new DataTransfer();
  data.setData("text/plain", text);
  return clipboardEvent("paste", data);
}

/** Asks an editor for its selected text, of which it draws only a screenful. Null if it does not answer. */
export function copySelection(): string | null {
  const data = new DataTransfer();
  clipboardEvent("copy", data);
  if (data.types.includes("text/plain")) return data.getData("text/plain");
  // Older editors put the text in their hidden field, for the browser to copy from there.
  const field = focused();
  return field instanceof HTMLTextAreaElement && field.selectionEnd > field.selectionStart ? field.value : null;
}

export function announce(el: Element): void {
  el.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  el.dispatchEvent(new Event("change", { bubbles: true }));
}

const FORMATS: Record<string, string> = {
  date: "2031-03-14", time: "18:30", "datetime-local": "2031-03-14T18:30", month: "2031-03", week: "2031-W11", color: "#336699",
};

/** Sets a date, time, colour or range, whose own pickers are outside the page. Returns the value in its standard form. */
export function pick(ref: number, text: string, dryRun: boolean): string {
  const item = resolve(ref);
  const input = item.el as HTMLInputElement;
  const trial = document.createElement("input");
  for (const name of ["type", "min", "max", "step", "value"]) if (input.hasAttribute(name)) trial.setAttribute(name, input.getAttribute(name) ?? "");
  trial.value = text;
  const refuse = (why: string, hint: string): Refusal => new Refusal("VALUE_MISMATCH", `${briefOf(item)} cannot take ${JSON.stringify(text)}: ${why}`, hint);
  if (input.type === "range" && (text.trim() === "" || Number(trial.value) !== Number(text))) {
    throw refuse(`it goes from ${input.min || 0} to ${input.max || 100} in steps of ${input.step || 1}`, `the nearest value is ${trial.value}`);
  }
  if (input.type === "color" ? !/^#[\da-f]{6}$/i.test(text) : trial.value === "" && text !== "") {
    throw refuse(`that is not a ${input.type} in the standard form`, `write it like ${FORMATS[input.type]}`);
  }
  if (trial.validity.rangeOverflow || trial.validity.rangeUnderflow) throw refuse(trial.validationMessage, "give a value in its range");
  if (!dryRun) {
    input.focus({ preventScroll: true });
    input.value = trial.value;
    announce(input);
  }
  return trial.value;
}

/** The number that a slider drawn by the page stands at. */
export function sliderValue(ref: number): number | null {
  const value = elementOf(ref).getAttribute("aria-valuenow");
  return value === null ? null : Number(value);
}
