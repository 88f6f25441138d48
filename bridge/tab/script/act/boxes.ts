// Recognises a split field: a row of small inputs that together hold one value, such as a one-time code.

import { isShown } from "../dom/look";
import { parentOf } from "../dom/tree";
import { isTextField } from "../semantics/values";

const MAX_BOX_WIDTH = 72;
/** An input whose maxlength is greater than this is an ordinary field. */
const MAX_SEGMENT_LENGTH = 6;

/** How many ancestors of the first box are searched for the other boxes. */
const MAX_DEPTH = 4;

/** Returns how many characters an input takes as a box of a split field, or 0 if it does not look like such a box. */
function capacity(input: HTMLInputElement): number {
  if (input.maxLength > 0) return input.maxLength <= MAX_SEGMENT_LENGTH ? input.maxLength : 0;
  // Without a maxlength, a narrow input that is less than twice as wide as it is high takes one character.
  return input.offsetWidth <= MAX_BOX_WIDTH && input.offsetWidth < input.offsetHeight * 2 ? 1 : 0;
}

/** Returns the boxes of a split field from `el` onwards, or an empty list if `el` is an ordinary field. */
export function boxesFrom(el: Element): HTMLInputElement[] {
  if (!(el instanceof HTMLInputElement) || !capacity(el)) return [];
  const endsRun = (input: HTMLInputElement): boolean => {
    if (!capacity(input) || input.type !== el.type) return true;
    // An input more than 10 px higher or lower is on another line.
    return Math.abs(input.getBoundingClientRect().top - el.getBoundingClientRect().top) > 10;
  };
  let group = parentOf(el);
  for (let level = 1; group && level <= MAX_DEPTH; level++) {
    const all = group.querySelectorAll("input");
    const inputs = [...all].filter((input) => isTextField(input) && isShown(input));
    const later = inputs.slice(inputs.indexOf(el));
    const end = later.findIndex(endsRun);
    const run = end < 0 ? later : later.slice(0, end);
    const outer = parentOf(group);
    if (run.length > 1) {
      // Boxes often come in separately wrapped groups of three, so keep climbing while the run may grow.
      const mayGrow = end < 0 && level < MAX_DEPTH && outer && outer.querySelectorAll("input").length !== all.length;
      if (!mayGrow) return run;
    }
    group = outer;
  }
  return [];
}

/** Returns how many characters each box of a split field takes, from `el` onwards. */
export function boxSizes(el: Element): number[] {
  return boxesFrom(el).map(capacity);
}
