// What each piece of text has been seen to do: when it last changed, whether an input caused that, and whether it
// ticks by itself. A page that draws a part anew replaces the nodes, so a new node inherits from the one in its place.

import { tidy } from "../dom/text";
import { isElement, isText } from "../dom/tree";
import { currentCause, type Input, latestInput } from "./inputs";
import { isSmallStep, skeletonOf } from "./numbers";

export interface TextHistory {
  changedAt: number;
  cause: Input | undefined;
  /** The latest entry that it has changed for, also if it has changed again since. */
  answeredEntry?: Input | undefined;
  /** The evidence that its numbers change by themselves. It starts again whenever its words change. */
  ticks: number;
  /** When its numbers began to tick, and when the latest tick was counted. */
  tickingSince: number;
  countedAt: number;
  /** How often its words have changed by themselves. */
  rotations: number;
  /** Whether its latest text stood elsewhere before, as when the rows of a list move up. */
  moved: boolean;
}

const TICKS_OF_A_TICKER = 2;
/** A jump may be another record's number, so it takes more jumps than small steps to make a ticker. */
const WEIGHT_OF_A_JUMP = 0.5;
const ROTATIONS_OF_A_TICKER = 3;
/** Changes that follow each other faster than this are one change in several steps. */
const SHORTEST_TICK_MS = 90;
/** A number that counts up to its new value is done within this time. A ticker goes on. */
const LONGEST_ANIMATION_MS = 1500;
/** A text that changes again within this time may turn out to be a clock. */
const LONGEST_AWAITED_TICK_MS = 2600;
const ADDITIONS_OF_A_FEED = 2;
/** Pages that redraw thousands of nodes at once must not be slowed down. */
const MOST_NODES_PER_BATCH = 4000;

const histories = new WeakMap<Node, TextHistory>();
/** How often each element has gained an item by itself. */
const additions = new WeakMap<Node, number>();

interface Replacement {
  node: Text;
  before: string;
  history: TextHistory | undefined;
}

/** A change that follows no input is the page's own. So is a second change after one input. */
function isUnprompted(old: TextHistory | undefined, cause: Input | undefined): boolean {
  return !cause || (old !== undefined && old.changedAt > (latestInput()?.at ?? 0));
}

function newHistory(now: number, cause: Input | undefined): TextHistory {
  return { changedAt: now, cause, ticks: 0, tickingSince: now, countedAt: -Infinity, rotations: 0, moved: false };
}

function noteReplacement(
  { node, before, history: old }: Replacement,
  now: number,
  cause: Input | undefined,
  moved: boolean,
): void {
  const history = { ...(old ?? newHistory(now, cause)), changedAt: now, cause, moved };
  if (cause?.kind === "entry") history.answeredEntry = cause;
  const counts = isUnprompted(old, cause) && now - history.countedAt >= SHORTEST_TICK_MS;
  const keepsItsWords = skeletonOf(before) === skeletonOf(node.data);
  if (!keepsItsWords) history.ticks = 0;
  if (history.ticks === 0) history.tickingSince = now;
  if (counts) {
    history.countedAt = now;
    if (keepsItsWords) history.ticks += isSmallStep(before, node.data) ? 1 : WEIGHT_OF_A_JUMP;
    else history.rotations++;
  }
  histories.set(node, history);
}

/** One batch of mutations. */
class Batch {
  readonly #now = performance.now();
  readonly #cause = currentCause();
  readonly #replacements: Replacement[] = [];
  /** The texts that have left their places. */
  readonly #departed = new Set<string>();
  #nodesLeft = MOST_NODES_PER_BATCH;

  #textsIn(nodes: Iterable<Node>): Text[] {
    const texts: Text[] = [];
    const visit = (node: Node): void => {
      if (--this.#nodesLeft < 0) return;
      if (isText(node) && node.data.trim()) texts.push(node);
      for (let child = node.firstChild; child && this.#nodesLeft > 0; child = child.nextSibling) visit(child);
    };
    for (const node of nodes) visit(node);
    return texts;
  }

  edit(node: Text, before: string): void {
    if (before !== node.data) this.#replacements.push({ node, before, history: histories.get(node) });
  }

  replaceChildren(parent: Node, removed: Set<Node>, added: Set<Node>): void {
    const arrived = [...added].filter((node) => !removed.has(node) && node.parentNode === parent);
    const oldTexts = this.#textsIn([...removed].filter((node) => !added.has(node)));
    if (arrived.length === 0) {
      for (const old of oldTexts) this.#departed.add(tidy(old.data));
      return;
    }
    const newTexts = this.#textsIn(arrived);
    if (oldTexts.length === newTexts.length) this.#pairByPosition(oldTexts, newTexts);
    else this.#pairByText(oldTexts, newTexts);
    if (!this.#cause && newTexts.length > 0 && hasGainedAnItem(parent, arrived))
      additions.set(parent, (additions.get(parent) ?? 0) + 1);
    const keepsSomeChildren = arrived.length < parent.childNodes.length;
    const keepsSomeTexts = (): boolean =>
      newTexts.some((text) => oldTexts.slice(0, 3).some((old) => old.data === text.data));
    if (additions.has(parent) && !keepsSomeChildren && !keepsSomeTexts()) additions.delete(parent);
  }

  #pairByPosition(oldTexts: Text[], newTexts: Text[]): void {
    for (const [index, node] of newTexts.entries()) {
      const old = oldTexts[index] ?? node;
      const history = histories.get(old);
      if (old.data !== node.data) this.#replacements.push({ node, before: old.data, history });
      else if (history) histories.set(node, history);
    }
  }

  #pairByText(oldTexts: Text[], newTexts: Text[]): void {
    const byText = new Map(oldTexts.map((old) => [old.data, old]));
    for (const node of newTexts) {
      const old = byText.get(node.data);
      const history = old ? histories.get(old) : newHistory(this.#now, this.#cause);
      if (history) histories.set(node, history);
    }
  }

  /** Texts that have only moved to each other's places do not tick. They show that the list around them is a feed. */
  finish(): void {
    const oldTexts = new Set(this.#replacements.map(({ before }) => tidy(before)));
    const moved = new Set(
      this.#replacements.filter(({ node }) => node.data.trim().length > 2 && oldTexts.has(tidy(node.data))),
    );
    const isShift = moved.size > 2 || (moved.size === 2 && this.#replacements.length > 2);
    for (const replacement of this.#replacements) {
      const hasMoved = moved.has(replacement) || this.#departed.has(tidy(replacement.node.data));
      if (isShift && hasMoved) histories.set(replacement.node, { ...newHistory(this.#now, this.#cause), moved: true });
      else noteReplacement(replacement, this.#now, this.#cause, hasMoved);
    }
    const list = isShift && !this.#cause ? commonAncestor([...moved].map(({ node }) => node)) : null;
    if (list) additions.set(list, ADDITIONS_OF_A_FEED);
  }
}

/** Reports whether a new element has joined others of its kind at either end of its parent. */
function hasGainedAnItem(parent: Node, arrived: Node[]): boolean {
  const item = arrived.find(isElement);
  if (!item || !isElement(parent) || parent === document.body) return false;
  const neighbour = parent.firstElementChild === item ? item.nextElementSibling : item.previousElementSibling;
  return (
    neighbour !== null &&
    !arrived.includes(neighbour) &&
    neighbour.localName === item.localName &&
    neighbour.className === item.className
  );
}

function commonAncestor(nodes: Node[]): Element | null {
  let ancestor = nodes[0]?.parentElement ?? null;
  for (const node of nodes) {
    while (ancestor && !ancestor.contains(node)) ancestor = ancestor.parentElement;
  }
  return ancestor;
}

export function noteTextChanges(records: MutationRecord[]): void {
  const edits = new Map<Text, string>();
  const children = new Map<Node, { removed: Set<Node>; added: Set<Node> }>();
  for (const { type, target, oldValue, addedNodes, removedNodes } of records) {
    if (type === "characterData" && isText(target) && !edits.has(target)) edits.set(target, oldValue ?? "");
    if (type !== "childList") continue;
    const change = children.get(target) ?? { removed: new Set(), added: new Set() };
    for (const node of removedNodes) change.removed.add(node);
    for (const node of addedNodes) change.added.add(node);
    children.set(target, change);
  }
  if (edits.size + children.size === 0) return;
  const batch = new Batch();
  for (const [node, before] of edits) batch.edit(node, before);
  const arrivals = new Set([...children.values()].flatMap(({ added }) => [...added]));
  for (const [parent, { removed, added }] of children) {
    // What is put into a new element is already counted with that element.
    if (!isInside(parent, arrivals)) batch.replaceChildren(parent, removed, added);
  }
  batch.finish();
}

function isInside(node: Node, ancestors: Set<Node>): boolean {
  for (let above: Node | null = node; above; above = above.parentNode) {
    if (ancestors.has(above)) return true;
  }
  return false;
}

/** Returns the histories of the texts in `el` that have changed since a moment. With `deep`, its descendants' texts count too. */
export function changesSince(el: Element, moment: number, deep: boolean): TextHistory[] {
  return [...el.childNodes].flatMap((child) => {
    if (isElement(child)) return deep ? changesSince(child, moment, deep) : [];
    const history = histories.get(child);
    return history && history.changedAt >= moment ? [history] : [];
  });
}

/** Reports whether a text's numbers have been seen to change by themselves again and again. */
export function isTicking({ ticks, tickingSince, changedAt }: TextHistory): boolean {
  const span = changedAt - tickingSince;
  const isStillGoing = performance.now() - changedAt < (2 * span) / Math.max(1, ticks - 1);
  return ticks >= TICKS_OF_A_TICKER && (span > LONGEST_ANIMATION_MS || isStillGoing);
}

/** Reports whether a text has changed so recently that its next tick, if it is a ticker, is still to come. */
export function mayBeginToTick({ changedAt }: TextHistory): boolean {
  return performance.now() - changedAt < LONGEST_AWAITED_TICK_MS;
}

/** Reports whether a text's words have been seen to change by themselves again and again. */
export function isRotating({ rotations }: TextHistory): boolean {
  return rotations >= ROTATIONS_OF_A_TICKER;
}

/** Reports whether `el` is a list that has been seen to gain items by itself. */
export function isFeed(el: Element): boolean {
  return (additions.get(el) ?? 0) >= ADDITIONS_OF_A_FEED;
}
