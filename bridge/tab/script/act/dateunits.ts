// Works out which unit each segment of a date or time field holds, from its range, its name and its neighbours.

import { fold } from "../dom/text";
import { dateWord, type Unit, type Vocabulary } from "./datewords";

/** What a page says about one segment. */
export interface SegmentFacts {
  name: string;
  /** The text that it shows, which may be a placeholder. */
  text: string;
  /** The highest value that it declares, or null. */
  max: number | null;
}

/** A segment from 1 to 12 holds a month or an hour. Only its neighbours tell which. */
type Guess = Unit | "monthOrHour" | null;

/** Returns the unit that a name mentions first. A word may go on, as "Hours" does. */
function unitByName(name: string, words: Vocabulary): Unit | null {
  const folded = fold(name);
  const startOf = (word: string): number => {
    const at = folded.indexOf(word);
    const isInsideWord = at > 0 && /\p{Ll}/u.test(folded[at - 1] ?? "");
    return isInsideWord ? -1 : at;
  };
  const mentioned = [...words.units].filter(([word]) => startOf(word) >= 0);
  return mentioned.sort(([a], [b]) => startOf(a) - startOf(b))[0]?.[1] ?? null;
}

function unitByRange(max: number | null): Guess {
  if (max === null) return null;
  if (max === 1) return "period";
  if (max === 12) return "monthOrHour";
  if (max === 11 || max === 23 || max === 24) return "hour";
  if (max >= 28 && max <= 31) return "day";
  if (max === 59) return "minute";
  return max === 99 || (max >= 1900 && max <= 9999) ? "year" : null;
}

function guessUnit({ name, text, max }: SegmentFacts, words: Vocabulary): Guess {
  if (words.periods.has(dateWord(text))) return "period";
  const guess = unitByName(name, words) ?? unitByRange(max);
  const isWeekday = guess === "day" && (max === 6 || max === 7) && !/\d/.test(text);
  return isWeekday ? null : guess;
}

/** Returns each segment's unit, or null for a segment that follows from the others, such as a weekday or a zone. */
export function unitsOf(segments: SegmentFacts[], words: Vocabulary): (Unit | null)[] {
  const guesses = segments.map((segment) => guessUnit(segment, words));
  const hasDate = guesses.includes("day") || guesses.includes("year");
  return guesses.map((guess, i) => {
    if (guess === "monthOrHour") return guesses[i + 1] === "minute" || !hasDate ? "hour" : "month";
    const followsMinute = guesses[i - 1] === "minute";
    if (guess === "minute" && followsMinute) return "second";
    const mayBePeriod = guess === null && followsMinute && segments[i]?.max === 0;
    return mayBePeriod ? "period" : guess;
  });
}

const NEIGHBOURS: [Unit, Unit][] = [
  ["month", "day"],
  ["month", "year"],
  ["hour", "minute"],
  ["hour", "period"],
  ["minute", "second"],
];

/** Reports whether units make up a date or a time, rather than being numbers that happen to stand together. */
export function isDateOrTime(units: (Unit | null)[]): boolean {
  return NEIGHBOURS.some((pair) => pair.every((unit) => units.includes(unit)));
}

/** Divides segments into the values that they make up. A range has two: the second begins where a unit repeats. */
export function splitIntoValues<T extends { unit: Unit }>(segments: T[]): T[][] {
  const values: T[][] = [];
  for (const segment of segments) {
    const current = values.at(-1);
    if (current?.every(({ unit }) => unit !== segment.unit)) current.push(segment);
    else values.push([segment]);
  }
  return values;
}
