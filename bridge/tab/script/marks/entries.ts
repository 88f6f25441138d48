// The changes that follow from what the caller has entered in a field.

import { fold, hasLetter } from "../dom/text";
import { closest, parentOf } from "../dom/tree";
import type { Fact } from "../record/facts";
import { leavesOf } from "../record/leaves";
import { checkedState, takesText } from "../semantics/values";
import { type Change, isInside, isOneOfMany, type Setting } from "./change";
import { type Input, recentInputs } from "./inputs";
import { isMoney } from "./numbers";

/** A switch's line has its label, its state and perhaps a description. */
const MOST_PARTS_OF_A_LINE = 4;

/** Reports whether a fact repeats the text of an entry. */
export function echoes(fact: Fact, entry: Input): boolean {
  const entered = fold(entry.text);
  const shown = fold(fact.text);
  if (entry.kind !== "entry" || entered === "") return false;
  return (
    shown === entered ||
    (entered.length > 2 && shown.includes(entered)) ||
    (!hasLetter(entered) && sameDigits(entered, shown))
  );
}

function sameDigits(a: string, b: string): boolean {
  const digits = (text: string): string => text.replace(/[.,]0+\b|\D/g, "");
  return digits(a) !== "" && digits(a) === digits(b);
}

function isBeforeField(fact: Fact, entry: Input): boolean {
  return (fact.el.compareDocumentPosition(entry.target) & Node.DOCUMENT_POSITION_FOLLOWING) !== 0;
}

function isEditor(el: Element): boolean {
  return takesText(el) && !(el instanceof HTMLInputElement);
}

/** Reports whether a fact shows what the caller has typed, in the record or in an editor that was opened from it. */
export function showsOwnEntry({ now, cause }: Change, setting: Setting): boolean {
  if (!cause) return false;
  const inputs = recentInputs();
  return inputs.some((entry, index) => {
    if (!echoes(now, entry)) return false;
    if (isInside(entry, setting)) {
      return entry.target === now.el || !entry.target.isConnected || !isBeforeField(now, entry) || cause === entry;
    }
    const editorHasClosed = !entry.target.checkVisibility();
    return editorHasClosed && inputs.slice(0, index).some((earlier) => isInside(earlier, setting));
  });
}

/** Reports whether a fact stands on the line of a switch, where it may say "On" or "Off". */
function isBesideSwitch(fact: Fact, { target }: Input): boolean {
  const line = checkedState(target) === null ? null : closest(parentOf(target), (el) => el.contains(fact.el));
  const parts = line ? leavesOf(line).list : [];
  return parts.length <= MOST_PARTS_OF_A_LINE && parts.findIndex((part) => part.el === fact.el) > 0;
}

/** An entry updates totals, other fields, and the hints after the field. What stands before the field says what it is for. */
export function followsFromEntry(change: Change, entry: Input, setting: Setting): boolean {
  const { now, difference } = change;
  const isRow = setting.now.kind === "row";
  if (!isInside(entry, setting)) return difference === "quantity" && !isOneOfMany(setting);
  if (now.el === entry.target || change.wasAnswer) return true;
  if (isRow) return !change.isTitle || (difference === "quantity" && isMoney(now.text));
  if (difference === "quantity" || now.kind === "value" || now.kind === "label") return true;
  return !isBeforeField(now, entry) || (!change.isTitle && isBesideSwitch(now, entry));
}

/**
 * Reports whether a text is the state of a draft, such as "Saving…" and later "Saved". It has been seen to answer typing,
 * and it is no title. Typing into a one-line field may filter records, so there the text must also have changed again.
 */
export function isStateOfDraft({ now, histories, isTitle }: Change, setting: Setting): boolean {
  const [history, ...others] = histories;
  const entry = history?.answeredEntry;
  if (!entry || others.length > 0 || isTitle || now.kind !== "text" || isMoney(now.text)) return false;
  return isEditor(entry.target) || (isInside(entry, setting) && history.cause !== entry);
}

/** A draft that has only gained some text, as from a toolbar or a picker in another window, is the same draft. */
export function isExtendedDraft({ was, now }: Change): boolean {
  if (now.kind !== "value" || now.el !== was.el || !isEditor(now.el)) return false;
  let shared = 0;
  while (shared < was.text.length && was.text[shared] === now.text[shared]) shared++;
  const isCutAtWordEdge = !/^[\p{L}\p{N}]{2}$/u.test(now.text.slice(shared - 1, shared + 1));
  return hasLetter(was.text) && isCutAtWordEdge && now.text.endsWith(was.text.slice(shared));
}
