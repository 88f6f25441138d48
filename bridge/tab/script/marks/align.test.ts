import { element, fact } from "../testdata/facts";
import { table } from "../testdata/table";
import { align } from "./align";

/** Aligns two lists, and writes each pair as "old>new". A string stands for a fact in an element of its own. */
function aligned(before, after) {
  const facts = (list) => list.map((each) => (typeof each === "string" ? fact(each) : each));
  return align(facts(before), facts(after)).map(({ was, now }) => `${was?.text ?? ""}>${now?.text ?? ""}`);
}

const el = element();
const removed = (text) => fact(text, { el: element({ isConnected: false }) });

table(aligned, [
  ["an insertion", ["a", "c"], ["a", "b", "c"], ["a>a", ">b", "c>c"]],
  ["a removal", ["a", "b", "c"], ["a", "c"], ["a>a", "b>", "c>c"]],
  ["a replacement between matches", ["a", "b", "c"], ["a", "x", "c"], ["a>a", "b>x", "c>c"]],
  ["everything removed", ["a"], [], ["a>"]],
  ["texts that differ only in numbers", ["3 items"], ["Sale", "4 items"], [">Sale", "3 items>4 items"]],
  ["the same element outranks the same text", [fact("a", { el })], ["a", fact("b", { el })], [">a", "a>b"]],
  ["a re-rendered template pairs by position", [removed("a"), removed("b")], ["b", "c"], ["a>b", "b>c"]],
]);
