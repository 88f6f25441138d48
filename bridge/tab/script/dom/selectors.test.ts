import { table } from "../testdata/table";
import { classesIn, hoverHostOf, selectorsOf, subjectOf } from "./selectors";
import { textOfContent } from "./sheets";

table(selectorsOf, [
  ["a plain list", "a,b", ["a", "b"]],
  ["commas in brackets", ":is(a,b),[x='1,2']", [":is(a,b)", "[x='1,2']"]],
]);

table(hoverHostOf, [
  ["a hover menu", "nav .menu:hover > ul", "nav .menu"],
  ["a style for the hovered element itself", "a:hover", undefined],
]);

table(subjectOf, [
  ["the last compound's class", "#nav > li.item:first-child", ".item"],
  ["an id", "div#main", "#main"],
  ["a tag", "ul > li + li", "li"],
  ["nested brackets", "li:not(:is(.a, .b))", "li"],
  ["a bracket in a string", 'a[title="] .x"]', "a"],
  ["only an attribute", ".list [hidden]", "*"],
  ["an escape", String.raw`.md\:flex:first-child`, "*"],
]);

table(classesIn, [
  ["several, in lower case", ".Nav > li.is-open", ["nav", "is-open"]],
  ["an escape", String.raw`.md\:flex`, [String.raw`md\:flex`]],
  ["none", "a:hover", []],
]);

table(textOfContent, [
  ["adjacent strings", '"a" "b"', "ab"],
  ["a function's argument", 'url("icon.png") "New"', "New"],
  ["alternative text", '"★" / "Favourite"', "Favourite"],
  ["escapes", String.raw`"\"a\"\a b"`, '"a"\nb'],
]);
