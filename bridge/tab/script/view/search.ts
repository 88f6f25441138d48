// Finds the elements that have the letters of a name or of a scope. The host's match.Named says which of them are meant.

import { queryAll } from "../dom/query";
import { pattern } from "../dom/refusal";
import { fold, hasWords } from "../dom/text";
import { childElements, closest, contains, frameIds, isPageRoot, isText } from "../dom/tree";
import { withRefs } from "../marks/refs";
import { isDeclaredRow } from "../record/detect";
import { afterCaption } from "../semantics/captions";
import { hiddenFileInput, type Item, itemAt } from "../semantics/items";
import { CONTROLS, FIELDS, headingLevel, LANDMARKS, roleOf, TOGGLES } from "../semantics/roles";
import { valueOf } from "../semantics/states";
import { takesText } from "../semantics/values";
import { drawnFor } from "../semantics/widget";
import { toward, towardElements } from "./prune";
import { collectItems, eachText, shownText } from "./collect";
import { isBehindDialog } from "./control";
import { describe, type Description, isOnScreen } from "./describe";

export interface Query {
  role?: string;
  name?: string;
  exact?: boolean;
  contains?: string;
  regex?: string;
  within?: string;
  tag?: string;
  selector?: string;
  onScreen?: boolean;
  /** Set when one element is wanted for this action, rather than every match. */
  verb?: string;
  limit: number;
  /** The leads that the host has chosen from an earlier answer. */
  wanted?: Lead[];
  /** Set to look for plain text, once the host has turned down every control. */
  plain?: boolean;
}

/** All that the host needs to rank an element. Many elements may have the same lead. */
export interface Lead {
  name: string;
  /** The texts around it that were found for Query.within. */
  scopes: string[];
  behind: boolean;
  holder: boolean;
  plain: boolean;
  unsuited: boolean;
}

export interface Matches {
  /** The different leads. With more than one and no Query.wanted, no element is described, and so none gets a mark. */
  leads: Lead[];
  /** The first matches and the frames that show, in reading order. */
  found: (Description | { frame: string })[];
  total: number;
  /** How many elements match the selector but do not show. */
  hidden: number;
}

const LONGEST_LINE = 400;

export function suits({ el, role }: Item, verb: string): boolean {
  switch (verb) {
    case "fill":
    case "type":
      return takesText(el) || FIELDS.has(role);
    case "select":
      return role === "combobox" || role === "listbox";
    case "check":
    case "uncheck":
      return TOGGLES.has(role);
    case "set":
      return takesText(el) || FIELDS.has(role) || TOGGLES.has(role) || role === "listbox";
    default:
      return true;
  }
}

/** A label, a custom element or an editor's container stands for its control. */
export function controlFor(el: Element, verb: string): Item | null {
  const control = el instanceof HTMLLabelElement ? el.control : null;
  const own = (control && itemAt(drawnFor(control) ?? control)) ?? itemAt(el);
  if (!own) return verb === "upload" && el.matches("input[type=file]") ? hiddenFileInput(el) : null;
  if (
    suits(own, verb) &&
    (CONTROLS.has(own.role) || !el.localName.includes("-") || verb === "read" || verb === "scroll")
  )
    return own;
  return onlyControlIn(el, verb) ?? own;
}

function onlyControlIn(el: Element, verb: string): Item | undefined {
  const inside = collectItems(el).filter((item) => CONTROLS.has(item.role) && suits(item, verb));
  return inside.length === 1 ? inside[0] : undefined;
}

/** For an action that only a field takes, plain text stands for the unlabelled field after it. */
function fieldOrSelf(item: Item | null, verb: string): Item | null {
  const place = item && !suits(item, verb) && !CONTROLS.has(item.role) ? afterCaption(item.el) : null;
  const field = place && onlyControlIn(place, verb);
  const unlabelled =
    field && !TOGGLES.has(field.role) && (!field.name || field.name === field.el.getAttribute("placeholder"));
  return unlabelled && !place.querySelector("label") ? field : item;
}

function innermost(elements: Set<Element>): Element[] {
  return [...elements].filter((el) => ![...elements].some((other) => other !== el && contains(el, other)));
}

/** A piece of text with the rest of any identifier that its element cuts, as a search's highlight does. */
function withCutEnds(piece: string, el: Element): string {
  if (el.childNodes.length > 1 || getComputedStyle(el).display !== "inline") return piece;
  const textOf = (node: Node | null): string => (node && isText(node) ? node.data : "");
  const [before, after] = [textOf(el.previousSibling), textOf(el.nextSibling)];
  const isHighlight = el.localName === "mark";
  const start = before.match(isHighlight ? /\S+$/ : /\S+[-_.@/]$/)?.[0] ?? "";
  const end = after.match(isHighlight ? /^\S+/ : /^[-_.@/]\S+/)?.[0] ?? "";
  return start + piece + end;
}

/** The elements whose own text, or whose line, has these words, each with that text. */
function textsWith(text: string): Map<Element, string> {
  const wanted = fold(text);
  const [whole, partly] = [new Map<Element, string>(), new Map<Element, string>()];
  const starts = new Set<Element>();
  eachText(
    document.documentElement,
    (piece, el) => {
      const folded = fold(piece);
      if (hasWords(folded, wanted)) {
        const uncut = fold(withCutEnds(piece, el));
        if (uncut === wanted) whole.set(el, uncut);
        else partly.set(el, `${partly.get(el) ?? ""}\n${uncut}`.trim());
      } else if (folded.endsWith(wanted.split(" ")[0] ?? "") || wanted.startsWith(folded)) {
        starts.add(el);
      }
    },
    toward(text),
  );
  if (whole.size > 0) return whole;
  if (partly.size > 0) return partly;
  // The words may be spread over several elements.
  const spread = new Set<Element>();
  for (const el of starts) {
    const around = [el, el.parentElement, el.parentElement?.parentElement];
    const near = around.find((each) => each && hasWords(fold(shownText(each, LONGEST_LINE)), wanted));
    if (near) spread.add(near);
  }
  return new Map(innermost(spread).map((el) => [el, shownText(el, LONGEST_LINE)]));
}

/** The elements whose own text, or whose line, has these words. */
export function holdersOf(text: string): Element[] {
  return [...textsWith(text).keys()];
}

/** Lines of a card look alike too, but a control is never in one of them. */
function isOnlyText(el: Element): boolean {
  const like = [el, el.previousElementSibling, el.nextElementSibling].filter(
    (each) => each?.localName === el.localName,
  );
  return (
    !roleOf(el).match(/^(?:row|listitem|article)$/) &&
    !like.some((each) => each?.querySelector("a,button,input,select,textarea,[role]"))
  );
}

/** The part of the page that a piece of text is about. */
function scopeOf(holder: Element, items: Item[]): Element[] {
  const heading = closest(holder, (el) => roleOf(el) === "heading");
  const peers = heading?.parentElement
    ? childElements(heading.parentElement).filter((el) => roleOf(el) === "heading")
    : [];
  const section = heading ? [heading] : [];
  for (let next = heading?.nextElementSibling; next; next = next.nextElementSibling) {
    if (heading && peers.includes(next) && headingLevel(next) <= headingLevel(heading)) break;
    section.push(next);
  }
  if (peers.length > 1) return section;
  const bounded = (el: Element): boolean =>
    (isDeclaredRow(el) || LANDMARKS.has(roleOf(el))) && !el.matches("span,td") && !isOnlyText(el);
  const around = closest(
    holder,
    (el) => isPageRoot(el) || bounded(el) || items.some((item) => el !== item.el && contains(el, item.el)),
  );
  return around && !isPageRoot(around) ? [around] : section;
}

/** The items that are in a part of the page with some words, each with the texts that have them. */
export function inScope(items: Item[], text: string): Map<Item, string[]> {
  const named = collectItems(document.documentElement, toward(text))
    .filter((item) => item.holder && fold(item.name) === fold(text))
    .map((item) => item.el);
  const scopes = [
    ...named.map((el) => ({ parts: [el], text })),
    ...[...textsWith(text)].map(([holder, own]) => ({ parts: scopeOf(holder, items), text: own })),
  ];
  const inside = new Map<Item, string[]>();
  for (const item of items) {
    const around = scopes.filter(({ parts }) => parts.some((part) => contains(part, item.el)));
    if (around.length > 0 && !named.includes(item.el))
      inside.set(item, [...new Set(around.map((scope) => scope.text))]);
  }
  return inside;
}

function filterFor(query: Query): (item: Item) => boolean {
  const regex = query.regex ? pattern(query.regex, "i") : null;
  const [name, part] = [fold(query.name ?? ""), fold(query.contains ?? "")];
  const says = (item: Item, test: (text: string) => boolean): boolean => test(item.name) || test(valueOf(item));
  const named = (item: Item): boolean => {
    if (query.exact) return fold(item.name) === name;
    return query.verb ? hasWords(fold(item.name), name) : says(item, (text) => fold(text).includes(name));
  };
  return (item) =>
    (!query.role || item.role === query.role.toLowerCase()) &&
    (!query.tag || item.el.localName === query.tag.toLowerCase()) &&
    (!name || named(item)) &&
    (!part || says(item, (text) => fold(text).includes(part))) &&
    (!regex || says(item, (text) => regex.test(text))) &&
    (!query.onScreen || isOnScreen(item.surface));
}

function unique(items: (Item | null)[]): Item[] {
  return [...new Map(items.flatMap((item) => (item ? [[item.el, item] as const] : []))).values()];
}

/** Plain text can be clicked or hovered too, and a heading can be asked for by its role. Each item has its text. */
function plainItems(name: string, query: Query): Map<Item, string> {
  const verb = query.verb ?? "read";
  const passes = filterFor(query);
  const isOwner = (el: Element): boolean => (query.role ? roleOf(el) === query.role : CONTROLS.has(roleOf(el)));
  const byElement = new Map<Element, [Item, string]>();
  for (const [el, text] of textsWith(name)) {
    const item = fieldOrSelf(controlFor(closest(el, isOwner) ?? el, verb), verb);
    if (!item || (query.role && !passes(item))) continue;
    byElement.set(item.el, [item, hasWords(fold(item.name), fold(name)) ? item.name : text]);
  }
  return new Map(byElement.values());
}

function leadOf(item: Item, query: Query, plainText: string | undefined, scopes: string[]): Lead {
  const { verb, name } = query;
  if (!verb || !name) return { name: "", scopes, behind: false, holder: false, plain: false, unsuited: false };
  return {
    name: plainText ?? item.name,
    scopes,
    behind: isBehindDialog(item.el),
    holder: item.holder && verb !== "scroll",
    plain: plainText !== undefined,
    unsuited: !suits(item, verb),
  };
}

function keyOf({ name, scopes, behind, holder, plain, unsuited }: Lead): string {
  // The host replaces half of a surrogate pair.
  return [name, ...scopes, behind, holder, plain, unsuited].join("\0").replace(/\p{Cs}/gu, "\ufffd");
}

/** Describes some items, with each frame at its place among them. all has the page's items in reading order. */
function withFrames(items: Item[], all: Item[]): Matches["found"] {
  const order = new Map(all.map((item, index) => [item.el, index]));
  const found: { at: number; entry: Matches["found"][number] }[] = items.map((item) => ({
    at: order.get(item.el) ?? 0,
    entry: describe(item, true),
  }));
  for (const [at, item] of all.entries()) {
    const frame = frameIds.get(item.el);
    if (!frame) continue;
    const after = found.findIndex((each) => each.at > at);
    found.splice(after < 0 ? found.length : after, 0, { at, entry: { frame } });
  }
  return found.map(({ entry }) => entry);
}

function run(query: Query): Matches {
  const selected = query.selector ? queryAll(query.selector) : null;
  const bounds = selected ? towardElements(selected) : toward(query.name || query.contains || "");
  const all = collectItems(document.documentElement, bounds);
  const shown = selected && unique(selected.map((el) => controlFor(el, query.verb ?? "read")));
  let items = query.plain ? [] : (shown ?? all).filter(filterFor(query));
  let plainTexts = new Map<Item, string>();
  if (items.length === 0 && !selected && query.name && (query.verb || query.role)) {
    plainTexts = plainItems(query.name, query);
    items = [...plainTexts.keys()];
  }
  const scopes = query.within ? inScope(items, query.within) : null;
  const wanted = query.wanted && new Set(query.wanted.map(keyOf));
  const leads = new Map<string, Lead>();
  const matching: Item[] = [];
  for (const item of scopes?.keys() ?? items) {
    const lead = leadOf(item, query, plainTexts.get(item), scopes?.get(item) ?? []);
    const key = keyOf(lead);
    if (wanted && !wanted.has(key)) continue;
    leads.set(key, lead);
    matching.push(item);
  }
  const isSettled = wanted !== undefined || leads.size <= 1;
  return {
    leads: [...leads.values()],
    found: withFrames(isSettled ? matching.slice(0, query.limit || undefined) : [], all),
    total: matching.length,
    hidden: selected && shown?.length === 0 ? selected.length : 0,
  };
}

export function search(query: Query): Matches {
  return withRefs(() => run(query));
}
