// Logs the latest inputs to this document, from a tool or from the person. The log lets the other files in this folder
// tell changes that the caller caused from changes that the page made by itself.

import { closest, elementAt, focused, parentOf } from "../dom/tree";
import { notePointerDown } from "../semantics/highlight";
import { FIELDS, roleOf } from "../semantics/roles";
import { isSecret } from "../semantics/secrecy";
import { checkedState, isTextField, rawValue, takesText } from "../semantics/values";

export interface Input {
  /** An edit sets a field. A press is any other click or key. */
  kind: "edit" | "press";
  target: Element;
  /** The target and its ancestors at the time of the input. The page may have replaced them since. */
  path: Set<Element>;
  /** For an edit, the field's text afterwards. */
  text: string;
  /** The time of the input, from performance.now(). */
  at: number;
  /** For a press, the selectionStyleOf the pressed control and of each of its siblings. */
  siblingStyles: Map<Element, string>;
}

const MAX_INPUTS = 50;
const MAX_SIBLINGS = 30;
const MAX_TEXT_LENGTH = 200;
/** A debounced update may come this long after an edit, even though the tool call has ended. */
const DEBOUNCE_MS = 1000;
const PRESSABLE = "button,a,[role],[onclick],li";

let inputs: Input[] = [];
/** When the running tool call sent its first input. Undefined between tool calls. */
let callBeganAt: number | undefined;
/** The dropdown that the running step is choosing from. Every press in that step counts as an edit of it. */
let activeDropdown: Element | null = null;

/** Each text field's value after it was last typed into. Choosing an option for the field removes its entry. */
const typedTexts = new WeakMap<Element, string>();

/** Returns the attributes with which pages mark the selected control of a group, joined into one string. */
export function selectionStyleOf(el: Element): string {
  const attributes = ["class", "style", "aria-selected", "aria-pressed", "aria-current", "data-state"];
  return [el, el.firstElementChild]
    .flatMap((part) => attributes.map((name) => part?.getAttribute(name) ?? ""))
    .join("|");
}

function siblingStylesOf(control: Element): Map<Element, string> {
  // Each control may have a wrapper of its own, such as an <li>.
  const member = control.parentElement?.childElementCount === 1 ? control.parentElement : control;
  const group = member.parentElement;
  const members = group && group.childElementCount <= MAX_SIBLINGS ? [...group.children] : [];
  return new Map(members.map((each) => [each, selectionStyleOf(each)]));
}

function addInput(kind: Input["kind"], target: Element, text: string): void {
  const path = new Set<Element>();
  for (let el: Element | null = target; el; el = parentOf(el)) path.add(el);
  const siblingStyles = kind === "press" ? siblingStylesOf(target) : new Map<Element, string>();
  // Each key makes an edit. Keep only a field's last edit, since that one has the field's final text.
  const isSuperseded = (input: Input): boolean => kind === "edit" && input.kind === "edit" && input.target === target;
  const earlier = inputs.filter((input) => !isSuperseded(input));
  inputs = [...earlier.slice(-MAX_INPUTS), { kind, target, path, text, at: performance.now(), siblingStyles }];
}

/** Logs an edit of a field. */
export function noteEdit(field: Element, text: string): void {
  addInput("edit", field, text.slice(0, MAX_TEXT_LENGTH));
}

function textOf(field: Element): string {
  if (isSecret(field) || checkedState(field) !== null) return "";
  return isTextField(field) || field instanceof HTMLSelectElement ? rawValue(field) : field.textContent;
}

/** Returns an event's real target, which event.target hides inside a closed shadow root. */
function targetOf(event: Event): Element | null {
  const [target] = event.composedPath();
  if (event instanceof PointerEvent && event.pointerType) return elementAt(event.clientX, event.clientY);
  const active = focused();
  const isHostOfFocus = target instanceof Element && active !== null && active.getRootNode() !== target.getRootNode();
  if (isHostOfFocus && closest(active, (el) => el === target)) return active;
  return target instanceof Element ? target : null;
}

/**
 * Returns the dropdown that an option belongs to, taken to be the field that got the latest input outside the option.
 */
function dropdownOf(option: Element): Element | null {
  const latest = inputs.findLast((input) => !input.path.has(option))?.target ?? null;
  const field = closest(latest, (el) => FIELDS.has(roleOf(el)) || el.hasAttribute("aria-haspopup"));
  return field ?? latest?.querySelector("[role=combobox]") ?? null;
}

/**
 * Logs a click or a key. Custom dropdowns, switches and checkboxes fire no input event, so a press on such a control is
 * logged as an edit.
 */
function notePress(target: Element): void {
  const option = closest(target, (el) => roleOf(el) === "option");
  const dropdown = option && dropdownOf(option);
  const toggle = closest(target, (el) => el.matches("[role=switch],[role=checkbox]"));
  if (option && dropdown) {
    typedTexts.delete(dropdown);
    noteEdit(dropdown, option.textContent);
  } else if (activeDropdown?.isConnected) {
    noteEdit(activeDropdown, target.textContent);
  } else if (toggle) {
    noteEdit(toggle, "");
  } else {
    addInput("press", closest(target, (el) => el.matches(PRESSABLE)) ?? target, "");
  }
}

function noteEvent(event: Event): void {
  const target = targetOf(event);
  // Gateway sets native selects and pickers by script, so untrusted events count during a tool call.
  if (!target || (!event.isTrusted && callBeganAt === undefined)) return;
  if (event.type === "pointerdown") notePointerDown(target);
  if (event.type === "input" && event.isTrusted && isTextField(target)) typedTexts.set(target, target.value);
  const setsField = event.type === "input" || event.type === "change";
  if (setsField || (event.type === "keydown" && takesText(target))) noteEdit(target, textOf(target));
  else if (event.isTrusted) notePress(target);
}

/** Reports whether a field's text was typed, rather than set by the page or by choosing an option. */
export function isTypedText(field: Element): boolean {
  return isTextField(field) && typedTexts.get(field) === field.value;
}

/** Sets the dropdown that the running step is choosing from, or clears it. */
export function setActiveDropdown(dropdown: Element | null): void {
  activeDropdown = dropdown;
}

/** Marks the start of a tool call's input. noteCallEnded marks the end of the call. */
export function noteCallBegun(): void {
  callBeganAt = performance.now();
}

export function noteCallEnded(): void {
  callBeganAt = undefined;
  activeDropdown = null;
}

/** Starts logging inputs. It is safe to call again. */
export function listenForCauses(): void {
  for (const type of ["pointerdown", "click", "keydown", "input", "change"]) addEventListener(type, noteEvent, true);
}

export function latestInput(): Input | undefined {
  return inputs.at(-1);
}

/** Returns the logged inputs, oldest first. */
export function recentInputs(): readonly Input[] {
  return inputs;
}

/** Returns the input that a change happening right now should be attributed to, if there is one. */
export function currentCause(): Input | undefined {
  const input = latestInput();
  if (!input) return undefined;
  const isOfThisCall = callBeganAt !== undefined && input.at >= callBeganAt;
  const mayBeDebounced = input.kind === "edit" && performance.now() - input.at < DEBOUNCE_MS;
  return isOfThisCall || mayBeDebounced ? input : undefined;
}
