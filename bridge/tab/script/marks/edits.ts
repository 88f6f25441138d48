// Decides whether the caller's own edit of a field explains a change in a record. An edit is any input that sets a
// field: typing, choosing an option or ticking a box.

import { fold, hasLetter } from "../dom/text";
import { closest, parentOf, precedes } from "../dom/tree";
import type { Fact } from "../record/facts";
import { leavesOf } from "../record/leaves";
import { checkedState, takesText } from "../semantics/values";
import { type Change, type Comparison, isInRecord, isRepeatedRow } from "./change";
import { type Input, recentInputs } from "./inputs";
import { isMoney } from "./numbers";

/** A switch's line holds the switch, its label, its state and perhaps a description. */
const MAX_SWITCH_LINE_PARTS = 4;

/** Reports whether a fact repeats the text that an edit put in a field. A number may have been reformatted. */
export function repeatsEdit(fact: Fact, edit: Input): boolean {
  const entered = fold(edit.text);
  const shown = fold(fact.text);
  if (edit.kind !== "edit" || entered === "") return false;
  if (shown === entered) return true;
  // One or two characters could occur in any text by chance.
  if (entered.length > 2 && shown.includes(entered)) return true;
  return !hasLetter(entered) && sameDigits(entered, shown);
}

/** Compares the digits of two texts, ignoring a zero fraction, so that "1200" matches "$1,200.00". */
function sameDigits(a: string, b: string): boolean {
  const digits = (text: string): string => text.replace(/[.,]0+\b|\D/g, "");
  return digits(a) !== "" && digits(a) === digits(b);
}

function isBeforeField(fact: Fact, edit: Input): boolean {
  return precedes(fact.el, edit.target);
}

function isMultilineEditor(el: Element): boolean {
  return takesText(el) && !(el instanceof HTMLInputElement);
}

/** Reports whether the new text is one that the caller typed, in the record or in an editor opened from it. */
export function showsEditedText({ now, cause }: Change, comparison: Comparison): boolean {
  if (!cause) return false;
  const inputs = recentInputs();
  return inputs.some((edit, index) => {
    if (!repeatsEdit(now, edit)) return false;
    if (isInRecord(edit, comparison)) {
      const isFieldOrReplacesIt = edit.target === now.el || !edit.target.isConnected;
      // A text before the field may be a title, so it counts only if this very edit changed it.
      return isFieldOrReplacesIt || !isBeforeField(now, edit) || cause === edit;
    }
    const editorHasClosed = !edit.target.checkVisibility();
    const wasOpenedFromRecord = inputs.slice(0, index).some((earlier) => isInRecord(earlier, comparison));
    return editorHasClosed && wasOpenedFromRecord;
  });
}

/** Reports whether a fact is on the same line as the edited switch, where it may say "On" or "Off". */
function isBesideSwitch(fact: Fact, { target }: Input): boolean {
  const isSwitch = checkedState(target) !== null;
  const line = isSwitch ? closest(parentOf(target), (el) => el.contains(fact.el)) : null;
  const parts = line ? leavesOf(line).list : [];
  // The first part is the switch's label, which must not change.
  return parts.length <= MAX_SWITCH_LINE_PARTS && parts.findIndex((part) => part.el === fact.el) > 0;
}

/**
 * Reports whether `edit` explains `change`. In a row, an edit may change anything but the title, in which only a price
 * may change. Elsewhere it may update totals, fields, labels and the text after the field. It may not change other text
 * before the field, which says what the field is for, except for a switch's state.
 */
export function followsFromEdit(change: Change, edit: Input, comparison: Comparison): boolean {
  const { now, difference } = change;
  const isRow = comparison.now.kind === "row";
  // A field outside the record may update a total in it. In a list, it may have filtered the rows instead.
  if (!isInRecord(edit, comparison)) return difference === "quantity" && !isRepeatedRow(comparison);
  if (now.el === edit.target || change.wasFeedback) return true;
  if (isRow) return !change.isTitle || (difference === "quantity" && isMoney(now.text));
  if (difference === "quantity" || now.kind === "value" || now.kind === "label") return true;
  return !isBeforeField(now, edit) || (!change.isTitle && isBesideSwitch(now, edit));
}

/**
 * Reports whether a text is a draft's status, such as "Saving…" and later "Saved": it once changed in response to
 * typing, and it is not the title. Typing in a one-line field may instead filter records, so in that case the text must
 * also have changed again since.
 */
export function isDraftStatus({ now, histories, isTitle }: Change, comparison: Comparison): boolean {
  const [history, ...others] = histories;
  const edit = history?.lastEdit;
  if (!edit || others.length > 0 || isTitle || now.kind !== "text" || isMoney(now.text)) return false;
  return isMultilineEditor(edit.target) || (isInRecord(edit, comparison) && history.cause !== edit);
}

/**
 * Reports whether an editor's value differs only by one insertion at a word boundary, such as a toolbar or a picker in
 * another window makes. The value is then still the same draft.
 */
export function isExtendedDraft({ was, now }: Change): boolean {
  if (now.kind !== "value" || now.el !== was.el || !isMultilineEditor(now.el)) return false;
  let prefixLength = 0;
  while (prefixLength < was.text.length && was.text[prefixLength] === now.text[prefixLength]) prefixLength++;
  const isAtWordBoundary = !/^[\p{L}\p{N}]{2}$/u.test(now.text.slice(prefixLength - 1, prefixLength + 1));
  return hasLetter(was.text) && isAtWordBoundary && now.text.endsWith(was.text.slice(prefixLength));
}
