// The refusal of a mark whose control means something else now: what has changed, and which marks to use instead.

import { lookOf } from "../dom/look";
import { Refusal } from "../dom/refusal";
import { clip } from "../dom/text";
import type { Fact } from "../record/facts";
import type { Item } from "../semantics/items";
import { located } from "../view/describe";
import type { Pair } from "./align";
import type { Mismatch } from "./compare";
import { briefOf, type Entry, markText } from "./refs";

const MOST_CHANGES_SHOWN = 4;
const LONGEST_SHOWN = 60;

export const USE_CURRENT_VIEW = "use a mark from the current view";

export function briefOfEntry(entry: Entry): string {
  return markText(entry.ref, entry.meaning);
}

function quoted({ text }: Fact): string {
  return JSON.stringify(clip(text, LONGEST_SHOWN)).replaceAll("[#", "\\[#");
}

/** Text that the view leaves out stays out of a refusal too. */
function isLegible({ el, kind }: Fact): boolean {
  const look = lookOf(el);
  return kind !== "address" && look !== null && look.legible && look.shown;
}

function describePair({ was, now }: Pair): string[] {
  if (was && now) return isLegible(now) ? [`${quoted(was)} is now ${quoted(now)}`] : [];
  if (now) return isLegible(now) ? [`${quoted(now)} has come`] : [];
  return was ? ["some of its text has gone"] : [];
}

export interface Replacement {
  /** The control that stands in the mark's place now. */
  item: Item;
  mismatch: Mismatch | undefined;
  /** The control that has the record which was read, if that has only moved. */
  moved?: Item | undefined;
}

/** Waiting cures the refusal if the changed text turns out to be a clock. */
export function replacedRefusal(entry: Entry, { item, mismatch, moved }: Replacement): Refusal {
  const changes = [...new Set(mismatch?.pairs.flatMap(describePair))].slice(0, MOST_CHANGES_SHOWN);
  const evidence = changes.length > 0 ? ` (${changes.join("; ")})` : "";
  const message = `${briefOfEntry(entry)} no longer means what it did${evidence}: its element is now ${located(item)}`;
  const hint = moved
    ? `the record that you read is now at ${briefOf(moved)}`
    : "use the new mark if that is what you mean";
  return new Refusal("STALE_REF", message, hint, mismatch?.undecided ?? false);
}

export function goneRefusal(entry: Entry): Refusal {
  return new Refusal("STALE_REF", `${briefOfEntry(entry)} is gone from the page`, USE_CURRENT_VIEW);
}
