import { change } from "../testdata/facts";
import { table } from "../testdata/table";
import { isRotatingText, mayYetTick, ticksByItself } from "./ticking";

/** Returns the fields of a change whose text last changed `age` milliseconds ago, after ticking for five seconds. */
function observed(fields, age = 0) {
  const history = {
    ticks: 0,
    rotations: 0,
    // Getters, so that it does not matter how long after loading a test runs.
    get changedAt() {
      return performance.now() - age;
    },
    get tickingSince() {
      return this.changedAt - 5000;
    },
    ...fields,
  };
  return { histories: [history] };
}

const ticking = observed({ ticks: 3 });

table(ticksByItself, [
  ["a live price", change("$10.00", "$10.05", ticking), 0, true],
  ["a price that changed once", change("$10.00", "$10.05", observed({ ticks: 1 })), 0, false],
  ["a price with no history", change("$10.00", "$10.05"), 0, false],
  ["a badge", change("Inbox (3)", "Inbox (4)"), 0, true],
  ["a title that is only a bracketed number", change("(3)", "(4)", { isTitle: true }), 0, false],
  ["an identifier", change("Build 7", "Build 8", ticking), 0, true],
  ["an identifier in the title", change("Build 7", "Build 8", { ...ticking, isTitle: true }), 0, false],
  ["a date", change("14 March", "15 March", ticking), 0, false],
]);

table(mayYetTick, [
  ["a number that has just changed", change("0:29", "0:28", observed({})), true],
  ["a number that changed long ago", change("0:29", "0:28", observed({}, 10_000)), false],
  ["words", change("Ann", "Bob", observed({})), false],
]);

const rotating = observed({ rotations: 3 });
const headline = change("Rain today", "Markets rise", rotating);

table(isRotatingText, [
  ["a headline alone", headline, [headline], true],
  ["with a counter", headline, [headline, change("3", "4")], true],
  ["with a price", headline, [headline, change("$3", "$4")], false],
  ["with other words", headline, [headline, change("Ann", "Bob")], false],
  ["a title", { ...headline, isTitle: true }, [], false],
  ["too few rotations", change("Rain", "Sun", observed({ rotations: 2 })), [], false],
]);
