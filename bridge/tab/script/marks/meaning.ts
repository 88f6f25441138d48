// A mark's meaning is its control's role, name and record, as they were when the mark was last read.

import { perPass } from "../dom/pass";
import { mayGenerate } from "../dom/sheets";
import { hasLetter, tidy } from "../dom/text";
import { type ControlRecord, isPlainLink, recordOf } from "../record/record";
import type { Item } from "../semantics/items";
import { compareRecords, isMismatch, type Mismatch, sameFacts, tellingFacts } from "./compare";
import { changesSince, isTicking, mayBeginToTick } from "./history";
import { differenceOf, followsTheClock } from "./numbers";

export interface Meaning {
  role: string;
  name: string;
  /** The control's text, if that is hidden and its title names it. */
  hiddenText: string | undefined;
  /** Where a link goes, if it is in no row that says what it is for. */
  address: string | undefined;
  record: ControlRecord;
  readAt: number;
}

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

/** Returns a key for finding the mark that a rebuilt control may have had. It leaves out the numbers that may tick. */
export function keyOf({ role, name, record }: Meaning): string {
  const subject = record.subject.kind === "row" ? tellingFacts(record.subject.list, record.control) : [];
  const texts = [name, ...[...record.context, ...subject].map((fact) => fact.text)];
  return [role, ...texts.map((text) => text.replace(/\d+(?:[.,:]\d+)+|(?<![\p{L}#\d] ?)\d{1,2}(?!\d)/gu, ""))].join(
    "\n",
  );
}

/** A style may add a hint to a name, or show a label, while the pointer is on the control. */
function differsOnlyByHover(before: Meaning, now: Meaning, el: Element): boolean {
  if ((before.hiddenText && before.hiddenText === now.name) || (now.hiddenText && now.hiddenText === before.name))
    return true;
  const [short, long] = before.name.length < now.name.length ? [before.name, now.name] : [now.name, before.name];
  return short !== "" && long.startsWith(short) && mayGenerate(el) && short === tidy(el.textContent);
}

/** Says whether a name has changed only by a clock or a counter in it, as "Resend in 0:29" does, or may yet be seen to. */
function nameTicks(before: Meaning, now: Meaning, el: Element): "yes" | "maybe" | "no" {
  if (followsTheClock(before.name, now.name, (now.readAt - before.readAt) / 1000)) return "yes";
  const difference = differenceOf(before.name, now.name);
  if ((difference !== "time" && difference !== "quantity") || !hasLetter(now.name)) return "no";
  const histories = changesSince(el, before.readAt, true);
  if (histories.length > 0 && histories.every(isTicking)) return "yes";
  return histories.some(mayBeginToTick) ? "maybe" : "no";
}

function sameAddress(before: Meaning, now: Meaning, el: Element): boolean {
  if (before.address === undefined || now.address === undefined || before.address === now.address) return true;
  // Pages add tracking to an address as the pointer reaches its link.
  return (
    el.matches(":hover") &&
    [before.address, encodeURIComponent(before.address)].some((address) => now.address?.includes(address))
  );
}

/** Returns why `el`, which has the meaning `now`, no longer means what it did, or else the meaning to remember from here on. */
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

/** Reports whether nothing at all tells two meanings apart. */
export function indistinguishable(a: Meaning, b: Meaning): boolean {
  return a.role === b.role && a.name === b.name && a.address === b.address && sameFacts(a.record, b.record);
}
