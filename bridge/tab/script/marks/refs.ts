// A ref stands for one element with one meaning in this document. The host gives a ref its mark number
// when it first shows it. In text a ref is written between two REF characters.

import { passNumber, perPass } from "../dom/pass";
import type { Look } from "../dom/look";
import type { Item } from "../semantics/items";
import { statesOf } from "../semantics/states";
import { compareMeanings, indistinguishable, isMeaning, keyOf, type Meaning, meaningOf } from "./meaning";

export interface Entry {
  ref: number;
  el: Element;
  meaning: Meaning;
  url: string;
  /** The first and the latest pass in which it was seen. */
  born: number;
  seen: number;
  /**
   * An entry is retired for good once its element has meant something else. It is doubted if the changed text may yet
   * turn out to be a clock: its element then gets a new entry, and the old one works again if it does.
   */
  standing: "current" | "doubted" | "retired";
  /** Whether another element with the same key has been seen beside it. */
  crowded: boolean;
  /** Whether it was taken over by a rebuilt element that has yet to be shown to be the only such one. */
  presumed: boolean;
}

const REF = "\u0001";
const GONE_KEPT = 2000;

const entries = new Map<number, Entry>();
const byElement = new WeakMap<Element, Entry>();
const byKey = new Map<string, Entry>();
/** Keys are needed only once an element has gone, which on most pages is never. */
const unkeyed: Entry[] = [];
let lastRef = 0;
let pruneAt = GONE_KEPT * 2;
let mistaken = false;

export function entryOf(ref: number): Entry | undefined {
  return entries.get(ref);
}

export function entryAt(el: Element): Entry | undefined {
  return byElement.get(el);
}

export function takeOver(entry: Entry, el: Element): void {
  entry.el = el;
  if (!byElement.has(el)) byElement.set(el, entry);
}

/** Whether the entry ever stood beside one that nothing tells it from. */
export function hadTwin(entry: Entry): boolean {
  addKeys();
  if (!entry.crowded) return false;
  for (const other of entries.values()) {
    if (
      other !== entry &&
      other.born <= entry.seen &&
      other.seen >= entry.born &&
      indistinguishable(other.meaning, entry.meaning)
    )
      return true;
  }
  return false;
}

function isLive(entry: Entry): boolean {
  return entry.standing === "current" && entry.el.isConnected;
}

function addKeys(): void {
  for (const entry of unkeyed.splice(0)) {
    const key = keyOf(entry.meaning);
    const like = byKey.get(key);
    if (like && (like.seen >= entry.born || isLive(like))) like.crowded = entry.crowded = true;
    byKey.set(key, entry);
  }
}

const address = perPass((page: Document) => page.URL);
const anyGone = perPass((all: Map<number, Entry>) =>
  [...all.values()].some((entry) => entry.standing === "current" && !entry.el.isConnected),
);

/** Hands the entry of an element that has gone to the element that replaces it, and returns that entry. */
function inheritEntry(el: Element, meaning: Meaning, url: string): Entry | undefined {
  addKeys();
  const like = byKey.get(keyOf(meaning));
  if (like?.standing !== "current") return undefined;
  if (like.el.isConnected) {
    // Two have come where one was, so the first was no more its successor than this one.
    const wasMistaken = like.presumed && like.seen === passNumber();
    if (wasMistaken) like.standing = "retired";
    mistaken ||= wasMistaken;
    return undefined;
  }
  const result = like.crowded || like.url !== url ? undefined : compareMeanings(like.meaning, meaning, el);
  if (!result || !isMeaning(result)) return undefined;
  byElement.set(el, Object.assign(like, { el, meaning: result, seen: passNumber(), presumed: true }));
  return like;
}

/** Reports whether an element still has the meaning of its entry, and brings the entry up to date either way. */
function confirm(entry: Entry, item: Item): boolean {
  const result = compareMeanings(entry.meaning, meaningOf(item, entry.meaning), item.el);
  if (!isMeaning(result)) {
    entry.standing = result.undecided ? "doubted" : "retired";
    return false;
  }
  entry.meaning = result;
  entry.seen = passNumber();
  entry.url = address(document);
  return true;
}

export function refOf(item: Item): number {
  const { el } = item;
  const own = byElement.get(el);
  if (own?.standing === "current" && own.el === el && confirm(own, item)) return own.ref;
  const meaning = meaningOf(item);
  const url = address(document);
  const inherited = anyGone(entries) ? inheritEntry(el, meaning, url) : undefined;
  if (inherited) return inherited.ref;
  const pass = passNumber();
  const entry: Entry = {
    ref: ++lastRef,
    el,
    meaning,
    url,
    born: pass,
    seen: pass,
    standing: "current",
    crowded: false,
    presumed: false,
  };
  entries.set(entry.ref, entry);
  byElement.set(el, entry);
  unkeyed.push(entry);
  return entry.ref;
}

/** Runs a reading, and again if it handed a ref to the wrong element. */
export function withRefs<T>(read: () => T): T {
  if (entries.size > pruneAt && anyGone(entries)) prune();
  mistaken = false;
  const first = read();
  return mistaken ? read() : first;
}

function prune(): void {
  addKeys();
  const gone = [...entries.values()].filter((entry) => !isLive(entry));
  for (const entry of gone.slice(0, -GONE_KEPT)) {
    entry.standing = "retired";
    entries.delete(entry.ref);
  }
  for (const [key, entry] of byKey) if (!entries.has(entry.ref)) byKey.delete(key);
  pruneAt = Math.max(GONE_KEPT, entries.size) * 2;
}

export function markText(ref: number, { role, name }: { role: string; name: string }, states: string[] = []): string {
  const rest = states.length > 0 ? ` ${states.join(" ")}` : "";
  return `[${REF}${ref}${REF}${role === "link" ? "" : `${role} `}${JSON.stringify(name)}${rest}]`;
}

/** The item as the view shows it. */
export function markOf(item: Item, look?: Look | null): string {
  return markText(refOf(item), item, statesOf(item, look));
}

/** The item as a sentence names it. */
export function briefOf(item: Item): string {
  return markText(refOf(item), item);
}
