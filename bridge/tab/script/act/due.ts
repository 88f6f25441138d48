// Tells which of the page's timers have yet to fire. The hook in prompts/hooks/timers.ts notes them. The page can
// tamper with that hook, so its answers decide only how long to wait.

import { ASK_OBSERVERS, ASK_TIMERS, channel, TELL_TIMERS } from "../prompts/protocol";
import type { PageTimer } from "../prompts/protocol";

/** Timeouts that have followed one another for this long are a clock or a poll. */
const MIN_TICKING_MS = 500;
/** A timer that is this much overdue has been cancelled without the hook's knowledge, as stopTimers does. */
const MAX_LATENESS_MS = 1000;
/** The longest timeout that counts as short. Few pages delay a reaction for more than 500 ms. */
export const SHORT_TIMEOUT_MS = 600;

export function dueAt(timer: PageTimer): number {
  return timer.setAt + timer.delay;
}

/** Returns when a timer has first fired, or the latest time at which it is still expected to. */
function firesAt(timer: PageTimer): number {
  return timer.firedAt ?? dueAt(timer) + MAX_LATENESS_MS;
}

/**
 * Returns the page's timers that fire for the first time after `since`, apart from clocks and polls. It returns
 * undefined if the document has no hook.
 */
export function dueTimers(since: number): PageTimer[] | undefined {
  let answer: string | undefined;
  const receive = (event: Event): void => {
    answer = (event as CustomEvent<string>).detail;
  };
  channel.addEventListener(TELL_TIMERS, receive);
  channel.dispatchEvent(new Event(ASK_TIMERS));
  channel.removeEventListener(TELL_TIMERS, receive);
  if (answer === undefined) return undefined;
  try {
    const timers = Object.values(JSON.parse(answer) as Record<string, PageTimer>);
    return timers.filter((timer) => firesAt(timer) > since && timer.repeatedFor < MIN_TICKING_MS);
  } catch {
    return undefined;
  }
}

/** Returns the milliseconds until the first of the timeouts fires, and at least 1. It returns 0 if there is none. */
export function untilNextTimeout(timers: PageTimer[] = []): number {
  const times = timers.filter((timer) => !timer.isInterval).map(dueAt);
  return times.length === 0 ? 0 : Math.max(1, Math.ceil(Math.min(...times) - performance.now()));
}

/** Reports whether one of the timers is a short timeout that was set after a given time. */
export function hasShortTimeoutSince(timers: PageTimer[] | undefined, since: number): boolean {
  return timers?.some((timer) => !timer.isInterval && timer.setAt >= since && timer.delay <= SHORT_TIMEOUT_MS) ?? false;
}

/** Reports whether the page may have a ResizeObserver or an IntersectionObserver. Without the hook, it may. */
export function observesLayout(): boolean {
  return channel.dispatchEvent(new Event(ASK_OBSERVERS, { cancelable: true }));
}
