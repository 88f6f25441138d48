import { table } from "../testdata/table";
import { parseDates, parseSegment } from "./datetext";
import { unitsOf } from "./dateunits";
import { vocabularyOf } from "./datewords";

const words = vocabularyOf(["de"]);

/** Returns the numbers for the segments in their order, or the reason why the text does not suit them. */
function parsed(text, fieldUnits) {
  const units = fieldUnits.split(" ");
  try {
    const values = parseDates(text, units, words);
    return values.map((parts) => units.map((unit) => parts[unit] ?? "-").join(" ")).join(" to ");
  } catch (error) {
    return error.message;
  }
}

const american = "month day year";
const european = "day month year";
const clock12 = "hour minute period";

table(parsed, [
  ["ISO", "2031-03-04", american, "3 4 2031"],
  ["ISO in another order", "2031-03-04", european, "4 3 2031"],
  ["as shown", "3/4/2031", american, "3 4 2031"],
  ["as shown, in another order", "3.4.2031", european, "3 4 2031"],
  ["digits only", "03042031", american, "3 4 2031"],
  ["a month's name", "4 March 2031", american, "3 4 2031"],
  ["the page's language", "Dienstag, 4. März 2031", european, "4 3 2031"],
  ["other digits", "٤/٣/٢٠٣١", european, "4 3 2031"],
  ["a month and a year", "2031-03", "month year", "3 2031"],
  ["the evening", "18:30", clock12, "6 30 1"],
  ["midnight", "00:05", clock12, "12 5 0"],
  ["noon", "12:05", clock12, "12 5 1"],
  ["a period", "12:05 a.m.", "hour minute", "0 5"],
  ["a full hour", "6pm", clock12, "6 0 1"],
  ["seconds start at zero", "18:30", "hour minute second", "18 30 0"],
  ["a date and a time", "2031-03-04T18:30:00", `${american} ${clock12}`, "3 4 2031 6 30 1"],
  ["only the date", "2031-03-04", `${american} hour minute`, "3 4 2031 - -"],
  ["an ISO range", "2031-03-04/2031-03-20", american, "3 4 2031 to 3 20 2031"],
  ["a range as shown", "3/4/2031-3/20/2031", american, "3 4 2031 to 3 20 2031"],
  ["a range of times", "9:00 AM – 5:30 PM", clock12, "9 0 0 to 5 30 1"],
  ["the wrong order", "14/3/2031", american, "there is no month 14"],
  ["a day too many", "2031-02-29", american, "that month has 28 days"],
  ["half a date", "3/2031", american, "the day is missing"],
  ["a time for a date", "2031-03-04T18:30", american, "the field has no hour"],
  ["a zone", "2031-03-04T18:30Z", `${american} hour minute`, "the field takes a local time, without a zone"],
  ["an unknown period", "6:30 abends", clock12, '"abends" is not known as a part of a time'],
  ["words", "tomorrow", american, "it is no date or time"],
]);

table(parseSegment, [
  ["digits", "03", "month", words, 3],
  ["a name", "Okt.", "month", words, 10],
  ["a period", "PM", "period", words, 1],
  ["a whole date", "2031-03-04", "month", words, null],
]);

function units(...segments) {
  const facts = segments.map(([name, max, text = ""]) => ({ name, max, text }));
  return unitsOf(facts, words).join(" ");
}

table(units, [
  ["by name", ["Tag, Geburtstag", null], ["Monat, Geburtstag", null], ["Jahr", null], european],
  ["the first word counts", ["Hours of the day", null], ["Minutes of the day", null], "hour minute"],
  ["by range", ["", 12], ["", 31], ["", 9999], ["", 12], ["", 59], ["", 59], `${american} hour minute second`],
  ["a period that comes first", ["", 1], ["", 12], ["", 59], "period hour minute"],
  ["a weekday follows from the date", ["Week day", 7, "Tue"], ["Day", 31], " day"],
]);
