import { table } from "../testdata/table";
import { clockTime } from "./content";

table(clockTime, [
  ["under a minute", 7.9, "0:07"],
  ["minutes", 605, "10:05"],
  ["hours", 3665, "1:01:05"],
]);
