// The page's side of entering text: focusing a field, selecting its text, and reading back the result.

import { isShown } from "../dom/look";
import { clearPassCaches } from "../dom/pass";
import { Refusal } from "../dom/refusal";
import { tidy } from "../dom/text";
import { contains, elementAt, focused } from "../dom/tree";
import { shortMarkOf } from "../marks/refs";
import { elementOf, resolve } from "../marks/resolve";
import { type Item, itemAt } from "../semantics/items";
import { isSecret } from "../semantics/secrecy";
import { valueOf } from "../semantics/states";
import { isEditor } from "../semantics/surfaces";
import { isTextField, rawValue, takesText } from "../semantics/values";
import { editsUnobserved } from "./activity";
import { boxesFrom } from "./boxes";
import { concealEntry } from "./conceal";
import { type Conversion, conversion, watchConversion } from "./conversion";
import { guardKeys } from "./guard";
import { nextFrame } from "./timers";

/** The field that text is being entered in. */
interface ActiveField {
  ref: number;
  /**
   * The element that gets the keys. It may have taken over from the ref's element, as a real search box does from a
   * dummy.
   */
  el: Element;
  /** Whether the element has been replaced since the keys were last guarded. */
  replaced: boolean;
  /** The field's text at the latest input event. If the page empties and removes the field, only this is left. */
  lastText: string;
  /** The fields that existed when it was focused. None of them can be its replacement. */
  others: Set<Element>;
  /** Whether an editor has been seen to put its selected text in its hidden field. */
  mirrorsSelection: boolean;
}

/** How long an editor has to put the caret in a block that it has made. */
const CARET_TIMEOUT_MS = 1000;

let active: ActiveField | undefined;

/** Returns the field in which text was last entered. */
export function enteredField(): Element | undefined {
  return active?.el;
}

function isPresent(el: Element): boolean {
  return el.isConnected && el.checkVisibility();
}

function textOf(el: Element): string {
  if (!el.isConnected) return isTextField(el) ? el.value : el.textContent;
  const item = itemAt(el);
  return item && (isEditor(item) || !takesText(el)) ? valueOf(item) : rawValue(el);
}

/**
 * Returns the new field to which the page has moved the focus and the text, as block editors do at the first letter.
 */
function successorOf({ el, others }: ActiveField): Element | undefined {
  const candidate = focused();
  if (!candidate || !takesText(candidate) || others.has(candidate)) return undefined;
  const text = tidy(rawValue(candidate));
  return text !== "" && text.startsWith(tidy(textOf(el))) ? candidate : undefined;
}

/** Returns the element that currently stands for a ref's field, following the page if it has replaced the field. */
function fieldOf(ref: number): Element {
  if (active?.ref !== ref) return elementOf(ref);
  if (isPresent(active.el)) return active.el;
  const successor = successorOf(active) ?? elementOf(ref);
  if (successor !== active.el && isPresent(successor)) {
    if (isSecret(active.el)) concealEntry([successor], "");
    active.el = successor;
    active.replaced = true;
  }
  return active.el;
}

function isUncovered(el: Element): boolean {
  const { x, y, width, height } = el.getBoundingClientRect();
  const hit = el.isConnected && isShown(el) ? elementAt(x + width / 2, y + height / 2) : null;
  return hit !== null && contains(el, hit);
}

/** Gives an item the focus, and returns the element that will get the keys. */
function takeFocus(item: Item): Element {
  const el = item.el as HTMLElement;
  el.focus({ preventScroll: true });
  clearPassCaches();
  const holder = focused();
  if (holder && contains(el, holder)) return el;
  // A dummy field may pass the focus to a real one that covers it.
  if (holder && takesText(el) && takesText(holder) && !isUncovered(el)) return holder;
  throw new Refusal("NO_EFFECT", `${shortMarkOf(item)} does not take the focus`, "click it, and see what that opens");
}

/** Gives a ref's element the focus. Throws a Refusal if the element does not take it. */
export function focus(ref: number): void {
  takeFocus(resolve(ref));
}

function noteInput(): void {
  const el = active?.el;
  if (active && el && el === focused()) active.lastText = isTextField(el) ? el.value : el.textContent;
}

function noteMirroredSelection(): void {
  const el = active?.el;
  if (active && el instanceof HTMLTextAreaElement && el.selectionEnd > el.selectionStart)
    active.mirrorsSelection = true;
}

function activate(ref: number, again: boolean): void {
  // The text that an earlier attempt has entered may have changed what the mark means.
  const el = takeFocus((again && itemAt(elementOf(ref))) || resolve(ref));
  const others = new Set((el.getRootNode() as ParentNode).querySelectorAll("input,textarea,[contenteditable]"));
  active = { ref, el, replaced: false, lastText: "", others, mirrorsSelection: false };
  watchConversion(el);
  addEventListener("keydown", noteMirroredSelection, true);
  addEventListener("input", noteInput, true);
}

export interface EnterRequest {
  ref: number;
  /** The index of the box to enter in a split field, or -1 for an ordinary field. */
  box: number;
  /** How many boxes the text is spread over. */
  boxes: number;
  /** Whether to select all text or to put the caret at the end. With "", the keys that follow do that. */
  caret: "all" | "end" | "";
  secret: boolean;
  /** The text, if it is a secret from the vault. */
  stored: string;
  /** Set if this step has entered the field before. */
  again: boolean;
  /** A text to insert at once if none of the page's listeners will run for the edit, or "". */
  insert: string;
}

export interface EnterResult {
  /** `held` is the field's text before the entry, and `kept` is the part of that text which is not selected. */
  held: string;
  kept: string;
  decimalMark: string;
  /** Set if none of the page's listeners will run for the edit. */
  unheard: boolean;
  /** The field's content after EnterRequest.insert has been inserted, or null if it has not. */
  inserted: Reading | null;
}

/** Returns the decimal mark of the language that an element is written in. */
function decimalMarkAt(el: Element): string {
  const language = el.closest("[lang]")?.getAttribute("lang") ?? "";
  const isWellFormed = /^[a-z]{2,3}(?:-[a-z]{2})?$/i.test(language);
  // The first use of a locale's data takes several milliseconds.
  if (/^en(?:-US)?$/i.test(isWellFormed ? language : navigator.language)) return ".";
  return (1.5).toLocaleString(isWellFormed ? language : undefined).includes(",") ? "," : ".";
}

export function moveCaretToEnd(): void {
  getSelection()?.modify("move", "forward", "documentboundary");
}

/** Starts a new line in an editor without the Enter key, which many pages treat as "send". */
export function breakLine(): void {
  if (active && contains(active.el, focused() ?? document.documentElement)) document.execCommand("insertParagraph");
}

/** Focuses a field, selects the text that is to be replaced, and guards the keys that follow. */
export function enter({ ref, box, boxes: count, caret, secret, stored, again, insert }: EnterRequest): EnterResult {
  // An ordinary field (-1) or the first box (0) starts a new entry. Later boxes continue the entry.
  if (box <= 0) active = undefined;
  const { text, completion } = readField(ref, count);
  if (box <= 0) activate(ref, again);
  const boxes = box < 0 ? [] : boxesFrom(fieldOf(ref));
  const el = boxes[box] ?? fieldOf(ref);
  if (el.hasAttribute("readonly")) {
    throw new Refusal("NOT_EDITABLE", "the field is read-only", "set it with the control that the page offers for it");
  }
  if (secret) concealEntry([el, ...boxes], stored);
  if (focused() !== el && box > 0) (el as HTMLElement).focus();
  if (caret === "end") moveCaretToEnd();
  if (caret === "all" && isTextField(el)) el.select();
  else if (caret === "all") getSelection()?.selectAllChildren(el);
  guardKeys(() => (box < 0 ? [fieldOf(ref)] : boxes));
  const held = text + completion;
  const before = { held, kept: unselectedPart(el, held), decimalMark: decimalMarkAt(el) };
  const unheard = editsUnobserved(el);
  return { ...before, unheard, inserted: unheard && insert ? insertText(el, ref, insert) : null };
}

/**
 * Inserts text by the browser's own editing command, so that the field's limits, its undo history and its later change
 * event are as after typing. Returns the field's content, or null if the browser has refused.
 */
function insertText(field: Element, ref: number, text: string): Reading | null {
  if (focused() !== field || !document.execCommand("insertText", false, text)) return null;
  clearPassCaches();
  return readField(ref, 0);
}

function unselectedPart(el: Element, text: string): string {
  if (isTextField(el) && el.selectionStart !== null) {
    return el.value.slice(0, el.selectionStart) + el.value.slice(el.selectionEnd ?? 0);
  }
  const selected = getSelection()?.toString() ?? "";
  return tidy(selected) === tidy(text) ? "" : text.replace(selected, "");
}

/** Guards the keys again, after another element has replaced the field. */
export function resumeEntering(ref: number): void {
  if (active) active.replaced = false;
  guardKeys(() => [fieldOf(ref)]);
}

/**
 * Waits until the caret is in the field or in a new one, to which the rest of the text then goes. Reports whether it is.
 */
export async function followCaret(ref: number): Promise<boolean> {
  const deadline = performance.now() + CARET_TIMEOUT_MS;
  while (performance.now() < deadline) {
    // oxlint-disable-next-line no-await-in-loop
    await nextFrame();
    if (active?.ref !== ref) return false;
    const holder = focused();
    if (!holder || !takesText(holder)) continue;
    if (holder === active.el) return true;
    if (active.others.has(holder)) return false;
    Object.assign(active, { el: holder, replaced: true });
    return true;
  }
  return false;
}

/** A field's content, as the host reads it back. */
export interface Reading {
  text: string;
  /** The selected text after the caret, which inline autocompletion has added. */
  completion: string;
  gone: boolean;
  replaced: boolean;
  conversion: Conversion | null;
}

/** Reads a field, even a secret one. `boxCount` is the number of boxes of a split field, or 0. */
export function readField(ref: number, boxCount: number): Reading {
  const el = fieldOf(ref);
  const replaced = active?.replaced ?? false;
  const reading = { text: "", completion: "", gone: false, replaced, conversion: active ? conversion() : null };
  if (boxCount > 0) return { ...reading, text: textOfBoxes(el, boxCount), gone: !el.isConnected };
  if (!el.isConnected) return { ...reading, text: textOf(el) || (active?.lastText ?? ""), gone: true };
  // A selection from inside the text to its end is taken for an inline completion.
  if (el instanceof HTMLInputElement && el.selectionStart && el.selectionEnd === el.value.length && focused() === el) {
    return { ...reading, text: el.value.slice(0, el.selectionStart), completion: el.value.slice(el.selectionStart) };
  }
  return { ...reading, text: textOf(el) };
}

/** The boxes that were last read. A page may remove them as soon as the code is complete. */
let lastBoxes: Element[] = [];

function textOfBoxes(first: Element, count: number): string {
  if (isPresent(first)) lastBoxes = boxesFrom(first).slice(0, count);
  return lastBoxes.map(rawValue).join("");
}

/** Dispatches a clipboard event to the focused element, and reports whether the page handled it. */
export function clipboardEvent(type: string, data: DataTransfer): boolean {
  const event = new ClipboardEvent(type, { clipboardData: data, bubbles: true, cancelable: true, composed: true });
  return focused()?.dispatchEvent(event) === false;
}

/**
 * Sends text as a paste event, and reports whether the page handled it. Editors insert pasted text unaltered. The
 * person's clipboard is not touched.
 */
export function paste(ref: number, text: string): boolean {
  const holder = focused();
  if (!holder || !contains(fieldOf(ref), holder)) return false;
  const data = new DataTransfer();
  data.setData("text/plain", text);
  return clipboardEvent("paste", data);
}

/**
 * Gets an editor's selected text through a copy event, because an editor renders only a screenful. Returns null if the
 * editor does not respond.
 */
export function copySelection(): string | null {
  const data = new DataTransfer();
  clipboardEvent("copy", data);
  if (data.types.includes("text/plain")) return data.getData("text/plain");
  // Older editors put the text in their hidden field, for the browser to copy from there.
  const field = focused();
  if (!(field instanceof HTMLTextAreaElement)) return null;
  if (field.selectionEnd > field.selectionStart) return field.value;
  // Such an editor leaves the field empty if it has no text.
  return field.value === "" && active?.mirrorsSelection ? "" : null;
}
