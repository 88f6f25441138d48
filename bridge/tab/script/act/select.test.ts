import { table } from "../testdata/table";
import { firstMatching, noOption } from "./select";

const countries = ["Niger", "niger", "Nigeria"];
const exactly = (label) => (each) => each === label;
const ignoringCase = (label) => (each) => each.toLowerCase() === label.toLowerCase();

table(firstMatching, [
  ["an earlier test wins", countries, exactly("Niger"), ignoringCase("Niger"), ["Niger"]],
  ["a later test is the fallback", countries, exactly("NIGER"), ignoringCase("NIGER"), ["Niger", "niger"]],
  ["no match", countries, exactly("Nig"), []],
]);

function hintForMissing(label, labels) {
  return noOption("the select", label, labels).hint;
}

const numbers = Array.from({ length: 27 }, (_, index) => String(index));
const first25 = numbers.slice(0, 25).map((label) => `"${label}"`);

table(hintForMissing, [
  ["no options", "Red", [], "click it and see what it offers"],
  ["a short list is given whole", "Rad", ["Radish", "Leek"], 'choose one of "Radish", "Leek"'],
  ["a long list is narrowed", "Germny", [...numbers, "Germany"], 'choose one of "Germany"'],
  ["a long list with nothing similar is cut", "Red", numbers, `choose one of ${first25.join(", ")} and 2 more`],
]);
