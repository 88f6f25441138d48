// Chooses options in a native <select>, and matches labels for custom dropdowns too (see options.ts).

import { Refusal } from "../dom/refusal";
import { fold, tidy, truncate } from "../dom/text";
import { shortMarkOf } from "../marks/refs";
import { resolve } from "../marks/resolve";
import type { Item } from "../semantics/items";
import { dispatchChange } from "./fields";

const MAX_LISTED = 25;

function quoteList(labels: string[]): string {
  const quoted = labels.slice(0, MAX_LISTED).map((label) => JSON.stringify(truncate(label, 60)));
  const more = labels.length > MAX_LISTED ? ` and ${labels.length - MAX_LISTED} more` : "";
  return quoted.join(", ") + more;
}

/**
 * Returns the refusal for a missing option. Its hint lists the available labels, or the similar ones if there are many.
 */
export function noOption(control: string, label: string, labels: string[]): Refusal {
  const message = `${control} has no option ${JSON.stringify(label)}`;
  if (labels.length === 0) return new Refusal("NO_OPTION", message, "click it and see what it offers");
  const wanted = fold(label);
  // A similar label contains the wanted label, or starts with the same three characters.
  const similar = labels.filter((each) => fold(each).includes(wanted) || fold(each).startsWith(wanted.slice(0, 3)));
  const suggestions = labels.length > MAX_LISTED && similar.length > 0 ? similar : labels;
  return new Refusal("NO_OPTION", message, `choose one of ${quoteList(suggestions)}`);
}

/** Returns the candidates that pass the first test that any candidate passes. */
export function firstMatching<T>(candidates: T[], ...tests: ((candidate: T) => boolean)[]): T[] {
  return tests.map((test) => candidates.filter(test)).find((found) => found.length > 0) ?? [];
}

/** Returns the option with this label or value. A part of a label never matches: "Niger" is not "Nigeria". */
function optionFor(select: Item, options: HTMLOptionElement[], label: string): HTMLOptionElement {
  const found = firstMatching(
    options,
    (option) => tidy(option.label) === tidy(label),
    (option) => fold(option.label) === fold(label),
    (option) => option.value === label,
  );
  const [option] = found;
  if (!option) {
    const labels = options.map((each) => tidy(each.label));
    throw noOption(shortMarkOf(select), label, labels);
  }
  if (found.some((other) => other.value !== option.value)) {
    const message = `${shortMarkOf(select)} has ${found.length} options ${JSON.stringify(label)}`;
    throw new Refusal("AMBIGUOUS", message, `choose by value: ${quoteList(found.map((each) => each.value))}`);
  }
  if (option.matches(":disabled")) {
    throw new Refusal("DISABLED", `the option ${JSON.stringify(label)} is disabled`, "choose another");
  }
  return option;
}

/**
 * Selects options, or with `dryRun` only checks that it could. `shown` is the value that the select should then
 * display, and `held` says whether exactly these options were already selected.
 */
export function chooseNative(ref: number, labels: string[], dryRun: boolean): { shown: string; held: boolean } {
  const item = resolve(ref);
  const select = item.el as HTMLSelectElement;
  const options = [...select.options].filter((option) => !option.hidden);
  if (labels.length > 1 && !select.multiple) {
    throw new Refusal("BAD_REQUEST", `${shortMarkOf(item)} takes one option`, "give one");
  }
  const chosen = labels.map((label) => optionFor(item, options, label));
  const held = [...select.options].every((option) => option.selected === chosen.includes(option));
  if (!dryRun) {
    select.focus({ preventScroll: true });
    for (const option of select.multiple ? select.options : chosen) option.selected = chosen.includes(option);
    dispatchChange(select);
  }
  const shown = options.filter((option) => chosen.includes(option)).map((option) => tidy(option.label));
  return { shown: shown.join(", "), held };
}
