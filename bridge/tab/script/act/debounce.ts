// Decides whether the page may yet act on the text that was typed, as a debounced search or a list of suggestions does.

import { focused } from "../dom/tree";
import type { PageTimer } from "../prompts/protocol";
import { dueAt, SHORT_TIMEOUT_MS } from "./due";
import { pageTimers } from "./timers";

export interface Debounce {
  /** Whether a short timer that the typing itself has set has yet to fire. */
  debounceIsDue: boolean;
  /** Whether any timer that has been set since the typing began may still be a debounce. */
  debouncing: boolean;
}

/** No debounce fires later than this after the last key. */
const MAX_DEBOUNCE_MS = 1100;
/** A timer that is set this soon after a key follows from the key. A framework sets some only after a render. */
const KEY_WINDOW_MS = 100;

const SEARCH_FIELD =
  "input:is(:not([type]),[type=text],[type=search],[type=number],[type=email],[type=url],[type=tel])";
const SUGGESTING_FIELD = "[role=combobox],[role=searchbox]";
/** The end of a text that asks an editor for suggestions, such as "/head" or "@ada". */
const TRIGGERED = /(?:^|\s)(?:[/@#:+](?![\s#])|\[\[)[^\n]{0,30}$/;

interface Typing {
  beganAt: number;
  lastKeyAt: number;
  /** The end of the text that has been entered. It is undefined while only keys have arrived. */
  text?: string;
  /** Whether the field may answer this text with suggestions or results. */
  mayBeSearch: boolean;
  /** How many timers the page had set when the typing began, and whether it had set more when the typing ended. */
  timersBefore: number;
  hasSetTimer?: boolean;
}

let typing: Typing | undefined;

/** Notes a keydown or an input event of an action. */
export function noteTyping(event: Event): void {
  const now = performance.now();
  typing ??= { beganAt: now, lastKeyAt: now, mayBeSearch: false, timersBefore: pageTimers() };
  typing.lastKeyAt = now;
  if (event.type !== "input") return;
  typing.text = ((typing.text ?? "") + ((event as InputEvent).data ?? "")).slice(-40);
  // Editors set timers at every key, for their caret and undo history, so there the text must ask for suggestions.
  typing.mayBeSearch =
    Boolean(focused()?.matches(`${SEARCH_FIELD},${SUGGESTING_FIELD}`)) || TRIGGERED.test(typing.text);
}

/** Notes that the action's input has ended. */
export function endTyping(): void {
  if (typing) typing.hasSetTimer ??= pageTimers() > typing.timersBefore;
}

export function forgetTyping(): void {
  typing = undefined;
}

/** Judges the page's timers that have yet to fire. If those are unknown, any timer at a key may be a debounce. */
export function debounceState(timers: PageTimer[] | undefined): Debounce {
  if (!typing?.mayBeSearch) return { debounceIsDue: false, debouncing: false };
  const { beganAt, lastKeyAt, hasSetTimer = false } = typing;
  if (!timers) {
    return { debounceIsDue: false, debouncing: hasSetTimer && performance.now() - lastKeyAt < SHORT_TIMEOUT_MS };
  }
  const candidates = timers.filter((timer) => timer.setAt >= beganAt && dueAt(timer) <= lastKeyAt + MAX_DEBOUNCE_MS);
  const isShortAndFromKey = (timer: PageTimer): boolean =>
    timer.delay <= SHORT_TIMEOUT_MS && timer.setAt <= lastKeyAt + KEY_WINDOW_MS;
  return { debounceIsDue: candidates.some(isShortAndFromKey), debouncing: candidates.length > 0 };
}
