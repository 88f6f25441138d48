// Fields that are not typed into: dates, times, colours and ranges, which are set by script.

import { Refusal } from "../dom/refusal";
import { isInPlayer } from "../dom/tree";
import { shortMarkOf } from "../marks/refs";
import { elementOf, resolve } from "../marks/resolve";
import { rawValue } from "../semantics/values";
import { playerSliderValue, setPlayerSlider } from "./player";

/** Fires the events that the browser would fire if a person had changed the field. */
export function dispatchChange(el: Element): void {
  el.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  el.dispatchEvent(new Event("change", { bubbles: true }));
}

const EXAMPLE_VALUES: Record<string, string> = {
  date: "2031-03-14",
  time: "18:30",
  "datetime-local": "2031-03-14T18:30",
  month: "2031-03",
  week: "2031-W11",
  color: "#336699",
};

/**
 * Sets a date, time, colour or range input, whose native picker is outside the page. Returns the value in its standard
 * form. With `dryRun`, it only validates the value.
 */
export function pick(ref: number, text: string, dryRun: boolean): string {
  const item = resolve(ref);
  const input = item.el as HTMLInputElement;
  // A detached copy shows what the browser makes of the value, without touching the page.
  const trial = document.createElement("input");
  for (const name of ["type", "min", "max", "step", "value"]) {
    if (input.hasAttribute(name)) trial.setAttribute(name, input.getAttribute(name) ?? "");
  }
  trial.value = text;
  const refuse = (reason: string, hint: string): Refusal =>
    new Refusal("VALUE_MISMATCH", `${shortMarkOf(item)} cannot take ${JSON.stringify(text)}: ${reason}`, hint);
  if (input.type === "range" && (text.trim() === "" || Number(trial.value) !== Number(text))) {
    const range = `it goes from ${input.min || 0} to ${input.max || 100} in steps of ${input.step || 1}`;
    throw refuse(range, `the nearest value is ${trial.value}`);
  }
  const isMalformed = input.type === "color" ? !/^#[\da-f]{6}$/i.test(text) : trial.value === "" && text !== "";
  if (isMalformed) {
    throw refuse(`that is not a ${input.type} in the standard form`, `write it like ${EXAMPLE_VALUES[input.type]}`);
  }
  if (trial.validity.rangeOverflow || trial.validity.rangeUnderflow) {
    throw refuse(trial.validationMessage, "give a value in its range");
  }
  if (isInPlayer(input)) return setPlayerSlider(item, Number(trial.value), dryRun);
  if (!dryRun) {
    input.focus({ preventScroll: true });
    input.value = trial.value;
    dispatchChange(input);
  }
  return trial.value;
}

/** Returns the value of a picker, a select or a player's slider, or null if the element has gone. */
export function assignedValue(ref: number): string | null {
  const el = elementOf(ref);
  if (!el.isConnected) return null;
  return isInPlayer(el) ? playerSliderValue(el) : rawValue(el);
}
