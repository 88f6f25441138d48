// Notes the timers that the page sets, so that settling can wait for one that is about to fire, and for no other.
//
// Nothing else tells when a timer is due. An isolated world sees only how many have been set, and the DevTools protocol
// reports them only to a trace or to a debugger that pauses the page. The page's callbacks are passed on untouched.

import { ASK_OBSERVERS, ASK_TIMERS, channel, TELL_TIMERS } from "../protocol";
import type { PageTimer } from "../protocol";

/** A shorter timer fires before the page's next frame. A longer one is never waited for. */
const MIN_DELAY_MS = 16;
const MAX_DELAY_MS = 10_000;
/** A timeout repeats an earlier one of the same delay if it is set this soon after that one was due. */
const REPEAT_WINDOW_MS = 500;
const MAX_TIMERS = 100;

// These are taken before the page's scripts run, because pages replace them.
const { apply } = Reflect;
const { stringify } = JSON;
const { CustomEvent } = globalThis;
const now = performance.now.bind(performance);
const setUnobservedTimeout = setTimeout.bind(globalThis);
const dispatch = channel.dispatchEvent.bind(channel);

/** The timers by their ids. It is no Map, whose methods the page could replace. */
const timers = Object.create(null) as Record<string, PageTimer>;

function noteSet(id: number, givenDelay: unknown, isInterval: boolean): void {
  const delay = typeof givenDelay === "number" || typeof givenDelay === "string" ? +givenDelay : 0;
  if (!(delay >= MIN_DELAY_MS && delay <= MAX_DELAY_MS)) return;
  const timer: PageTimer = { setAt: now(), delay, isInterval, repeatedFor: 0 };
  let count = 0;
  for (const earlierId in timers) {
    const earlier = timers[earlierId]!;
    const overdue = timer.setAt - (earlier.setAt + earlier.delay);
    // The clock is coarse, so a timer that is firing can seem to be due in a millisecond.
    const isRepeated = timer.repeatedFor === 0 && earlier.delay === delay && overdue > -1;
    if (overdue > REPEAT_WINDOW_MS) {
      delete timers[earlierId];
    } else if (isRepeated) {
      timer.repeatedFor = earlier.repeatedFor + delay;
      delete timers[earlierId];
    } else {
      count++;
    }
  }
  if (count >= MAX_TIMERS) return;
  timers[id] = timer;
  // A timer may fire late, and other tasks may overtake it. A second timer with the same delay always fires after it.
  setUnobservedTimeout(() => {
    timer.firedAt = now();
  }, delay);
}

/** Makes a method tell `note` of each call that succeeds. */
function observeCalls(owner: object, name: string, note: (args: unknown[], result: unknown) => void): void {
  const original = Reflect.get(owner, name) as (...args: unknown[]) => unknown;
  const observed = new Proxy(original, {
    apply(target, receiver, args: unknown[]): unknown {
      const result: unknown = apply(target, receiver, args);
      note(args, result);
      return result;
    },
  });
  Reflect.set(owner, name, observed);
}

function noteCleared(args: unknown[]): void {
  if (typeof args[0] === "number") delete timers[args[0]];
}

/** Starts to note the page's timers. In a page that is running already it does nothing, since it would miss some. */
export function hookTimers(): void {
  if (document.scripts.length > 0) return;
  observeCalls(globalThis, "setTimeout", (args, id) => noteSet(id as number, args[1], false));
  observeCalls(globalThis, "setInterval", (args, id) => noteSet(id as number, args[1], true));
  observeCalls(globalThis, "clearTimeout", noteCleared);
  observeCalls(globalThis, "clearInterval", noteCleared);
  channel.addEventListener(ASK_TIMERS, () => dispatch(new CustomEvent(TELL_TIMERS, { detail: stringify(timers) })));
  hookLayoutObservers();
}

/** Notes whether the page has any observer that the browser calls during a frame. */
function hookLayoutObservers(): void {
  let hasObserved = false;
  for (const observer of [ResizeObserver, IntersectionObserver]) {
    observeCalls(observer.prototype, "observe", () => {
      hasObserved = true;
    });
  }
  channel.addEventListener(ASK_OBSERVERS, (event) => {
    if (!hasObserved) event.preventDefault();
  });
}
