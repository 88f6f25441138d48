// Recognises text that a page keeps changing by itself. Numbers "tick", as in clocks, counters and live prices. Words
// "rotate", as in a headline carousel.

import { hasLetter } from "../dom/text";
import type { Change } from "./change";
import { isRotating, isTicking, mayBeginToTick } from "./history";
import { differOnlyInBadge, followsTheClock, isMoney } from "./numbers";

/** Reports whether a change comes from a clock, a counter, a live price or a count in brackets, as in "Inbox (3)". */
export function ticksByItself(change: Change, readAt: number): boolean {
  const { was, now, histories, isTitle } = change;
  const elapsedSeconds = (performance.now() - readAt) / 1000;
  if (followsTheClock(was.text, now.text, elapsedSeconds)) return true;
  // In a title without letters, a number in brackets may be all that identifies the record.
  const mayHaveBadge = now.kind === "heading" || hasLetter(now.text) || !isTitle;
  if (mayHaveBadge && differOnlyInBadge(was.text, now.text)) return true;
  return !changesIdentity(change) && histories.length > 0 && histories.every(isTicking);
}

/**
 * Reports whether a change may be the first observed tick of a clock or a counter, so that waiting could explain it.
 */
export function mayYetTick(change: Change): boolean {
  return !changesIdentity(change) && change.histories.some(mayBeginToTick);
}

/** Reports whether a change is of a kind that names another record, however often it happens. */
function changesIdentity({ difference, isTitle }: Change): boolean {
  return difference === "words" || difference === "date" || (difference === "identifier" && isTitle);
}

/**
 * Reports whether a change comes from a rotating headline or status. A title that rotates, or a text that rotates
 * together with other words or a price, shows a different record each time.
 */
export function isRotatingText(change: Change, all: Change[]): boolean {
  const rotates = change.difference === "words" && change.histories.length > 0 && change.histories.every(isRotating);
  const changesAlone = all.every(
    (other) => other === change || (other.difference !== "words" && !isMoney(other.now.text)),
  );
  return rotates && changesAlone && !change.isTitle;
}
