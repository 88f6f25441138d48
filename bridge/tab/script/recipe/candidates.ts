// Describes controls for recipes. When a step is recorded, snapshotControl describes its control and the control's
// look-alikes. When the step is replayed, `candidates` lists the controls that it may mean. The host does the matching.

import { queryAll } from "../dom/query";
import { fold, hasWords } from "../dom/text";
import { closest, frameIds, isPageRoot, parentOf, seenRoots, isText } from "../dom/tree";
import { refOf, shortMarkOf, withRefs } from "../marks/refs";
import { rowsOf } from "../record/rows";
import { namesAround } from "../record/surroundings";
import { type Item, itemAt } from "../semantics/items";
import { namesOf } from "../semantics/naming";
import { CONTROLS, FIELDS, roleOf, TOGGLES } from "../semantics/roles";
import { collectItems } from "../view/collect";
import { type Control, controlOf, isBehindDialog } from "../view/control";
import { boundsForText, cannotBeNamed } from "../view/prune";
import { holdersOf, inScope } from "../view/scope";
import { controlFor, supportsVerb } from "../view/search";
import { labelsOf } from "../semantics/names";

/** What a recipe stores about a control. */
export interface ControlSnapshot {
  own: Control;
  /** The other controls with the same name. */
  twins: Control[];
  /** The names of the controls near it. */
  others: string[];
}

const MAX_LOOK_ALIKES = 20;
const MAX_OTHERS = 40;
const MAX_CANDIDATES = 400;

/** Reports whether a field has one label, whose own text is no part of a name. */
function hasOtherLabel(field: Element, foldedName: string): boolean {
  const [label, second] = labelsOf(field);
  const start = label && !second && label.firstChild && isText(label.firstChild) ? fold(label.firstChild.data) : "";
  return start !== "" && !foldedName.includes(start) && label?.checkVisibility() === true;
}

/**
 * Returns the elements that may have an item's name. This runs for every action, so it compares raw text and computes
 * no accessible names.
 */
function possibleLookAlikes({ el, role, name }: Item): Element[] {
  const isField = FIELDS.has(role) || TOGGLES.has(role);
  const selector = `${CSS.escape(el.localName)},${isField ? "input,select,textarea" : "a,button,input"},[role]`;
  const foldedName = fold(name);
  const foldedText = fold(el.textContent);
  const isUnrelated = cannotBeNamed(name);
  const isNamedByLabel = isField && !hasOtherLabel(el, foldedName);
  const mayHaveName = (other: Element): boolean => {
    if (other.hasAttribute("aria-label") || other.hasAttribute("aria-labelledby")) return true;
    if (isNamedByLabel && hasOtherLabel(other, foldedName)) return false;
    if (other.localName === "input") return !isUnrelated(other);
    if (isField) return other.matches("select,textarea") || roleOf(other) === role;
    // Rule out an element that is much larger: one with over 2 more children, or whose text length differs by 200.
    const text = other.childElementCount <= el.childElementCount + 2 ? other.textContent : "";
    if (Math.abs(text.trim().length - foldedText.length) >= 200) return false;
    // Short, tidy text can skip the cost of fold.
    const folded = text.length < 40 && !/\s\s/.test(text) ? text.trim().toLowerCase() : fold(text);
    return folded === foldedName || folded === foldedText;
  };
  return seenRoots()
    .flatMap((root) => [...root.querySelectorAll(selector)])
    .filter((other) => other !== el && mayHaveName(other) && !other.contains(el) && !el.contains(other));
}

/**
 * Moves to the front the elements whose rows have the first text of the item's row. They are the easiest to confuse
 * with it.
 */
function similarRowsFirst(elements: Element[], item: Item): Element[] {
  const [row, rowElement] = rowsOf(item)[0] ?? [];
  if (!row || !rowElement) return elements;
  const title = (row.names[0] ?? row.texts[0] ?? "").split("…")[0] ?? "";
  const rowSelector = rowElement.localName === "div" ? "div:has(> * ~ *)" : rowElement.localName;
  const similar = elements.filter((other) => other.closest(rowSelector)?.textContent.includes(title) ?? true);
  return [...new Set([...similar, ...elements])];
}

/** Returns the other controls that have an item's name. */
function lookAlikesOf(item: Item): Item[] {
  const possible = possibleLookAlikes(item);
  const ordered = possible.length > MAX_LOOK_ALIKES ? similarRowsFirst(possible, item) : possible;
  const name = fold(item.name);
  const lookAlikes: Item[] = [];
  for (const el of ordered.slice(0, MAX_LOOK_ALIKES * 10)) {
    const other = itemAt(el);
    if (!other || fold(other.name) !== name) continue;
    if (CONTROLS.has(other.role) || other.role === item.role) lookAlikes.push(other);
    if (lookAlikes.length === MAX_LOOK_ALIKES) break;
  }
  return lookAlikes;
}

export function snapshotControl(item: Item): ControlSnapshot {
  return {
    own: controlOf(item),
    twins: lookAlikesOf(item).map((twin) => controlOf(twin)),
    others: namesAround(item, MAX_OTHERS),
  };
}

export interface CandidateQuery {
  /** The acceptable names, or null for any name. */
  names: string[] | null;
  roles: string[] | null;
  /** Words from the control's row, used to narrow down a long list. */
  clues: string[] | null;
  selector: string;
  within: string;
  verb: string;
  /** Whether the control may be in a frame. */
  framed: boolean;
}

/**
 * Returns the parts of the page that have a text node with all of the clues. Each part is a row of a list with more
 * than MAX_LOOK_ALIKES rows, or else the whole page.
 */
function partsWith(clues: string[]): Element[] {
  const parts = new Set<Element>();
  const walker = document.createTreeWalker(document.documentElement, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    const text = (node.nodeValue ?? "").toLowerCase();
    if (!clues.every((clue) => hasWords(text, clue))) continue;
    const row = closest(
      node.parentElement,
      (el) => (el.parentElement?.childElementCount ?? Infinity) > MAX_LOOK_ALIKES,
    );
    parts.add(row ?? document.documentElement);
  }
  return [...parts].filter((el) => !closest(el.parentElement, (ancestor) => parts.has(ancestor)));
}

interface FoundItems {
  items: Item[];
  /** The texts around each item that matched CandidateQuery.within. */
  scopes: Map<Item, string[]> | null;
  frames: string[];
}

/** Returns the items in `parts` that match a query. */
function itemsFor(query: CandidateQuery, parts: Element[] = [document.documentElement]): FoundItems {
  const { names, roles, selector, within, verb } = query;
  const onlyName = names?.length === 1 ? names[0] : undefined;
  const boundsFor = (part: Element) => (part === document.documentElement ? boundsForText(onlyName ?? "") : {});
  const all = parts.flatMap((part) => collectItems(part, boundsFor(part)));
  const foldedNames = names && new Set(names.map(fold));
  const fits = (item: Item | null): item is Item => {
    if (!item || (foldedNames && !namesOf(item).some((name) => foldedNames.has(fold(name))))) return false;
    return roles ? roles.includes(item.role) : supportsVerb(item, verb);
  };
  const selected = selector ? queryAll(selector).map((el) => controlFor(el, verb)) : all;
  let items = selected.filter(fits);
  // Plain text can be clicked or hovered too.
  const mayBePlainText = !selector && !roles?.some((role) => CONTROLS.has(role));
  if (items.length === 0 && onlyName && mayBePlainText) {
    const hasWantedRole = (el: Element) => roles?.includes(roleOf(el));
    const plain = holdersOf(onlyName).map((el) => controlFor(closest(el, hasWantedRole) ?? el, verb));
    items = plain.filter(fits);
  }
  // Prefer a control to a container with the same name.
  if (!roles && items.some((item) => !item.holder)) items = items.filter((item) => !item.holder);
  const scopes = within ? inScope(items, within) : null;
  return {
    items: scopes ? [...scopes.keys()] : items,
    scopes,
    frames: all.flatMap((item) => frameIds.get(item.el) ?? []),
  };
}

/**
 * Reports whether an ancestor of the item has the clue in its text. The search ends at an ancestor with 50 or more
 * children, which is taken for the list rather than a row.
 */
function mayBeInRow({ el }: Item, clue: string): boolean {
  for (
    let ancestor = parentOf(el);
    ancestor && !isPageRoot(ancestor) && ancestor.childElementCount < 50;
    ancestor = parentOf(ancestor)
  ) {
    if (ancestor.textContent.toLowerCase().includes(clue)) return true;
  }
  return false;
}

export interface Candidates {
  found: (Control & { ref: number; brief: string; behind: boolean; scopes: string[] })[];
  /** Set if there were too many to describe. */
  more: boolean;
  frames: string[];
}

/** Describes the controls that a recorded step may mean, and gives each a ref. */
export function candidates(query: CandidateQuery): Candidates {
  return withRefs(() => {
    // Searching for a row's text is far faster than walking the whole list.
    const { clues } = query;
    const canNarrow = clues && query.roles && !query.framed && seenRoots().length === 1;
    const narrowed = canNarrow ? itemsFor(query, partsWith(clues)) : null;
    const { items, scopes, frames } = narrowed?.items.length ? narrowed : itemsFor(query);
    const hasClues = (item: Item): boolean => clues?.every((clue) => mayBeInRow(item, clue)) ?? true;
    const likely = items.length > MAX_LOOK_ALIKES ? items.filter(hasClues) : items;
    // If no item has the clues, the first five are still described.
    const found = (likely.length > 0 ? likely : items.slice(0, 5)).slice(0, MAX_CANDIDATES);
    const described = found.map((item) => ({
      ...controlOf(item),
      ref: refOf(item),
      brief: shortMarkOf(item),
      behind: isBehindDialog(item.el),
      scopes: scopes?.get(item) ?? [],
    }));
    return { found: described, more: likely.length > MAX_CANDIDATES, frames };
  });
}

/** Returns only the names of the controls that match a query, which gives no control a ref. */
export function candidateNames(query: CandidateQuery): { names: string[]; frames: string[] } {
  const { items, frames } = itemsFor(query);
  return { names: [...new Set(items.map((item) => item.name))], frames };
}

/** Returns the labels that identify a frame's element, most stable first. */
export function frameLabels(el: Element): string[] {
  const url = URL.parse(el.getAttribute("src") ?? "", location.href);
  const file = url?.pathname.split("/").findLast(Boolean);
  const labels = [
    el.getAttribute("aria-label"),
    el.getAttribute("title"),
    el.getAttribute("name"),
    el.hasAttribute("src") && file,
    el.getAttribute("id"),
    "frame",
  ];
  return labels.filter((label): label is string => Boolean(label));
}
