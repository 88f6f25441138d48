// Finds a text in a field, an editor or any other element, selects it, and reads the selection back.

import { lookOf } from "../dom/look";
import { contains, focused, isElement, isText } from "../dom/tree";
import { elementOf } from "../marks/resolve";
import { isTextField, takesText, type TextField } from "../semantics/values";
import { focus } from "./entering";
import { guardKeys } from "./guard";
import { nextFrame } from "./timers";

/** An element's visible text, with a line break between blocks. */
interface FlatText {
  text: string;
  /** The text nodes, each with its offset in `text`. */
  parts: { node: Text; start: number }[];
}

function flatten(root: Element): FlatText {
  const flat: FlatText = { text: "", parts: [] };
  const visit = (el: Element): void => {
    const look = lookOf(el);
    if (!look) return;
    const breaksLine = el !== root && (look.block || el.localName === "br");
    if (breaksLine) flat.text += "\n";
    for (const child of look.renderedChildren()) {
      if (isElement(child) && !isTextField(child)) visit(child);
      if (!isText(child) || !look.legible) continue;
      flat.parts.push({ node: child, start: flat.text.length });
      flat.text += child.data;
    }
    if (breaksLine) flat.text += "\n";
  };
  visit(root);
  return flat;
}

/**
 * Returns the start and end of each occurrence of `wanted`, also where two overlap. With `anySpace`, a run of white
 * space matches any other, since markup and editors add and replace such characters.
 */
function spansOf(text: string, wanted: string, anySpace: boolean): [start: number, end: number][] {
  const escaped = wanted.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  const source = anySpace ? escaped.replace(/^\s+|\s+$|(\s+)/g, (_, inner) => (inner ? "\\s+" : "\\s")) : escaped;
  const matches = text.matchAll(new RegExp(`(?=(${source}))`, "g"));
  return [...matches].map(({ index, 1: found = "" }) => [index, index + found.length]);
}

/** Returns how often a text occurs in a ref's element. */
export function countText(ref: number, wanted: string): number {
  const el = elementOf(ref);
  return (isTextField(el) ? spansOf(el.value, wanted, false) : spansOf(flatten(el).text, wanted, true)).length;
}

function selectInField(field: TextField, start: number, end: number): void {
  if (field.selectionStart !== null) {
    field.setSelectionRange(start, end);
    return;
  }
  // An email or number input has no selection range, but its caret can be moved.
  const selection = getSelection();
  const characters = (text: string): unknown[] => [...new Intl.Segmenter().segment(text)];
  selection?.modify("move", "backward", "documentboundary");
  for (const _ of characters(field.value.slice(0, start))) selection?.modify("move", "forward", "character");
  for (const _ of characters(field.value.slice(start, end))) selection?.modify("extend", "forward", "character");
}

function selectInContent({ parts }: FlatText, start: number, end: number): void {
  const first = parts.find((part) => part.start + part.node.length > start);
  const last = parts.findLast((part) => part.start < end);
  if (!first || !last) return;
  const endOffset = Math.min(end - last.start, last.node.length);
  getSelection()?.setBaseAndExtent(first.node, Math.max(0, start - first.start), last.node, endOffset);
  first.node.parentElement?.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
}

/** Selects one occurrence of a text, counted from 0, in a ref's element. A field or an editor gets the focus first. */
export async function selectText(ref: number, wanted: string, index: number): Promise<void> {
  if (takesText(elementOf(ref))) {
    focus(ref);
    // On getting the focus, an editor restores its last selection, and a field may select or reformat its text.
    await nextFrame();
  } else {
    // Otherwise the keys that follow would go to whichever field has the focus.
    (focused() as HTMLElement | null)?.blur();
  }
  const el = elementOf(ref);
  if (isTextField(el)) {
    const span = spansOf(el.value, wanted, false)[index];
    if (span) selectInField(el, ...span);
  } else {
    const flat = flatten(el);
    const span = spansOf(flat.text, wanted, true)[index];
    if (span) selectInContent(flat, ...span);
  }
  // An editor takes the selection into its own model when the browser reports the change.
  await nextFrame();
}

/** Returns the selected text of a ref's element. It is "" for a field that has lost the focus. */
export function selectedText(ref: number): string {
  const el = elementOf(ref);
  const holder = focused();
  if (takesText(el) && !(holder && contains(el, holder))) return "";
  if (isTextField(el) && el.selectionStart !== null) return el.value.slice(el.selectionStart, el.selectionEnd ?? 0);
  return getSelection()?.toString() ?? "";
}

/** Gives a ref's element the focus, and guards the keys that follow. */
export function focusForKeys(ref: number): void {
  focus(ref);
  guardKeys(() => [elementOf(ref)]);
}
