// From a ref back to its element, or to the reason why not.

import { Refusal } from "../dom/refusal";
import { type Item, itemAt } from "../semantics/items";
import { collectItems } from "../view/collect";
import { toward } from "../view/prune";
import { compareMeanings, indistinguishable, isMeaning, type Meaning, meaningOf } from "./meaning";
import { skeletonOf } from "./numbers";
import { type Entry, entryAt, entryOf, hadTwin, takeOver } from "./refs";
import { briefOfEntry, goneRefusal, type Replacement, replacedRefusal, USE_CURRENT_VIEW } from "./stale";

interface Candidate {
  item: Item;
  meaning: Meaning;
}

/** Returns the controls on the page that have the entry's role and, apart from numbers that may tick, its name. */
function lookAlikesOf({ meaning: { role, name } }: Entry): Candidate[] {
  const skeleton = skeletonOf(name);
  const hasWords = /\p{L}/u.test(name);
  const isNamedAlike = (item: Item): boolean =>
    item.name === name || (hasWords && /\d/.test(name) && skeletonOf(item.name) === skeleton);
  const items = collectItems(document.documentElement, toward(hasWords ? name.replace(/\d+/g, " ") : name));
  return items
    .filter((item) => item.role === role && isNamedAlike(item))
    .map((item) => ({ item, meaning: meaningOf(item) }));
}

/** Reports whether a control has come since the entry's own was last seen. One that stood beside it cannot be its successor. */
function isNewSince(entry: Entry, { item }: Candidate): boolean {
  const other = entryAt(item.el);
  return !other || other === entry || other.born > entry.seen;
}

function theOnly<T>(list: T[]): T | undefined {
  return list.length === 1 ? list[0] : undefined;
}

/** Returns the one control that has replaced the entry's and has its meaning, if there is no doubt about it. */
function successorAmong(candidates: Candidate[], entry: Entry): Item | undefined {
  if (entry.url !== location.href || hadTwin(entry)) return undefined;
  const identical = candidates.filter(({ meaning }) => indistinguishable(entry.meaning, meaning));
  const meansTheSame = ({ item, meaning }: Candidate): boolean =>
    isMeaning(compareMeanings(entry.meaning, meaning, item.el));
  const only = theOnly(identical.length > 0 ? identical : candidates.filter(meansTheSame));
  return only && isNewSince(entry, only) ? only.item : undefined;
}

/** Returns the new control that most resembles one that has gone, so that the refusal can say how the two differ. */
function replacementAmong(candidates: Candidate[], entry: Entry): Replacement | undefined {
  const read = entry.meaning.record.subject.list.filter((fact) => fact.kind !== "button");
  const title = read[0]?.text;
  const hasTitle = ({ meaning }: Candidate): boolean => meaning.record.subject.list.some((fact) => fact.text === title);
  const arrivals = candidates.filter((candidate) => isNewSince(entry, candidate));
  const nearest = theOnly(arrivals) ?? theOnly(arrivals.filter(hasTitle));
  if (!nearest) return undefined;
  const result = compareMeanings(entry.meaning, nearest.meaning, nearest.item.el);
  return isMeaning(result) ? undefined : { item: nearest.item, mismatch: result };
}

/** Hands the entry to the control that has replaced its element, or refuses. */
function followRebuild(entry: Entry): void {
  if (entry.el.isConnected && !itemAt(entry.el)) return;
  const candidates = lookAlikesOf(entry);
  const successor = successorAmong(candidates, entry);
  if (successor) {
    takeOver(entry, successor.el);
    entry.presumed = false;
    return;
  }
  const replacement = replacementAmong(candidates, entry);
  const mayYetMatch = replacement?.mismatch?.undecided ?? false;
  if (!mayYetMatch && (replacement || entry.el.isConnected)) entry.standing = "retired";
  throw replacement ? replacedRefusal(entry, replacement) : goneRefusal(entry);
}

function refuseChanged(entry: Entry, item: Item, mismatch: Replacement["mismatch"]): Refusal {
  entry.standing = mismatch?.undecided && entry.standing !== "retired" ? "doubted" : "retired";
  const isRow = entry.meaning.record.subject.kind === "row";
  const holders = isRow ? lookAlikesOf(entry).filter(({ meaning }) => indistinguishable(entry.meaning, meaning)) : [];
  const moved = theOnly(holders.filter((holder) => holder.item.el !== item.el))?.item;
  return replacedRefusal(entry, {
    item,
    mismatch: mismatch && { ...mismatch, undecided: entry.standing === "doubted" },
    moved,
  });
}

/** Returns the item that a ref stands for, if that still has the meaning that was read. */
export function resolve(ref: number): Item {
  const entry = entryOf(ref);
  if (!entry) throw new Refusal("STALE_REF", "the mark's element is gone from the page", USE_CURRENT_VIEW);
  const isRetired = entry.standing === "retired";
  if (!isRetired && (!entry.el.isConnected || entry.presumed)) followRebuild(entry);
  const item = entry.el.isConnected ? itemAt(entry.el) : null;
  if (!item && isRetired)
    throw new Refusal("STALE_REF", `${briefOfEntry(entry)} no longer means what it did`, USE_CURRENT_VIEW);
  if (!item)
    throw new Refusal("NOT_VISIBLE", `${briefOfEntry(entry)} is hidden`, "first open or hover what holds it", true);
  const result = compareMeanings(entry.meaning, meaningOf(item, entry.meaning), item.el);
  if (!isMeaning(result)) throw refuseChanged(entry, item, result);
  if (isRetired) throw refuseChanged(entry, item, undefined);
  entry.meaning = result;
  return item;
}

/** Returns a ref's element as it is, for following up on an action that may have changed or removed it. */
export function elementOf(ref: number): Element {
  const entry = entryOf(ref);
  if (!entry) throw new Refusal("STALE_REF", "the element is gone from the page", USE_CURRENT_VIEW);
  const mayBeRebuilt = !entry.el.isConnected && entry.standing !== "retired";
  const rebuilt = mayBeRebuilt ? successorAmong(lookAlikesOf(entry), entry) : undefined;
  if (rebuilt) takeOver(entry, rebuilt.el);
  return entry.el;
}
