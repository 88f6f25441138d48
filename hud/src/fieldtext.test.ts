import assert from "node:assert/strict";
import { test } from "node:test";
import { GROUPS } from "./config";
import { readText, textOf } from "./fieldtext";

const fields = Object.values(GROUPS).flat();
const read = (key, text) =>
  readText(
    fields.find((field) => field.key === key),
    text,
  );

test("a value is read as people write it", () => {
  const cases = [
    ["tasks.max_tokens", "1,000,000", 1_000_000],
    ["tasks.max_tokens", "2.500.000", 2_500_000],
    ["tasks.max_tokens", " 250\u202f000 ", 250_000],
    ["tasks.max_steps", "15.0", 15],
    ["injection.warn", "0,8", 0.8],
    ["injection.warn", "0,800", 0.8],
    ["injection.warn", ".5", 0.5],
    ["idle_stop", "0", "0"],
    ["idle_stop", "1 H 30 m", "1h30m"],
    ["domains.deny", " a.example \n\n b.example", ["a.example", "b.example"]],
  ];
  for (const [key, text, value] of cases) assert.deepEqual(read(key, text), { value }, `${key}: ${text}`);
});

test("a wrong value is told what to be", () => {
  const cases = [
    ["tasks.max_steps", "1.5", "a whole number of 1 or more"],
    ["tasks.max_steps", "1,5", "a whole number"],
    ["tasks.max_steps", "", "a whole number"],
    ["tasks.max_tokens", "1,00,000", "a whole number"],
    ["tasks.max_tokens", "9".repeat(30), "a whole number"],
    ["recording.fps", "61", "from 1 to 60"],
    ["injection.warn", "80%", "a number from 0 to 1"],
    ["injection.warn", "-0.1", "a number from 0 to 1"],
    ["recording.interval", "5", "5s for seconds"],
    ["idle_stop", "soon", "a number and a unit"],
  ];
  for (const [key, text, advice] of cases) assert.ok(read(key, text).mistake?.includes(advice), `${key}: ${text}`);
});

test("each default survives its control", () => {
  for (const field of fields) {
    assert.deepEqual(readText(field, textOf(field.defaultValue)), { value: field.defaultValue }, field.key);
  }
});
