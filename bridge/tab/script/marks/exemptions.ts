// The changes that leave a record the same one: text that has been seen to tick by itself, and what the caller has
// entered there. Every other replaced text makes it another record.

import type { Change, Setting } from "./change";
import { followsFromEntry, isExtendedDraft, isStateOfDraft, showsOwnEntry } from "./entries";
import { followsFromPress } from "./presses";
import { isRotatingText, ticksByItself } from "./ticking";

/** Returns the changes that nothing explains. */
export function unexplained(changes: Change[], setting: Setting): Change[] {
  const remaining = changes
    .filter((change) => !ticksByItself(change, setting.readAt) && !isRotatingText(change, changes))
    .filter((change) => !showsOwnEntry(change, setting) && !isExtendedDraft(change));
  const notFromEntries = remaining.filter((change) => change.cause?.kind !== "entry");
  const withoutCause = remaining.filter((change) => {
    const { cause } = change;
    const cameFromAnotherRow = setting.now.kind === "row" && change.histories.some((history) => history.moved);
    if (!cause || cameFromAnotherRow) return true;
    if (cause.kind === "entry") return !followsFromEntry(change, cause, setting);
    return !followsFromPress(change, cause, notFromEntries, setting);
  });
  const [only, ...others] = withoutCause;
  return only && others.length === 0 && isStateOfDraft(only, setting) ? [] : withoutCause;
}
