// Finds the text that a person reads as a field's label, although the page does not link the two: the text before or
// above a field, the text after a checkbox, or a label that floats over the field.

import { type Box, contentBox, overlaps } from "../dom/box";
import { isShown, type Look, lookOf } from "../dom/look";
import { perPass } from "../dom/pass";
import { hasLetter } from "../dom/text";
import { childrenOf, contains, type Direction, isElement, isPageRoot, parentOf } from "../dom/tree";
import { joinTexts, visibleTextNodes } from "../dom/visibletext";
import { CONTROLS, FIELDS, LINKS, LIVE, roleOf, TOGGLES } from "./roles";

/** A label that the page's markup does not link to its field. */
export interface ImpliedLabel {
  text: string;
  /** The visible text nodes that it consists of. */
  nodes: Text[];
  /** Set if the text is clearly a label: it is a <label>, floats over the field, or ends with a colon. */
  isCertain: boolean;
}

/** Matches the elements that may be fields, checkboxes or radio buttons. */
export const MAY_BE_FIELD =
  "input:not([type=hidden],[type=submit],[type=button],[type=reset],[type=image]),select,textarea,[contenteditable]," +
  [...FIELDS, ...TOGGLES].map((role) => `[role=${role}]`).join();

const MAX_DEPTH = 6;
const MAX_LABEL_LENGTH = 80;
const MAX_SIBLINGS = 8;
/** How far a label may be from its field, in pixels. Labels beside their fields often form a wide column. */
const MAX_GAP = { beside: 320, above: 32, indent: 56 };

/** The visible fields in or at an element, of which at most two are listed. */
const fieldsIn = perPass((el: Element): Element[] => {
  if (el.matches(MAY_BE_FIELD)) return isShown(el) ? [el] : [];
  const found: Element[] = [];
  for (const field of el.querySelectorAll(MAY_BE_FIELD)) {
    if (isShown(field) && !found[0]?.contains(field)) found.push(field);
    if (found.length === 2) break;
  }
  return found;
});

function holdsField(node: Node): boolean {
  return isElement(node) && fieldsIn(node).length > 0;
}

/** Reports whether an element is a <label> that no visible control has claimed. */
function isFreeLabel(el: Element): boolean {
  return el instanceof HTMLLabelElement && !(el.control && isShown(el.control));
}

/** Reports whether an element's text cannot be another field's label. A checkbox's label may have a link in it. */
function isNoLabel({ el, tag }: Look, forToggle: boolean): boolean {
  const role = roleOf(el);
  if (tag === "label") return !isFreeLabel(el);
  if (LINKS.has(role)) return !forToggle;
  return CONTROLS.has(role) || LIVE.has(role) || role === "heading" || role === "tooltip" || tag === "legend";
}

/** Returns the nodes of the first text on one side of `siblings[index]`: one block, or one run of inline content. */
function runBeside(siblings: Node[], index: number, direction: Direction, forToggle: boolean): Node[] {
  const step = direction === "next" ? 1 : -1;
  const run: Node[] = [];
  let hasText = false;
  for (let distance = 1; distance <= MAX_SIBLINGS; distance++) {
    const node = siblings[index + distance * step];
    if (!node || holdsField(node)) break;
    const look = isElement(node) ? lookOf(node) : null;
    const isBreak = look?.tag === "br";
    const standsAlone = look !== null && (look.block || look.tag === "label");
    const hasOwnText = visibleTextNodes([node]).some((text) => hasLetter(text.data));
    if (isBreak && (hasText || direction === "next")) break;
    if (hasOwnText && look && isNoLabel(look, forToggle && hasText)) break;
    if (hasOwnText && standsAlone) return hasText ? run : [node];
    if (direction === "next") run.push(node);
    else run.unshift(node);
    hasText ||= hasOwnText;
  }
  return hasText ? run : [];
}

/** Returns the label that a run of nodes makes, or null if its text is missing or reads like a sentence. */
function labelFrom(run: Node[], forToggle: boolean): ImpliedLabel | null {
  const elements = run.filter(isElement);
  const label = elements.flatMap((el) => [el, ...el.querySelectorAll("label")]).find(isFreeLabel);
  const nodes = visibleTextNodes(label ? [label] : run, (look) => isNoLabel(look, forToggle));
  const text = joinTexts(nodes);
  const isInLabel = label !== undefined || Boolean(nodes[0]?.parentElement?.closest("label"));
  const isSentence = /\S \S.*[.!]$/.test(text) && !forToggle;
  if (!hasLetter(text) || (!isInLabel && (text.length > MAX_LABEL_LENGTH || isSentence))) return null;
  // A row of links is a menu.
  if (nodes.every((node) => node.parentElement?.closest("a[href]"))) return null;
  // Text in several blocks, such as a card's, is no label.
  const blocks = new Set(nodes.map(blockAround));
  if (!isInLabel && blocks.size > 1 && !forToggle) return null;
  return { text, nodes, isCertain: isInLabel || /[:：]$/.test(text) };
}

function blockAround(text: Text): Look | null {
  const parent = parentOf(text);
  let look = parent && lookOf(parent);
  while (look && !look.block) look = look.parent;
  return look;
}

/** Where a text lies in relation to a field, or "apart" if it is too far away to be its label. */
export type Placement = "over" | "beside" | "above" | "apart";

export function placementOf(text: Box, field: Box, rightToLeft: boolean): Placement {
  // A floating label starts where the field's text would. At the other end are units and buttons, such as "Show".
  const indent = rightToLeft ? field.right - text.right : text.left - field.left;
  if (overlaps(text, field)) return indent <= MAX_GAP.indent ? "over" : "apart";
  const gapAcross = Math.max(field.left - text.right, text.left - field.right);
  const gapDown = Math.max(field.top - text.bottom, text.top - field.bottom);
  if (gapDown < 0) return gapAcross <= MAX_GAP.beside ? "beside" : "apart";
  const isAbove = text.top < field.top && gapDown <= MAX_GAP.above && gapAcross <= MAX_GAP.above;
  return isAbove ? "above" : "apart";
}

/**
 * Returns the side on which a row of fields has its labels. A text between two fields could be for either, so the
 * texts before the first field and after the last one decide.
 */
function sideOfLabels(siblings: Node[], forToggle: boolean): Direction {
  const leading = labelFrom(runBeside(siblings, siblings.findIndex(holdsField), "previous", forToggle), forToggle);
  const trailing = labelFrom(runBeside(siblings, siblings.findLastIndex(holdsField), "next", forToggle), forToggle);
  if (!leading || !trailing) return trailing ? "next" : "previous";
  const isInLabel = (label: ImpliedLabel): boolean => Boolean(label.nodes[0]?.parentElement?.closest("label"));
  if (isInLabel(leading) !== isInLabel(trailing)) return isInLabel(trailing) ? "next" : "previous";
  return forToggle ? "next" : "previous";
}

const childrenIn = perPass((parent: Element) => childrenOf(parent));
const positionsIn = perPass((parent: Element) => new Map(childrenIn(parent).map((child, index) => [child, index])));
const sideForFields = perPass((parent: Element) => sideOfLabels(childrenIn(parent), false));
const sideForToggles = perPass((parent: Element) => sideOfLabels(childrenIn(parent), true));

/** What is known about the field whose label is being looked for. */
export interface LabelSearch {
  /** The element that the person takes for the field. */
  surface: Element;
  /** The box that is drawn around a dropdown's input. Plain text in it is the dropdown's value, and not its label. */
  valueBox: Element | null;
  forToggle: boolean;
}

/** Returns the label beside `part`, which is the field or an ancestor that holds no other field. */
function labelBeside(part: Element, parent: Element, isShared: boolean, search: LabelSearch): ImpliedLabel | null {
  const { surface, valueBox, forToggle } = search;
  let directions: Direction[] = forToggle ? ["next", "previous"] : ["previous", "next"];
  if (isShared) directions = [forToggle ? sideForToggles(parent) : sideForFields(parent)];
  const found = directions.flatMap((direction) => {
    const run = runBeside(childrenIn(parent), positionsIn(parent).get(part) ?? 0, direction, forToggle);
    const label = labelFrom(run, forToggle);
    const nearest = direction === "next" ? label?.nodes[0] : label?.nodes.at(-1);
    if (!label || !nearest || (valueBox && contains(valueBox, nearest) && !label.isCertain)) return [];
    const box = (valueBox ?? surface).getBoundingClientRect();
    const placement = placementOf(contentBox(nearest), box, lookOf(surface)?.style.direction === "rtl");
    // Plain text after a field is a unit or a hint.
    const isAfterField = direction === "next" && !forToggle && !label.isCertain && placement !== "over";
    const isLabelBelow = direction === "next" && label.isCertain && !isShared;
    if (isAfterField || (placement === "apart" && !isLabelBelow)) return [];
    return [{ ...label, isCertain: label.isCertain || placement === "over" }];
  });
  return found.find((label) => label.isCertain) ?? found[0] ?? null;
}

function findLabel(search: LabelSearch): ImpliedLabel | null {
  const isOther = (field: Element): boolean => !contains(search.valueBox ?? search.surface, field);
  let nearest: ImpliedLabel | null = null;
  let part = search.surface;
  for (let level = 0; level < MAX_DEPTH; level++) {
    const parent = parentOf(part);
    if (!parent) break;
    const isShared = fieldsIn(parent).some(isOther);
    const label = labelBeside(part, parent, isShared, search);
    // A checkbox's own text is nearer than the question above it. A field's prefix may be nearer than its label.
    if (label && (label.isCertain || search.forToggle)) return label;
    nearest ??= label;
    if (isShared || isPageRoot(parent) || parent.matches("tr,li,form,fieldset,dialog,[role=row],[role=dialog]")) break;
    part = parent;
  }
  return nearest;
}

/** Returns the text of an unlinked <label> just before a field that only repeats the field's aria-label, or none. */
export function repeatedLabelOf(field: Element): Text[] {
  const name = field.getAttribute("aria-label");
  let part: Element | null = name ? field : null;
  for (let level = 0; part && level < MAX_DEPTH; level++, part = part.parentElement) {
    const before = part.previousElementSibling;
    if (!before || !isFreeLabel(before)) continue;
    const nodes = visibleTextNodes([before]);
    return joinTexts(nodes) === name ? nodes : [];
  }
  return [];
}

/** Each field's label as last found. It is kept while it shows, so that a new message cannot rename the field. */
const knownLabels = new WeakMap<Element, ImpliedLabel>();

/** Returns the text that a person reads as a field's label, or null. */
export function impliedLabelOf(field: Element, search: LabelSearch): ImpliedLabel | null {
  const known = knownLabels.get(field);
  const stillShows = known && visibleTextNodes(known.nodes).length === known.nodes.length;
  if (stillShows && joinTexts(known.nodes) === known.text) return known;
  const label = findLabel(search);
  if (label) knownLabels.set(field, label);
  return label;
}
