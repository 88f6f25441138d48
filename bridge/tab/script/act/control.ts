// Tells the host what kind of control an element is, so that the host can choose how to operate it.

import type { Point } from "../dom/box";
import { Events, hasListener, hasListenerAbove } from "../dom/listeners";
import { lookOf } from "../dom/look";
import { closest, contains, findInside, focused, frameIds, isPageRoot, parentOf } from "../dom/tree";
import { entryOf, refOf, shortMarkOf } from "../marks/refs";
import { elementOf, resolve } from "../marks/resolve";
import { hiddenFileInput, type Item, itemAt } from "../semantics/items";
import { isDropZone } from "../semantics/pointing";
import { CONTROLS, FIELDS } from "../semantics/roles";
import { isSecret } from "../semantics/secrecy";
import { isDisabled } from "../semantics/states";
import { isEditor, isTerminal } from "../semantics/surfaces";
import { isTextField, takesText } from "../semantics/values";
import { immediatePoint } from "./aim";
import { boxesFrom, boxSizes } from "./boxes";
import { checkboxOfRow, checkedOf } from "./checkable";
import { isUnderPopup } from "./leftopen";
import { segmentRoleOf } from "./segments";
import { toggleState, type ToggleState } from "./toggles";

/** Everything that the host needs to know about a control before acting on it. */
export interface Control {
  /** The control's mark without its states, for messages. */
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
  /** The names under which a form or a script may send its value. */
  sentAs: string[];
  /** Whether a key in the control would reach one of the page's listeners. hearsPress is the same for a click. */
  hearsKeys: boolean;
  hearsPress: boolean;
  /** Whether it is a drop zone for files, or is inside one. */
  takesDrops: boolean;
  /** "true", "false", "mixed", or "" if it has no such state. */
  checked: string;
  toggled: ToggleState;
  /** Whether it has a <datalist>. */
  suggests: boolean;
  /** Whether pressing it submits a form. */
  submits: boolean;
  /** The ref of the only field inside a custom combobox, or inside an element that is no control. Otherwise 0. */
  inner: number;
  /** If it is a legend, or a label by aria-labelledby, the ref of the control that it names. Otherwise 0. */
  labelled: number;
  /** If it is a row with a checkbox, the ref of the checkbox. Otherwise 0. */
  checkbox: number;
  /** Whether it declares a popup, or is itself a list, a menu or a tree. */
  hasOptions: boolean;
  /** What it may be in a segmented date or time field (see segments.ts). */
  segmentRole: string;
  /** For a split field (see boxes.ts), how many characters each box takes. Empty for an ordinary field. */
  boxes: number[];
  /** A point at which it can be pressed right now, which saves the host a call to `aim`. */
  ready: Point | null;
  /** Whether a popup that another field has left open lies over it (see leftopen.ts). */
  underPopup: boolean;
}

const MAX_PROXY_SIZE = 10;
const PICKERS = new Set(["date", "time", "datetime-local", "month", "week", "color", "range"]);

const SUBMIT_BUTTON =
  "form :is(button:not([type=button]),[type=submit]):not([aria-haspopup],[aria-expanded],[role=combobox])";

const HAS_OPTIONS = "[aria-haspopup]:not([aria-haspopup=false]),[role=listbox],[role=menu],[role=menubar],[role=tree]";

function kindOf(item: Item): Control["kind"] {
  const { el, role } = item;
  if (el instanceof HTMLSelectElement) return "select";
  if (el instanceof HTMLInputElement && el.type === "file") return "file";
  // The page draws a slider around this input, and moves it by keys.
  if (el.matches("input[type=range]") && item.surface !== el && hasListenerAbove(el, Events.key)) return "slider";
  if (el instanceof HTMLInputElement && PICKERS.has(el.type)) return "picker";
  if (!takesText(el)) return role === "slider" || role === "spinbutton" ? "slider" : "other";
  if (isTerminal(el)) return "terminal";
  if (isTextField(el)) return isEditor(item) || isEditorsProxy(el) ? "code" : "text";
  const look = lookOf(el);
  if (isEditor(item) || !(el as HTMLElement).isContentEditable) return "code";
  const looksLikeCode = look?.keepsSpace && look.style.fontFamily.includes("monospace");
  return looksLikeCode ? "code" : "rich";
}

/**
 * Reports whether a textarea is too small to show its text. An editor takes keys through such a textarea, and keeps
 * only a part of its text there.
 */
function isEditorsProxy(el: Element): boolean {
  const isMultilineBox = el.matches("textarea:is([aria-multiline=true],[wrap=off]):not([role=combobox])");
  return isMultilineBox && (el.clientWidth < MAX_PROXY_SIZE || el.clientHeight < MAX_PROXY_SIZE);
}

/** Returns the ref of the only control or group that takes its name from this element, or 0. */
function labelledControl({ el, role }: Item): number {
  const fieldset = el.localName === "legend" && el.parentElement && itemAt(el.parentElement);
  if (fieldset) return refOf(fieldset);
  if (!el.id || CONTROLS.has(role)) return 0;
  const named = [...(el.getRootNode() as ParentNode).querySelectorAll(`[aria-labelledby~="${CSS.escape(el.id)}"]`)];
  const items = named.flatMap((each) => itemAt(each) ?? []).filter((item) => !contains(item.el, el));
  const controls = items.filter((item) => CONTROLS.has(item.role));
  const fields = controls.filter((item) => FIELDS.has(item.role));
  const groups = items.filter((item) => item.role === "group");
  const only = [fields, controls, groups].find((candidates) => candidates.length === 1)?.[0];
  return only ? refOf(only) : 0;
}

/** Returns the ref of the only text field, file field or slider among an item's first 300 descendants, or 0. */
function innerField(item: Item): number {
  const fields: Item[] = [];
  findInside(item.el, 300, (el) => {
    const inner = (takesText(el) || el.matches("input[type=file],[role=slider]")) && itemAt(el);
    if (inner) fields.push(inner);
    return fields.length > 1;
  });
  return fields.length === 1 && fields[0] && !isPageRoot(item.el) ? refOf(fields[0]) : 0;
}

function namesOfValue(el: Element): string[] {
  const names = [el, ...boxesFrom(el)].flatMap((each) => [each.getAttribute("name") ?? "", each.id]);
  return [...new Set(names)].filter(Boolean);
}

function isReadOnly(el: Element): boolean {
  if (el.getAttribute("aria-readonly") === "true") return true;
  if (!el.hasAttribute("readonly")) return false;
  // Some fields are read-only until they get the focus, to keep autofill out.
  const mayUnlockOnFocus = hasListener(el, Events.focus) && focused() !== el;
  return !mayUnlockOnFocus;
}

/** Describes a ref's control. Throws a Refusal if the ref is stale. */
export function control(ref: number): Control {
  // A file input takes files even when it is hidden, as most are.
  const known = entryOf(ref)?.el;
  const isHiddenFileInput = known?.isConnected && known.matches("input[type=file]") && !itemAt(known);
  const item = isHiddenFileInput ? hiddenFileInput(known) : resolve(ref);
  const { el, role, name } = item;
  const kind = kindOf(item);
  const input = el instanceof HTMLInputElement ? el : null;
  const mayWrapField = kind === "other" && (role === "combobox" || !CONTROLS.has(role));
  const checked = checkedOf(el);
  const checkbox = checked === "" ? null : checkboxOfRow(el);
  const ready = isHiddenFileInput ? null : immediatePoint(item);
  return {
    role,
    name,
    kind,
    brief: shortMarkOf(item),
    tag: el.localName,
    type: input?.type ?? "",
    multiline: !input,
    multiple: el.hasAttribute("multiple"),
    maxLength: isTextField(el) ? el.maxLength : -1,
    readOnly: isReadOnly(el),
    disabled: isDisabled(el),
    secret: isSecret(el),
    sentAs: kind === "text" ? namesOfValue(el) : [],
    hearsKeys: hasListenerAbove(el, Events.key),
    hearsPress: hasListenerAbove(el, Events.press),
    takesDrops: closest(el, isDropZone) !== null,
    checked,
    toggled: toggleState(el),
    suggests: Boolean(input?.list),
    submits: el.matches(SUBMIT_BUTTON),
    inner: mayWrapField ? innerField(item) : 0,
    labelled: labelledControl(item),
    checkbox: checkbox ? refOf(checkbox) : 0,
    hasOptions: el.matches(HAS_OPTIONS),
    segmentRole: segmentRoleOf(el),
    boxes: kind === "text" ? boxSizes(el) : [],
    ready,
    underPopup: !ready && !isHiddenFileInput && isUnderPopup(item.surface),
  };
}

/** Returns the checked state after an action, or null if the element has gone. */
export function checkedNow(ref: number): string | null {
  const el = elementOf(ref);
  return el.isConnected ? checkedOf(el) : null;
}

/** Returns the toggle state after an action, or "" if the element has gone. */
export function toggledNow(ref: number): ToggleState {
  const el = elementOf(ref);
  return el.isConnected ? toggleState(el) : "";
}

/** Returns the ref of the focused element, or the id of the focused frame, or neither. */
export function focusPlace(): { ref?: number; frame?: string } {
  const el = focused();
  const frame = el && frameIds.get(el);
  if (frame) return { frame };
  const item = el && (!isPageRoot(el) || takesText(el)) ? itemAt(el) : null;
  return item ? { ref: refOf(item) } : {};
}

export interface PressRequest {
  ref: number;
  /** Set for the Enter key, which in a field presses the form's first submit button. */
  enter: boolean;
  /** For a <select>, the labels or values of the options to be chosen. */
  choices: string[];
}

/**
 * Returns the names of everything that an input may activate: the element, the controls around it, its form's submit
 * button and the chosen options.
 */
export function pressed({ ref, enter, choices }: PressRequest): { names: string[] } {
  const names: string[] = [];
  const el = ref ? elementOf(ref) : null;
  for (let ancestor = el; ancestor; ancestor = parentOf(ancestor)) {
    const item = takesText(ancestor) ? null : itemAt(ancestor);
    if (item && (ancestor === el || !item.holder)) names.push(item.name);
  }
  const form = enter && el instanceof HTMLInputElement ? el.form : null;
  const submit = [...(form?.elements ?? [])].find((each) =>
    each.matches("button:not([type=button],[type=reset]),[type=submit]"),
  );
  if (submit) names.push(itemAt(submit)?.name ?? submit.textContent);
  for (const { value, label } of el instanceof HTMLSelectElement ? el.options : []) {
    const isChosenBy = (choice: string): boolean =>
      choice === value || (choice !== "" && label.toLowerCase().includes(choice.toLowerCase()));
    if (choices.some(isChosenBy)) names.push(label);
  }
  return { names: names.filter(Boolean) };
}

/** Returns the document's origin. Unlike one taken from the URL, it is right for a sandboxed or blank frame. */
export function ownOrigin(): string {
  return origin;
}
