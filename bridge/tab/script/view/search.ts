// Finds the elements that match a query. If the matches differ, the host ranks them (see match.Named) and repeats the
// query with its choice in `wanted`.

import { queryAll } from "../dom/query";
import { compilePattern } from "../dom/refusal";
import { fold, hasWords } from "../dom/text";
import { closest, frameIds } from "../dom/tree";
import { withRefs } from "../marks/refs";
import { afterCaption } from "../semantics/captions";
import { isSegmentedField } from "../semantics/fieldlabels";
import { hiddenFileInput, type Item, itemAt } from "../semantics/items";
import { namesOf } from "../semantics/naming";
import { CONTROLS, FIELDS, roleOf, TOGGLES } from "../semantics/roles";
import { shownValueOf } from "../semantics/states";
import { takesText } from "../semantics/values";
import { customDropdownFor } from "../semantics/widget";
import { collectItems } from "./collect";
import { isBehindDialog } from "./control";
import { describe, type Description, isOnScreen } from "./describe";
import { boundsForElements, boundsForText } from "./prune";
import { inScope, textsWith } from "./scope";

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
  /** The action, if one element is wanted for an action rather than every match. */
  verb?: string;
  limit: number;
  /** The leads (see Lead) that the host has chosen from an earlier reply. */
  wanted?: Lead[];
  /** Set to look for plain text, after the host has rejected every control. */
  plain?: boolean;
}

/** The properties by which the host ranks an element. Many elements may have the same lead. */
export interface Lead {
  name: string;
  /** The texts around the element that matched Query.within. */
  scopes: string[];
  /** Whether a modal dialog covers it. */
  behind: boolean;
  /** Whether it is a container, and whether it is plain text, rather than a control. */
  holder: boolean;
  plain: boolean;
  /** Set if it does not support Query.verb. */
  unsuited: boolean;
}

export interface Matches {
  /** The distinct leads. If there are several and the query has no `wanted`, no element is described or gets a mark. */
  leads: Lead[];
  /** The first matches and the visible frames, in reading order. */
  found: (Description | { frame: string })[];
  total: number;
  /** How many elements match the selector, if none of them is visible. */
  hidden: number;
}

const LISTS_OF_CHOICES = new Set(["combobox", "listbox", "menu", "menubar", "tree"]);
/** The actions that press their target, rather than set it. */
const PRESSES = new Set(["click", "dblclick", "hover", "drag"]);

/** Reports whether an action can be applied to an item. */
export function supportsVerb({ el, role }: Item, verb: string): boolean {
  switch (verb) {
    case "fill":
    case "type":
      return takesText(el) || FIELDS.has(role) || isSegmentedField(el, role);
    case "select":
      return LISTS_OF_CHOICES.has(role) || el.matches("[aria-haspopup]:not([aria-haspopup=false])");
    case "check":
    case "uncheck":
      return TOGGLES.has(role) || (role === "treeitem" && !el.querySelector("[role=checkbox],[type=checkbox]"));
    case "set":
      return takesText(el) || FIELDS.has(role) || TOGGLES.has(role) || role === "listbox" || isSegmentedField(el, role);
    default:
      return true;
  }
}

/**
 * Returns the item to act on for an element. A label, a custom element or an editor's container stands for its control.
 */
export function controlFor(el: Element, verb: string): Item | null {
  const control = el instanceof HTMLLabelElement ? el.control : null;
  const own = (control && itemAt(customDropdownFor(control) ?? control)) ?? itemAt(el);
  if (!own) return verb === "upload" && el.matches("input[type=file]") ? hiddenFileInput(el) : null;
  const isCustomWrapper = !CONTROLS.has(own.role) && el.localName.includes("-");
  const wantsWrapper = verb === "read" || verb === "scroll";
  if (supportsVerb(own, verb) && (!isCustomWrapper || wantsWrapper)) return own;
  return onlyControlIn(el, verb) ?? own;
}

function onlyControlIn(el: Element, verb: string): Item | undefined {
  const inside = collectItems(el).filter((item) => CONTROLS.has(item.role) && supportsVerb(item, verb));
  return inside.length === 1 ? inside[0] : undefined;
}

/** Returns the unlabelled field that follows a plain text, if the action needs a field. Otherwise returns `item`. */
function fieldOrSelf(item: Item | null, verb: string): Item | null {
  if (!item || supportsVerb(item, verb) || CONTROLS.has(item.role)) return item;
  const next = afterCaption(item.el);
  const field = next && onlyControlIn(next, verb);
  if (!field || TOGGLES.has(field.role)) return item;
  const ownName = field.accessibleName ?? field.name;
  const isUnlabelled = !ownName || ownName === field.el.getAttribute("placeholder");
  return isUnlabelled && !next.querySelector("label") ? field : item;
}

/** Returns the name of an item that best matches the name of an action's target. */
function matchingNameOf(item: Item, { name = "", verb = "", role, within }: Query): string | undefined {
  // A click on a column's name is meant for its header, unless the caller says which row or kind of control it means.
  const meansHeader = item.isNamedByColumn && PRESSES.has(verb) && !role && !within;
  const names = meansHeader ? [item.accessibleName ?? ""] : namesOf(item);
  const wanted = fold(name);
  return names.find((text) => fold(text) === wanted) ?? names.find((text) => hasWords(fold(text), wanted));
}

function filterFor(query: Query): (item: Item) => boolean {
  const regex = query.regex ? compilePattern(query.regex, "i") : null;
  const name = fold(query.name ?? "");
  const part = fold(query.contains ?? "");
  const nameOrValue = (item: Item, test: (text: string) => boolean): boolean =>
    namesOf(item).some(test) || test(shownValueOf(item));
  const hasName = (item: Item): boolean => {
    if (query.exact) return namesOf(item).some((text) => fold(text) === name);
    return query.verb
      ? matchingNameOf(item, query) !== undefined
      : nameOrValue(item, (text) => fold(text).includes(name));
  };
  return (item) =>
    (!query.role || item.role === query.role.toLowerCase()) &&
    (!query.tag || item.el.localName === query.tag.toLowerCase()) &&
    (!name || hasName(item)) &&
    (!part || nameOrValue(item, (text) => fold(text).includes(part))) &&
    (!regex || nameOrValue(item, (text) => regex.test(text))) &&
    (!query.onScreen || isOnScreen(item.surface));
}

function unique(items: (Item | null)[]): Item[] {
  return [...new Map(items.flatMap((item) => (item ? [[item.el, item] as const] : []))).values()];
}

/**
 * Returns the items that show `name` as plain text, each with its matching text. Plain text can be clicked or hovered
 * too, and a heading can be requested by its role.
 */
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
    name: plainText ?? matchingNameOf(item, query) ?? item.name,
    scopes,
    behind: isBehindDialog(item.el),
    holder: item.holder && verb !== "scroll",
    plain: plainText !== undefined,
    unsuited: !supportsVerb(item, verb),
  };
}

function keyOf({ name, scopes, behind, holder, plain, unsuited }: Lead): string {
  // Leads come back from the host with lone surrogates replaced, so keys replace them too.
  return [name, ...scopes, behind, holder, plain, unsuited].join("\0").replace(/\p{Cs}/gu, "\ufffd");
}

/** Describes items, and inserts each frame at its place among them. `all` has the page's items in reading order. */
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
  const bounds = selected ? boundsForElements(selected) : boundsForText(query.name || query.contains || "");
  const all = collectItems(document.documentElement, bounds);
  const shown = selected && unique(selected.map((el) => controlFor(el, query.verb ?? "read")));
  let items = query.plain ? [] : (shown ?? all).filter(filterFor(query));
  let plainTexts = new Map<Item, string>();
  // A text is a better target than the picture that illustrates it.
  const hasOnlyPictures = !query.role && items.every((item) => item.role === "img");
  if ((items.length === 0 || hasOnlyPictures) && !selected && query.name && (query.verb || query.role)) {
    plainTexts = plainItems(query.name, query);
    if (plainTexts.size > 0) items = [...plainTexts.keys()];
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
  const isDecided = wanted !== undefined || leads.size <= 1;
  return {
    leads: [...leads.values()],
    found: withFrames(isDecided ? matching.slice(0, query.limit || undefined) : [], all),
    total: matching.length,
    hidden: selected && shown?.length === 0 ? selected.length : 0,
  };
}

/** Runs a query in this document. */
export function search(query: Query): Matches {
  return withRefs(() => run(query));
}
