import { table } from "../testdata/table";
import {
  differenceOf,
  differOnlyInBadge,
  followsTheClock,
  isCountStep,
  isMoney,
  isSmallStep,
  namesMonth,
  skeletonOf,
} from "./numbers";

table(skeletonOf, [
  ["replaces each number", "Order 12 of 300", "Order0of0"],
  ["drops the scale of a unit", "1.04 GB", "0"],
  ["joins the parts of a time", "1:00:00", "0"],
  ["drops a plural's s", "3 items", "0item"],
  ["drops signs and arrows", "▲ +1.5%", "0"],
]);

table(differenceOf, [
  ["other words", "Alice", "Bob", "words"],
  ["other words and another number", "2 apples", "3 pears", "words"],
  ["only punctuation", "Total 5", "Total: 5", "words"],
  ["a countdown", "Resend in 0:29", "Resend in 0:28", "time"],
  ["a year", "2030", "2031", "date"],
  ["a numeric date", "14/03/2031", "15/03/2031", "date"],
  ["a day of a named month", "14 March", "15 March", "date"],
  ["a number after a word", "Invoice 301", "Invoice 302", "identifier"],
  ["a number after a hash", "#17", "#18", "identifier"],
  ["a number after a word in another node", "301", "302", "Invoice ", "identifier"],
  ["a long bare number", "482913", "482914", "serial"],
  ["a leading zero", "007", "008", "serial"],
  ["a long number with a unit", "48291 views", "48292 views", "quantity"],
  ["a count", "1 item", "2 items", "quantity"],
  ["a price after a word", "Total 9.50", "Total 19.00", "quantity"],
  ["a percentage after a word", "Done 40%", "Done 45%", "quantity"],
]);

table(isSmallStep, [
  ["a step of two from zero", "0", "2", true],
  ["a step of three from zero", "0", "3", false],
  ["a quarter of the value", "100", "125", true],
  ["more than a quarter", "100", "126", false],
  ["across a thousands separator", "999", "1,001", true],
  ["a decimal comma", "10,5", "11", true],
  ["one of two numbers jumps", "1 of 10", "2 of 90", false],
]);

table(isCountStep, [
  ["up by one", "3 likes", "4 likes", true],
  ["down to the singular", "2 likes", "1 like", true],
  ["up by two", "3", "5", false],
  ["too large for a count", "99", "100", false],
  ["money", "$3", "$4", false],
  ["two numbers change", "1 of 2", "2 of 3", false],
  ["the words change too", "3 likes", "4 replies", false],
  ["no change", "3", "3", false],
]);

table(isMoney, [
  ["a currency sign", "€5", true],
  ["a currency code", "5 CHF", true],
  ["two decimals", "4,99", true],
  ["a thousands separator", "4,990", false],
  ["a code without a number", "USD", false],
]);

table(namesMonth, [
  ["English", "due in march", true],
  ["abbreviated", "3 Oct", true],
  ["the browser's language", "3. Dezember", true],
  ["part of a word", "Marching band", false],
]);

table(differOnlyInBadge, [
  ["the count changes", "Inbox (3)", "Inbox (12)", true],
  ["the count goes", "Inbox (3)", "Inbox", true],
  ["the name changes", "Inbox (3)", "Spam (3)", false],
  ["a year is no count", "Dune (1984)", "Dune (2021)", false],
]);

const afternoon = new Date(2031, 2, 14, 15, 30);

table(followsTheClock, [
  ["an age grows by the elapsed time", "2 minutes ago", "5 minutes ago", 180, afternoon, true],
  ["an age starts from just now", "just now", "a minute ago", 30, afternoon, true],
  ["an age grows too much", "2 minutes ago", "20 minutes ago", 60, afternoon, false],
  ["an age shrinks", "5 minutes ago", "2 minutes ago", 180, afternoon, false],
  ["the rest of the text changes", "Ann, 2m ago", "Bob, 3m ago", 60, afternoon, false],
  ["a 24-hour clock", "15:28", "15:30", 120, afternoon, true],
  ["a 12-hour clock", "3:28 PM", "3:30 PM", 120, afternoon, true],
  ["an appointment", "9:00", "9:02", 120, afternoon, false],
  ["no time at all", "Alice", "Alice", 1, afternoon, false],
]);
