import { table } from "../testdata/table";
import { collapse, fold, hasLetter, hasWord, hasWords, quote, tidy, truncate, withoutControls } from "./text";

table(collapse, [
  ["keeps one space at each end", "\n a \t b  ", " a b "],
  ["replaces a no-break space", "a\u00a0b", "a b"],
  ["replaces the host's delimiters", "a\u00017\u0001b", "a 7 b"],
  ["replaces an icon glyph", "\ue001Save", " Save"],
]);

table(tidy, [
  ["trims", "  a\nb ", "a b"],
  ["accepts null", null, ""],
]);

table(withoutControls, [["keeps line breaks and tabs", "a\u0002\n\tb\ue001", "a\n\tb"]]);

table(hasWord, [
  ["a digit", "7", true],
  ["only symbols", "× …", false],
]);

table(hasLetter, [
  ["another script", "日", true],
  ["only digits", "7.50", false],
]);

table(truncate, [
  ["a text that just fits", "abcd", 4, "abcd"],
  ["the ellipsis counts", "abcde", 4, "abc…"],
  ["a surrogate pair at the cut", "ab😀cd", 4, "ab…"],
]);

table(fold, [["case, spacing and combining accents", " CAFE\u0301  Noir", "café noir"]]);

table(hasWords, [
  ["a whole word", "save draft", "draft", true],
  ["the start of a word", "nigeria", "niger", false],
  ["the end of a number", "order 112", "12", false],
  ["a later occurrence", "nigeria and niger", "niger", true],
  ["next to punctuation", "(draft)", "draft", true],
  ["a script without spaces", "保存する", "保存", true],
]);

table(quote, [["escapes a forged mark", 'see [#3 "Pay"]', String.raw`"see \[#3 \"Pay\"]"`]]);
