// The latest inputs to this document, by a tool or by the person. They tell the caller's own changes from the page's.

import { closest, elementAt, focused, parentOf } from "../dom/tree";
import { FIELDS, roleOf } from "../semantics/roles";
import { isSecret } from "../semantics/secrecy";
import { checkedState, isTextField, rawValue, takesText } from "../semantics/values";

export interface Input {
  /** An entry sets a field, and a press is any other click or key. */
  kind: "entry" | "press";
  target: Element;
  /** The target and its ancestors at the time, which the page may have replaced since. */
  path: Set<Element>;
  /** What the field held after an entry. */
  text: string;
  at: number;
  /** For a press, how the pressed control and the controls beside it were styled. */
  looks: Map<Element, string>;
}

const MOST_KEPT = 50;
const MOST_SIBLINGS = 30;
const LONGEST_TEXT = 200;
/** A debounced update may come this long after an entry, when the call that made it has ended. */
const DEBOUNCE_MS = 1000;
const PRESSABLE = "button,a,[role],[onclick],li";

let inputs: Input[] = [];
/** When the running call sent its first input, or undefined between calls. */
let callBeganAt: number | undefined;
/** The dropdown that the running step chooses from. Every press of that step is an entry in it. */
let chosenIn: Element | null = null;

/** What each field held after it was last typed into. */
const typedTexts = new WeakMap<Element, string>();

/** Returns the attributes by which a page shows which of several controls is the chosen one. */
export function lookOfChoice(el: Element): string {
  const attributes = ["class", "style", "aria-selected", "aria-pressed", "aria-current", "data-state"];
  return [el, el.firstElementChild]
    .flatMap((part) => attributes.map((name) => part?.getAttribute(name) ?? ""))
    .join("|");
}

function looksBeside(control: Element): Map<Element, string> {
  const member = control.parentElement?.childElementCount === 1 ? control.parentElement : control;
  const group = member.parentElement;
  const members = group && group.childElementCount <= MOST_SIBLINGS ? [...group.children] : [];
  return new Map(members.map((each) => [each, lookOfChoice(each)]));
}

function add(kind: Input["kind"], target: Element, text: string): void {
  const path = new Set<Element>();
  for (let el: Element | null = target; el; el = parentOf(el)) path.add(el);
  const looks = kind === "press" ? looksBeside(target) : new Map<Element, string>();
  // Each key is an entry of its own, and only the last one's text stays in the field.
  const earlier = inputs.filter((input) => !(input.kind === "entry" && kind === "entry" && input.target === target));
  inputs = [...earlier.slice(-MOST_KEPT), { kind, target, path, text, at: performance.now(), looks }];
}

/** Notes that a field has been set, which for a dropdown that the page draws sends no input event. */
export function noteEntry(field: Element, text: string): void {
  add("entry", field, text.slice(0, LONGEST_TEXT));
}

function textOf(field: Element): string {
  if (isSecret(field) || checkedState(field) !== null) return "";
  return isTextField(field) || field instanceof HTMLSelectElement ? rawValue(field) : field.textContent;
}

/** Returns the element that an event is for, also inside a closed shadow root. */
function targetOf(event: Event): Element | null {
  const [target] = event.composedPath();
  if (event instanceof PointerEvent && event.pointerType) return elementAt(event.clientX, event.clientY);
  const active = focused();
  const isHostOfFocus = target instanceof Element && active !== null && active.getRootNode() !== target.getRootNode();
  if (isHostOfFocus && closest(active, (el) => el === target)) return active;
  return target instanceof Element ? target : null;
}

/** Returns the dropdown whose option is being pressed: the field that had the latest input. */
function dropdownOf(option: Element): Element | null {
  const latest = inputs.findLast((input) => !input.path.has(option))?.target ?? null;
  const field = closest(latest, (el) => FIELDS.has(roleOf(el)) || el.hasAttribute("aria-haspopup"));
  return field ?? latest?.querySelector("[role=combobox]") ?? null;
}

function notePress(target: Element): void {
  const option = closest(target, (el) => roleOf(el) === "option");
  const dropdown = option && dropdownOf(option);
  const toggle = closest(target, (el) => el.matches("[role=switch],[role=checkbox]"));
  if (option && dropdown) {
    typedTexts.delete(dropdown);
    noteEntry(dropdown, option.textContent);
  } else if (chosenIn?.isConnected) {
    noteEntry(chosenIn, target.textContent);
  } else if (toggle) {
    noteEntry(toggle, "");
  } else {
    add("press", closest(target, (el) => el.matches(PRESSABLE)) ?? target, "");
  }
}

function noteEvent(event: Event): void {
  const target = targetOf(event);
  // Native selects and pickers are set by script, so their events are not trusted ones.
  if (!target || (!event.isTrusted && callBeganAt === undefined)) return;
  if (event.type === "input" && event.isTrusted && isTextField(target)) typedTexts.set(target, target.value);
  const setsField = event.type === "input" || event.type === "change";
  if (setsField || (event.type === "keydown" && takesText(target))) noteEntry(target, textOf(target));
  else if (event.isTrusted) notePress(target);
}

/** Reports whether a field's text was typed into it, rather than put there by the page or by choosing an option. */
export function isTypedText(field: Element): boolean {
  return isTextField(field) && typedTexts.get(field) === field.value;
}

export function noteChoosing(dropdown: Element | null): void {
  chosenIn = dropdown;
}

export function noteCallBegun(): void {
  callBeganAt = performance.now();
}

export function noteCallEnded(): void {
  callBeganAt = undefined;
  chosenIn = null;
}

export function listenForCauses(): void {
  for (const type of ["pointerdown", "click", "keydown", "input", "change"]) addEventListener(type, noteEvent, true);
}

export function latestInput(): Input | undefined {
  return inputs.at(-1);
}

export function recentInputs(): readonly Input[] {
  return inputs;
}

/** Returns the input that a change to the page just now follows from, if any. */
export function currentCause(): Input | undefined {
  const input = latestInput();
  if (!input) return undefined;
  const isOfThisCall = callBeganAt !== undefined && input.at >= callBeganAt;
  const mayBeDebounced = input.kind === "entry" && performance.now() - input.at < DEBOUNCE_MS;
  return isOfThisCall || mayBeDebounced ? input : undefined;
}
