// A toolbar acts on the rows that are selected, so a row that the caller did not select makes its record another.

import { SELECTABLE_ROW } from "../record/collections";
import type { Fact } from "../record/facts";
import type { Pair } from "./align";
import { type Input, recentInputs } from "./inputs";

/** Reports whether an input went to a selected row. The page may have drawn the row anew since. */
function isInRow({ path, target }: Input, { owner, text }: Fact): boolean {
  if (owner && path.has(owner)) return true;
  const row = target.closest(SELECTABLE_ROW) ?? target.parentElement;
  return row !== null && !row.isConnected && row.textContent.includes(text);
}

/** Returns the rows that have come to be selected since `readAt` without the caller's doing. */
export function unexplainedSelection(before: Fact[], now: Fact[], readAt: number): Pair[] {
  const lacks = (list: Fact[]) => (fact: Fact) => !list.some((other) => other.text === fact.text);
  const dropped = before.filter(lacks(now));
  const inputs = recentInputs().filter((input) => input.at >= readAt);
  // "Select all" adds rows, and drops none.
  if (dropped.length === 0 && inputs.length > 0) return [];
  const added = now.filter(lacks(before)).filter((fact) => !inputs.some((input) => isInRow(input, fact)));
  return added.map((fact, index) => ({ was: dropped[index], now: fact }));
}
