// Classifies how a text differs from the text that it replaced. These functions read no DOM.

/**
 * What differs between two texts: the words, or only numbers of one kind. A serial is a long number without a label,
 * which may be either an identifier or a counter.
 */
export type Difference = "words" | "identifier" | "serial" | "date" | "time" | "quantity";

const NUMBER = /\d+(?:[.,]\d+)*/g;
/** A number, already replaced by 0, with a unit of size, magnitude or time. */
const SCALE = /0 ?(?:[kKMGT]i?B|[kMB]|ms|[smh])(?!\p{L})/gu;
const TIME = /(\d{1,2}):(\d\d)(?::\d\d)?/;
const NUMERIC_DATE = /\d{1,4}([/.-])\d{1,2}\1\d{1,4}|\b\d{1,2}\/\d{4}\b/;
const YEAR = /^(?:19|20)\d\d$/;
const MONEY = /\p{Sc}|\b[A-Z]{3}\b|\d[.,]\d\d(?!\d)/u;
const COUNT_IN_BRACKETS = /\(\d{1,3}\)/g;
const AGE = /\b(\d+|an?|one) ?(s|m|h)(?:ec(?:ond)?|in(?:ute)?|(?:ou)?r)?s? ago\b|\bjust now\b/i;
const SECONDS_IN: Record<string, number> = { s: 1, m: 60, h: 3600 };
const MINUTES_IN_HALF_A_DAY = 720;
/** isCountStep accepts only numbers below this. */
const MAX_COUNT = 100;
/** A number that moves by no more than this fraction of its value has made a small step. */
const SMALL_STEP_RATIO = 0.25;

const ENGLISH_MONTHS = "January February March April May June July August September October November December"
  .split(" ")
  .flatMap((name) => [name, name.slice(0, 3)]);

let monthPattern: RegExp | undefined;

/** Reports whether a text names a month, in English or in the browser's language. */
export function namesMonth(text: string): boolean {
  monthPattern ??= new RegExp(
    `(?<!\\p{L})(?:${[...ENGLISH_MONTHS, ...monthNames(navigator.language)].join("|")})(?!\\p{L})`,
    "iu",
  );
  return monthPattern.test(text);
}

function monthNames(language: string): string[] {
  // The first use of a locale's data takes over 10 ms.
  if (/^en(?:-US)?$/i.test(language)) return [];
  return (["long", "short"] as const).flatMap((length) => {
    const format = new Intl.DateTimeFormat(language, { month: length });
    return Array.from({ length: 12 }, (_, month) => format.format(new Date(2000, month)).replace(/\P{L}/gu, ""));
  });
}

/**
 * Returns a text's letters, with a 0 for each run of numbers, so that texts that differ only in numbers compare equal.
 * Signs, arrows, a plural's s and a unit's scale change along with a number, so they are left out: "900 MB" matches
 * "1.04 GB", and "1:00:00" matches "59:59".
 */
export function skeletonOf(text: string): string {
  const withoutNumbers = text.replace(NUMBER, "0").replace(SCALE, "0");
  return withoutNumbers.replace(/(?<=\p{L}{3})s\b|[^\p{L}0]/gu, "").replace(/0+/g, "0");
}

/** Parses a number. A point or a comma before exactly three digits is taken as a thousands separator. */
function parseNumber(number: string): number {
  return Number(number.replace(/[.,](?=\d{3}(?!\d))/g, "").replace(",", "."));
}

interface NumberChange {
  was: string;
  now: string;
  /** The text before the number, and the text after it. */
  lead: string;
  tail: string;
}

function changedNumbers(before: string, after: string): NumberChange[] {
  const old = before.match(NUMBER) ?? [];
  const all = [...after.matchAll(NUMBER)].map(({ 0: now, index }, at) => {
    return { was: old[at] ?? "", now, lead: after.slice(0, index), tail: after.slice(index + now.length) };
  });
  return all.filter(({ was, now }) => was !== now);
}

/** Reports whether a number is followed by %, a currency sign, s, m, h, or a word that looks like a plural. */
function hasUnit({ tail }: NumberChange): boolean {
  return /^\s?(?:%|\p{Sc}|[smh]\b|\p{L}{2,}s\b)/u.test(tail);
}

/** Reports whether a number names something, as in "Invoice 301", rather than measuring it, as in "3 items". */
function isIdentifier(change: NumberChange, textBefore: string): boolean {
  const { now, lead } = change;
  if (/[.,]/.test(now) || hasUnit(change)) return false;
  return /(?:[#№]|\p{L}\.?[ _-]?)$/u.test(lead || textBefore);
}

/** Reports whether a number has a leading zero or at least five digits. */
function isSerial({ now }: NumberChange): boolean {
  return /^(?:0\d+|\d{5,})$/.test(now);
}

/** Classifies the difference between two texts. `textBefore` is the text that precedes them on their line. */
export function differenceOf(before: string, after: string, textBefore = ""): Difference {
  const changes = changedNumbers(before, after);
  if (skeletonOf(before) !== skeletonOf(after) || changes.length === 0) return "words";
  if (changes.some(({ lead, tail }) => /\d:$/.test(lead) || /^:\d/.test(tail))) return "time";
  const isYear = YEAR.test(before) && YEAR.test(after);
  if (isYear || NUMERIC_DATE.test(after) || namesMonth(after)) return "date";
  if (changes.some((change) => isIdentifier(change, textBefore))) return "identifier";
  return changes.some((change) => isSerial(change) && !hasUnit(change)) ? "serial" : "quantity";
}

/**
 * Reports whether every number has moved by at most 2 or by at most SMALL_STEP_RATIO of its value, as the numbers of
 * clocks, counters and live prices do.
 */
export function isSmallStep(before: string, after: string): boolean {
  return changedNumbers(before, after).every(({ was, now }) => {
    return Math.abs(parseNumber(now) - parseNumber(was)) <= Math.max(2, parseNumber(was) * SMALL_STEP_RATIO);
  });
}

/** Reports whether one small whole number has gone up or down by one, and nothing else has changed. */
export function isCountStep(before: string, after: string): boolean {
  const [change, ...others] = changedNumbers(before, after);
  if (!change || others.length > 0 || skeletonOf(before) !== skeletonOf(after) || isMoney(after)) return false;
  return Math.abs(Number(change.now) - Number(change.was)) === 1 && Number(change.now) < MAX_COUNT;
}

/**
 * Reports whether a text looks like a price: it has a number, and a currency sign, a word of three capitals or two
 * decimals.
 */
export function isMoney(text: string): boolean {
  return /\d/.test(text) && MONEY.test(text);
}

/** Reports whether two texts differ only in a count in brackets, as "Inbox (3)" and "Inbox" do. */
export function differOnlyInBadge(before: string, after: string): boolean {
  const name = before.replace(COUNT_IN_BRACKETS, "").trim();
  return name === after.replace(COUNT_IN_BRACKETS, "").trim();
}

/** Parses an age such as "5 minutes ago". `unit` is the length of its unit in seconds. */
function ageIn(text: string): { seconds: number; unit: number } | undefined {
  const match = AGE.exec(text);
  if (!match) return undefined;
  const unit = SECONDS_IN[match[2]?.toLowerCase() ?? "s"] ?? 1;
  // "Just now" has no amount, and "a", "an" and "one" mean 1.
  const amount = match[1] ?? "0";
  const count = amount === "0" ? 0 : Number(amount) || 1;
  return { seconds: count * unit, unit };
}

function hasAged(before: string, after: string, elapsedSeconds: number): boolean {
  const was = ageIn(before);
  const now = ageIn(after);
  if (!was || !now || before.replace(AGE, "") !== after.replace(AGE, "")) return false;
  const grown = now.seconds - was.seconds;
  // A displayed age is rounded, so it may run ahead by one of its units, or by a minute if that is more.
  return grown > 0 && grown <= elapsedSeconds + Math.max(now.unit, 60);
}

/** Returns how many minutes the time in a text is behind `moment`, on a twelve-hour dial. */
function minutesBehind(text: string, moment: Date): number {
  const [, hours, minutes] = TIME.exec(text) ?? [];
  const behind = (moment.getHours() - Number(hours)) * 60 + moment.getMinutes() - Number(minutes);
  return (behind + 2 * MINUTES_IN_HALF_A_DAY) % MINUTES_IN_HALF_A_DAY;
}

/** Reports whether each text showed the time at which it was read, or the minute before, and nothing else differs. */
function showsTimeOfDay(before: string, after: string, elapsedSeconds: number, now: Date): boolean {
  if (before.replace(TIME, "") !== after.replace(TIME, "")) return false;
  const readAt = new Date(now.getTime() - elapsedSeconds * 1000);
  return minutesBehind(before, readAt) <= 1 && minutesBehind(after, now) <= 1;
}

/**
 * Reports whether elapsed time explains a change: an age has grown by that much, or both texts showed the time of day.
 */
export function followsTheClock(before: string, after: string, elapsedSeconds: number, now = new Date()): boolean {
  return hasAged(before, after, elapsedSeconds) || showsTimeOfDay(before, after, elapsedSeconds, now);
}
