// Defines a Change: one text of a record that has been replaced by another, with the evidence for why it changed. For
// facts, see record/facts.ts.

import { tidy } from "../dom/text";
import { isText } from "../dom/tree";
import { isDeclaredRow, peersOf } from "../record/detect";
import type { Fact } from "../record/facts";
import { leavesOf } from "../record/leaves";
import type { Subject } from "../record/record";
import { changesSince, type TextHistory } from "./history";
import { type Input, latestInput } from "./inputs";
import { type Difference, differenceOf } from "./numbers";

/** A fact that has been replaced by another fact. */
export interface Change {
  was: Fact;
  now: Fact;
  difference: Difference;
  /**
   * The observed changes of the text's nodes. Empty for a field value, and for a text that was only shown or hidden.
   */
  histories: TextHistory[];
  cause: Input | undefined;
  /** Whether the old fact is part of the record's title, which identifies the record. */
  isTitle: boolean;
  /** Whether the old fact was feedback to an earlier input, such as an error message. */
  wasFeedback: boolean;
}

/** The two versions of a record that are being compared. */
export interface Comparison {
  control: Element;
  before: Subject;
  now: Subject;
  /** When `before` was read, in performance.now() time. */
  readAt: number;
}

/**
 * Returns the changes observed in a fact's text since the record was read, and the input that caused them. A change
 * with no history is attributed to the latest input since that reading. The exception is a text, as opposed to a field
 * value, in a record whose root has been replaced: the new element may always have had this text.
 */
export function causeOf(fact: Fact, { before, now, readAt }: Comparison): Pick<Change, "histories" | "cause"> {
  const histories = fact.kind === "value" ? [] : changesSince(fact.el, readAt, fact.kind === "heading");
  if (histories.length > 0) return { histories, cause: histories.at(-1)?.cause };
  const input = latestInput();
  const isSinceReading = input !== undefined && input.at >= readAt;
  const canAttribute = before.root === now.root || fact.kind === "value";
  return { histories, cause: isSinceReading && canAttribute ? input : undefined };
}

/** Classifies the difference between two facts and finds its cause. */
export function describeChange(was: Fact, now: Fact, comparison: Comparison): Omit<Change, "isTitle" | "wasFeedback"> {
  const previous = now.el.previousSibling;
  const difference = differenceOf(was.text, now.text, previous && isText(previous) ? previous.data : "");
  return { was, now, difference, ...causeOf(now, comparison) };
}

/** Reports whether an input went to an element inside either version of the record. */
export function isInRecord(input: Input | undefined, { before, now }: Comparison): boolean {
  return [before.root, now.root].some((root) => root && input?.path.has(root));
}

/** Reports whether the record is a row that the page declares as such, or whose neighbours have the same control. */
export function isRepeatedRow({ control, now }: Comparison): boolean {
  const name = tidy(control.textContent);
  const hasSameControl = (peer: Element): boolean =>
    leavesOf(peer).list.some((leaf) => leaf.el.localName === control.localName && tidy(leaf.el.textContent) === name);
  return now.kind === "row" && now.root !== null && (isDeclaredRow(now.root) || peersOf(now.root).some(hasSameControl));
}
