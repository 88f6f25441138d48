// A ref is a number that stands for one element with one meaning (see meaning.ts) in this document. The host turns a
// ref into a mark number when it first shows it. In text, a ref is written between two REF_DELIMITER characters.

import type { Look } from "../dom/look";
import { passNumber, perPass } from "../dom/pass";
import type { Item } from "../semantics/items";
import { statesOf } from "../semantics/states";
import { compareMeanings, indistinguishable, isMeaning, keyOf, type Meaning, meaningOf, roughKeyOf } from "./meaning";

/** The state of one ref. */
export interface Entry {
  ref: number;
  el: Element;
  meaning: Meaning;
  url: string;
  /** The first and the latest pass (see dom/pass.ts) in which the element was seen. */
  firstPass: number;
  lastPass: number;
  /**
   * An entry is "retired" for good once its element has had another meaning. It is "doubted" while the changed text may
   * still turn out to be a clock or a counter. The element then gets a new entry, but the old ref works again if the
   * text keeps changing by itself.
   */
  status: "current" | "doubted" | "retired";
  /** Whether another element with the same key (see keyOf) has been on the page at the same time. */
  sharesKey: boolean;
  /** Set if a re-rendered element has inherited the entry, but is not yet known to be the only candidate. */
  provisional: boolean;
}

const REF_DELIMITER = "\u0001";
/** How many entries of removed elements survive pruning, in case the page renders those elements again. */
const MAX_GONE_ENTRIES = 2000;

const entries = new Map<number, Entry>();
const byElement = new WeakMap<Element, Entry>();
const byKey = new Map<string, Entry>();
/** The entries not yet in byKey. Keys are needed only once an element has gone, so they are computed lazily. */
const unkeyed: Entry[] = [];
let lastRef = 0;
let pruneAt = MAX_GONE_ENTRIES * 2;
let assignedWrongRef = false;
/** The refs that have been handed out, and have no entry yet. See withPromisedRefs. */
const promisedRefs = new Map<Element, { ref: number; item: Item }>();
let defersEntries = false;

/** Returns a ref's entry, unless it has been pruned. */
export function entryOf(ref: number): Entry | undefined {
  return entries.get(ref);
}

/** Returns the entry that was last made for an element. */
export function entryAt(el: Element): Entry | undefined {
  return byElement.get(el);
}

/** Points an entry at the element that has replaced its own. */
export function moveEntry(entry: Entry, el: Element): void {
  entry.el = el;
  if (!byElement.has(el)) byElement.set(el, entry);
}

/** Reports whether an indistinguishable control was ever on the page at the same time as the entry's. */
export function hadDuplicate(entry: Entry): boolean {
  indexByKey();
  if (!entry.sharesKey) return false;
  for (const other of entries.values()) {
    const coexisted = other !== entry && other.firstPass <= entry.lastPass && other.lastPass >= entry.firstPass;
    if (coexisted && indistinguishable(other.meaning, entry.meaning)) return true;
  }
  return false;
}

function isLive(entry: Entry): boolean {
  return entry.status === "current" && entry.el.isConnected;
}

function indexByKey(): void {
  for (const entry of unkeyed.splice(0)) {
    const key = keyOf(entry.meaning);
    const previous = byKey.get(key);
    if (previous && (previous.lastPass >= entry.firstPass || isLive(previous))) {
      previous.sharesKey = true;
      entry.sharesKey = true;
    }
    byKey.set(key, entry);
  }
}

const documentUrl = perPass((page: Document) => page.URL);
/** The rough keys of the entries whose elements have left the page. */
const goneControls = perPass((all: Map<number, Entry>) => {
  const gone = [...all.values()].filter((entry) => entry.status === "current" && !entry.el.isConnected);
  return new Set(gone.map((entry) => roughKeyOf(entry.meaning)));
});

/** If `el` replaces a removed element with the same meaning, moves that element's entry to `el` and returns it. */
function inheritEntry(el: Element, meaning: Meaning, url: string): Entry | undefined {
  indexByKey();
  const previous = byKey.get(keyOf(meaning));
  if (previous?.status !== "current") return undefined;
  if (previous.el.isConnected) {
    // If another element inherited the entry in this pass, there are two candidates, and neither may keep the entry.
    const wasMistaken = previous.provisional && previous.lastPass === passNumber();
    if (wasMistaken) previous.status = "retired";
    assignedWrongRef ||= wasMistaken;
    return undefined;
  }
  if (previous.sharesKey || previous.url !== url) return undefined;
  const result = compareMeanings(previous.meaning, meaning, el);
  if (!isMeaning(result)) return undefined;
  previous.el = el;
  previous.meaning = result;
  previous.lastPass = passNumber();
  previous.provisional = true;
  byElement.set(el, previous);
  return previous;
}

/** Reports whether an element still has its entry's meaning, and updates the entry either way. */
function refresh(entry: Entry, item: Item): boolean {
  const result = compareMeanings(entry.meaning, meaningOf(item, entry.meaning), item.el);
  if (!isMeaning(result)) {
    entry.status = result.undecided ? "doubted" : "retired";
    return false;
  }
  entry.meaning = result;
  entry.lastPass = passNumber();
  entry.url = documentUrl(document);
  return true;
}

/** Returns an item's ref: its existing one, one inherited from an element that it replaces, or a new one. */
export function refOf(item: Item): number {
  const { el } = item;
  const own = byElement.get(el);
  if (own?.status === "current" && own.el === el && refresh(own, item)) return own.ref;
  const gone = goneControls(entries);
  const mayInherit = gone.size > 0 && gone.has(roughKeyOf(item));
  if (mayInherit) {
    const inherited = inheritEntry(el, meaningOf(item), documentUrl(document));
    if (inherited) return inherited.ref;
  }
  const promised = promisedRefs.get(item.el);
  if (promised) return promised.ref;
  lastRef++;
  if (defersEntries && !mayInherit) promisedRefs.set(el, { ref: lastRef, item });
  else addEntry(lastRef, item);
  return lastRef;
}

function addEntry(ref: number, item: Item): void {
  const pass = passNumber();
  const entry: Entry = {
    ref,
    el: item.el,
    meaning: meaningOf(item),
    url: documentUrl(document),
    firstPass: pass,
    lastPass: pass,
    status: "current",
    sharesKey: false,
    provisional: false,
  };
  entries.set(ref, entry);
  byElement.set(item.el, entry);
  unkeyed.push(entry);
}

/**
 * Is withRefs for the last thing that a call does. New refs get their entries only in addPromisedEntries, because reading
 * their records takes as long as writing the view, and the reply does not need them.
 */
export function withPromisedRefs<T>(read: () => T): T {
  defersEntries = true;
  try {
    return withRefs(read);
  } finally {
    defersEntries = false;
  }
}

/** Makes the entries that withPromisedRefs has left. No script of the page may have run in between. */
export function addPromisedEntries(): void {
  const promised = [...promisedRefs.values()];
  promisedRefs.clear();
  for (const { ref, item } of promised) addEntry(ref, item);
}

/** Runs a function that hands out refs. If a ref went to the wrong element, it runs the function a second time. */
export function withRefs<T>(read: () => T): T {
  if (entries.size > pruneAt && goneControls(entries).size > 0) prune();
  assignedWrongRef = false;
  const first = read();
  return assignedWrongRef ? read() : first;
}

/** Drops the oldest entries whose elements have gone or changed their meaning. */
function prune(): void {
  indexByKey();
  const gone = [...entries.values()].filter((entry) => !isLive(entry));
  for (const entry of gone.slice(0, -MAX_GONE_ENTRIES)) {
    entry.status = "retired";
    entries.delete(entry.ref);
  }
  for (const [key, entry] of byKey) {
    if (!entries.has(entry.ref)) byKey.delete(key);
  }
  pruneAt = Math.max(MAX_GONE_ENTRIES, entries.size) * 2;
}

/** Formats a mark. The role of a link is left out. */
export function markText(ref: number, { role, name }: { role: string; name: string }, states: string[] = []): string {
  const rest = states.length > 0 ? ` ${states.join(" ")}` : "";
  return `[${REF_DELIMITER}${ref}${REF_DELIMITER}${role === "link" ? "" : `${role} `}${JSON.stringify(name)}${rest}]`;
}

/** Formats an item's mark with its states, as the view shows it. */
export function markOf(item: Item, look?: Look | null): string {
  return markText(refOf(item), item, statesOf(item, look));
}

/** Formats an item's mark without its states, for use in a sentence. */
export function shortMarkOf(item: Item): string {
  return markText(refOf(item), item);
}
