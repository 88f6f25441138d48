// Converts between a setting's value and the text in its control, and says what is wrong with a text.

import type { Field, NumberRange, Value } from "./config";

/** A text's value, or else what the person should enter instead. */
export type Reading = { value: Value } | { mistake: string };

/** Matches digits in groups of three, with the separator of any language between them. */
const GROUPED_DIGITS = /^[1-9]\d{0,2}([,.'’_\s])\d{3}(?:\1\d{3})*$/;
const DECIMAL = /^(?:\d+[.,]?\d*|[.,]\d+)$/;
/** Matches a duration as config.toml has it, such as 1h30m. */
const DURATION = /^(?:0|(?:\d*\.?\d+(?:ms|s|m|h))+)$/;

function readNumber(text: string, { min, max, isWhole }: NumberRange): Reading {
  let value = NaN;
  if (isWhole && GROUPED_DIGITS.test(text)) value = Number(text.replaceAll(/\D/g, ""));
  else if (DECIMAL.test(text)) value = Number(text.replace(",", "."));
  const isOfKind = !isWhole || Number.isSafeInteger(value);
  if (isOfKind && value >= min && value <= (max ?? Infinity)) return { value };
  const range = max === undefined ? `of ${min} or more` : `from ${min} to ${max}`;
  return { mistake: `Enter ${isWhole ? "a whole number" : "a number"} ${range}.` };
}

function readDuration(text: string): Reading {
  const value = text.toLowerCase().replaceAll(/\s/g, "");
  if (DURATION.test(value)) return { value };
  if (/^\d*\.?\d+$/.test(value)) return { mistake: `Add a unit: ${value}s for seconds, or ${value}m for minutes.` };
  return { mistake: "Enter a number and a unit (ms, s, m or h), such as 1.5s or 30m." };
}

/** Converts a control's text to the field's type. A checkbox's text is "true" or "false". */
export function readText(field: Field, typed: string): Reading {
  const text = typed.trim();
  if (field.range) return readNumber(text, field.range);
  if (field.isDuration) return readDuration(text);
  if (typeof field.defaultValue === "boolean") return { value: text === "true" };
  if (Array.isArray(field.defaultValue)) return { value: text.split(/\s*\n\s*/).filter(Boolean) };
  return { value: text };
}

/** Returns the text that shows a value. A list has one item on each line. */
export function textOf(value: Value): string {
  return Array.isArray(value) ? value.join("\n") : String(value);
}
