import { table } from "../testdata/table";
import { boundsOfShape } from "./imagemap";

const box = (left, top, right, bottom) => ({ left, top, right, bottom });

table(boundsOfShape, [
  ["a rectangle is the default shape", "", "10,20,30,40", box(10, 20, 30, 40)],
  ["swapped corners", "RECT", "30, 40, 10, 20", box(10, 20, 30, 40)],
  ["a circle", "circle", "50 60 10", box(40, 50, 60, 70)],
  ["a polygon with a spare number", "poly", "0,5,20,0,10,30,99", box(0, 0, 20, 30)],
  ["the whole image", "default", "", box(0, 0, Infinity, Infinity)],
  ["too few coordinates", "rect", "1,2,3", null],
  ["a circle without a radius", "circle", "5,5", null],
]);
