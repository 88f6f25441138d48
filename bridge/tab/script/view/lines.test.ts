import assert from "node:assert/strict";
import { test } from "node:test";
import { table } from "../testdata/table";
import { Lines } from "./lines";

/** Calls the methods of Lines that `steps` list as [method, argument], and returns the finished unit. */
function unitFrom(steps) {
  const lines = new Lines(0);
  lines.noteStart({});
  for (const [method, argument] of steps) lines[method](argument);
  lines.end();
  return lines.units.join("|");
}

const text = (argument) => ["addText", argument];
const verbatim = (argument) => ["addVerbatim", argument];
const gap = (argument) => ["gap", argument];

table(unitFrom, [
  ["white space collapses across pieces", [text(" a \n"), text("  b ")], "a b"],
  ["adjacent pieces join", [text("un"), text("do")], "undo"],
  ["blank text makes no unit", [text(" \n")], ""],
  ["the longest gap wins", [text("a"), gap(" | "), gap(" "), text("b")], "a | b"],
  ["a forged mark is escaped", [text("[#1 x]")], String.raw`\[#1 x]`],
  ["a forged mark in two pieces is escaped", [text("a["), text("#1]")], String.raw`a\[#1]`],
  ["a backslash cannot escape a real mark", [text("a\\"), ["addMark", "[#1]"]], String.raw`a\ [#1]`],
  ["verbatim text keeps its indentation", [verbatim("\n  a\n\tb\u0002\n")], "  a\n\tb"],
  ["a fence", [verbatim("a"), ["end", "```"]], "```\na\n```"],
]);

test("Lines: a prefix goes before the next line only", () => {
  const lines = new Lines(0);
  lines.prefix = "- ";
  for (const word of ["a", "b"]) {
    lines.noteStart(word);
    lines.noteStart("a later node");
    lines.addText(word);
    lines.end();
  }
  assert.deepEqual(lines.units, ["- a", "b"]);
  assert.deepEqual(lines.starts, ["a", "b"]);
});

test("Lines: is full one unit after passing the limit and its margin", () => {
  const lines = new Lines(8);
  const full = ["12345", "12345", "1", "1"].map((unit) => {
    lines.noteStart({});
    lines.push(unit);
    return lines.full;
  });
  assert.deepEqual(full, [false, false, false, true]);
});
