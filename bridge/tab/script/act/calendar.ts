// Notices the calendar or the list of times that a date field opens when it gets the focus.

import { isShown } from "../dom/look";
import { seenRoots } from "../dom/tree";

const POPUP = "dialog[open],[role=dialog],[role=grid],[role=listbox]";

/** Returns how many dialogs, grids and lists are visible. The number grows when a field opens its picker. */
export function countPickers(): number {
  return seenRoots().flatMap((root) => [...root.querySelectorAll(POPUP)].filter(isShown)).length;
}
