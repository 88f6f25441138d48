import assert from "node:assert/strict";
import { test } from "node:test";
import { element, fact, paneRecord } from "../testdata/facts";
import { table } from "../testdata/table";
import { compareRecords, identifyingFacts, isMismatch } from "./compare";
import { compareMeanings, isMeaning, keyOf } from "./meaning";

const control = element();
const root = element();
const facts = (texts) => texts.map((text) => fact(text));
const pane = (texts, headings = []) => paneRecord(control, root, facts(texts), { context: facts(headings) });

/** Compares two records with no input in between, and returns "same" or the differences as "old>new". */
function differences(before, now) {
  const result = compareRecords(before, now, 0);
  return isMismatch(result) ? result.pairs.map(({ was, now }) => `${was?.text ?? ""}>${now?.text ?? ""}`) : "same";
}

function withSelection(texts) {
  const record = pane(["Inbox"]);
  record.subject.selected = facts(texts);
  return record;
}

table(differences, [
  ["no change", pane(["Ann", "$5"]), pane(["Ann", "$5"]), "same"],
  ["a replaced name", pane(["Ann", "$5"]), pane(["Bob", "$5"]), ["Ann>Bob"]],
  ["a replaced amount", pane(["Ann", "$5"]), pane(["Ann", "$50"]), ["$5>$50"]],
  ["an added text", pane(["Ann"]), pane(["Ann", "Saved"]), "same"],
  ["one removed text", pane(["Ann", "New"]), pane(["Ann"]), "same"],
  ["most texts removed", pane(["Order", "Ann", "$5"]), pane(["Order"]), ["Ann>", "$5>"]],
  ["a badge", pane(["Inbox (3)"]), pane(["Inbox (4)"]), "same"],
  ["a count in a heading", pane(["Ann"], ["3 results"]), pane(["Ann"], ["9 results"]), "same"],
  ["another heading", pane(["Ann"], ["Staging"]), pane(["Ann"], ["Production"]), ["Staging>Production"]],
  ["another selected row", withSelection(["Ann"]), withSelection(["Bob"]), ["Ann>Bob"]],
]);

test("compareRecords: notices a text that is removed and later replaced", () => {
  const emptied = compareRecords(pane(["Order", "Ann"]), pane(["Order"]), 0);
  assert.deepEqual(differences(emptied, pane(["Order", "Bob"])), ["Ann>Bob"]);
});

test("compareRecords: notices a heading that is removed and later replaced", () => {
  const emptied = compareRecords(pane(["Ann"], ["Staging"]), pane(["Ann"]), 0);
  assert.deepEqual(differences(emptied, pane(["Ann"], ["Production"])), ["Staging>Production"]);
});

test("identifyingFacts: keeps a button's name only in first place", () => {
  const button = (text, owner = element()) => fact(text, { kind: "button", owner });
  const list = [button("Delete", control), button("report.pdf"), fact("2 MB"), button("Share")];
  const texts = identifyingFacts(list, control).map(({ text }) => text);
  assert.deepEqual(texts, ["report.pdf", "2 MB"]);
});

const meaning = (fields) => ({ role: "button", name: "Pay", record: pane(["Ann"]), readAt: 0, ...fields });

function keepsMeaning(before, now) {
  const el = element({ getRootNode: () => ({}) });
  return isMeaning(compareMeanings(meaning(before), meaning(now), el));
}

table(keepsMeaning, [
  ["no change", {}, {}, true],
  ["another role", {}, { role: "link" }, false],
  ["another name", {}, { name: "Refund" }, false],
  ["another amount in the name", { name: "Pay $5" }, { name: "Pay $50" }, false],
  ["an age in the name", { name: "Sent just now" }, { name: "Sent 1 minute ago" }, true],
  ["a label that hovering reveals", { hiddenText: "Pay now" }, { name: "Pay now" }, true],
  ["another address", { address: "/a" }, { address: "/b" }, false],
  ["another record", {}, { record: pane(["Bob"]) }, false],
]);

function haveSameKey(a, b) {
  return keyOf(meaning({ name: a })) === keyOf(meaning({ name: b }));
}

table(haveSameKey, [
  ["a countdown", "Resend in 0:29", "Resend in 0:28", true],
  ["a count", "3 unread", "12 unread", true],
  ["an identifier", "Order 7", "Order 8", false],
]);
