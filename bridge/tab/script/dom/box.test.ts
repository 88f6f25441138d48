import { table } from "../testdata/table";
import { area, intersect, overlaps, pointIn, within } from "./box";

const box = (left, top, right, bottom) => ({ left, top, right, bottom });
const square = box(0, 0, 10, 10);

table(intersect, [["a corner", square, box(5, 6, 20, 20), box(5, 6, 10, 10)]]);

table(overlaps, [
  ["by two pixels", square, box(8, 0, 20, 10), true],
  ["by one pixel", square, box(9, 0, 20, 10), false],
  ["apart vertically", square, box(0, 20, 10, 30), false],
]);

table(within, [
  ["a pixel outside", box(-1, -1, 11, 11), square, true],
  ["two pixels outside", box(0, 0, 10, 12), square, false],
]);

table(area, [
  ["an ordinary box", box(1, 1, 4, 6), 15],
  ["an empty intersection", box(10, 10, 5, 5), 0],
]);

table(pointIn, [["fractions of each side", box(10, 20, 30, 60), 0.5, 0.25, { x: 20, y: 30 }]]);
