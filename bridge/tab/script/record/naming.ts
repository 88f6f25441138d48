// Chooses the texts by which a recipe names a row. A recipe is replayed on other days, so texts that are likely to have
// changed by then are passed over. These patterns only choose among a row's texts. They never make two rows count as
// the same.

import { hasLetter } from "../dom/text";

/** The parts of a text that change while the record stays the same. */
const VOLATILE_PATTERNS = [
  // Times of day.
  /\d{1,2}:\d\d(?::\d\d)?(?:\.\d+)?(?: ?[ap]m\b)?/,
  // Durations and ages.
  /(?:\b\d+ ?|\ban? )(?:ms|s|m|h|d|(?:sec|second|min|minute|hr|hour|day|week|month|year)s?)\b(?: ago)?/,
  /\bjust now\b/,
  // Prices and percentages.
  /[-+]?\p{Sc} ?\d[\d.,]*/u,
  /[-+]?\d[\d.,]* ?(?:\p{Sc}|%|(?:usd|eur|gbp)\b)/u,
  /[-+]?(?<![\w.])\d[\d,]*[.,]\d\d(?![\w.])/,
  // Counts.
  /\(\d{1,3}\)|(?<=: ?)\d{1,2}$/,
  /\b\d{1,3} (?:item|result|comment|message|vote|point|like|view|unread|left|new)s?\b/,
];
const VOLATILE = new RegExp(VOLATILE_PATTERNS.map((part) => part.source).join("|"), "giu");

const STATES = [
  "active|inactive|pending|paused|open|closed|done|new|draft|ready|idle|busy|away|online|offline",
  "on|off|up|down|ok|yes|no|high|medium|low|error|warning|success|healthy|live|paid|unpaid|due|overdue",
  "sent|read|unread|complete|available|unavailable|enabled|disabled|failed|passed|running|stopped",
  "in (?:progress|review|transit|stock)|out of stock|sold out|on hold|to ?do",
].join("|");
const STATE = new RegExp(String.raw`^\P{L}*(?:(?:status|state): ?)?(?:not )?(?:${STATES})\P{L}*$`, "iu");
/** Other likely states, such as "Queued" or "Uploading". A few names have these endings too. */
const LIKELY_STATE = /^\P{L}*(?:(?:status|state): ?)?(?:not )?\p{L}{4,}(?:ed|ing)(?: \p{Ll}+)*\P{L}*$/u;

/** Replaces the times, durations, prices, percentages and counts in a text with "…". */
export function maskVolatile(text: string): string {
  return /\d|ago|now/.test(text) ? text.replace(VOLATILE, "…") : text;
}

function mayBeState(text: string): boolean {
  return STATE.test(text) || LIKELY_STATE.test(text);
}

/** Reports whether a text can name a row: it has stable words, and is neither a field's label nor a status. */
export function isIdentifying(text: string): boolean {
  return hasLetter(maskVolatile(text)) && !text.endsWith(":") && !mayBeState(text);
}
