import assert from "node:assert/strict";
import { test } from "node:test";
import { element, fact } from "../testdata/facts";
import { table } from "../testdata/table";
import { isOwnFact, joinFacts } from "./facts";

const button = element();

table(isOwnFact, [
  ["the control's text", fact("Delete", { el: button }), button, true],
  ["the control's label", fact("Email", { owner: button }), button, true],
  ["a text beside it", fact("Ann"), button, false],
]);

test("joinFacts: shifts each control's position by the facts of the earlier parts", () => {
  const [name, price, row] = ["Lamp", "$5", "Row 1"].map((text) => fact(text));
  const joined = joinFacts([
    { list: [name], positions: new Map(), selected: [] },
    { list: [price], positions: new Map([[button, 1]]), selected: [row] },
  ]);
  assert.deepEqual(joined, { list: [name, price], positions: new Map([[button, 2]]), selected: [row] });
});
