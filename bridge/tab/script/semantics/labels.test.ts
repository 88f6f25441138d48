import { table } from "../testdata/table";
import { placementOf } from "./labels";

const box = (left, top, right, bottom) => ({ left, top, right, bottom });
const field = box(500, 100, 800, 140);

table(placementOf, [
  ["floating at the start", box(510, 110, 560, 130), field, false, "over"],
  ["a unit at the end", box(760, 110, 790, 130), field, false, "apart"],
  ["the start is on the right in Arabic", box(740, 110, 790, 130), field, true, "over"],
  ["in the column to the left", box(300, 110, 360, 130), field, false, "beside"],
  ["across the page", box(0, 110, 60, 130), field, false, "apart"],
  ["above", box(500, 70, 560, 90), field, false, "above"],
  ["far above", box(500, 0, 560, 20), field, false, "apart"],
  ["below", box(500, 145, 560, 165), field, false, "apart"],
]);
