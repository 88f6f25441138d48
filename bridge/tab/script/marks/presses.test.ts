import { change, element, fact } from "../testdata/facts";
import { table } from "../testdata/table";
import { followsFromPress } from "./presses";

const root = element();
const control = element({ compareDocumentPosition: () => 2 });
const target = element({ textContent: "Large" });

/** Reports whether a press on another button explains the first of `changes` in a record of this kind. */
function explainsFirst(kind, where, changes) {
  const path = new Set(where === "inside" ? [target, root] : [target]);
  const press = { kind: "press", target, path, at: 0, siblingStyles: new Map() };
  const subject = { kind, root, list: changes.map((each) => each.now), positions: new Map() };
  return followsFromPress(changes[0], press, changes, { control, before: subject, now: subject, readAt: 0 });
}

const status = change("Open", "Done");
const ownLabel = change("Follow", "Following", { now: fact("Following", { owner: target }) });
const fieldValue = change("Ann", "Bob", { now: fact("Bob", { kind: "value" }) });

table(explainsFirst, [
  ["the pressed button's own label", "row", "inside", [ownLabel], true],
  ["one status in a row", "row", "inside", [status], true],
  ["a status and a count in a row", "row", "inside", [status, change("3 likes", "4 likes")], true],
  ["two texts in a row", "row", "inside", [status, change("Ann", "Bob")], false],
  ["a row's identifier", "row", "inside", [change("Order 301", "Order 417")], false],
  ["a row's title", "row", "inside", [change("Ann", "Bob", { isTitle: true })], false],
  ["a row's status, from a press elsewhere", "row", "outside", [status], false],
  ["a pane's field, from a press elsewhere", "pane", "outside", [fieldValue], true],
  ["a pane's field and another text", "pane", "outside", [fieldValue, status], false],
  ["a calculator's display", "pane", "inside", [change("12", "123")], true],
  ["a price", "pane", "inside", [change("$12", "$123")], false],
  ["a copy of the pressed choice", "pane", "inside", [change("Small", "Large")], true],
  ["other words in a pane", "pane", "inside", [status], false],
  ["earlier feedback", "pane", "inside", [{ ...status, wasFeedback: true }], true],
]);
