import assert from "node:assert/strict";
import { test } from "node:test";
import { beginPass, clearPassCaches, passNumber, perPass } from "./pass";

test("perPass: computes each key once in a pass, even if the result is null", () => {
  const computed = [];
  const cached = perPass((key) => {
    computed.push(key);
    return null;
  });
  for (const key of ["a", "b", "a"]) cached(key);
  assert.deepEqual(computed, ["a", "b"]);
  beginPass();
  cached("a");
  assert.deepEqual(computed, ["a", "b", "a"]);
});

test("clearPassCaches: drops results without starting a pass", () => {
  const cached = perPass(() => ({}));
  const pass = passNumber();
  const first = cached("a");
  clearPassCaches();
  assert.notEqual(cached("a"), first);
  assert.equal(passNumber(), pass);
});
