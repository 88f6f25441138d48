// Recognises a choice that a page shows only by styling, such as a calendar's day or a colour swatch. A control is
// "highlighted" if it has a trait that its peers lack, and is painted differently from them. A trait is a class, a data
// attribute, an inline style or a child. The traits that mean "chosen" are the conventional ones, and those that a
// control of the same kind has been seen to gain when it was pressed.

import { Has } from "../dom/attributes";
import { type Box, within } from "../dom/box";
import type { Look } from "../dom/look";
import { isPageRoot, parentOf } from "../dom/tree";

/** The traits by which the chosen controls of one kind differ from the others. */
export interface Difference {
  has: string[];
  lacks: string[];
}

/** An element as it was when the pointer went down on it. */
interface Pressed {
  el: Element;
  text: string;
  box: Box;
  traits: Set<string>;
}

const CONVENTIONAL_CLASS =
  /(?:^|\s)(?:[\w-]*[-_](?<!not-|non-|un-))?(?:selected|active|checked|current|chosen)(?=\s|$)/i;
const CONVENTIONAL_DATA = /^(?:selected|active|checked|current)=(?:|true)$|^state=(?:active|on|checked|selected)$/;
/** These traits follow the pointer, the focus or some work in progress, and never mean a choice. */
const PASSING_TRAIT = /hover|focus|ripple|press|wave|animat|transition|load|busy|pending|disabled|tooltip|drag/i;
const PAINT = [
  "background-color",
  "background-image",
  "color",
  "border",
  "outline",
  "box-shadow",
  "font-weight",
  "text-decoration-line",
  "opacity",
  "transform",
  "display",
  "content",
  "fill",
];
const MAX_PRESSED_DEPTH = 4;
const MAX_PEER_DEPTH = 4;
const MAX_PEERS = 12;
const MAX_CHILDREN = 4;
/** A control that changes later than this after a press has not changed because of it. */
const MAX_RESPONSE_MS = 5000;

let pressed: Pressed[] = [];
let pressedAt = 0;
/** The learned differences, by kindOf. */
const learned = new Map<string, Difference>();
/** The control whose highlight the latest press has removed, if the view had not shown that highlight. */
let unhighlighted: Element | null = null;

/** Returns the elements that style a control: itself, a wrapper that holds nothing else, and its first children. */
function partsOf(el: Element): [label: string, part: Element][] {
  const parts: [string, Element][] = [["", el]];
  if (el.parentElement?.childElementCount === 1 && !isPageRoot(el.parentElement)) parts.push(["^", el.parentElement]);
  for (const child of [...el.children].slice(0, MAX_CHILDREN)) parts.push([`>${child.localName}`, child]);
  return parts;
}

function dataOf(el: Element): string[] {
  const names = el.getAttributeNames().filter((name) => name.startsWith("data-"));
  return names.map((name) => `${name.slice("data-".length)}=${el.getAttribute(name)}`);
}

function traitsOf(el: Element): Set<string> {
  const traits = new Set<string>();
  for (const [label, part] of partsOf(el)) {
    // A ripple is a child with classes and styles of its own.
    if (label.startsWith(">") && PASSING_TRAIT.test(part.getAttribute("class") ?? "")) continue;
    const styles = part.getAttribute("style")?.split(";") ?? [];
    for (const trait of ["", ...part.classList, ...dataOf(part), ...styles]) {
      if (!PASSING_TRAIT.test(trait)) traits.add(`${label} ${trait.trim()}`);
    }
  }
  return traits;
}

function paintOf(el: Element): string {
  const styles = partsOf(el).flatMap(([, part]) =>
    [null, "::before", "::after"].map((pseudo) => getComputedStyle(part, pseudo)),
  );
  return styles.flatMap((style) => PAINT.map((property) => style.getPropertyValue(property))).join();
}

/** Returns a key that the controls of one group share: their tag, and the tags of their nearest ancestors. */
function kindOf(el: Element): string {
  const parent = el.parentElement;
  const group = parent?.childElementCount === 1 ? parent.parentElement : parent;
  return `${group?.localName}.${group?.classList[0] ?? ""} ${el.localName}`;
}

/** Returns some of the nearest elements of the same kind. */
function peersOf(el: Element): Element[] {
  const kind = kindOf(el);
  let group = parentOf(el);
  for (let level = 0; group && level < MAX_PEER_DEPTH; level++, group = parentOf(group)) {
    const peers: Element[] = [];
    for (const other of group.getElementsByTagName(el.localName)) {
      if (other !== el && !other.contains(el) && !el.contains(other) && kindOf(other) === kind) peers.push(other);
      if (peers.length === MAX_PEERS) break;
    }
    if (peers.length > 0) return peers;
  }
  return [];
}

function fits(traits: Set<string>, { has, lacks }: Difference): boolean {
  return has.length > 0 ? has.every((trait) => traits.has(trait)) : !lacks.some((trait) => traits.has(trait));
}

/**
 * Returns what sets a chosen control apart, given a control's traits before and after a press, and its peers' traits.
 * A control that has come to look like most of its peers has been deselected, so its earlier look was the chosen one.
 */
export function differenceFrom(before: Set<string>, after: Set<string>, peers: Set<string>[]): Difference | null {
  const gained = [...after].filter((trait) => !before.has(trait));
  const lost = [...before].filter((trait) => !after.has(trait));
  if (gained.length === 0 && lost.length === 0) return null;
  const change = { has: gained, lacks: lost };
  const alike = peers.filter((peer) => fits(peer, change)).length;
  const wasDeselected = lost.length > 0 && alike > peers.length / 2;
  return wasDeselected ? { has: lost, lacks: gained } : change;
}

/** Remembers how the element under the pointer and its ancestors look, before the page handles the press. */
export function notePointerDown(target: Element): void {
  pressed = [];
  pressedAt = performance.now();
  unhighlighted = null;
  for (
    let el: Element | null = target;
    el && !isPageRoot(el) && pressed.length < MAX_PRESSED_DEPTH;
    el = parentOf(el)
  ) {
    // An element with many children is a container, and its text would be slow to read.
    if (el.childElementCount > MAX_PEERS) break;
    pressed.push({ el, text: el.textContent, box: el.getBoundingClientRect(), traits: traitsOf(el) });
  }
}

/** Returns the record of the latest press on an element, or on one that it has replaced. */
function pressOn({ el, tag }: Look): Pressed | undefined {
  const isSame = (before: Pressed): boolean => {
    if (before.el === el) return true;
    if (before.el.isConnected || before.el.localName !== tag || before.text !== el.textContent) return false;
    const now = el.getBoundingClientRect();
    return within(now, before.box) || within(before.box, now);
  };
  return pressed.find(isSame);
}

/** Learns from the way in which the latest press has restyled a control. */
function learnFromPress(look: Look): void {
  if (performance.now() - pressedAt > MAX_RESPONSE_MS) pressed = [];
  const { el } = look;
  const before = pressOn(look);
  if (!before || before.text !== el.textContent) return;
  const traits = traitsOf(el);
  const known = learned.get(kindOf(el));
  if (known && (fits(traits, known) || fits(before.traits, known))) return;
  const peers = peersOf(el);
  const difference = peers.length > 0 ? differenceFrom(before.traits, traits, peers.map(traitsOf)) : null;
  if (!difference) return;
  learned.set(kindOf(el), difference);
  const wasConventional = [...before.traits].some((trait) => CONVENTIONAL_CLASS.test(trait));
  if (!fits(traits, difference) && !wasConventional) unhighlighted = el;
}

function hasConventionalTrait(el: Element): boolean {
  const ownParts = partsOf(el).filter(([label]) => !label.startsWith(">"));
  return ownParts.some(
    ([, part]) =>
      CONVENTIONAL_CLASS.test(part.getAttribute("class") ?? "") ||
      dataOf(part).some((data) => CONVENTIONAL_DATA.test(data)),
  );
}

/** A quick test for the many plain links. It returns false only if isHighlighted would. */
export function mayBeHighlighted(look: Look): boolean {
  if (look.tag !== "a" || (pressed.length > 0 && pressOn(look))) return true;
  if (learned.size > 0 && learned.has(kindOf(look.el))) return true;
  const hasClass = (part: Look | null): boolean =>
    part !== null && (part.has & Has.class) !== 0 && CONVENTIONAL_CLASS.test(part.el.className);
  return hasClass(look) || (look.parent?.tag === "li" && hasClass(look.parent));
}

/** Reports whether a control is styled as the chosen one among its peers. */
export function isHighlighted(look: Look): boolean {
  const { el } = look;
  if (pressed.length > 0) learnFromPress(look);
  const difference = learned.size > 0 ? learned.get(kindOf(el)) : undefined;
  const isChosen = (each: Element): boolean =>
    hasConventionalTrait(each) || (difference !== undefined && fits(traitsOf(each), difference));
  if (!isChosen(el)) return false;
  const plainPeer = peersOf(el).find((peer) => !isChosen(peer));
  return plainPeer !== undefined && paintOf(plainPeer) !== paintOf(el);
}

/** Returns the control that the latest press has deselected although no view had shown it as highlighted, once. */
export function takeUnhighlighted(): Element | null {
  const el = unhighlighted;
  unhighlighted = null;
  return el;
}
