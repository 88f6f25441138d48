import { table } from "../testdata/table";
import { withoutRepetitions } from "./doubled";

const none = () => [];

table(withoutRepetitions, [
  ["a word", "Delete Delete", none, "Delete"],
  ["the later spelling stays", "delete Delete file", none, "Delete file"],
  ["a phrase", "Add to cart Add to cart", none, "Add to cart"],
  ["two repetitions", "down down Europe Europe", none, "down Europe"],
  ["a repetition that the page states", "Bora Bora", () => ["Visit Bora Bora"], "Bora Bora"],
  ["part of a word", "Add Address", none, "Add Address"],
  ["numbers", "Row 1 1", none, "Row 1 1"],
]);
