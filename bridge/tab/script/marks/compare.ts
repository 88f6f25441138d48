// Decides whether a control's record is still the one that was read.

import { hasLetter } from "../dom/text";
import { closest } from "../dom/tree";
import { peersOf } from "../record/detect";
import { type Fact, factsIn, isOwnFact } from "../record/facts";
import type { ControlRecord, Subject } from "../record/record";
import { align, type Pair } from "./align";
import { causeOf, type Change, describeChange, isInside, type Setting } from "./change";
import { echoes } from "./entries";
import { unexplained } from "./exemptions";
import { isFeed } from "./history";
import { latestInput } from "./inputs";
import { navigatesSite } from "./presses";
import { unexplainedSelection } from "./selection";
import { mayYetTick, ticksByItself } from "./ticking";

/** Why a record is another one now. */
export interface Mismatch {
  pairs: Pair[];
  /** Set if the changed texts may yet be seen to tick. */
  undecided: boolean;
}

/** The texts that the page added in answer to an input, such as an error message. They do not say what a record is. */
const answers = new WeakMap<Element, Set<string>>();

function noteAnswer({ el, text }: Fact): void {
  answers.set(el, (answers.get(el) ?? new Set<string>()).add(text));
}

function isAnswer({ el, text }: Fact): boolean {
  return answers.get(el)?.has(text) ?? false;
}

function sameTexts(a: Fact[], b: Fact[]): boolean {
  return a === b || (a.length === b.length && a.every((fact, index) => fact.text === b[index]?.text));
}

export function sameFacts(a: ControlRecord, b: ControlRecord): boolean {
  return (
    sameTexts(a.subject.list, b.subject.list) &&
    sameTexts(a.subject.selected, b.subject.selected) &&
    sameTexts(a.context, b.context) &&
    sameTexts(a.caption, b.caption)
  );
}

/** Returns the facts that say what a control is for. The names of other buttons do so only in first place. */
export function tellingFacts(list: Fact[], control: Element): Fact[] {
  const others = list.filter((fact) => !isOwnFact(fact, control));
  return others.filter((fact, index) => fact.kind !== "button" || index === 0);
}

const MOST_ROWS_COMPARED = 50;

function rowsBeside({ root }: Subject): Element[] {
  if (!root) return [];
  const siblings = [...(root.parentElement?.children ?? [])];
  const start = Math.max(0, siblings.indexOf(root) - MOST_ROWS_COMPARED / 2);
  return [...siblings.slice(start, start + MOST_ROWS_COMPARED), ...peersOf(root)].filter((row) => !row.contains(root));
}

/** Returns the facts that say what a record is about: its first one, and in a row all up to the first words that no other row has. */
function titleIn(pairs: Pair[], subject: Subject): Set<Fact> {
  const read = pairs.flatMap(({ was }) => (was && !isAnswer(was) ? [was] : []));
  if (subject.kind !== "row") return new Set(read.slice(0, 1));
  const shared = new Set(rowsBeside(subject).flatMap((row) => factsIn(row).list.map((fact) => fact.text)));
  const namesTheRow = ({ text }: Fact): boolean => (hasLetter(text) || /^#?\d{3,}$/.test(text)) && !shared.has(text);
  return new Set(read.slice(0, Math.max(0, read.findIndex(namesTheRow)) + 1));
}

function changesIn(pairs: Pair[], setting: Setting): Change[] {
  if (pairs.every(({ was, now }) => !was || !now || was.text === now.text)) return [];
  const title = titleIn(pairs, setting.now);
  return pairs.flatMap(({ was, now }) => {
    if (!was || !now || was.text === now.text) return [];
    return [{ ...describeChange(was, now, setting), isTitle: title.has(was), wasAnswer: isAnswer(was) }];
  });
}

function mismatchOf(changes: Change[]): Mismatch | undefined {
  return changes.length > 0 ? { pairs: changes, undecided: changes.every(mayYetTick) } : undefined;
}

/** Headings often count or total what is under them, so their quantities do not make a control another. */
function compareContext(before: Fact[], now: Fact[], setting: Setting): Mismatch | undefined {
  if (sameTexts(before, now)) return undefined;
  const changes = changesIn(align(before, now), setting).map((change) => ({ ...change, isTitle: true }));
  // A heading may be edited in place, or repeat a field of the record.
  const isEntered = ({ cause, now: fact }: Change): boolean =>
    cause !== undefined &&
    echoes(fact, cause) &&
    (isInside(cause, setting) || (!cause.target.isConnected && cause.text === fact.text));
  const isNavigation = (change: Change): boolean =>
    change.cause?.kind === "press" && navigatesSite(change, change.cause, setting.control);
  const isExplained = (change: Change): boolean =>
    change.difference === "quantity" ||
    ticksByItself(change, setting.readAt) ||
    isEntered(change) ||
    isNavigation(change);
  return mismatchOf(changes.filter((change) => !isExplained(change)));
}

function compareCaption(before: Fact[], now: Fact[], setting: Setting): Mismatch | undefined {
  if (sameTexts(before, now)) return undefined;
  const changes = changesIn(align(before, now), setting);
  // A press may set a field of a pane. But a field in a caption names the month, and a press that sets it turns the page.
  const isTurned = ({ now: fact, cause }: Change): boolean =>
    fact.kind === "value" && cause?.kind === "press" && hasLetter(fact.text);
  return mismatchOf([...new Set([...unexplained(changes, setting), ...changes.filter(isTurned)])]);
}

/** Reports whether a neighbour has all that is left unchanged of a row, so that only the changed texts told the two apart. */
function isToldApartOnlyByChanges(pairs: Pair[], row: Subject): boolean {
  const kept = pairs.flatMap(({ was, now }) => (was && was.text === now?.text ? [was.text] : []));
  return rowsBeside(row).some((peer) => {
    const texts = new Set(factsIn(peer).list.map((fact) => fact.text));
    return texts.size > 0 && kept.every((text) => texts.has(text));
  });
}

/** Reports whether the page has taken away most of a record, as it does while it loads the next one. */
function isEmptied(pairs: Pair[], setting: Setting): boolean {
  const read = pairs.filter(({ was }) => was && was.kind !== "value" && !isAnswer(was));
  const lost = read.filter(({ now }) => !now).length;
  const wasRebuilt = setting.before.root !== setting.now.root;
  if (lost === read.length && lost > 0 && (setting.before.kind === "row" || wasRebuilt)) return !isBeingEdited(setting);
  const input = latestInput();
  const isOwnDoing = input !== undefined && input.at >= setting.readAt && isInside(input, setting);
  return lost > 1 && lost > read.length / 2 && !isOwnDoing;
}

/** While a cell's editor is open, the cell shows no text of its own. */
function isBeingEdited({ now }: Setting): boolean {
  return now.root?.matches(":has(input:focus,textarea:focus)") ?? false;
}

/** Returns what to remember of a record that is still the same. A fact that has gone is kept, so that another in its place is noticed. */
function remember(pairs: Pair[], setting: Setting): Fact[] {
  const added = pairs.filter(({ was }) => !was);
  const input = latestInput();
  const followsEntry = input?.kind === "entry" && input.at >= setting.readAt && isInside(input, setting);
  return pairs.flatMap(({ was, now }) => {
    if (!now) return was && !isAnswer(was) && was.kind !== "value" && !followsEntry ? [was] : [];
    const isNewAnswer = !was && isInside(causeOf(now, setting).cause, setting) && isMessageLike(added, setting);
    if (isNewAnswer || (was && isAnswer(was))) noteAnswer(now);
    return [now];
  });
}

/** One new text is a message, and so are the errors that a form's fields get together. Several other texts are content. */
function isMessageLike(added: Pair[], { now }: Setting): boolean {
  return added.length === 1 || now.list.some((fact) => fact.kind === "label");
}

function withoutFeeds(facts: Fact[], control: Element): Fact[] {
  const isInFeed = (fact: Fact): boolean => closest(fact.el, (el) => isFeed(el) && !el.contains(control)) !== null;
  return facts.filter((fact) => !isInFeed(fact));
}

function compareSubject(before: ControlRecord, now: ControlRecord, setting: Setting): Mismatch | Fact[] {
  const isRow = now.subject.kind === "row";
  const old = tellingFacts(before.subject.list, before.control);
  const current = tellingFacts(now.subject.list, now.control);
  const pairs = isRow ? align(old, current) : withoutFeedPairs(old, current, now.control);
  if (isEmptied(pairs, setting)) return { pairs: pairs.filter((pair) => !pair.now), undecided: false };
  const changes = changesIn(pairs, setting);
  const mismatch = mismatchOf(unexplained(changes, setting));
  if (mismatch) return mismatch;
  const differing = pairs.filter((pair) => pair.was?.text !== pair.now?.text);
  const isOwnEdit =
    before.subject.root === now.subject.root &&
    isInside(latestInput(), setting) &&
    changes.every((change) => change.cause);
  const mayBeAnotherRow = isRow && differing.length > 0 && !isOwnEdit;
  if (mayBeAnotherRow && isToldApartOnlyByChanges(pairs, now.subject) && isRecycled(differing, setting)) {
    return { pairs: differing, undecided: false };
  }
  return remember(pairs, setting);
}

/** Look-alike rows may each have a clock. One has taken another's place only if more than its clock has changed, or it is another element. */
function isRecycled(differing: Pair[], { before, now }: Setting): boolean {
  const oldTexts = differing.flatMap(({ was }) => was?.text ?? []);
  const hasOldTexts = (peer: Element): boolean =>
    oldTexts.every((text) => factsIn(peer).list.some((fact) => fact.text === text));
  return before.root !== now.root || differing.length > 1 || (oldTexts.length > 0 && rowsBeside(now).some(hasOldTexts));
}

/** Aligns a pane's facts without those of the feeds in it. The items that a feed has dropped are no longer inside it. */
function withoutFeedPairs(old: Fact[], current: Fact[], control: Element): Pair[] {
  const steady = withoutFeeds(current, control);
  if (steady.length === current.length) return align(old, current);
  const isSteady = new Set(steady);
  return align(old, current).filter(({ was, now }) => (now ? isSteady.has(now) : was?.el.isConnected));
}

/** Returns why `now` is another record than `before`, or else the record to remember from here on. */
export function compareRecords(before: ControlRecord, now: ControlRecord, readAt: number): Mismatch | ControlRecord {
  const setting: Setting = { control: now.control, before: before.subject, now: now.subject, readAt };
  const subject = compareSubject(before, now, setting);
  const selection = unexplainedSelection(before.subject.selected, now.subject.selected, readAt);
  const mismatches = [
    selection.length > 0 ? { pairs: selection, undecided: false } : undefined,
    compareContext(before.context, now.context, setting),
    compareCaption(before.caption, now.caption, setting),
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

/** A heading that has gone is remembered, so that another in its place is noticed. */
function longer(before: Fact[], now: Fact[]): Fact[] {
  return before.length > now.length ? before : now;
}

export function isMismatch(result: Mismatch | ControlRecord): result is Mismatch {
  return "pairs" in result;
}
