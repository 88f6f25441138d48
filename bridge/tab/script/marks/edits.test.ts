import { change, element, fact } from "../testdata/facts";
import { table } from "../testdata/table";
import { followsFromEdit, repeatsEdit } from "./edits";

const typed = (text) => ({ kind: "edit", text });

table(repeatsEdit, [
  ["the same text in another case", fact("ADA"), typed("Ada"), true],
  ["inside a sentence", fact("Hello, Ada!"), typed("Ada"), true],
  ["too short to look for", fact("Hello, Al!"), typed("Al"), false],
  ["a reformatted number", fact("$1,200.00"), typed("1200"), true],
  ["another number", fact("$1,200.50"), typed("1,300"), false],
  ["an empty edit", fact("Ada"), typed(""), false],
  ["a press", fact("Ada"), { kind: "press", text: "Ada" }, false],
]);

const root = element();
const inside = { kind: "edit", target: element(), path: new Set([root]) };
const outside = { ...inside, path: new Set() };
const comparing = (kind) => ({ control: element(), before: { kind, root }, now: { kind, root } });
const title = { isTitle: true };

/** Returns a change of words in an element that comes before or after the edited field. */
function wordsAt(side, fields) {
  const el = element({ compareDocumentPosition: () => (side === "before" ? 4 : 2) });
  return change("Ann", "Bob", { now: fact("Bob", { el }), ...fields });
}

table(followsFromEdit, [
  ["a total, from a field elsewhere", change("$5", "$10"), outside, comparing("pane"), true],
  ["words, from a field elsewhere", change("Ann", "Bob"), outside, comparing("pane"), false],
  ["a row's status", change("Open", "Done"), inside, comparing("row"), true],
  ["a row's title", change("Ann", "Bob", title), inside, comparing("row"), false],
  ["a price in a row's title", change("$5", "$10", title), inside, comparing("row"), true],
  ["a hint after the field", wordsAt("after"), inside, comparing("pane"), true],
  ["the title before the field", wordsAt("before", title), inside, comparing("pane"), false],
  ["earlier feedback", wordsAt("before", { wasFeedback: true }), inside, comparing("pane"), true],
]);
