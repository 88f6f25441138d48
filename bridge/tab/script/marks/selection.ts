// A toolbar acts on the selected rows. Its marks therefore go stale when a row is selected that the caller did not
// select.

import { SELECTABLE_ROW } from "../record/collections";
import type { Fact } from "../record/facts";
import type { Pair } from "./align";
import { type Input, recentInputs } from "./inputs";

/** Reports whether an input went to a selected row, which the page may have re-rendered since. */
function isInRow({ path, target }: Input, { owner, text }: Fact): boolean {
  if (owner && path.has(owner)) return true;
  const row = target.closest(SELECTABLE_ROW) ?? target.parentElement;
  return row !== null && !row.isConnected && row.textContent.includes(text);
}

/** Returns the rows that have become selected since `readAt` and that no input explains. */
export function unexplainedSelection(before: Fact[], now: Fact[], readAt: number): Pair[] {
  const lacks = (list: Fact[], fact: Fact): boolean => !list.some((other) => other.text === fact.text);
  const dropped = before.filter((fact) => lacks(now, fact));
  const inputs = recentInputs().filter((input) => input.at >= readAt);
  // If no row was deselected, any input explains the new selection, since the input may have been "Select all".
  if (dropped.length === 0 && inputs.length > 0) return [];
  const added = now.filter((fact) => lacks(before, fact));
  const unexpected = added.filter((fact) => !inputs.some((input) => isInRow(input, fact)));
  return unexpected.map((fact, index) => ({ was: dropped[index], now: fact }));
}
