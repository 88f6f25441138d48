// A mark's meaning is its control's role, name and record, as they were when the caller last read the mark. A mark
// whose meaning has changed is stale, and actions on it are refused.

import { perPass } from "../dom/pass";
import { mayGenerate } from "../dom/sheets";
import { hasLetter, tidy } from "../dom/text";
import { type ControlRecord, isPlainLink, recordOf } from "../record/record";
import type { Item } from "../semantics/items";
import { compareRecords, identifyingFacts, isMismatch, type Mismatch, sameFacts } from "./compare";
import { changesSince, isTicking, mayBeginToTick } from "./history";
import { differenceOf, followsTheClock } from "./numbers";

export interface Meaning {
  role: string;
  name: string;
  /** The control's text content, if the control is named by its title attribute. Hovering may reveal that text. */
  hiddenText: string | undefined;
  /** A link's href, if the link is in no row that identifies it. */
  address: string | undefined;
  record: ControlRecord;
  readAt: number;
}

/** The time of the current pass. All meanings read in one pass share it. */
const passTime = perPass((clock: Performance) => clock.now());

/** Reads a control's meaning. `known` is the meaning that was last read for the same mark, if any. */
export function meaningOf(item: Item, known?: Meaning): Meaning {
  const { el, role, name } = item;
  const record = recordOf(item, known?.record);
  return {
    role,
    name,
    hiddenText: el.getAttribute("title") === name ? tidy(el.textContent) : undefined,
    address: record.subject.kind === "none" && isPlainLink(item) ? (el.getAttribute("href") ?? undefined) : undefined,
    record,
    readAt: passTime(performance),
  };
}

/** Numbers that may change by themselves: decimals, times, and numbers of 1 or 2 digits that follow no word or "#". */
const VOLATILE_NUMBERS = /\d+(?:[.,:]\d+)+|(?<![\p{L}#\d] ?)\d{1,2}(?!\d)/gu;

/**
 * Returns the key under which a re-rendered control looks up its earlier ref: its role, name, headings and row, without
 * VOLATILE_NUMBERS.
 */
export function keyOf({ role, name, record }: Meaning): string {
  const subject = record.subject.kind === "row" ? identifyingFacts(record.subject.list, record.control) : [];
  const texts = [name, ...[...record.context, ...subject].map((fact) => fact.text)];
  return [role, ...texts.map((text) => text.replace(VOLATILE_NUMBERS, ""))].join("\n");
}

/** Returns the part of keyOf that needs no record. Controls that differ in it have different keys. */
export function roughKeyOf({ role, name }: { role: string; name: string }): string {
  return `${role}\n${name.replace(VOLATILE_NUMBERS, "")}`;
}

/** Reports whether a name has changed only because a hover style revealed a label or appended a hint. */
function differsOnlyByHover(before: Meaning, now: Meaning, el: Element): boolean {
  if (before.hiddenText && before.hiddenText === now.name) return true;
  if (now.hiddenText && now.hiddenText === before.name) return true;
  const [short, long] = before.name.length < now.name.length ? [before.name, now.name] : [now.name, before.name];
  return short !== "" && long.startsWith(short) && mayGenerate(el) && short === tidy(el.textContent);
}

/**
 * Returns whether a name has changed only by a clock or a counter in it, as in "Resend in 0:29". "maybe" means that it
 * is too early to tell.
 */
function nameTicks(before: Meaning, now: Meaning, el: Element): "yes" | "maybe" | "no" {
  if (followsTheClock(before.name, now.name, (now.readAt - before.readAt) / 1000)) return "yes";
  const difference = differenceOf(before.name, now.name);
  const mayTick = difference === "time" || difference === "quantity";
  if (!mayTick || !hasLetter(now.name)) return "no";
  const histories = changesSince(el, before.readAt, true);
  if (histories.length > 0 && histories.every(isTicking)) return "yes";
  return histories.some(mayBeginToTick) ? "maybe" : "no";
}

function sameAddress(before: Meaning, now: Meaning, el: Element): boolean {
  if (before.address === undefined || now.address === undefined || before.address === now.address) return true;
  // Some pages wrap a link's address in a tracking URL when the pointer reaches the link.
  return (
    el.matches(":hover") &&
    [before.address, encodeURIComponent(before.address)].some((address) => now.address?.includes(address))
  );
}

/**
 * Compares an earlier meaning with `now`, the current meaning of `el`. Returns the mismatch, or else the meaning to
 * compare with next time.
 */
export function compareMeanings(before: Meaning, now: Meaning, el: Element): Meaning | Mismatch {
  if (before.role !== now.role || !sameAddress(before, now, el)) return { pairs: [], undecided: false };
  if (before.name !== now.name && !differsOnlyByHover(before, now, el)) {
    const ticks = nameTicks(before, now, el);
    if (ticks !== "yes") return { pairs: [], undecided: ticks === "maybe" };
  }
  const isUnchanged = sameFacts(before.record, now.record);
  const record = isUnchanged ? now.record : compareRecords(before.record, now.record, before.readAt);
  return isMismatch(record) ? record : { ...now, record };
}

export function isMeaning(result: Meaning | Mismatch): result is Meaning {
  return "record" in result;
}

/** Reports whether two meanings are identical, with no allowance for ticking or for the caller's input. */
export function indistinguishable(a: Meaning, b: Meaning): boolean {
  return a.role === b.role && a.name === b.name && a.address === b.address && sameFacts(a.record, b.record);
}
