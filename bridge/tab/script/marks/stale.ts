// Builds the refusal for a stale mark, which says what has changed and which mark to use instead.

import { lookOf } from "../dom/look";
import { Refusal } from "../dom/refusal";
import { quote, truncate } from "../dom/text";
import type { Fact } from "../record/facts";
import type { Item } from "../semantics/items";
import { markWithContext } from "../view/describe";
import type { Pair } from "./align";
import type { Mismatch } from "./compare";
import { type Entry, markText, shortMarkOf } from "./refs";

const MAX_CHANGES_SHOWN = 4;
const MAX_SHOWN_LENGTH = 60;

export const USE_CURRENT_VIEW = "use a mark from the current view";

/** Formats a mark with the role and name that the caller last read. */
export function shortMarkOfEntry(entry: Entry): string {
  return markText(entry.ref, entry.meaning);
}

function quoted({ text }: Fact): string {
  return quote(truncate(text, MAX_SHOWN_LENGTH));
}

/** Reports whether a person can read a fact. Text that the view hides must stay out of a refusal too. */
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
  /** The control that is now in the mark's place. */
  item: Item;
  mismatch: Mismatch | undefined;
  /** The control that now has the record that the caller read, if the record has only moved. */
  moved?: Item | undefined;
}

/**
 * Returns the refusal for a mark whose control has another meaning. It is retryable if the changed text may be a clock.
 */
export function replacedRefusal(entry: Entry, { item, mismatch, moved }: Replacement): Refusal {
  const changes = [...new Set(mismatch?.pairs.flatMap(describePair))].slice(0, MAX_CHANGES_SHOWN);
  const evidence = changes.length > 0 ? ` (${changes.join("; ")})` : "";
  const reason = `no longer means what it did${evidence}`;
  const message = `${shortMarkOfEntry(entry)} ${reason}: its element is now ${markWithContext(item)}`;
  const hint = moved
    ? `the record that you read is now at ${shortMarkOf(moved)}`
    : "use the new mark if that is what you mean";
  return new Refusal("STALE_REF", message, hint, mismatch?.undecided ?? false);
}

/** Returns the refusal for a mark whose control has been removed with no replacement. */
export function goneRefusal(entry: Entry): Refusal {
  return new Refusal("STALE_REF", `${shortMarkOfEntry(entry)} is gone from the page`, USE_CURRENT_VIEW);
}
