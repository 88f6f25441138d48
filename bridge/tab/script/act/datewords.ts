// The words and digits of dates and times, in a page's languages. They come from the browser's Intl data.

import { fold } from "../dom/text";

/** What one segment of a date or time field holds. The period is 0 before noon, and 1 from noon on. */
export type Unit = "year" | "month" | "day" | "hour" | "minute" | "second" | "period";

export interface Vocabulary {
  /** The number of each month, by its long and short names. */
  months: Map<string, number>;
  /** The period, by its names such as "pm". */
  periods: Map<string, number>;
  /** Each unit, by its name such as "minute". */
  units: Map<string, Unit>;
}

const NUMERIC_UNITS = ["year", "month", "day", "hour", "minute", "second"] as const;
const DIGIT = /\p{Nd}/u;

/** Returns the form in which the words of a date are compared, so that "P. M." equals "pm". */
export function dateWord(text: string): string {
  return fold(text).replace(/[^\p{L}\p{M}]/gu, "");
}

/** Writes the digits of every script as 0 to 9. */
export function asciiDigits(text: string): string {
  return text.replace(/(?![0-9])\p{Nd}/gu, (digit) => {
    // Unicode keeps each script's digits together, from zero up.
    const code = digit.codePointAt(0) ?? 0;
    let zero = code;
    while (DIGIT.test(String.fromCodePoint(zero - 1))) zero--;
    return String((code - zero) % 10);
  });
}

function partOf(format: Intl.DateTimeFormat, date: Date, type: string): string {
  return format.formatToParts(date).find((part) => part.type === type)?.value ?? "";
}

function addMonths(language: string, months: Vocabulary["months"]): void {
  // Some languages inflect a month's name when a day stands next to it.
  const styles = [
    { month: "long" },
    { month: "short" },
    { month: "long", day: "numeric" },
    { month: "short", day: "numeric" },
  ] as const;
  for (const style of styles) {
    const format = new Intl.DateTimeFormat(language, { ...style, calendar: "gregory" });
    for (let month = 1; month <= 12; month++) {
      const name = partOf(format, new Date(2001, month - 1, 15), "month");
      if (!DIGIT.test(name)) months.set(dateWord(name), month);
    }
  }
}

function addPeriods(language: string, periods: Vocabulary["periods"]): void {
  const format = new Intl.DateTimeFormat(language, { hour: "numeric", hour12: true });
  for (const [period, hour] of [9, 15].entries()) {
    periods.set(dateWord(partOf(format, new Date(2001, 0, 1, hour), "dayPeriod")), period);
  }
}

function addUnits(language: string, units: Vocabulary["units"]): void {
  const names = new Intl.DisplayNames(language, { type: "dateTimeField" });
  for (const unit of NUMERIC_UNITS) units.set(fold(names.of(unit) ?? unit), unit);
  units.set(fold(names.of("dayPeriod") ?? "am/pm"), "period");
}

const vocabularies = new Map<string, Vocabulary>();

/** Returns the words of English and of these languages, of which a later one wins. A malformed tag is skipped. */
export function vocabularyOf(languages: string[]): Vocabulary {
  const cached = vocabularies.get(languages.join());
  if (cached) return cached;
  const words: Vocabulary = { months: new Map(), periods: new Map(), units: new Map() };
  for (const language of new Set(["en", ...languages])) {
    if (!/^[a-z]{2,3}(?:-[a-z]{4})?(?:-[a-z]{2})?$/i.test(language)) continue;
    addMonths(language, words.months);
    addPeriods(language, words.periods);
    addUnits(language, words.units);
  }
  vocabularies.set(languages.join(), words);
  return words;
}
