// The changes that a page makes again and again by itself: clocks, counters, live prices and rotating texts.

import { hasLetter } from "../dom/text";
import type { Change } from "./change";
import { isRotating, isTicking, mayBeginToTick } from "./history";
import { differOnlyInBadge, followsTheClock, isMoney } from "./numbers";

/** Reports whether a change is a clock's, a counter's or a live price's. */
export function ticksByItself({ was, now, difference, histories, isTitle }: Change, readAt: number): boolean {
  if (followsTheClock(was.text, now.text, (performance.now() - readAt) / 1000)) return true;
  if (now.kind === "heading" || hasLetter(now.text) || !isTitle) {
    if (differOnlyInBadge(was.text, now.text)) return true;
  }
  const namesTheRecord = difference === "words" || difference === "date" || (difference === "identifier" && isTitle);
  return !namesTheRecord && histories.length > 0 && histories.every(isTicking);
}

/** Reports whether a change may be the first that has been seen of a ticker. */
export function mayYetTick({ difference, histories, isTitle }: Change): boolean {
  const isNumeric = difference !== "words" && difference !== "date" && (difference !== "identifier" || !isTitle);
  return isNumeric && histories.some(mayBeginToTick);
}

/** A headline or a status may rotate by itself. A title that does, or a name with its price, is another record each time. */
export function isRotatingText(change: Change, all: Change[]): boolean {
  const rotates = change.difference === "words" && change.histories.length > 0 && change.histories.every(isRotating);
  const changesAlone = all.every(
    (other) => other === change || (other.difference !== "words" && !isMoney(other.now.text)),
  );
  return rotates && changesAlone && !change.isTitle;
}
