// Resolves a ref to its element, following a re-render if need be, or throws a Refusal that explains why it cannot.

import { Refusal } from "../dom/refusal";
import { type Item, itemAt } from "../semantics/items";
import { collectItems } from "../view/collect";
import { boundsForText } from "../view/prune";
import { compareMeanings, indistinguishable, isMeaning, type Meaning, meaningOf } from "./meaning";
import { skeletonOf } from "./numbers";
import { type Entry, entryAt, entryOf, hadDuplicate, moveEntry } from "./refs";
import { goneRefusal, replacedRefusal, type Replacement, shortMarkOfEntry, USE_CURRENT_VIEW } from "./stale";

interface Candidate {
  item: Item;
  meaning: Meaning;
}

/** Returns the controls on the page that have the entry's role and name, ignoring numbers in the name. */
function lookAlikesOf({ meaning: { role, name } }: Entry): Candidate[] {
  const skeleton = skeletonOf(name);
  const hasWords = /\p{L}/u.test(name);
  const isNamedAlike = (item: Item): boolean =>
    item.name === name || (hasWords && /\d/.test(name) && skeletonOf(item.name) === skeleton);
  const items = collectItems(document.documentElement, boundsForText(hasWords ? name.replace(/\d+/g, " ") : name));
  return items
    .filter((item) => item.role === role && isNamedAlike(item))
    .map((item) => ({ item, meaning: meaningOf(item) }));
}

/**
 * Reports whether a control appeared after the entry's element was last seen. A control that was on the page at the
 * same time cannot be its replacement.
 */
function isNewSince(entry: Entry, { item }: Candidate): boolean {
  const other = entryAt(item.el);
  return !other || other === entry || other.firstPass > entry.lastPass;
}

function onlyElementOf<T>(list: T[]): T | undefined {
  return list.length === 1 ? list[0] : undefined;
}

/** Returns the control that has replaced the entry's element, if exactly one has the same meaning. */
function successorAmong(candidates: Candidate[], entry: Entry): Item | undefined {
  if (entry.url !== location.href || hadDuplicate(entry)) return undefined;
  const identical = candidates.filter(({ meaning }) => indistinguishable(entry.meaning, meaning));
  const meansTheSame = ({ item, meaning }: Candidate): boolean =>
    isMeaning(compareMeanings(entry.meaning, meaning, item.el));
  const only = onlyElementOf(identical.length > 0 ? identical : candidates.filter(meansTheSame));
  return only && isNewSince(entry, only) ? only.item : undefined;
}

/** Returns the new control that most resembles a removed one, so that the refusal can say how they differ. */
function replacementAmong(candidates: Candidate[], entry: Entry): Replacement | undefined {
  const read = entry.meaning.record.subject.list.filter((fact) => fact.kind !== "button");
  const title = read[0]?.text;
  const hasTitle = ({ meaning }: Candidate): boolean => meaning.record.subject.list.some((fact) => fact.text === title);
  const newControls = candidates.filter((candidate) => isNewSince(entry, candidate));
  const nearest = onlyElementOf(newControls) ?? onlyElementOf(newControls.filter(hasTitle));
  if (!nearest) return undefined;
  const result = compareMeanings(entry.meaning, nearest.meaning, nearest.item.el);
  return isMeaning(result) ? undefined : { item: nearest.item, mismatch: result };
}

/**
 * Moves the entry to the control that has replaced its element. Throws a Refusal if there is no such control. Does
 * nothing if the element is only hidden.
 */
function followRebuild(entry: Entry): void {
  if (entry.el.isConnected && !itemAt(entry.el)) return;
  const candidates = lookAlikesOf(entry);
  const successor = successorAmong(candidates, entry);
  if (successor) {
    moveEntry(entry, successor.el);
    entry.provisional = false;
    return;
  }
  const replacement = replacementAmong(candidates, entry);
  const mayYetMatch = replacement?.mismatch?.undecided ?? false;
  if (!mayYetMatch && (replacement || entry.el.isConnected)) entry.status = "retired";
  throw replacement ? replacedRefusal(entry, replacement) : goneRefusal(entry);
}

/** Marks an entry as stale because its element has another meaning, and returns the refusal. */
function refuseChanged(entry: Entry, item: Item, mismatch: Replacement["mismatch"]): Refusal {
  const undecided = Boolean(mismatch?.undecided) && entry.status !== "retired";
  entry.status = undecided ? "doubted" : "retired";
  // The row that the caller read may only have moved to other elements.
  const isRow = entry.meaning.record.subject.kind === "row";
  const matches = isRow ? lookAlikesOf(entry).filter(({ meaning }) => indistinguishable(entry.meaning, meaning)) : [];
  const moved = onlyElementOf(matches.filter((match) => match.item.el !== item.el))?.item;
  return replacedRefusal(entry, { item, mismatch: mismatch && { ...mismatch, undecided }, moved });
}

/** Returns the item that a ref stands for. Throws a Refusal if the item is gone, is hidden or has another meaning. */
export function resolve(ref: number): Item {
  const entry = entryOf(ref);
  if (!entry) throw new Refusal("STALE_REF", "the mark's element is gone from the page", USE_CURRENT_VIEW);
  const isRetired = entry.status === "retired";
  if (!isRetired && (!entry.el.isConnected || entry.provisional)) followRebuild(entry);
  const item = entry.el.isConnected ? itemAt(entry.el) : null;
  if (!item && isRetired) {
    throw new Refusal("STALE_REF", `${shortMarkOfEntry(entry)} no longer means what it did`, USE_CURRENT_VIEW);
  }
  if (!item) {
    throw new Refusal("NOT_VISIBLE", `${shortMarkOfEntry(entry)} is hidden`, "first open or hover what holds it", true);
  }
  const result = compareMeanings(entry.meaning, meaningOf(item, entry.meaning), item.el);
  if (!isMeaning(result)) throw refuseChanged(entry, item, result);
  if (isRetired) throw refuseChanged(entry, item, undefined);
  entry.meaning = result;
  return item;
}

/**
 * Returns a ref's element without checking its meaning, for following up on an action that may have changed or removed
 * it.
 */
export function elementOf(ref: number): Element {
  const entry = entryOf(ref);
  if (!entry) throw new Refusal("STALE_REF", "the element is gone from the page", USE_CURRENT_VIEW);
  const mayBeRebuilt = !entry.el.isConnected && entry.status !== "retired";
  const rebuilt = mayBeRebuilt ? successorAmong(lookAlikesOf(entry), entry) : undefined;
  if (rebuilt) moveEntry(entry, rebuilt.el);
  return entry.el;
}
