// Sorts a record's changes into harmless ones and ones that make it a different record. A change is harmless if the
// text updates by itself (ticking.ts), or if the caller's own input explains it (edits.ts and presses.ts).

import type { Change, Comparison } from "./change";
import { followsFromEdit, isDraftStatus, isExtendedDraft, showsEditedText } from "./edits";
import { followsFromPress } from "./presses";
import { isRotatingText, ticksByItself } from "./ticking";

/** Returns the changes that make the record a different one. */
export function unexplainedChanges(changes: Change[], comparison: Comparison): Change[] {
  const remaining = changes
    .filter((change) => !ticksByItself(change, comparison.readAt) && !isRotatingText(change, changes))
    .filter((change) => !showsEditedText(change, comparison) && !isExtendedDraft(change));
  const notFromEdits = remaining.filter((change) => change.cause?.kind !== "edit");
  const followsFromInput = (change: Change): boolean => {
    const { cause } = change;
    const cameFromAnotherRow = comparison.now.kind === "row" && change.histories.some((history) => history.moved);
    if (!cause || cameFromAnotherRow) return false;
    if (cause.kind === "edit") return followsFromEdit(change, cause, comparison);
    return followsFromPress(change, cause, notFromEdits, comparison);
  };
  const withoutCause = remaining.filter((change) => !followsFromInput(change));
  const [first] = withoutCause;
  const isOnlyDraftStatus = first && withoutCause.length === 1 && isDraftStatus(first, comparison);
  return isOnlyDraftStatus ? [] : withoutCause;
}
