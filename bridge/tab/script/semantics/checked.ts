// Reads the state of a native checkbox or radio button. A library that draws a switch around such an input may cancel
// the input's clicks, which leaves its `checked` stale. The true state is then in aria-checked, on the input or on the
// wrapper.

import { parentOf } from "../dom/tree";

const MAX_WRAPPER_DEPTH = 3;
const TOGGLE_WRAPPER = "[role=switch],[role=checkbox],[role=radio]";

/** The first aria-checked that was seen on each element, or "changed" once another has been seen. */
const firstSeen = new WeakMap<Element, string>();

/** Returns the ARIA toggle that wraps only this input, or null. */
function wrapperOf(input: HTMLInputElement): Element | null {
  let wrapper = parentOf(input);
  for (let level = 0; wrapper && level < MAX_WRAPPER_DEPTH; level++, wrapper = parentOf(wrapper)) {
    if (wrapper.matches(TOGGLE_WRAPPER)) return wrapper.querySelectorAll("input").length === 1 ? wrapper : null;
  }
  return null;
}

/**
 * Returns the state that the page declares for an input, if the page is known to keep it up to date. Many pages write
 * aria-checked once, to match the input's initial state, and never change it.
 */
function maintainedState(input: HTMLInputElement): string | null {
  const holder = input.hasAttribute("aria-checked") ? input : wrapperOf(input);
  if (!holder) return null;
  const state = holder.getAttribute("aria-checked") ?? "false";
  const first = firstSeen.get(holder) ?? state;
  firstSeen.set(holder, first === state ? state : "changed");
  const differsFromMarkup = state !== String(input.defaultChecked) && holder.hasAttribute("aria-checked");
  return first !== state || differsFromMarkup ? state : null;
}

/** Returns the state of a checkbox or a radio button. */
export function inputState(input: HTMLInputElement): "true" | "false" | "mixed" {
  if (input.type === "checkbox" && input.indeterminate) return "mixed";
  const state = maintainedState(input) ?? String(input.checked);
  return state === "true" || state === "mixed" ? state : "false";
}
