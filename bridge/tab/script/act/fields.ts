// Fields that are set by script or by arrow keys: dates, times, colours, ranges and sliders.

import { Refusal } from "../dom/refusal";
import { briefOf } from "../marks/refs";
import { elementOf, resolve } from "../marks/resolve";
import { rawValue } from "../semantics/values";

export function announce(el: Element): void {
  el.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  el.dispatchEvent(new Event("change", { bubbles: true }));
}

const FORMATS: Record<string, string> = {
  date: "2031-03-14",
  time: "18:30",
  "datetime-local": "2031-03-14T18:30",
  month: "2031-03",
  week: "2031-W11",
  color: "#336699",
};

/** Sets a date, time, colour or range, whose own pickers are outside the page. Returns the value in its standard form. */
export function pick(ref: number, text: string, dryRun: boolean): string {
  const item = resolve(ref);
  const input = item.el as HTMLInputElement;
  const trial = document.createElement("input");
  for (const name of ["type", "min", "max", "step", "value"])
    if (input.hasAttribute(name)) trial.setAttribute(name, input.getAttribute(name) ?? "");
  trial.value = text;
  const refuse = (why: string, hint: string): Refusal =>
    new Refusal("VALUE_MISMATCH", `${briefOf(item)} cannot take ${JSON.stringify(text)}: ${why}`, hint);
  if (input.type === "range" && (text.trim() === "" || Number(trial.value) !== Number(text))) {
    throw refuse(
      `it goes from ${input.min || 0} to ${input.max || 100} in steps of ${input.step || 1}`,
      `the nearest value is ${trial.value}`,
    );
  }
  if (input.type === "color" ? !/^#[\da-f]{6}$/i.test(text) : trial.value === "" && text !== "") {
    throw refuse(`that is not a ${input.type} in the standard form`, `write it like ${FORMATS[input.type]}`);
  }
  if (trial.validity.rangeOverflow || trial.validity.rangeUnderflow)
    throw refuse(trial.validationMessage, "give a value in its range");
  if (!dryRun) {
    input.focus({ preventScroll: true });
    input.value = trial.value;
    announce(input);
  }
  return trial.value;
}

/** The number that a slider drawn by the page stands at. */
export function sliderValue(ref: number): number | null {
  const value = elementOf(ref).getAttribute("aria-valuenow");
  return value === null ? null : Number(value);
}

/** The value of a picker or a select, or null if it has gone. */
export function assignedValue(ref: number): string | null {
  const el = elementOf(ref);
  return el.isConnected ? rawValue(el) : null;
}
