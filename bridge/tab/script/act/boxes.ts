// A split field: one code that is spread over a run of small boxes.

import { isShown } from "../dom/look";
import { parentOf } from "../dom/tree";
import { isTextField } from "../semantics/values";

const WIDEST_BOX = 72;
const LONGEST_SEGMENT = 6;

function capacity(input: HTMLInputElement): number {
  if (input.maxLength > 0) return input.maxLength <= LONGEST_SEGMENT ? input.maxLength : 0;
  return input.offsetWidth <= WIDEST_BOX && input.offsetWidth < input.offsetHeight * 2 ? 1 : 0;
}

/** The run of small boxes, from el on, that one code is spread over. */
export function boxesFrom(el: Element): HTMLInputElement[] {
  if (!(el instanceof HTMLInputElement) || !capacity(el)) return [];
  let around = parentOf(el);
  for (let level = 0; around && level < 4; level++, around = parentOf(around)) {
    const inputs = [...around.querySelectorAll("input")].filter((input) => isTextField(input) && isShown(input));
    const later = inputs.slice(inputs.indexOf(el));
    const end = later.findIndex(
      (input) =>
        !capacity(input) ||
        input.type !== el.type ||
        Math.abs(input.getBoundingClientRect().top - el.getBoundingClientRect().top) > 10,
    );
    const run = end < 0 ? later : later.slice(0, end);
    const outer = parentOf(around);
    // Groups of three are often wrapped apart, so go on while the run keeps growing.
    if (
      run.length > 1 &&
      (end >= 0 ||
        level === 3 ||
        !outer ||
        outer.querySelectorAll("input").length === around.querySelectorAll("input").length)
    )
      return run;
  }
  return [];
}

export function boxSizes(el: Element): number[] {
  return boxesFrom(el).map(capacity);
}
