// Pairs a record's old facts (its texts and field values, see record/facts.ts) with its current facts, as a diff does.

import type { Fact } from "../record/facts";
import { skeletonOf } from "./numbers";

/** One position in a record. An added fact has no `was`, and a removed fact has no `now`. */
export interface Pair {
  was?: Fact | undefined;
  now?: Fact | undefined;
}

type Test = (was: Fact, now: Fact) => boolean;

/** The tests for two facts being the same one, strongest first. */
const TESTS: Test[] = [
  (was, now) => was.el === now.el && was.text === now.text,
  (was, now) => was.el === now.el,
  (was, now) => was.text === now.text,
  (was, now) => skeletonOf(was.text) === skeletonOf(now.text),
];

/** Returns the index pairs of the longest order-preserving sequence of facts that pass `test`. */
function longestCommonSubsequence(before: Fact[], after: Fact[], test: Test): [number, number][] {
  const width = after.length + 1;
  const lengths = new Uint16Array((before.length + 1) * width);
  const lengthFrom = (i: number, j: number): number => lengths[i * width + j] ?? 0;
  const passes = (i: number, j: number): boolean => test(before[i] as Fact, after[j] as Fact);
  for (let i = before.length - 1; i >= 0; i--) {
    for (let j = after.length - 1; j >= 0; j--) {
      lengths[i * width + j] = passes(i, j)
        ? lengthFrom(i + 1, j + 1) + 1
        : Math.max(lengthFrom(i + 1, j), lengthFrom(i, j + 1));
    }
  }
  const positions: [number, number][] = [];
  for (let i = 0, j = 0; i < before.length && j < after.length;) {
    if (passes(i, j)) {
      positions.push([i, j]);
      i++;
      j++;
    } else if (lengthFrom(i + 1, j) >= lengthFrom(i, j + 1)) {
      i++;
    } else {
      j++;
    }
  }
  return positions;
}

function pairInOrder(before: Fact[], after: Fact[]): Pair[] {
  return Array.from({ length: Math.max(before.length, after.length) }, (_, index) => ({
    was: before[index],
    now: after[index],
  }));
}

/** Reports whether two lists of facts were rendered from the same template, so that they can be paired by position. */
function haveSameLayout(before: Fact[], after: Fact[]): boolean {
  const sameSlot = (was: Fact, index: number): boolean => {
    const now = after[index]?.el;
    if (now === was.el) return true;
    return !was.el.isConnected && now?.localName === was.el.localName && now.className === was.el.className;
  };
  return before.length === after.length && before.every(sameSlot);
}

/** Pairs the facts that pass the first test, then aligns the gaps between them with the weaker tests. */
function alignBy(tests: Test[], before: Fact[], after: Fact[]): Pair[] {
  const [test, ...weaker] = tests;
  if (!test || before.length === 0 || after.length === 0 || haveSameLayout(before, after)) {
    return pairInOrder(before, after);
  }
  const pairs: Pair[] = [];
  let beforeIndex = 0;
  let afterIndex = 0;
  for (const [i, j] of longestCommonSubsequence(before, after, test)) {
    pairs.push(...alignBy(weaker, before.slice(beforeIndex, i), after.slice(afterIndex, j)), {
      was: before[i],
      now: after[j],
    });
    beforeIndex = i + 1;
    afterIndex = j + 1;
  }
  return [...pairs, ...alignBy(weaker, before.slice(beforeIndex), after.slice(afterIndex))];
}

/** Pairs old facts with current ones. Every fact appears in exactly one pair, in order. */
export function align(before: Fact[], after: Fact[]): Pair[] {
  return alignBy(TESTS, before, after);
}
