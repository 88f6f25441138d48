import { table } from "../testdata/table";
import { differenceFrom } from "./highlight";

const traits = (...list) => new Set(list);
const difference = (has, lacks) => ({ has, lacks });
const white = [traits("white"), traits("white")];

table(differenceFrom, [
  ["no change", traits("day"), traits("day"), white, null],
  ["a class gained", traits(), traits("on"), [traits("on"), traits("on")], difference(["on"], [])],
  ["a class swapped", traits("white"), traits("blue"), white, difference(["blue"], ["white"])],
  ["back among its peers", traits("blue"), traits("white"), white, difference(["blue"], ["white"])],
  ["the only one that is not dimmed", traits("dim"), traits(), [traits("dim")], difference([], ["dim"])],
]);
