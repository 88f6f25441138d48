// This script's timers and waits. A document numbers its timers and its frame callbacks in sequence, whichever world
// sets them. These ids are all that an isolated world can learn about the page's timers.

import { clearPassCaches } from "../dom/pass";

const MAX_CLEARED = 100_000;
const FRAME_TIMEOUT_MS = 40;

/** The functions that end the waits in progress. stopTimers calls them, because it cancels their timers too. */
const pendingWaits = new Set<() => void>();

let ownTimers = 0;
let ownFrames = 0;

/** Sets a timer. Use it instead of setTimeout, so that pageTimers does not count the timer as the page's. */
export function setTimer(call: () => void, ms = 0): number {
  ownTimers++;
  return Number(setTimeout(call, ms));
}

/** Returns how many timers the page has set so far. */
export function pageTimers(): number {
  const last = setTimer(() => {});
  clearTimeout(last);
  return last - ownTimers;
}

function requestFrame(call: () => void): number {
  ownFrames++;
  return requestAnimationFrame(call);
}

/** Returns how many frame callbacks the page has requested so far. */
export function pageFrames(): number {
  const last = requestFrame(() => {});
  cancelAnimationFrame(last);
  return last - ownFrames;
}

async function waitFor(start: (resolve: () => void) => void): Promise<void> {
  const { promise, resolve } = Promise.withResolvers<void>();
  pendingWaits.add(resolve);
  start(() => resolve());
  await promise;
  pendingWaits.delete(resolve);
}

/** Waits until the tasks and zero-delay timers that are already queued have run. */
export async function nextTurn(): Promise<void> {
  await waitFor((resolve) => setTimer(resolve));
  clearPassCaches();
}

/** Waits for the next animation frame. An off-screen iframe gets none, so a timer ends the wait too. */
export async function nextFrame(): Promise<void> {
  await waitFor((resolve) => {
    requestFrame(resolve);
    setTimer(resolve, FRAME_TIMEOUT_MS);
  });
  await nextTurn();
}

/** Cancels the latest timers and frame callbacks of every world, by counting down from fresh ids. */
export function stopTimers(): void {
  const lastTimer = setTimer(() => {});
  const lastFrame = requestFrame(() => {});
  const count = Math.min(MAX_CLEARED, Math.max(lastTimer, lastFrame));
  for (let back = 0; back < count; back++) {
    clearInterval(lastTimer - back);
    if (back < lastFrame) cancelAnimationFrame(lastFrame - back);
  }
  for (const resolve of pendingWaits) resolve();
}
