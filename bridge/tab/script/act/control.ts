// What kind of control an element is, and so how the host must work it.

import type { Point } from "../dom/box";
import { Hears, heardAbove, hears } from "../dom/listeners";
import { lookOf } from "../dom/look";
import { closest, findInside, focused, frameIds, isPageRoot, parentOf } from "../dom/tree";
import { briefOf, entryOf, refOf } from "../marks/refs";
import { elementOf, resolve } from "../marks/resolve";
import { hiddenFileInput, isDropZone, type Item, itemAt } from "../semantics/items";
import { CONTROLS, roleOf, TOGGLES } from "../semantics/roles";
import { isDisabled } from "../semantics/states";
import { isEditor, isTerminal } from "../semantics/surfaces";
import { isSecret } from "../semantics/secrecy";
import { checkedState, isTextField, takesText } from "../semantics/values";
import { pointAtOnce } from "./aim";
import { boxesFrom, boxSizes } from "./boxes";
import { type ToggleState, toggleState } from "./toggles";

export interface Control {
  brief: string;
  role: string;
  tag: string;
  name: string;
  kind: "text" | "rich" | "code" | "terminal" | "picker" | "slider" | "select" | "file" | "other";
  /** An input's type. */
  type: string;
  multiline: boolean;
  multiple: boolean;
  maxLength: number;
  disabled: boolean;
  readOnly: boolean;
  secret: boolean;
  /** The names that a form or a script may send its value under. */
  sentAs: string[];
  /** Whether the page listens for keys in it. */
  hearsKeys: boolean;
  hearsPress: boolean;
  /** Whether it is, or lies in, a place to drop files. */
  takesDrops: boolean;
  /** "true", "false", "mixed", or "" if it has no such state. */
  checked: string;
  toggled: ToggleState;
  /** Whether it has the browser's own list of suggestions, and whether pressing it sends a form. */
  suggests: boolean;
  submits: boolean;
  /** The ref of the one field inside something that is no field itself, or 0. */
  inner: number;
  /** How many characters each box of a split field takes, or nothing for an ordinary field. */
  boxes: number[];
  /** Where it can be pressed right now, which saves the host asking. */
  ready: Point | null;
}

const PICKERS = new Set(["date", "time", "datetime-local", "month", "week", "color", "range"]);

function kindOf(item: Item): Control["kind"] {
  const { el, role } = item;
  if (el instanceof HTMLSelectElement) return "select";
  if (el instanceof HTMLInputElement && el.type === "file") return "file";
  if (el instanceof HTMLInputElement && PICKERS.has(el.type)) return "picker";
  if (!takesText(el)) return role === "slider" || role === "spinbutton" ? "slider" : "other";
  if (isTerminal(el)) return "terminal";
  if (isTextField(el)) return isEditor(item) ? "code" : "text";
  const look = lookOf(el);
  return isEditor(item) ||
    !(el as HTMLElement).isContentEditable ||
    (look?.keepsSpace && look.style.fontFamily.includes("monospace"))
    ? "code"
    : "rich";
}

/** A switch drawn by the page often keeps its state in a real box inside it. */
export function checkedOf(el: Element): string {
  const own = checkedState(el) ?? (roleOf(el) === "option" ? el.getAttribute("aria-selected") : null);
  const boxes = own === null ? el.querySelectorAll("input:is([type=checkbox],[type=radio])") : [];
  return (
    own ?? (boxes.length === 1 && boxes[0] ? checkedState(boxes[0]) : null) ?? (TOGGLES.has(roleOf(el)) ? "false" : "")
  );
}

function innerField(item: Item): number {
  const fields: Item[] = [];
  findInside(item.el, 300, (el) => {
    const inner = (takesText(el) || el.matches("input[type=file]")) && itemAt(el);
    return inner && fields.push(inner) > 1;
  });
  return fields.length === 1 && fields[0] && !isPageRoot(item.el) ? refOf(fields[0]) : 0;
}

function namesOfValue(el: Element): string[] {
  const names = [el, ...boxesFrom(el)].flatMap((each) => [each.getAttribute("name") ?? "", each.id]);
  return [...new Set(names)].filter(Boolean);
}

export function control(ref: number): Control {
  // A file input takes files even when it is hidden, as most are.
  const known = entryOf(ref)?.el;
  const hiddenInput = known?.isConnected && known.matches("input[type=file]") && !itemAt(known);
  const item = hiddenInput ? hiddenFileInput(known) : resolve(ref);
  const { el, role, name } = item;
  const kind = kindOf(item);
  const input = el instanceof HTMLInputElement ? el : null;
  const wantsField = kind === "other" && (role === "combobox" || !CONTROLS.has(role));
  return {
    role,
    name,
    kind,
    brief: briefOf(item),
    tag: el.localName,
    type: input?.type ?? "",
    multiline: !input,
    multiple: el.hasAttribute("multiple"),
    maxLength: isTextField(el) ? el.maxLength : -1,
    // Some fields are read-only only until they get the focus, to keep autofill out.
    readOnly:
      el.getAttribute("aria-readonly") === "true" ||
      (el.hasAttribute("readonly") && !(hears(el, Hears.focus) && focused() !== el)),
    disabled: isDisabled(el),
    secret: isSecret(el),
    sentAs: kind === "text" ? namesOfValue(el) : [],
    hearsKeys: heardAbove(el, Hears.key),
    hearsPress: heardAbove(el, Hears.press),
    takesDrops: closest(el, isDropZone) !== null,
    checked: checkedOf(el),
    toggled: toggleState(el),
    suggests: Boolean(input?.list),
    submits: el.matches(
      "form :is(button:not([type=button]),[type=submit]):not([aria-haspopup],[aria-expanded],[role=combobox])",
    ),
    inner: wantsField ? innerField(item) : 0,
    boxes: kind === "text" ? boxSizes(el) : [],
    ready: hiddenInput ? null : pointAtOnce(item),
  };
}

/** The checked state after an action, or null if the element has gone. */
export function checkedNow(ref: number): string | null {
  const el = elementOf(ref);
  return el.isConnected ? checkedOf(el) : null;
}

export function toggledNow(ref: number): ToggleState {
  const el = elementOf(ref);
  return el.isConnected ? toggleState(el) : "";
}

/** Where the focus is: on an element, in a frame, or nowhere in particular. */
export function focusPlace(): { ref?: number; frame?: string } {
  const el = focused();
  const frame = el && frameIds.get(el);
  if (frame) return { frame };
  const item = el && (!isPageRoot(el) || takesText(el)) ? itemAt(el) : null;
  return item ? { ref: refOf(item) } : {};
}

export interface Pressing {
  ref: number;
  /** Set for Enter, which in a field presses its form's first submit button. */
  enter: boolean;
  /** What a select is given, which may be its options' values. */
  choices: string[];
}

/** The names of all that input to an element may press. */
export function pressed({ ref, enter, choices }: Pressing): { names: string[] } {
  const names: string[] = [];
  const el = ref ? elementOf(ref) : null;
  for (let above = el; above; above = parentOf(above)) {
    const item = takesText(above) ? null : itemAt(above);
    if (item && (above === el || !item.holder)) names.push(item.name);
  }
  const form = enter && el instanceof HTMLInputElement ? el.form : null;
  const submit = [...(form?.elements ?? [])].find((each) =>
    each.matches("button:not([type=button],[type=reset]),[type=submit]"),
  );
  if (submit) names.push(itemAt(submit)?.name ?? submit.textContent);
  for (const { value, label } of el instanceof HTMLSelectElement ? el.options : []) {
    if (choices.some((choice) => choice === value || (choice && label.toLowerCase().includes(choice.toLowerCase()))))
      names.push(label);
  }
  return { names: names.filter(Boolean) };
}

/** Unlike the URL, this is right for a sandboxed or blank frame. */
export function ownOrigin(): string {
  return origin;
}
