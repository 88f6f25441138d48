// A ref stands for one element with one meaning in this document. The host gives a ref its mark number
// when it first shows it. In text a ref is written between two REF characters.

import { passNumber, perPass } from "../dom/pass";
import type { Look } from "../dom/look";
import type { Item } from "../semantics/items";
import { statesOf } from "../semantics/states";
import { indistinguishable, keyOf, type Meaning, meaningOf, sameMeaning } from "./meaning";

export interface Entry {
  ref: number;
  el: Element;
  meaning: Meaning;
  url: string;
  /** The first and the latest pass in which it was seen. */
  born: number;
  seen: number;
  /** Set for good once its element has meant something else. */
  retired: boolean;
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
    if (other !== entry && other.born <= entry.seen && other.seen >= entry.born && indistinguishable(other.meaning, entry.meaning)) return true;
  }
  return false;
}

function addKeys(): void {
  for (const entry of unkeyed.splice(0)) {
    const key = keyOf(entry.meaning);
    const like = byKey.get(key);
    if (like && (like.seen >= entry.born || (!like.retired && like.el.isConnected))) like.crowded = entry.crowded = true;
    byKey.set(key, entry);
  }
}

const address = perPass((page: Document) => page.URL);
const anyGone = perPass((all: Map<number, Entry>) => [...all.values()].some((entry) => !entry.retired && !entry.el.isConnected));

/** The entry of an element that has gone and that this one replaces. */
function predecessor(el: Element, meaning: Meaning, url: string): Entry | undefined {
  addKeys();
  const like = byKey.get(keyOf(meaning));
  if (!like || like.retired) return undefined;
  if (!like.el.isConnected) return !like.crowded && like.url === url && sameMeaning(like.meaning, meaning, el) ? like : undefined;
  // Two have come where one was, so the first was no more its successor than this one.
  if (like.presumed && like.seen === passNumber()) like.retired = mistaken = true;
  return undefined;
}

export function refOf(item: Item): number {
  const { el } = item;
  const meaning = meaningOf(item);
  const pass = passNumber();
  const url = address(document);
  const own = byElement.get(el);
  if (own && !own.retired && own.el === el && sameMeaning(own.meaning, meaning, el)) {
    own.seen = pass;
    own.url = url;
    return own.ref;
  }
  if (own?.el === el) own.retired = true;
  const former = anyGone(entries) ? predecessor(el, meaning, url) : undefined;
  if (former) {
    byElement.set(el, Object.assign(former, { el, meaning, seen: pass, presumed: true }));
    return former.ref;
  }
  const entry: Entry = { ref: ++lastRef, el, meaning, url, born: pass, seen: pass, retired: false, crowded: false, presumed: false };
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
  const gone = [...entries.values()].filter((entry) => entry.retired || !entry.el.isConnected);
  for (const entry of gone.slice(0, -GONE_KEPT)) {
    entry.retired = true;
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
