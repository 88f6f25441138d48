// Pairs the facts that a record had with those that it has now.

import type { Fact } from "../record/facts";
import { skeletonOf } from "./numbers";

/** One place in a record. A fact that came has no `was`, and one that went has no `now`. */
export interface Pair {
  was?: Fact | undefined;
  now?: Fact | undefined;
}

type Test = (was: Fact, now: Fact) => boolean;

/** The reasons to take two facts for one, the strongest first. */
const TESTS: Test[] = [
  (was, now) => was.el === now.el && was.text === now.text,
  (was, now) => was.el === now.el,
  (was, now) => was.text === now.text,
  (was, now) => skeletonOf(was.text) === skeletonOf(now.text),
];

/** Returns the positions of the longest run of pairs that pass a test and keep their order. */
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
    if (passes(i, j)) positions.push([i++, j++]);
    else if (lengthFrom(i + 1, j) >= lengthFrom(i, j + 1)) i++;
    else j++;
  }
  return positions;
}

function pairInOrder(before: Fact[], after: Fact[]): Pair[] {
  return Array.from({ length: Math.max(before.length, after.length) }, (_, index) => ({
    was: before[index],
    now: after[index],
  }));
}

/** Reports whether two lists of facts come from one template, so that each place has kept its purpose. */
function haveOneShape(before: Fact[], after: Fact[]): boolean {
  const sameSlot = (was: Fact, index: number): boolean => {
    const now = after[index]?.el;
    return (
      now === was.el ||
      (!was.el.isConnected && now?.localName === was.el.localName && now.className === was.el.className)
    );
  };
  return before.length === after.length && before.every(sameSlot);
}

function alignBy(tests: Test[], before: Fact[], after: Fact[]): Pair[] {
  const [test, ...weaker] = tests;
  if (!test || before.length === 0 || after.length === 0 || haveOneShape(before, after))
    return pairInOrder(before, after);
  const pairs: Pair[] = [];
  let from = 0;
  let to = 0;
  for (const [i, j] of longestCommonSubsequence(before, after, test)) {
    pairs.push(...alignBy(weaker, before.slice(from, i), after.slice(to, j)), { was: before[i], now: after[j] });
    from = i + 1;
    to = j + 1;
  }
  return [...pairs, ...alignBy(weaker, before.slice(from), after.slice(to))];
}

export function align(before: Fact[], after: Fact[]): Pair[] {
  return alignBy(TESTS, before, after);
}
