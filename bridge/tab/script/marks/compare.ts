// Decides whether a control's record is still the one that the caller read. compareRecords is the entry point. It
// aligns the old facts (see record/facts.ts) with the new facts. It fails on a change that is not explained here or in
// exemptions.ts, on an emptied record, on a row that shows another row's data, and on an unexpected selection.

import { hasLetter } from "../dom/text";
import { closest } from "../dom/tree";
import { peersOf } from "../record/detect";
import { type Fact, factsIn, isOwnFact } from "../record/facts";
import type { ControlRecord, Subject } from "../record/record";
import { align, type Pair } from "./align";
import { causeOf, type Change, type Comparison, describeChange, isInRecord } from "./change";
import { repeatsEdit } from "./edits";
import { unexplainedChanges } from "./exemptions";
import { isFeed } from "./history";
import { latestInput } from "./inputs";
import { navigatesSite } from "./presses";
import { unexplainedSelection } from "./selection";
import { mayYetTick, ticksByItself } from "./ticking";

/** The differences that make a record a different one. */
export interface Mismatch {
  pairs: Pair[];
  /** Set if the changed texts may still turn out to be clocks or counters, so that waiting could clear the mismatch. */
  undecided: boolean;
}

/** The texts that the page added as feedback to an input, such as error messages. They do not identify a record. */
const feedbackTexts = new WeakMap<Element, Set<string>>();

function noteFeedback({ el, text }: Fact): void {
  feedbackTexts.set(el, (feedbackTexts.get(el) ?? new Set<string>()).add(text));
}

function isFeedback({ el, text }: Fact): boolean {
  return feedbackTexts.get(el)?.has(text) ?? false;
}

function sameTexts(a: Fact[], b: Fact[]): boolean {
  return a === b || (a.length === b.length && a.every((fact, index) => fact.text === b[index]?.text));
}

/** Reports whether two records have exactly the same texts. */
export function sameFacts(a: ControlRecord, b: ControlRecord): boolean {
  return (
    sameTexts(a.subject.list, b.subject.list) &&
    sameTexts(a.subject.selected, b.subject.selected) &&
    sameTexts(a.context, b.context) &&
    sameTexts(a.caption, b.caption)
  );
}

/**
 * Returns the facts that identify a control's record. The control's own text is left out, and so are the names of other
 * buttons, unless such a name comes first.
 */
export function identifyingFacts(list: Fact[], control: Element): Fact[] {
  const others = list.filter((fact) => !isOwnFact(fact, control));
  return others.filter((fact, index) => fact.kind !== "button" || index === 0);
}

const MAX_ROWS_COMPARED = 50;

/** Returns the other rows near a row. */
function rowsBeside({ root }: Subject): Element[] {
  if (!root) return [];
  const siblings = [...(root.parentElement?.children ?? [])];
  const start = Math.max(0, siblings.indexOf(root) - MAX_ROWS_COMPARED / 2);
  return [...siblings.slice(start, start + MAX_ROWS_COMPARED), ...peersOf(root)].filter((row) => !row.contains(root));
}

/**
 * Returns the old facts that make up a record's title. For a row, these run up to and including the first fact that has
 * letters or is a number of 3 or more digits, and that no nearby row shares. Otherwise the title is the first fact.
 */
function titleFacts(pairs: Pair[], subject: Subject): Set<Fact> {
  const read = pairs.flatMap(({ was }) => (was && !isFeedback(was) ? [was] : []));
  if (subject.kind !== "row") return new Set(read.slice(0, 1));
  const shared = new Set(rowsBeside(subject).flatMap((row) => factsIn(row).list.map((fact) => fact.text)));
  const identifiesRow = ({ text }: Fact): boolean => (hasLetter(text) || /^#?\d{3,}$/.test(text)) && !shared.has(text);
  return new Set(read.slice(0, Math.max(0, read.findIndex(identifiesRow)) + 1));
}

/** Returns a Change for each pair whose text was replaced. Facts that only came or went are not changes. */
function changesIn(pairs: Pair[], comparison: Comparison): Change[] {
  if (pairs.every(({ was, now }) => !was || !now || was.text === now.text)) return [];
  const title = titleFacts(pairs, comparison.now);
  return pairs.flatMap(({ was, now }) => {
    if (!was || !now || was.text === now.text) return [];
    return [{ ...describeChange(was, now, comparison), isTitle: title.has(was), wasFeedback: isFeedback(was) }];
  });
}

function mismatchOf(changes: Change[]): Mismatch | undefined {
  return changes.length > 0 ? { pairs: changes, undecided: changes.every(mayYetTick) } : undefined;
}

/**
 * Compares the headings over a record. Headings often count or total their content, so a changed quantity is harmless.
 */
function compareContext(before: Fact[], now: Fact[], comparison: Comparison): Mismatch | undefined {
  if (sameTexts(before, now)) return undefined;
  const changes = changesIn(align(before, now), comparison).map((change) => ({ ...change, isTitle: true }));
  // A heading may be edited in place, or may repeat a field of the record.
  const isEdited = ({ cause, now: fact }: Change): boolean => {
    if (!cause || !repeatsEdit(fact, cause)) return false;
    const replacesField = !cause.target.isConnected && cause.text === fact.text;
    return isInRecord(cause, comparison) || replacesField;
  };
  const isNavigation = (change: Change): boolean =>
    change.cause?.kind === "press" && navigatesSite(change, change.cause, comparison.control);
  const isExplained = (change: Change): boolean =>
    change.difference === "quantity" ||
    ticksByItself(change, comparison.readAt) ||
    isEdited(change) ||
    isNavigation(change);
  return mismatchOf(changes.filter((change) => !isExplained(change)));
}

function compareCaption(before: Fact[], now: Fact[], comparison: Comparison): Mismatch | undefined {
  if (sameTexts(before, now)) return undefined;
  const changes = changesIn(align(before, now), comparison);
  // unexplainedChanges lets a press set a field. In a caption, however, a field with letters is taken for a calendar's
  // month, so a press that sets the field has turned to another month.
  const turnsPage = ({ now: fact, cause }: Change): boolean =>
    fact.kind === "value" && cause?.kind === "press" && hasLetter(fact.text);
  return mismatchOf([...new Set([...unexplainedChanges(changes, comparison), ...changes.filter(turnsPage)])]);
}

/**
 * Reports whether a nearby row has all of this row's unchanged texts, so that only the changed texts distinguished
 * them.
 */
function matchesNeighbourExceptChanges(pairs: Pair[], row: Subject): boolean {
  const unchanged = pairs.flatMap(({ was, now }) => (was && was.text === now?.text ? [was.text] : []));
  return rowsBeside(row).some((peer) => {
    const texts = new Set(factsIn(peer).list.map((fact) => fact.text));
    return texts.size > 0 && unchanged.every((text) => texts.has(text));
  });
}

/**
 * Reports whether the page has removed a record's texts, as it does while it loads the next record. All texts of a row
 * or of a rebuilt record must have gone with no field being edited, or else most texts with no input to the record.
 */
function isEmptied(pairs: Pair[], comparison: Comparison): boolean {
  const read = pairs.filter(({ was }) => was && was.kind !== "value" && !isFeedback(was));
  const lost = read.filter(({ now }) => !now).length;
  const lostAll = lost > 0 && lost === read.length;
  const wasRebuilt = comparison.before.root !== comparison.now.root;
  if (lostAll && (comparison.before.kind === "row" || wasRebuilt)) return !isBeingEdited(comparison);
  const input = latestInput();
  const isCausedByInput = input !== undefined && input.at >= comparison.readAt && isInRecord(input, comparison);
  return lost > 1 && lost > read.length / 2 && !isCausedByInput;
}

/** Reports whether a field in the record has the focus. While a cell's editor is open, the cell shows no text. */
function isBeingEdited({ now }: Comparison): boolean {
  return now.root?.matches(":has(input:focus,textarea:focus)") ?? false;
}

/**
 * Returns the facts to compare with next time, for a record that is still the same. A text that has gone is retained,
 * so that a different text in its place is noticed, unless it was feedback or the caller has just edited the record.
 * Also notes which new texts are feedback.
 */
function factsToRemember(pairs: Pair[], comparison: Comparison): Fact[] {
  const added = pairs.filter(({ was }) => !was);
  const input = latestInput();
  const followsEdit = input?.kind === "edit" && input.at >= comparison.readAt && isInRecord(input, comparison);
  return pairs.flatMap(({ was, now }) => {
    if (!now) {
      const isRetained = was && !isFeedback(was) && was.kind !== "value" && !followsEdit;
      return isRetained ? [was] : [];
    }
    const isNewFeedback =
      !was && isInRecord(causeOf(now, comparison).cause, comparison) && isMessageLike(added, comparison);
    if (isNewFeedback || (was && isFeedback(was))) noteFeedback(now);
    return [now];
  });
}

/**
 * Reports whether added texts look like messages. One new text does, and so do several in a form, where each field may
 * get an error. Several new texts elsewhere are content.
 */
function isMessageLike(added: Pair[], { now }: Comparison): boolean {
  return added.length === 1 || now.list.some((fact) => fact.kind === "label");
}

/** Leaves out the facts in feeds (lists that gain items by themselves), except in a feed that holds the control. */
function withoutFeeds(facts: Fact[], control: Element): Fact[] {
  const isInFeed = (fact: Fact): boolean => closest(fact.el, (el) => isFeed(el) && !el.contains(control)) !== null;
  return facts.filter((fact) => !isInFeed(fact));
}

/** Compares a record's row or pane. Returns the mismatch, or else the facts to compare with next time. */
function compareSubject(before: ControlRecord, now: ControlRecord, comparison: Comparison): Mismatch | Fact[] {
  const isRow = now.subject.kind === "row";
  const old = identifyingFacts(before.subject.list, before.control);
  const current = identifyingFacts(now.subject.list, now.control);
  const pairs = isRow ? align(old, current) : alignWithoutFeeds(old, current, now.control);
  if (isEmptied(pairs, comparison)) return { pairs: pairs.filter((pair) => !pair.now), undecided: false };
  const changes = changesIn(pairs, comparison);
  const mismatch = mismatchOf(unexplainedChanges(changes, comparison));
  if (mismatch) return mismatch;
  const differing = pairs.filter((pair) => pair.was?.text !== pair.now?.text);
  const isOwnEdit =
    before.subject.root === now.subject.root &&
    isInRecord(latestInput(), comparison) &&
    changes.every((change) => change.cause);
  // Among near-identical rows, even a change that looks harmless may mean that another row has taken this place.
  const mayBeAnotherRow = isRow && differing.length > 0 && !isOwnEdit;
  if (mayBeAnotherRow && matchesNeighbourExceptChanges(pairs, now.subject) && isRecycled(differing, comparison)) {
    return { pairs: differing, undecided: false };
  }
  return factsToRemember(pairs, comparison);
}

/**
 * Reports whether a row now shows the data of a near-identical row. Such rows may each have a clock, so one changed
 * text is not enough: the element must be new, several texts must differ, or the old text must have moved to another
 * row.
 */
function isRecycled(differing: Pair[], { before, now }: Comparison): boolean {
  const oldTexts = differing.flatMap(({ was }) => was?.text ?? []);
  const hasOldTexts = (peer: Element): boolean =>
    oldTexts.every((text) => factsIn(peer).list.some((fact) => fact.text === text));
  return before.root !== now.root || differing.length > 1 || (oldTexts.length > 0 && rowsBeside(now).some(hasOldTexts));
}

/**
 * Aligns a pane's facts, leaving out those in feeds. An item that a feed has dropped is no longer inside the feed, so
 * it is recognised by being disconnected.
 */
function alignWithoutFeeds(old: Fact[], current: Fact[], control: Element): Pair[] {
  const outsideFeeds = withoutFeeds(current, control);
  if (outsideFeeds.length === current.length) return align(old, current);
  const isOutsideFeeds = new Set(outsideFeeds);
  return align(old, current).filter(({ was, now }) => (now ? isOutsideFeeds.has(now) : was?.el.isConnected));
}

/**
 * Compares a record that was read at `readAt` with its current version. Returns the mismatch, or else the record to
 * compare with next time.
 */
export function compareRecords(before: ControlRecord, now: ControlRecord, readAt: number): Mismatch | ControlRecord {
  const comparison: Comparison = { control: now.control, before: before.subject, now: now.subject, readAt };
  const subject = compareSubject(before, now, comparison);
  const selection = unexplainedSelection(before.subject.selected, now.subject.selected, readAt);
  const mismatches = [
    selection.length > 0 ? { pairs: selection, undecided: false } : undefined,
    compareContext(before.context, now.context, comparison),
    compareCaption(before.caption, now.caption, comparison),
    Array.isArray(subject) ? undefined : subject,
  ].filter((mismatch) => mismatch !== undefined);
  if (mismatches.length > 0 || !Array.isArray(subject)) {
    return {
      pairs: mismatches.flatMap(({ pairs }) => pairs),
      undecided: mismatches.every(({ undecided }) => undecided),
    };
  }
  return {
    ...now,
    subject: { ...now.subject, list: subject },
    context: longer(before.context, now.context),
    caption: longer(before.caption, now.caption),
  };
}

/** Returns the longer list, so that a heading that has gone is retained and a different one in its place is noticed. */
function longer(before: Fact[], now: Fact[]): Fact[] {
  return before.length > now.length ? before : now;
}

export function isMismatch(result: Mismatch | ControlRecord): result is Mismatch {
  return "pairs" in result;
}
