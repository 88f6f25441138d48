// Recognises a segmented field: a date or time field in which each part, such as the month, is a control of its own.
// segmentfill.ts fills such a field.

import { isShown } from "../dom/look";
import { tidy } from "../dom/text";
import { findInside, isPageRoot, isRendered, parentOf, shadowOf } from "../dom/tree";
import { nameOf } from "../semantics/names";
import { roleOf } from "../semantics/roles";
import { isTextField, rawValue, takesText } from "../semantics/values";
import { isDateOrTime, type SegmentFacts, unitsOf } from "./dateunits";
import { asciiDigits, dateWord, type Unit, type Vocabulary, vocabularyOf } from "./datewords";

export interface Segment {
  el: HTMLElement;
  unit: Unit;
}

export interface SegmentedField {
  /** The element that holds all of the segments. */
  group: Element;
  segments: Segment[];
}

const MAX_SEGMENT_WIDTH = 140;
/** How many ancestors of a segment are searched for the other segments, and how many elements inside each. */
const MAX_DEPTH = 4;
const MAX_VISITED = 400;
/** Two dates with their times, weekdays and zones have this many segments. */
const MAX_SEGMENTS = 18;
const TYPED_INPUT = "input:is(:not([type]),[type=text],[type=number],[type=tel])";

/** Returns the date words of the browser's language, and of the language that an element is written in. */
export function vocabularyAt(el: Element): Vocabulary {
  return vocabularyOf([navigator.language, el.closest("[lang]")?.getAttribute("lang") ?? ""]);
}

/** Returns the text that a segment shows, which may be a placeholder. */
export function segmentText(el: Element): string {
  const text = isTextField(el) || el instanceof HTMLSelectElement ? rawValue(el) : el.textContent;
  return tidy(text.replace(/\p{Cf}/gu, ""));
}

/** Reports whether a button shows the period and switches it. Of a pair of buttons, each shows only its own label. */
function isPeriodSwitch(button: Element): boolean {
  const showsPeriod = (el: Element | null): boolean => /^[ap]m$/.test(dateWord(el?.textContent ?? ""));
  const isOneOfPair = showsPeriod(button.previousElementSibling) || showsPeriod(button.nextElementSibling);
  return showsPeriod(button) && !isOneOfPair && !button.matches("[aria-pressed],[aria-checked],[aria-selected]");
}

function mayBeSegment(el: Element): boolean {
  if (el.getAttribute("aria-hidden") === "true") return false;
  if (el.getAttribute("role") === "spinbutton") return isRendered(el) && el.clientWidth <= MAX_SEGMENT_WIDTH;
  if (el.localName === "button") return isPeriodSwitch(el);
  return el.matches(`${TYPED_INPUT},select`) && el.clientWidth <= MAX_SEGMENT_WIDTH && isShown(el);
}

/** Returns the number in an ARIA attribute such as aria-valuemax, or else in the native one such as max. */
export function limitOf(el: Element, limit: "min" | "max"): number | null {
  const value = Number.parseFloat(el.getAttribute(`aria-value${limit}`) ?? el.getAttribute(limit) ?? "");
  return Number.isFinite(value) ? value : null;
}

function factsOf(el: Element): SegmentFacts {
  const autofillUnit = /\bbday-(\w+)/.exec(el.getAttribute("autocomplete") ?? "")?.[1] ?? "";
  const name = `${autofillUnit} ${nameOf(el, roleOf(el))} ${el.getAttribute("name") ?? ""}`;
  // A select's last option tells more than its chosen one, which may be a placeholder.
  const text = el instanceof HTMLSelectElement ? (el.options[el.length - 1]?.label ?? "") : segmentText(el);
  return { name, text, max: limitOf(el, "max") };
}

/** Returns the segments inside an element, in order, or none if they make up no date or time. */
export function segmentsIn(group: Element): Segment[] {
  const candidates: HTMLElement[] = [];
  findInside(group, MAX_VISITED, (el) => {
    if (mayBeSegment(el)) candidates.push(el as HTMLElement);
    return candidates.length > MAX_SEGMENTS;
  });
  if (candidates.length < 2 || candidates.length > MAX_SEGMENTS) return [];
  const units = unitsOf(candidates.map(factsOf), vocabularyAt(group));
  if (!isDateOrTime(units)) return [];
  return candidates.flatMap((el, i) => (units[i] ? [{ el, unit: units[i] }] : []));
}

/** Reports whether segments stand side by side, as those of one field do. A long field may wrap once. */
function areTogether(segments: Segment[]): boolean {
  const boxes = segments.map(({ el }) => el.getBoundingClientRect());
  const tops = boxes.map((box) => box.top);
  return Math.max(...tops) - Math.min(...tops) <= 1.5 * Math.max(...boxes.map((box) => box.height));
}

function fieldIn(group: Element): SegmentedField | null {
  const segments = isPageRoot(group) ? [] : segmentsIn(group);
  return segments.length > 0 && areTogether(segments) ? { group, segments } : null;
}

/** Returns the field around a segment. It ends at a named group, and includes both ends of a range. */
function fieldAround(el: Element): SegmentedField | null {
  let found: SegmentedField | null = null;
  let group = parentOf(el);
  for (let level = 0; group && level < MAX_DEPTH; level++, group = parentOf(group)) {
    const field = fieldIn(group);
    if (found && !field) break;
    if (field && field.segments.length > (found?.segments.length ?? 0)) found = field;
    if (found && group.matches("fieldset,[role=group]:is([aria-label],[aria-labelledby])")) break;
  }
  return found;
}

/**
 * Returns the segmented field that an element stands for, or null. The element is one of the segments, a container of
 * them, or the hidden input in which the field keeps its value.
 */
export function segmentedFieldAt(el: Element): SegmentedField | null {
  if (mayBeSegment(el)) {
    const field = fieldAround(el);
    return field?.segments.some((segment) => segment.el === el) ? field : null;
  }
  if (el.localName !== "input") return fieldIn(el);
  const parent = parentOf(el);
  return parent && el.getAttribute("aria-hidden") === "true" ? fieldIn(parent) : null;
}

/**
 * Says what an element may be in a segmented field: a "segment" that the page draws, a plain "input", or the "group" or
 * its hidden input. Only a "segment" is certain. The other tests are cheap, since every action asks.
 */
export function segmentRoleOf(el: Element): "segment" | "input" | "group" | "" {
  if (el.getAttribute("role") === "spinbutton") return segmentedFieldAt(el) ? "segment" : "";
  if (el.matches("input[aria-hidden=true]")) return "group";
  if (el.matches("input,select")) return mayBeSegment(el) ? "input" : "";
  const holdsSeveralFields = el.querySelectorAll("[role=spinbutton],input:not([type=hidden]),select").length > 1;
  return !takesText(el) && (holdsSeveralFields || shadowOf(el)) ? "group" : "";
}

function periodIn(el: Element, text: string): number | null {
  // An empty segment may show "AM" as its placeholder. Its aria-valuetext then says something else.
  const spoken = el.getAttribute("aria-valuetext");
  if (spoken !== null && dateWord(spoken) !== dateWord(text)) return null;
  const declared = el.getAttribute("aria-valuenow");
  const byNumber = declared === null ? null : Math.sign(Number(declared));
  return vocabularyAt(el).periods.get(dateWord(text)) ?? byNumber;
}

/** Returns the number that a segment shows, or null if it is empty. */
export function segmentValue({ el, unit }: Segment): number | null {
  const text = asciiDigits(segmentText(el));
  // A placeholder repeats one character, as in "MM" or "--".
  if (/^(\D)\1*$|^$/.test(text)) return null;
  if (unit === "period") return periodIn(el, text);
  const digits = text.replace(/\D/g, "");
  if (digits) return Number(digits);
  if (unit !== "month") return null;
  return vocabularyAt(el).months.get(dateWord(text)) ?? (Number(el.getAttribute("aria-valuenow")) || null);
}
