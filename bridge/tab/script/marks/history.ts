// Keeps a history for each text node: when it last changed, which input caused that, and whether it changes by itself.
// When a page re-renders a part, each new node inherits the history of the node that it replaces.

import { tidy } from "../dom/text";
import { isElement, isText } from "../dom/tree";
import { currentCause, type Input, latestInput } from "./inputs";
import { isSmallStep, skeletonOf } from "./numbers";

export interface TextHistory {
  changedAt: number;
  cause: Input | undefined;
  /** The latest edit that made the text change, even if the text has changed again since. */
  lastEdit?: Input | undefined;
  /** A weighted count of the times that its numbers changed by themselves. It resets when its words change. */
  ticks: number;
  /** When its numbers began to tick, and when the latest tick was counted. */
  tickingSince: number;
  countedAt: number;
  /** How often its words have changed by themselves. */
  rotations: number;
  /** Whether its current text was in another node before, as when the rows of a list move up. */
  moved: boolean;
}

const MIN_TICKS = 2;
/** A large jump may be another record's number, so it counts as less of a tick than a small step does. */
const JUMP_WEIGHT = 0.5;
const MIN_ROTATIONS = 3;
/** Changes closer together than this count as one change. */
const MIN_TICK_INTERVAL_MS = 90;
/** A number that is animated up to its new value stops within this time. A number that ticks goes on. */
const MAX_ANIMATION_MS = 1500;
/** How long to wait for a second change before concluding that a text does not tick. */
const MAX_TICK_INTERVAL_MS = 2600;
const MIN_FEED_ADDITIONS = 2;
/** Limits the work done for a page that re-renders thousands of nodes at once. */
const MAX_NODES_PER_BATCH = 4000;

const histories = new WeakMap<Node, TextHistory>();
/** How often each element has gained a list item with no input to cause it. */
const additions = new WeakMap<Node, number>();

/** A text node with new text, together with the text and the history that were in its place. */
interface Replacement {
  node: Text;
  before: string;
  history: TextHistory | undefined;
}

/**
 * Reports whether the page changed a text by itself: either no input caused the change, or the text has already changed
 * once since the latest input.
 */
function isUnprompted(old: TextHistory | undefined, cause: Input | undefined): boolean {
  return !cause || (old !== undefined && old.changedAt > (latestInput()?.at ?? 0));
}

function newHistory(now: number, cause: Input | undefined): TextHistory {
  return { changedAt: now, cause, ticks: 0, tickingSince: now, countedAt: -Infinity, rotations: 0, moved: false };
}

/** Updates a node's history for one change of its text. */
function noteReplacement(replacement: Replacement, now: number, cause: Input | undefined, moved: boolean): void {
  const { node, before, history: old } = replacement;
  const history = { ...(old ?? newHistory(now, cause)), changedAt: now, cause, moved };
  if (cause?.kind === "edit") history.lastEdit = cause;
  const isSpontaneous = isUnprompted(old, cause) && now - history.countedAt >= MIN_TICK_INTERVAL_MS;
  const hasSameWords = skeletonOf(before) === skeletonOf(node.data);
  if (!hasSameWords) history.ticks = 0;
  if (history.ticks === 0) history.tickingSince = now;
  if (isSpontaneous) {
    history.countedAt = now;
    if (hasSameWords) history.ticks += isSmallStep(before, node.data) ? 1 : JUMP_WEIGHT;
    else history.rotations++;
  }
  histories.set(node, history);
}

/** Collects the text changes in one batch of mutations. `finish` writes them to the histories. */
class Batch {
  readonly #now = performance.now();
  readonly #cause = currentCause();
  readonly #replacements: Replacement[] = [];
  /** The texts that were removed with nothing added in their place. */
  readonly #removedTexts = new Set<string>();
  #nodesLeft = MAX_NODES_PER_BATCH;

  /** Returns the non-blank text nodes in `nodes`, as far as the batch's budget allows. */
  #textsIn(nodes: Iterable<Node>): Text[] {
    const texts: Text[] = [];
    const visit = (node: Node): void => {
      this.#nodesLeft--;
      if (this.#nodesLeft < 0) return;
      if (isText(node) && node.data.trim()) texts.push(node);
      for (let child = node.firstChild; child && this.#nodesLeft > 0; child = child.nextSibling) visit(child);
    };
    for (const node of nodes) visit(node);
    return texts;
  }

  edit(node: Text, before: string): void {
    if (before !== node.data) this.#replacements.push({ node, before, history: histories.get(node) });
  }

  /** Pairs the texts of removed children with those of added ones, and tracks whether `parent` is a feed. */
  replaceChildren(parent: Node, removed: Set<Node>, added: Set<Node>): void {
    const arrived = [...added].filter((node) => !removed.has(node) && node.parentNode === parent);
    const oldTexts = this.#textsIn([...removed].filter((node) => !added.has(node)));
    if (arrived.length === 0) {
      for (const old of oldTexts) this.#removedTexts.add(tidy(old.data));
      return;
    }
    const newTexts = this.#textsIn(arrived);
    if (oldTexts.length === newTexts.length) this.#pairByPosition(oldTexts, newTexts);
    else this.#pairByText(oldTexts, newTexts);
    if (!this.#cause && newTexts.length > 0 && hasGainedAnItem(parent, arrived)) {
      additions.set(parent, (additions.get(parent) ?? 0) + 1);
    }
    const keepsSomeChildren = arrived.length < parent.childNodes.length;
    // Only the first three old texts are looked for among the new texts.
    const keepsSomeTexts = (): boolean =>
      newTexts.some((text) => oldTexts.slice(0, 3).some((old) => old.data === text.data));
    // A list whose whole content has been replaced is no longer known to be a feed.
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

  /**
   * Writes the histories. Texts that have only shifted into each other's places do not count as ticks. A shift with no
   * input shows that the list around them is a feed.
   */
  finish(): void {
    const oldTexts = new Set(this.#replacements.map(({ before }) => tidy(before)));
    const moved = new Set(
      // A text of one or two characters may equal another's old text by chance, so it does not count as moved.
      this.#replacements.filter(({ node }) => node.data.trim().length > 2 && oldTexts.has(tidy(node.data))),
    );
    // A shift takes three moved texts, or two together with another change. Two texts that only swap are no shift.
    const isShift = moved.size > 2 || (moved.size === 2 && this.#replacements.length > 2);
    for (const replacement of this.#replacements) {
      const hasMoved = moved.has(replacement) || this.#removedTexts.has(tidy(replacement.node.data));
      if (isShift && hasMoved) histories.set(replacement.node, { ...newHistory(this.#now, this.#cause), moved: true });
      else noteReplacement(replacement, this.#now, this.#cause, hasMoved);
    }
    const list = isShift && !this.#cause ? commonAncestor([...moved].map(({ node }) => node)) : null;
    if (list) additions.set(list, MIN_FEED_ADDITIONS);
  }
}

/** Reports whether a new element has been added next to an existing sibling with the same tag and class. */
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

/** Updates the histories from a MutationObserver's records. */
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
    // Children added to a new element are already counted with that element.
    if (!hasAncestorIn(parent, arrivals)) batch.replaceChildren(parent, removed, added);
  }
  batch.finish();
}

function hasAncestorIn(node: Node, ancestors: Set<Node>): boolean {
  for (let ancestor: Node | null = node; ancestor; ancestor = ancestor.parentNode) {
    if (ancestors.has(ancestor)) return true;
  }
  return false;
}

/**
 * Returns the histories of the text nodes in `el` that changed at or after `since`. If `deep` is set, the text nodes of
 * its descendants are included.
 */
export function changesSince(el: Element, since: number, deep: boolean): TextHistory[] {
  return [...el.childNodes].flatMap((child) => {
    if (isElement(child)) return deep ? changesSince(child, since, deep) : [];
    const history = histories.get(child);
    return history && history.changedAt >= since ? [history] : [];
  });
}

/**
 * Reports whether a text's numbers have repeatedly changed by themselves. To rule out a number that was only animated
 * to a new value, the changes must have outlasted MAX_ANIMATION_MS or still be going on.
 */
export function isTicking({ ticks, tickingSince, changedAt }: TextHistory): boolean {
  const span = changedAt - tickingSince;
  // Twice the average time between ticks.
  const twoIntervals = (2 * span) / Math.max(1, ticks - 1);
  const isStillGoing = performance.now() - changedAt < twoIntervals;
  return ticks >= MIN_TICKS && (span > MAX_ANIMATION_MS || isStillGoing);
}

/** Reports whether a text changed so recently that its next tick, if it ticks, is still to come. */
export function mayBeginToTick({ changedAt }: TextHistory): boolean {
  return performance.now() - changedAt < MAX_TICK_INTERVAL_MS;
}

/** Reports whether a text's words have repeatedly changed by themselves. */
export function isRotating({ rotations }: TextHistory): boolean {
  return rotations >= MIN_ROTATIONS;
}

/** Reports whether `el` is a feed: a list that has repeatedly gained items by itself. */
export function isFeed(el: Element): boolean {
  return (additions.get(el) ?? 0) >= MIN_FEED_ADDITIONS;
}
