// Decides whether the page's response to input may still depend on the next animation frame. Waiting for a frame takes up
// to 17 ms, which is longer than all the rest of a simple click.

import { Events, hasListenerAnywhere } from "../dom/listeners";
import { observesLayout } from "./due";
import { pageFrames, pageTimers } from "./timers";

/** How many frame callbacks and timers the page had requested when the action began. */
let requested = -1;

function requestedSoFar(): number {
  return pageFrames() + pageTimers();
}

/** Notes that an action begins. Whatever the page has requested so far is no reason to wait for a frame. */
export function noteRequestsBeforeAction(): void {
  requested = requestedSoFar();
}

/**
 * Reports whether the browser may run some of the page's code in or before the next frame: a frame callback, a
 * timer, a scroll listener, an observer of sizes or intersections, or the update of a view transition. A timer counts
 * for the rest of the action, because a mere turn of the event loop can overtake one that is overdue.
 */
export function mayRunByNextFrame(): boolean {
  return (
    requestedSoFar() !== requested ||
    hasListenerAnywhere(Events.scroll) ||
    observesLayout() ||
    document.documentElement.matches(":is(:active-view-transition)")
  );
}
