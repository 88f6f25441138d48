// Which of a row's texts a recipe should name it by. A recipe is replayed on other days, so it passes over texts that
// are likely to differ by then. These patterns only choose among a row's texts: they never make two rows the same.

import { hasLetter } from "../dom/text";

/** Times, prices, percentages and counts: what changes while a thing stays itself. */
const PASSING = new RegExp(
  [
    String.raw`\d{1,2}:\d\d(?::\d\d)?(?:\.\d+)?(?: ?[ap]m\b)?`,
    String.raw`(?:\b\d+ ?|\ban? )(?:ms|s|m|h|d|(?:sec|second|min|minute|hr|hour|day|week|month|year)s?)\b(?: ago)?|\bjust now\b`,
    String.raw`[-+]?\p{Sc} ?\d[\d.,]*|[-+]?\d[\d.,]* ?(?:\p{Sc}|%|(?:usd|eur|gbp)\b)|[-+]?(?<![\w.])\d[\d,]*[.,]\d\d(?![\w.])`,
    String.raw`\(\d{1,3}\)|(?<=: ?)\d{1,2}$|\b\d{1,3} (?:item|result|comment|message|vote|point|like|view|unread|left|new)s?\b`,
  ].join("|"),
  "giu",
);

const STATES =
  "active|inactive|pending|paused|open|closed|done|new|draft|ready|idle|busy|away|online|offline|on|off|up|down|ok|yes|no|high|medium|low|error|warning|" +
  "success|healthy|live|paid|unpaid|due|overdue|sent|read|unread|complete|available|unavailable|enabled|disabled|failed|passed|running|stopped|" +
  "in (?:progress|review|transit|stock)|out of stock|sold out|on hold|to ?do";
const STATE = new RegExp(String.raw`^\P{L}*(?:(?:status|state): ?)?(?:not )?(?:${STATES})\P{L}*$`, "iu");
/** Also words such as Queued or Uploading, though a few names end so too. */
const LIKELY_STATE = /^\P{L}*(?:(?:status|state): ?)?(?:not )?\p{L}{4,}(?:ed|ing)(?: \p{Ll}+)*\P{L}*$/u;

export function steady(text: string): string {
  return /\d|ago|now/.test(text) ? text.replace(PASSING, "…") : text;
}

function mayBeState(piece: string): boolean {
  return STATE.test(piece) || LIKELY_STATE.test(piece);
}

export function identifies(piece: string): boolean {
  return hasLetter(steady(piece)) && !piece.endsWith(":") && !mayBeState(piece);
}
