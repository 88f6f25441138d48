// Gathers a control's look-alikes for a recipe to keep it, and the candidates to find it again. The host does the judging.

import { queryAll } from "../dom/query";
import { fold, hasWords } from "../dom/text";
import { closest, frameIds, isPageRoot, parentOf, seenRoots } from "../dom/tree";
import { briefOf, refOf, withRefs } from "../marks/refs";
import { type Item, itemAt } from "../semantics/items";
import { CONTROLS, FIELDS, roleOf, TOGGLES } from "../semantics/roles";
import { collectItems } from "../view/collect";
import { type Control, controlOf, isBehindDialog } from "../view/control";
import { toward } from "../view/prune";
import { controlFor, holdersOf, inScope, suits } from "../view/search";
import { rowsOf } from "../record/rows";
import { namesAround } from "../record/surroundings";

/** A control, its look-alikes, and what its neighbours are called. */
export interface Sight {
  own: Control;
  twins: Control[];
  others: string[];
}

const MOST_TWINS = 20;
const MOST_OTHERS = 40;
const MOST_SKETCHES = 400;

/** Every action pays for this, so it compares texts before it asks for names. */
function twinsOf(item: Item): Item[] {
  const { el, role, name } = item;
  const isField = FIELDS.has(role) || TOGGLES.has(role);
  const kin = `${CSS.escape(el.localName)},${isField ? "input,select,textarea" : "a,button,input"},[role]`;
  const [said, text] = [fold(name), fold(el.textContent)];
  const maySay = (other: Element): boolean => {
    if (other.localName === "input" || other.hasAttribute("aria-label") || other.hasAttribute("aria-labelledby"))
      return true;
    if (isField) return other.matches("select,textarea") || roleOf(other) === role;
    const own = other.childElementCount <= el.childElementCount + 2 ? other.textContent : "";
    return (
      Math.abs(own.trim().length - text.length) < 200 &&
      [said, text].includes(own.length < 40 && !/\s\s/.test(own) ? own.trim().toLowerCase() : fold(own))
    );
  };
  let found = seenRoots()
    .flatMap((root) => [...root.querySelectorAll(kin)])
    .filter((other) => other !== el && maySay(other) && !other.contains(el) && !el.contains(other));
  const [row, rowElement] = found.length > MOST_TWINS ? (rowsOf(item)[0] ?? []) : [];
  if (row && rowElement) {
    // In a long list, the rivals are those whose rows begin alike.
    const subject = (row.names[0] ?? row.texts[0] ?? "").split("…")[0] ?? "";
    const isRival = (other: Element): boolean =>
      other
        .closest(rowElement.localName === "div" ? "div:has(> * ~ *)" : rowElement.localName)
        ?.textContent.includes(subject) ?? true;
    const rivals = found.filter(isRival);
    found = [...new Set([...rivals, ...found])];
  }
  const twins: Item[] = [];
  for (const other of found.slice(0, MOST_TWINS * 10)) {
    const twin = itemAt(other);
    if (
      twin &&
      fold(twin.name) === said &&
      (CONTROLS.has(twin.role) || twin.role === role) &&
      twins.push(twin) === MOST_TWINS
    )
      break;
  }
  return twins;
}

export function sightOf(item: Item): Sight {
  return {
    own: controlOf(item),
    twins: twinsOf(item).map((twin) => controlOf(twin)),
    others: namesAround(item, MOST_OTHERS),
  };
}

export interface Wanted {
  /** With none, any name will do. */
  names: string[] | null;
  roles: string[] | null;
  /** Words that its rows have, to keep a long list short. */
  clues: string[] | null;
  selector: string;
  within: string;
  verb: string;
  framed: boolean;
}

/** The parts of the page that have a text with all of some words, each as large as it can be without being a long list. */
function partsWith(clues: string[]): Element[] {
  const parts = new Set<Element>();
  const walker = document.createTreeWalker(document.documentElement, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    const text = (node.nodeValue ?? "").toLowerCase();
    if (!clues.every((clue) => hasWords(text, clue))) continue;
    parts.add(
      closest(node.parentElement, (el) => (el.parentElement?.childElementCount ?? Infinity) > MOST_TWINS) ??
        document.documentElement,
    );
  }
  return [...parts].filter((el) => !closest(el.parentElement, (above) => parts.has(above)));
}

interface Sighted {
  items: Item[];
  /** The texts that were found around each item for Wanted.within. */
  scopes: Map<Item, string[]> | null;
  frames: string[];
}

function itemsFor(
  { names, roles, selector, within, verb }: Wanted,
  parts: Element[] = [document.documentElement],
): Sighted {
  const only = names?.length === 1 ? names[0] : undefined;
  const all = parts.flatMap((part) => collectItems(part, part === document.documentElement ? toward(only ?? "") : {}));
  const said = names && new Set(names.map(fold));
  const fits = (item: Item | null): item is Item =>
    item !== null && (!said || said.has(fold(item.name))) && (roles ? roles.includes(item.role) : suits(item, verb));
  let items = (selector ? queryAll(selector).map((el) => controlFor(el, verb)) : all).filter(fits);
  // Plain text can be clicked or hovered too.
  if (only && !selector && items.length === 0 && !roles?.some((role) => CONTROLS.has(role)))
    items = holdersOf(only)
      .map((el) => controlFor(closest(el, (above) => roles?.includes(roleOf(above))) ?? el, verb))
      .filter(fits);
  if (!roles && items.some((item) => !item.holder)) items = items.filter((item) => !item.holder);
  const scopes = within ? inScope(items, within) : null;
  return {
    items: scopes ? [...scopes.keys()] : items,
    scopes,
    frames: all.flatMap((item) => frameIds.get(item.el) ?? []),
  };
}

function mayBeInRow({ el }: Item, clue: string): boolean {
  for (let above = parentOf(el); above && !isPageRoot(above) && above.childElementCount < 50; above = parentOf(above)) {
    if (above.textContent.toLowerCase().includes(clue)) return true;
  }
  return false;
}

export interface Candidates {
  found: (Control & { ref: number; brief: string; behind: boolean; scopes: string[] })[];
  /** Set if there were too many to describe. */
  more: boolean;
  frames: string[];
}

export function candidates(wanted: Wanted): Candidates {
  return withRefs(() => {
    // A row's own text finds it far sooner than a walk of the whole list does.
    const narrowed =
      wanted.clues && wanted.roles && !wanted.framed && seenRoots().length === 1
        ? itemsFor(wanted, partsWith(wanted.clues))
        : null;
    const { items, scopes, frames } = narrowed?.items.length ? narrowed : itemsFor(wanted);
    const likely =
      items.length > MOST_TWINS
        ? items.filter((item) => wanted.clues?.every((clue) => mayBeInRow(item, clue)) ?? true)
        : items;
    const found = (likely.length > 0 ? likely : items.slice(0, 5)).slice(0, MOST_SKETCHES);
    const described = found.map((item) => ({
      ...controlOf(item),
      ref: refOf(item),
      brief: briefOf(item),
      behind: isBehindDialog(item.el),
      scopes: scopes?.get(item) ?? [],
    }));
    return { found: described, more: likely.length > MOST_SKETCHES, frames };
  });
}

export function candidateNames(wanted: Wanted): { names: string[]; frames: string[] } {
  const { items, frames } = itemsFor(wanted);
  return { names: [...new Set(items.map((item) => item.name))], frames };
}

/** What a frame's element is known by, the most lasting first. */
export function frameLabels(el: Element): string[] {
  const file = URL.parse(el.getAttribute("src") ?? "", location.href)
    ?.pathname.split("/")
    .findLast(Boolean);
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
