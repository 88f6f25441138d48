// A change is one text of a record that another has replaced, with what is known of how that came about.

import { tidy } from "../dom/text";
import { isText } from "../dom/tree";
import { isDeclaredRow, peersOf } from "../record/detect";
import type { Fact } from "../record/facts";
import { leavesOf } from "../record/leaves";
import type { Subject } from "../record/record";
import { changesSince, type TextHistory } from "./history";
import { type Input, latestInput } from "./inputs";
import { type Difference, differenceOf } from "./numbers";

/** A fact that another has replaced. */
export interface Change {
  was: Fact;
  now: Fact;
  difference: Difference;
  /** What was seen of the text as it changed. Values, and texts that were only shown or hidden, have no history. */
  histories: TextHistory[];
  cause: Input | undefined;
  /** Whether it is the record's first fact, which says what the record is about. */
  isTitle: boolean;
  /** Whether the old fact was the page's answer to an earlier input. */
  wasAnswer: boolean;
}

/** The record that the changes are in. */
export interface Setting {
  control: Element;
  before: Subject;
  now: Subject;
  readAt: number;
}

/**
 * Returns what was seen of a fact's text since it was read, and the input that changed it. A change that has left no
 * history is put down to the latest input, unless the fact is in another element, which may always have had that text.
 */
export function causeOf(
  fact: Fact,
  { before, now, readAt }: Setting,
): { histories: TextHistory[]; cause: Input | undefined } {
  const histories = fact.kind === "value" ? [] : changesSince(fact.el, readAt, fact.kind === "heading");
  const input = latestInput();
  const inputSinceReading =
    input && input.at >= readAt && (before.root === now.root || fact.kind === "value") ? input : undefined;
  return { histories, cause: histories.length > 0 ? histories.at(-1)?.cause : inputSinceReading };
}

export function describeChange(was: Fact, now: Fact, setting: Setting): Omit<Change, "isTitle" | "wasAnswer"> {
  const lead = now.el.previousSibling;
  const difference = differenceOf(was.text, now.text, lead && isText(lead) ? lead.data : "");
  return { was, now, difference, ...causeOf(now, setting) };
}

export function isInside(input: Input | undefined, { before, now }: Setting): boolean {
  return [before.root, now.root].some((root) => root && input?.path.has(root));
}

/** Reports whether a record is one row of a list in which the others have the same control. A lone card is not. */
export function isOneOfMany({ control, now }: Setting): boolean {
  const name = tidy(control.textContent);
  const hasSameControl = (peer: Element): boolean =>
    leavesOf(peer).list.some((leaf) => leaf.el.localName === control.localName && tidy(leaf.el.textContent) === name);
  return now.kind === "row" && now.root !== null && (isDeclaredRow(now.root) || peersOf(now.root).some(hasSameControl));
}
