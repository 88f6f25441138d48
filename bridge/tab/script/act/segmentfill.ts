// The page's side of filling a segmented field (see segments.ts). The host calls planSegments. For each planned
// segment it then calls enterSegment, sends keys, and calls readSegment.

import { Refusal } from "../dom/refusal";
import { closest, descendants, focused, isRendered, parentOf } from "../dom/tree";
import { refOf, shortMarkOf } from "../marks/refs";
import { elementOf, resolve } from "../marks/resolve";
import { itemAt } from "../semantics/items";
import { isDisabled } from "../semantics/states";
import { isTextField } from "../semantics/values";
import { type DateParts, parseDates, parseSegment, UnsuitableDate } from "./datetext";
import { splitIntoValues } from "./dateunits";
import type { Unit } from "./datewords";
import { dispatchChange } from "./fields";
import { guardKeys } from "./guard";
import {
  limitOf,
  type Segment,
  type SegmentedField,
  segmentedFieldAt,
  segmentsIn,
  segmentText,
  segmentValue,
  vocabularyAt,
} from "./segments";

/** One segment that is to be set. */
export interface SegmentGoal {
  /** The segment's position in its field. */
  index: number;
  unit: Unit;
  /** The number that it is to show, or null to empty it. */
  want: number | null;
  /** How it is operated: with digits and arrow keys, as a native select, or as a button that switches the period. */
  kind: "keys" | "select" | "button";
  /** The texts that may set it when typed, in the order in which to try them. */
  spellings: string[];
}

export interface SegmentPlan {
  /** The ref of the visible box around the segments. */
  box: number;
  goals: SegmentGoal[];
  /** The year of a text in ISO form, or 0. */
  isoYear: number;
}

type Wants = Map<Segment, number | null>;

const INSERTION_TIMEOUT_MS = 1000;

/** A unit comes after those that limit it, as the month limits the day. */
const SETTING_ORDER: Unit[] = ["year", "month", "day", "hour", "minute", "second", "period"];

/** The field that is being filled, and the ref by which it was found. */
let active: { ref: number; field: SegmentedField } | undefined;

function hasShortYear({ el }: Segment): boolean {
  return limitOf(el, "max") === 99 || (isTextField(el) && el.maxLength === 2);
}

/** Returns a number for a segment. Throws UnsuitableDate if it is above the segment's declared maximum. */
function withinMax({ el, unit }: Segment, value: number): number {
  const max = limitOf(el, "max");
  if (unit !== "period" && max !== null && value > max) throw new UnsuitableDate(`the ${unit} goes up to ${max}`);
  return value;
}

/** Returns the number with which a segment shows its part of a date. */
function numberFor(segment: Segment, parts: DateParts): number | undefined {
  const value = parts[segment.unit];
  if (value === undefined) return undefined;
  // Some 12-hour clocks count from 0 to 11.
  if (segment.unit === "hour" && limitOf(segment.el, "max") === 11 && "period" in parts) return value % 12;
  if (segment.unit === "hour") return withinMax(segment, value);
  if (segment.unit !== "year") return value;
  if (hasShortYear(segment)) return value % 100;
  if (value < 100) throw new UnsuitableDate("the year needs all of its digits");
  return value;
}

/** Returns the numbers for a whole date or time, or for both ends of a range. `el` is the element that was named. */
function wantsForDates(el: Element, { segments }: SegmentedField, text: string): Wants {
  const values = splitIntoValues(segments);
  const own = values.find((value) => value.some((segment) => segment.el === el));
  const units = (own ?? values[0] ?? []).map(({ unit }) => unit);
  const dates = parseDates(text, units, vocabularyAt(el));
  const receivers = own && dates.length === 1 ? [own] : values;
  if (dates.length > receivers.length) throw new UnsuitableDate("the field takes one value, and not a range");
  if (dates.length < receivers.length) throw new UnsuitableDate("the field takes a range, with a start and an end");
  const wants: Wants = new Map();
  for (const [i, value] of receivers.entries()) {
    for (const segment of value) {
      const want = numberFor(segment, dates[i] ?? {});
      if (want !== undefined) wants.set(segment, want);
      else if (segmentValue(segment) === null) throw new UnsuitableDate(`the ${segment.unit} is missing`);
    }
  }
  return wants;
}

/** Returns the number for each segment that is to be set, or null if the text is to be entered as in any field. */
function wantsFor(el: Element, field: SegmentedField, text: string): Wants | null {
  const own = field.segments.find((segment) => segment.el === el);
  const isPlainInput = own !== undefined && el.getAttribute("role") !== "spinbutton";
  if (text.trim() === "") {
    const emptied = own ? [own] : field.segments;
    return isPlainInput ? null : new Map(emptied.map((segment) => [segment, null]));
  }
  const single = own ? parseSegment(text, own.unit, vocabularyAt(el)) : null;
  if (own && single !== null) return isPlainInput ? null : new Map([[own, withinMax(own, single)]]);
  try {
    return wantsForDates(el, field, text);
  } catch (error) {
    const isSeveralNumbers = /\d\D+\d+\D+\d|\d:\d/.test(text);
    const mayBeOrdinaryText = own && isTextField(el) && !isSeveralNumbers;
    if (error instanceof UnsuitableDate && mayBeOrdinaryText) return null;
    throw error;
  }
}

function spellingsOf({ el, unit }: Segment, want: number | null, text: string): string[] {
  if (want === null) return [];
  if (unit === "period") return [want === 0 ? "a" : "p"];
  const plain = String(want);
  const padded = plain.padStart(2, "0");
  // A segment that passes the focus on after any digit takes no leading zero. A plain input shows what it is given.
  const spellings = el.getAttribute("role") === "spinbutton" ? [plain, padded] : [padded, plain];
  return [...new Set(spellings.includes(text) ? [text, ...spellings] : spellings)];
}

function kindOf({ el }: Segment): SegmentGoal["kind"] {
  if (el instanceof HTMLSelectElement) return "select";
  return el.localName === "button" ? "button" : "keys";
}

function checkEditable(segments: Segment[], mark: string): void {
  if (segments.some(({ el }) => isDisabled(el))) {
    throw new Refusal("DISABLED", `${mark} is disabled`, "do what enables it first", true);
  }
  if (segments.every(({ el }) => el.matches("[aria-readonly=true],[readonly]"))) {
    throw new Refusal("NOT_EDITABLE", `${mark} is read-only`, "if it opens a picker, click it and choose there");
  }
}

function exampleFor({ segments }: SegmentedField): string {
  const has = (unit: Unit): boolean => segments.some((segment) => segment.unit === unit);
  const date = [has("year") && "2031", has("month") && "03", has("day") && "14"].filter(Boolean).join("-");
  const example = [date, has("minute") && "18:30"].filter(Boolean).join("T") || "18:00";
  return splitIntoValues(segments).length > 1 ? `${example}/${example}` : example;
}

/**
 * Returns the plan for giving a text to the segmented field that a ref stands for. Returns null if there is no such
 * field, or if the ref is a plain input and the text is only for that input. It changes nothing in the page.
 */
export function planSegments(ref: number, text: string): SegmentPlan | null {
  const item = resolve(ref);
  const field = segmentedFieldAt(item.el);
  const boxElement = field && closest(field.group, itemAt);
  const box = boxElement && itemAt(boxElement);
  if (!field || !box) return null;
  let wants: Wants | null;
  try {
    wants = wantsFor(item.el, field, text);
  } catch (error) {
    if (!(error instanceof UnsuitableDate)) throw error;
    const message = `${shortMarkOf(item)} cannot take ${JSON.stringify(text)}: ${error.message}`;
    throw new Refusal("VALUE_MISMATCH", message, `write it like ${exampleFor(field)}`);
  }
  if (!wants) return null;
  checkEditable([...wants.keys()], shortMarkOf(item));
  active = { ref, field };
  const inSettingOrder = splitIntoValues(field.segments).flatMap((value) =>
    value.sort((a, b) => SETTING_ORDER.indexOf(a.unit) - SETTING_ORDER.indexOf(b.unit)),
  );
  const goals = inSettingOrder.flatMap((segment): SegmentGoal[] => {
    const want = wants.get(segment);
    if (want === undefined) return [];
    const index = field.segments.indexOf(segment);
    return [{ index, unit: segment.unit, want, kind: kindOf(segment), spellings: spellingsOf(segment, want, text) }];
  });
  return { box: refOf(box), goals, isoYear: Number(/^(\d{4})-\d\d-/.exec(text)?.[1] ?? 0) };
}

/**
 * Returns the segments of the field that is being filled, following a re-render. If the field has gone, it returns the
 * removed segments, which still have their last text.
 */
function activeSegments(): Segment[] {
  if (!active) return [];
  const { group, segments } = active.field;
  if (segments.every(({ el }) => el.isConnected)) return segments;
  const rebuilt = group.isConnected ? { group, segments: segmentsIn(group) } : segmentedFieldAt(elementOf(active.ref));
  if (rebuilt?.segments.length === segments.length) active.field = rebuilt;
  return active.field.segments;
}

function activeSegment(index: number): Segment {
  const segment = activeSegments()[index];
  if (segment && isRendered(segment.el)) return segment;
  const hint = "read what changed, and fill what has taken its place";
  throw new Refusal("NO_EFFECT", "the field went from the page before it held the whole value", hint);
}

/**
 * Focuses a segment, selects its text, and guards the keys that follow. With `afresh`, a segment that has the focus
 * loses it first, which makes the page forget the digits typed so far.
 */
export function enterSegment(index: number, afresh: boolean): void {
  const { el } = activeSegment(index);
  if (afresh && focused() === el) el.blur();
  el.focus({ preventScroll: true });
  if (isTextField(el)) el.select();
  else if (el.isContentEditable && focused() === el) getSelection()?.selectAllChildren(el);
  guardKeys(() =>
    activeSegments()
      .slice(index, index + 1)
      .map((segment) => segment.el),
  );
}

/**
 * Keeps the browser from inserting the next text into an editable segment by itself. If the page ignores such a text,
 * the segment would show a value that the field does not have.
 */
export function leaveInsertionToPage(index: number): void {
  const { el } = activeSegment(index);
  if (!el.isContentEditable) return;
  const cancel = (event: Event): void => event.preventDefault();
  addEventListener("beforeinput", cancel, { once: true, signal: AbortSignal.timeout(INSERTION_TIMEOUT_MS) });
}

/** Chooses the option for a number in a segment that is a native select. It does nothing if there is no such option. */
export function chooseInSegment(index: number, want: number | null): void {
  const { el, unit } = activeSegment(index);
  const select = el as HTMLSelectElement;
  const option = [...select.options].find(({ label }) => parseSegment(label, unit, vocabularyAt(el)) === want);
  if (!option || option.disabled) return;
  select.focus({ preventScroll: true });
  option.selected = true;
  dispatchChange(select);
}

/** Returns the number that a segment shows, or null if it is empty. */
export function readSegment(index: number): number | null {
  const segment = activeSegments()[index];
  return segment ? segmentValue(segment) : null;
}

export interface SegmentsReading {
  /** The number in each segment, or null for an empty one. */
  values: (number | null)[];
  /** The field's text, with its separators. */
  text: string;
  gone: boolean;
  /** The years of the ISO dates that the field keeps in hidden inputs. They reveal a field in another calendar. */
  storedYears: number[];
}

/** Returns the text between two segments, or a space if there is none. */
function separatorBetween(before: Element, after: Element): string {
  if (!before.isConnected || !after.isConnected) return " ";
  const range = new Range();
  range.setStartAfter(before);
  range.setEndBefore(after);
  const text = range.toString().replace(/\p{Cf}/gu, "");
  return text === "" || text.length > 4 ? " " : text;
}

function storedYearsOf({ group, segments }: SegmentedField): number[] {
  const parent = parentOf(group);
  const scope = parent && segmentsIn(parent).length === segments.length ? parent : group;
  return [...descendants(scope)].flatMap((el) => {
    const year = el instanceof HTMLInputElement && !isRendered(el) && /^(\d{4})-\d\d-\d\d/.exec(el.value)?.[1];
    return year ? [Number(year)] : [];
  });
}

/** Reads the whole field that is being filled. */
export function readSegments(): SegmentsReading {
  const segments = activeSegments();
  const texts = segments.map(({ el }, i) => {
    const next = segments[i + 1]?.el;
    return segmentText(el) + (next ? separatorBetween(el, next) : "");
  });
  return {
    values: segments.map(segmentValue),
    text: texts.join("").replace(/\s+/g, " "),
    gone: !segments.some(({ el }) => isRendered(el)),
    storedYears: active ? storedYearsOf(active.field) : [],
  };
}
