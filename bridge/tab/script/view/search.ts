// Finds the elements that match a query. If the matches differ, the host ranks them (see match.Named) and repeats the
// query with its choice in `wanted`.

import { Events, hasListenerAbove } from "../dom/listeners";
import { isShown, lookOf } from "../dom/look";
import { queryAll } from "../dom/query";
import { compilePattern } from "../dom/refusal";
import { fold, hasWords, tidy } from "../dom/text";
import { closest, findInside, frameIds, isPageRoot, parentOf, seenRoots } from "../dom/tree";
import { withRefs } from "../marks/refs";
import { isHeading } from "../record/leaves";
import { afterCaption } from "../semantics/captions";
import { isSegmentedField } from "../semantics/fieldlabels";
import { hiddenFileInput, type Item, itemAt } from "../semantics/items";
import { labelsOf } from "../semantics/names";
import { namesOf } from "../semantics/naming";
import { isDropZone } from "../semantics/pointing";
import { CONTROLS, DIALOGS, FIELDS, roleOf, TOGGLES } from "../semantics/roles";
import { shownValueOf, statesOf } from "../semantics/states";
import { takesText } from "../semantics/values";
import { customDropdownFor } from "../semantics/widget";
import { collectItems } from "./collect";
import { describe, type Description, isOnScreen } from "./describe";
import { isBlocked } from "./layers";
import { describeWithPlace } from "./whereabouts";
import { literalMatches, preferred, withOption } from "./prefer";
import { boundsForElements, boundsForText } from "./prune";
import { isNew, latestStep } from "./revealed";
import { framesInScope, inScope, textsWith } from "./scope";

export interface Query {
  role?: string;
  name?: string;
  /** With a verb: the name without the marks that labels carry (see match.PlainName). */
  plainName?: string;
  exact?: boolean;
  contains?: string;
  regex?: string;
  within?: string;
  tag?: string;
  selector?: string;
  onScreen?: boolean;
  /** The action, if one element is wanted for an action rather than every match. */
  verb?: string;
  /** For select, the option that is to be chosen. */
  option?: string;
  /** Limits the selector's matches to those in a widget that shows, and that no dialog covers. */
  offered?: boolean;
  /** Set if the caller picks among the matches by position, so that none may be preferred. */
  counts?: boolean;
  /** Set in a frame that a modal dialog of an outer document covers. */
  behind?: boolean;
  limit: number;
  /** The leads (see Lead) that the host has chosen from an earlier reply. */
  wanted?: Lead[];
  /** Set to look for plain text, after the host has rejected every control. */
  plain?: boolean;
}

/** The properties by which the host ranks an element. Many elements may have the same lead. */
export interface Lead {
  name: string;
  /** The end of the name, if that is a count in an element of its own. */
  badge: string;
  /** The texts around the element that matched Query.within. */
  scopes: string[];
  /** Whether a modal dialog covers it. */
  behind: boolean;
  /** Whether it is what was pressed to open that dialog. */
  opener: boolean;
  /** Whether it is a container, and whether it is plain text, rather than a control. */
  holder: boolean;
  plain: boolean;
  /** Set if it does not support Query.verb. */
  unsuited: boolean;
  /** Whether the action presses it, and its name says what a press does. */
  command: boolean;
  /** Whether it is a field, whose name says what to enter. */
  field: boolean;
}

/** What stands in a list of matches where a frame's own matches belong. */
interface FramePlaceholder {
  frame: string;
  /** Whether a modal dialog covers the frame. */
  behind: boolean;
  /** The texts around the frame, or its own name, that matched Query.within. */
  scopes: string[];
}

/** What an action needs to know about its only match, in order to decide whether to take it at once. */
interface Standing {
  /** Whether it has appeared since the last step began. */
  isNew: boolean;
  /** Whether it was preferred to others with the same name. */
  contested: boolean;
  /** Whether it is a text or a container that shows no sign of responding to a click. */
  inert: boolean;
}

export interface Matches {
  /** The distinct leads. If there are several and the query has no `wanted`, no element is described or gets a mark. */
  leads: Lead[];
  /** The first matches and the visible frames, in reading order. */
  found: (Description | (Description & Standing) | FramePlaceholder)[];
  total: number;
  /** How many elements match the selector, if none of them is visible. */
  hidden: number;
}

const LISTS_OF_CHOICES = new Set(["combobox", "listbox", "menu", "menubar", "tree"]);
/** The actions that press their target, rather than set it. */
const PRESSES = new Set(["click", "dblclick", "hover", "drag", "drop"]);
const CLICKS = new Set(["click", "dblclick"]);
/** The containers that take their name from what their controls do, as a dialog named "Delete" does. */
const NAMED_FOR_CONTROLS = new Set([...DIALOGS, "form", "search", "navigation", "tabpanel", "toolbar", "menu"]);
const MAX_CAPTION_DEPTH = 3;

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

/** Like supportsVerb, but also false where the action is possible and yet hardly what a name is meant for. */
export function suitsVerb(item: Item, verb: string): boolean {
  const { el, role } = item;
  if (CLICKS.has(verb)) return !NAMED_FOR_CONTROLS.has(role);
  if (verb === "upload") return role === "button" || role === "clickable" || isDropZone(el);
  return supportsVerb(item, verb);
}

/**
 * Returns the item to act on for an element. A label, a custom element or an editor's container stands for its control,
 * unless its own styles are to be inspected.
 */
export function controlFor(el: Element, verb: string): Item | null {
  if (verb === "inspect") return itemAt(el);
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

/** Returns the only file input in the smallest box around a caption that has any field, or null. */
function fileInputBeside(caption: Element): Item | null {
  let box = caption.parentElement;
  for (let level = 0; box && !isPageRoot(box) && level < MAX_CAPTION_DEPTH; level++, box = box.parentElement) {
    const [field, other] = box.querySelectorAll("input:not([type=hidden]),select,textarea");
    if (!field) continue;
    const isOwn = !other && field.matches("[type=file]") && labelsOf(field).length === 0;
    return isOwn && isShown(field.parentElement ?? box) ? controlFor(field, "upload") : null;
  }
  return null;
}

/** Returns the unlabelled field that follows a plain text, if the action needs a field. Otherwise returns `item`. */
function fieldOrSelf(item: Item | null, verb: string): Item | null {
  if (item && verb === "upload" && !suitsVerb(item, verb)) return fileInputBeside(item.el) ?? item;
  if (!item || supportsVerb(item, verb) || CONTROLS.has(item.role)) return item;
  const next = afterCaption(item.el);
  const field = next && onlyControlIn(next, verb);
  if (!field || TOGGLES.has(field.role)) return item;
  const ownName = field.accessibleName ?? field.name;
  const isUnlabelled = !ownName || ownName === field.el.getAttribute("placeholder");
  return isUnlabelled && !next.querySelector("label") ? field : item;
}

/** Folds a name as match.PlainName does, but leaves its marks. */
function foldName(name: string): string {
  return fold(name.normalize("NFKC")).replace(/[‘’]/g, "'").replace(/[“”„]/g, '"');
}

/** Reports whether a name may match a caller's plain name. The host decides whether it does. */
export function mayMatchName(name: string, plainName: string): boolean {
  const folded = foldName(name);
  const joined = (text: string): string => text.replace(/[ -]/g, "");
  return hasWords(folded, plainName) || joined(folded).replace(/(?:\(.*\)|[*:.])+$/, "") === joined(plainName);
}

/** Returns a name with a final "s" added or removed. */
export function inOtherNumber(plainName: string): string {
  return plainName.endsWith("s") ? plainName.slice(0, -1) : `${plainName}s`;
}

/** Returns the hint that the view shows for a nameless item, or "". */
export function shownHintOf(item: Item): string {
  const state = item.name || item.holder ? undefined : statesOf(item).find((each) => each.startsWith("hint="));
  return state ? (JSON.parse(state.slice("hint=".length)) as string) : "";
}

/** Returns the name of an item that best matches the name of an action's target. */
function matchingNameOf(item: Item, { name = "", plainName = "", verb = "", role, within }: Query): string | undefined {
  // A click on a column's name is meant for its header, unless the caller says which row or kind of control it means.
  const meansHeader = item.isNamedByColumn && PRESSES.has(verb) && !role && !within;
  const names = meansHeader ? [item.accessibleName ?? ""] : namesOf(item);
  const isEntry = FIELDS.has(item.role) && !PRESSES.has(verb);
  const spellings = isEntry ? [plainName, inOtherNumber(plainName)] : [plainName];
  const matching = names.filter((text) => spellings.some((spelling) => mayMatchName(text, spelling)));
  if (matching.length === 0 && !item.name && fold(shownHintOf(item)) === fold(name)) return plainName;
  return matching.sort((a, b) => a.length - b.length)[0];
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

/** Returns the count at the end of a control's name, if it has an element of its own, as a badge does. */
function badgeOf({ el, name }: Item): string {
  const count = /\d[\d,.]*[k+]?$/.exec(name)?.[0];
  const isBadge = (inner: Element): boolean => tidy(inner.textContent) === count;
  return count && count !== name && findInside(el, 20, isBadge) ? count : "";
}

function leadOf(item: Item, query: Query, plainText: string | undefined, scopes: string[]): Lead {
  const { el, role } = item;
  const { verb, name } = query;
  const flags = {
    behind: false,
    opener: false,
    holder: false,
    plain: false,
    unsuited: false,
    command: false,
    field: false,
  };
  if (!verb || !name) return { name: "", badge: "", scopes, ...flags };
  const behind = Boolean(query.behind) || isBlocked(item.surface);
  const steps = [latestStep(), latestStep()?.targetRevealedBy];
  const isDestination = verb === "drop" && isDropZone(el);
  return {
    name: plainText ?? matchingNameOf(item, query) ?? item.name,
    badge: badgeOf(item),
    scopes,
    behind,
    opener: behind && steps.some((step) => step?.path.includes(el)),
    holder: item.holder && verb !== "scroll" && !isDestination,
    plain: plainText !== undefined,
    unsuited: !suitsVerb(item, verb),
    command: CLICKS.has(verb) && !item.holder && !FIELDS.has(role) && !TOGGLES.has(role) && role !== "option",
    field: FIELDS.has(role),
  };
}

function keyOf({ name, badge, scopes, behind, opener, holder, plain, unsuited, command, field }: Lead): string {
  const parts = [name, badge, ...scopes, behind, opener, holder, plain, unsuited, command, field];
  // Leads come back from the host with lone surrogates replaced, so keys replace them too.
  return parts.join("\0").replace(/\p{Cs}/gu, "\ufffd");
}

/** Reports whether an item is a heading, a sentence, a container or a text that nothing listens to. */
function isInert({ el, role, name }: Item, { plainName = "" }: Query): boolean {
  if (CONTROLS.has(role) || role === "clickable" || lookOf(el)?.cursor === "pointer") return false;
  const isTitle = NAMED_FOR_CONTROLS.has(role) || closest(el, (each) => isHeading(each)) !== null;
  const isSentence = name.split(" ").length > plainName.split(" ").length + 1;
  return isTitle || isSentence || !hasListenerAbove(el, Events.press);
}

type Entry = Matches["found"][number];

/** Inserts each frame at its place among the matches. `all` has the page's items in reading order. */
function withFrames(matches: Map<Item, Entry>, all: Item[], query: Query): Entry[] {
  const order = new Map(all.map((item, index) => [item.el, index]));
  const found = [...matches].map(([item, entry]) => ({ at: order.get(item.el) ?? 0, entry }));
  const frames = all.filter((item) => frameIds.has(item.el));
  const scopes = query.within && frames.length > 0 ? framesInScope(frames, query.within) : null;
  for (const item of frames) {
    const at = order.get(item.el) ?? 0;
    const behind = Boolean(query.behind) || (Boolean(query.verb) && isBlocked(item.el));
    const entry = { frame: frameIds.get(item.el) ?? "", behind, scopes: scopes?.get(item) ?? [] };
    const after = found.findIndex((each) => each.at > at);
    found.splice(after < 0 ? found.length : after, 0, { at, entry });
  }
  return found.map(({ entry }) => entry);
}

/** Returns the hidden file inputs that have a name of their own, and whose widget shows. */
function hiddenFileInputs(): Item[] {
  const inputs = seenRoots().flatMap((root) => [...root.querySelectorAll("input[type=file][aria-label]")]);
  return inputs.filter((el) => !itemAt(el) && isShown(parentOf(el) ?? el)).map(hiddenFileInput);
}

/** Reports whether the widget around a file input can be used. The input itself is usually hidden. */
function isOffered(input: Element): boolean {
  const widget = parentOf(input) ?? input;
  return isShown(widget) && !isBlocked(widget);
}

/** Adds plain text to the controls that a query has found, if none of those will do. */
function withPlainText(controls: Item[], query: Query): [items: Item[], plainTexts: Map<Item, string>] {
  const { name, plainName, verb = "", role, selector } = query;
  // A text is a better target than the picture that illustrates it.
  const hasOnlyPictures = !role && controls.every((item) => item.role === "img");
  const lacksField = !CLICKS.has(verb) && !controls.some((item) => suitsVerb(item, verb));
  const mayBeText = controls.length === 0 || hasOnlyPictures || lacksField;
  if (!mayBeText || selector || !name || !(verb || role)) return [controls, new Map()];
  let plainTexts = plainItems(name, query);
  if (plainTexts.size === 0 && plainName && plainName !== fold(name)) plainTexts = plainItems(plainName, query);
  const texts = [...plainTexts.keys()];
  if (controls.length === 0 || hasOnlyPictures) return [texts.length > 0 ? texts : controls, plainTexts];
  return [[...controls, ...texts.filter((item) => suitsVerb(item, verb))], plainTexts];
}

/** Describes the matches that the host is to get, and returns them with the count of all. */
function chosen(matching: Item[], query: Query): [entries: Map<Item, Entry>, total: number] {
  const { name, verb, selector, counts, limit } = query;
  let best = matching;
  if (name && verb)
    best =
      selector || counts ? literalMatches(matching, name) : preferred(withOption(matching, query.option), name, verb);
  const entryOf = (item: Item): Entry => {
    if (!verb) return describe(item, true);
    const standing = { isNew: isNew(item.el), contested: matching.length > 1, inert: isInert(item, query) };
    return { ...(best.length > 1 ? describeWithPlace(item) : describe(item, true)), ...standing };
  };
  return [new Map(best.slice(0, limit || undefined).map((item) => [item, entryOf(item)])), best.length];
}

function run(query: Query): Matches {
  const selected = query.selector ? queryAll(query.selector).filter((el) => !query.offered || isOffered(el)) : null;
  const text = query.plainName || query.name || query.contains || "";
  // A hint comes from the page's code, and so is in no text by which the walk could be narrowed.
  const mayBeHint = query.verb !== undefined && /^[a-z]\w*[-_][\w-]+$/.test(query.name ?? "");
  const bounds = selected || mayBeHint ? {} : boundsForText(text);
  const all = collectItems(document.documentElement, selected ? boundsForElements(selected) : bounds);
  const shown = selected && unique(selected.map((el) => controlFor(el, query.verb ?? "read")));
  const pool = shown ?? (query.verb === "upload" ? [...all, ...hiddenFileInputs()] : all);
  const [items, plainTexts] = withPlainText(query.plain ? [] : pool.filter(filterFor(query)), query);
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
  const [entries, total] = chosen(isDecided ? matching : [], query);
  return {
    leads: [...leads.values()],
    found: withFrames(entries, all, query),
    total,
    hidden: selected && shown?.length === 0 ? selected.length : 0,
  };
}

/** Runs a query in this document. */
export function search(query: Query): Matches {
  return withRefs(() => run(query));
}
