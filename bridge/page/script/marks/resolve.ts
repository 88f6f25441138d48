// From a ref back to its element, or to the reason why not.

import { Refusal } from "../dom/refusal";
import { type Item, itemAt } from "../semantics/items";
import { collectItems } from "../view/collect";
import { located } from "../view/describe";
import { toward } from "../view/prune";
import { meaningOf, sameMeaning } from "./meaning";
import { type Entry, entryAt, entryOf, hadTwin, markText, takeOver } from "./refs";

const OBSERVE = "use a mark from the current view";

export function briefOfEntry(entry: Entry): string {
  return markText(entry.ref, entry.meaning);
}

/** The one element that has replaced the entry's, if there is no doubt about it. */
function successor(entry: Entry): Item | undefined {
  if (entry.url !== location.href || hadTwin(entry)) return undefined;
  const { role, name } = entry.meaning;
  const same = collectItems(document.documentElement, toward(name)).filter((item) => item.role === role && item.name === name && sameMeaning(entry.meaning, meaningOf(item), item.el));
  const [only] = same;
  if (!only || same.length > 1) return undefined;
  const other = entryAt(only.el);
  return !other || other === entry || other.born > entry.seen ? only : undefined;
}

function changed(entry: Entry, item: Item | null): Refusal {
  entry.retired = true;
  if (!item) return new Refusal("STALE_REF", `${briefOfEntry(entry)} no longer means what it did`, OBSERVE);
  return new Refusal("STALE_REF", `${briefOfEntry(entry)} no longer means what it did: its element is now ${located(item)}`, "use the new mark if that is what you mean");
}

/** The item that a ref stands for. */
export function resolve(ref: number): Item {
  const entry = entryOf(ref);
  if (!entry) throw new Refusal("STALE_REF", "the mark's element is gone from the page", OBSERVE);
  if (entry.retired) throw changed(entry, entry.el.isConnected ? itemAt(entry.el) : null);
  if (!entry.el.isConnected || entry.presumed) {
    const item = entry.el.isConnected && !itemAt(entry.el) ? null : successor(entry);
    if (item === undefined) {
      entry.retired = entry.el.isConnected;
      throw new Refusal("STALE_REF", `${briefOfEntry(entry)} is gone from the page`, OBSERVE);
    }
    if (item) {
      takeOver(entry, item.el);
      entry.presumed = false;
    }
  }
  const item = itemAt(entry.el);
  if (!item) throw new Refusal("NOT_VISIBLE", `${briefOfEntry(entry)} is hidden`, "first open or hover what holds it", true);
  if (!sameMeaning(entry.meaning, meaningOf(item), item.el)) throw changed(entry, item);
  return item;
}

/** A ref's element as it is, for following up on an action that may have changed or removed it. */
export function elementOf(ref: number): Element {
  const entry = entryOf(ref);
  if (!entry) throw new Refusal("STALE_REF", "the element is gone from the page", OBSERVE);
  const rebuilt = entry.el.isConnected || entry.retired ? undefined : successor(entry);
  if (rebuilt) takeOver(entry, rebuilt.el);
  return entry.el;
}
