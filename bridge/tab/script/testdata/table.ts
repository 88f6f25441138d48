import assert from "node:assert/strict";
import { test } from "node:test";

/** Adds one test for each case. A case is its name, the arguments for `fn`, and the expected result. */
export function table(fn, cases) {
  for (const [name, ...rest] of cases) {
    test(`${fn.name}: ${name}`, () => assert.deepEqual(fn(...rest.slice(0, -1)), rest.at(-1)));
  }
}
