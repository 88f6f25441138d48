// Turns a text into the numbers for the segments of a date or time field. The text is in ISO 8601 form, or is written
// as the field shows it.

import { asciiDigits, dateWord, type Unit, type Vocabulary } from "./datewords";

export type DateParts = Partial<Record<Unit, number>>;

/** Its message says why a text does not suit a field. */
export class UnsuitableDate extends Error {}

/** A number in the text. It has a unit if its form shows one, and otherwise takes the field's next free unit. */
interface Token {
  unit: Unit | undefined;
  value: number;
}

const TOKEN = new RegExp(
  [
    // In 3/14/2031-3/20/2031, the marks after the first year differ. So that year begins no date.
    String.raw`(?<date>\d{4}(?<mark>[-/.])\d\d?\k<mark>\d\d?)(?!\d)`,
    String.raw`(?<time>\d\d?:\d\d?(?::\d\d?)?)(?:\.0+\b)?`,
    String.raw`(?<number>\d+)`,
    String.raw`(?<word>\p{L}\. ?\p{L}\.|[\p{L}\p{M}]+)`,
  ].join("|"),
  "gu",
);
const ISO_ZONE = /\dT[\d:.]+(?:Z|[+-]\d\d:?\d\d)(?![\d-])/;
const LIMITS: Record<Unit, [number, number]> = {
  year: [0, 9999],
  month: [1, 12],
  day: [1, 31],
  hour: [0, 23],
  minute: [0, 59],
  second: [0, 59],
  period: [0, 1],
};
const TIME_UNITS: Unit[] = ["hour", "minute", "second"];

function numberToken(digits: string, unit?: Unit): Token {
  return { unit, value: Number(digits) };
}

/** Returns the token for the name of a month or a period. Other words, such as "of" or a weekday, have none. */
function wordTokens(text: string, words: Vocabulary): Token[] {
  const period = words.periods.get(dateWord(text));
  if (period !== undefined) return [{ unit: "period", value: period }];
  const month = words.months.get(dateWord(text));
  return month === undefined ? [] : [{ unit: "month", value: month }];
}

function tokensOf(text: string, words: Vocabulary): Token[] {
  return [...asciiDigits(text).matchAll(TOKEN)].flatMap(({ groups = {} }) => {
    const spread = (numbers: string, units: Unit[]): Token[] =>
      numbers.split(/\D/).map((digits, i) => numberToken(digits, units[i]));
    if (groups.date) return spread(groups.date, ["year", "month", "day"]);
    if (groups.time) return spread(groups.time, TIME_UNITS);
    if (groups.number) return [numberToken(groups.number, groups.number.length === 4 ? "year" : undefined)];
    return wordTokens(groups.word ?? "", words);
  });
}

/** Puts separators into a run of digits that fills all segments, as a person types 03142031. */
function separated(text: string, units: Unit[]): string {
  const widths = units.filter((unit) => unit !== "period").map((unit) => (unit === "year" ? 4 : 2));
  const digits = new RegExp(`^${widths.map((width) => `(\\d{${width}})`).join("")}(\\D*)$`).exec(text);
  return digits ? digits.slice(1).join(" ") : text;
}

function assignUnits(tokens: Token[], units: Unit[]): DateParts {
  const free = units.filter((unit) => unit !== "period" && tokens.every((token) => token.unit !== unit));
  const parts: DateParts = {};
  for (const token of tokens) {
    const unit = token.unit ?? free.shift();
    if (!unit || unit in parts) throw new UnsuitableDate("it has more parts than the field");
    parts[unit] = token.value;
  }
  return parts;
}

function checkLimits(parts: DateParts): void {
  for (const [unit, value] of Object.entries(parts) as [Unit, number][]) {
    const [lowest, highest] = LIMITS[unit];
    if (value < lowest || value > highest) throw new UnsuitableDate(`there is no ${unit} ${value}`);
  }
  // Without a year, a leap year is assumed. A year far from ours belongs to a calendar with other months.
  const { year = 2000, month, day } = parts;
  if (!month || !day || year < 1600 || year > 2400) return;
  const daysInMonth = new Date(year, month, 0).getDate();
  if (day > daysInMonth) throw new UnsuitableDate(`that month has ${daysInMonth} days`);
}

/** Converts the hour to the field's clock. An hour without a period is on the 24-hour clock. */
function onClockOf(units: Unit[], { period, ...parts }: DateParts): DateParts {
  if (parts.hour === undefined && period !== undefined) throw new UnsuitableDate("the hour is missing");
  if (parts.hour === undefined) return parts;
  if (period === 0 && parts.hour > 12) throw new UnsuitableDate(`hour ${parts.hour} is not before noon`);
  const hour = period === undefined ? parts.hour : (parts.hour % 12) + 12 * period;
  return units.includes("period") ? { ...parts, hour: hour % 12 || 12, period: hour < 12 ? 0 : 1 } : { ...parts, hour };
}

function partsOf(tokens: Token[], units: Unit[]): DateParts {
  const given = assignUnits(tokens, units);
  checkLimits(given);
  const parts = onClockOf(units, given);
  for (const unit of Object.keys(parts) as Unit[]) {
    if (units.includes(unit)) continue;
    const changesNothing = TIME_UNITS.includes(unit) && parts[unit] === 0;
    if (!changesNothing) throw new UnsuitableDate(`the field has no ${unit}`);
    delete parts[unit];
  }
  if (parts.hour !== undefined && units.includes("minute")) parts.minute ??= 0;
  if (parts.minute !== undefined && units.includes("second")) parts.second ??= 0;
  // A text may give only the date or only the time, but not half of either.
  for (const related of [["year", "month", "day"], TIME_UNITS] as Unit[][]) {
    const missing = units.find((unit) => related.includes(unit) && !(unit in parts));
    if (missing && related.some((unit) => unit in parts)) throw new UnsuitableDate(`the ${missing} is missing`);
  }
  return parts;
}

/** Throws if the text ends in a word that may be a period in an unknown language, and so may change the hour. */
function checkPeriodIsKnown(text: string, tokens: Token[]): void {
  const word = /:\d\d\s*(\p{L}[\p{L}. ]*)$/u.exec(text)?.[1];
  if (word && tokens.every(({ unit }) => unit !== "period")) {
    throw new UnsuitableDate(`${JSON.stringify(word)} is not known as a part of a time`);
  }
}

/**
 * Returns the values in a text: one, or the two ends of a range. `units` are those of one value, in the field's order.
 * Throws UnsuitableDate.
 */
export function parseDates(text: string, units: Unit[], words: Vocabulary): DateParts[] {
  if (ISO_ZONE.test(text)) throw new UnsuitableDate("the field takes a local time, without a zone");
  const tokens = tokensOf(separated(text.trim(), units), words);
  if (tokens.length === 0) throw new UnsuitableDate("it is no date or time");
  if (units.includes("period")) checkPeriodIsKnown(text.trim(), tokens);
  const half = tokens.length / 2;
  const [start, end] = [tokens.slice(0, half), tokens.slice(half)];
  const isRange = Number.isInteger(half) && half > 1 && start.every(({ unit }, i) => unit === end[i]?.unit);
  const hasFixedUnit = start.some(({ unit }) => unit !== undefined);
  const values = isRange && (hasFixedUnit || tokens.length > units.length) ? [start, end] : [tokens];
  return values.map((each) => partsOf(each, units));
}

/** Returns the number in a text for a single segment, such as "03", "March" or "pm", or null if it is no such text. */
export function parseSegment(text: string, unit: Unit, words: Vocabulary): number | null {
  if (unit === "period") return words.periods.get(dateWord(text)) ?? null;
  const digits = asciiDigits(text.trim());
  if ((unit === "year" ? /^\d{1,4}$/ : /^\d\d?$/).test(digits)) return Number(digits);
  return unit === "month" && !/\d/.test(digits) ? (words.months.get(dateWord(text)) ?? null) : null;
}
