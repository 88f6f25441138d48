// Facts are the pieces of text and the field values that a part of the page shows. A mark remembers those of its record.

import { perPass } from "../dom/pass";
import { hasWord, tidy } from "../dom/text";
import { childrenOf, isElement, isText } from "../dom/tree";
import { CONTROLS, DIALOGS, FIELDS, LINKS, LIVE, roleOf, TOGGLES } from "../semantics/roles";
import { isSecret } from "../semantics/secrecy";
import { isTextField, rawValue } from "../semantics/values";
import { isCollection, selectedRowsIn } from "./collections";

export interface Fact {
  text: string;
  /** The element that has the text or the value. */
  el: Element;
  /** An address says what a frame shows. */
  kind: "text" | "heading" | "label" | "button" | "value" | "address";
  /** The control that the text is on or is the label of, or the selected row. */
  owner: Element | null;
}

export interface Facts {
  list: Fact[];
  /** For each control, how many facts come before it. */
  positions: Map<Element, number>;
  /** The first text of each selected row in the lists inside it. */
  selected: Fact[];
}

export const NO_FACTS: Facts = { list: [], positions: new Map(), selected: [] };

const MOST_FACTS = 80;
const MOST_NODES = 600;
const LONGEST_VALUE = 200;
const UNREAD_TAGS = new Set(["script", "style", "template", "noscript", "datalist", "title", "desc", "defs"]);
/** What these roles show is about something else than the record that they stand in. */
const UNRELATED_ROLES = new Set([
  "timer",
  "marquee",
  "progressbar",
  "tooltip",
  "log",
  "navigation",
  "complementary",
  ...DIALOGS,
]);

/** Reports whether `el` is a live region with a message in it. A live region with several parts is content. */
function isMessage(el: Element, role: string): boolean {
  if (LIVE.has(role)) return true;
  const politeness = el.getAttribute("aria-live");
  return (
    politeness !== null &&
    politeness !== "off" &&
    el.childElementCount < 2 &&
    (el.firstElementChild?.childElementCount ?? 0) < 2
  );
}

function isRendered(el: Element): boolean {
  return el.checkVisibility({ visibilityProperty: true }) || getComputedStyle(el).display === "contents";
}

function shownValue(field: Element): string {
  if (isSecret(field)) return "";
  const value = isTextField(field) || field instanceof HTMLSelectElement ? rawValue(field) : field.textContent;
  return tidy(value.slice(0, LONGEST_VALUE));
}

/** Returns a frame's address and, where its document can be read and is no editor, its first heading or else its first text. */
function identityOfFrame(frame: HTMLIFrameElement): string {
  const page = frame.contentDocument;
  const address = frame.srcdoc || frame.src;
  if (!page?.body || page.body.isContentEditable) return address;
  const title =
    page.querySelector("h1,h2,h3") ?? page.body.querySelector(":not(script,style):not(:has(*)):not(:empty)");
  return `${address} ${tidy(title?.textContent).slice(0, LONGEST_VALUE)}`;
}

class FactReader implements Facts {
  readonly list: Fact[] = [];
  readonly positions = new Map<Element, number>();
  readonly selected: Fact[] = [];
  #nodesLeft = MOST_NODES;

  /** A caption may be a live region, as a calendar's month often is, so a reader of captions keeps messages. */
  constructor(private readonly keepsMessages: boolean) {}

  #add(text: string, el: Element, kind: Fact["kind"], owner: Element | null): void {
    if (hasWord(text)) this.list.push({ text, el, kind, owner });
  }

  /** Reads a node unless it belongs to something else than the record around it. */
  readNode(node: Node, kind: Fact["kind"], owner: Element | null): void {
    if (isText(node) && node.parentElement) this.#add(tidy(node.data), node.parentElement, kind, owner);
    if (!isElement(node) || UNREAD_TAGS.has(node.localName)) return;
    const role = roleOf(node);
    if (UNRELATED_ROLES.has(role) || (!this.keepsMessages && isMessage(node, role)) || !isRendered(node)) return;
    if (isCollection(node, role)) this.#readSelection(node);
    else this.readElement(node, role, kind, owner);
  }

  #readSelection(collection: Element): void {
    for (const row of selectedRowsIn(collection)) {
      const [first] = factsIn(row).list;
      if (first) this.selected.push({ ...first, owner: row });
    }
  }

  readElement(el: Element, role: string, kind: Fact["kind"], owner: Element | null): void {
    if (CONTROLS.has(role)) this.positions.set(el, this.list.length);
    if (FIELDS.has(role)) return this.#add(shownValue(el), el, "value", el);
    if (role === "img")
      return this.#add(tidy(el.getAttribute("alt") ?? el.getAttribute("aria-label")), el, kind, owner);
    if (el instanceof HTMLIFrameElement) return this.#add(identityOfFrame(el), el, "address", null);
    if (LINKS.has(role)) return this.#readChildren(el, kind, el);
    if (CONTROLS.has(role)) return this.#readChildren(el, TOGGLES.has(role) ? "label" : "button", el);
    if (el instanceof HTMLLabelElement && el.control) return this.#readChildren(el, "label", el.control);
    if (role === "heading" || role === "caption") return this.#readChildren(el, "heading", owner);
    this.#readChildren(el, kind, owner);
  }

  /** Text nodes in a row are one fact, since frameworks split a sentence around each value in it. */
  #readChildren(el: Element, kind: Fact["kind"], owner: Element | null): void {
    let run = "";
    for (const child of childrenOf(el)) {
      if (--this.#nodesLeft < 0 || this.list.length >= MOST_FACTS) break;
      if (isText(child)) {
        run += child.data;
      } else if (isElement(child)) {
        this.#add(tidy(run), el, kind, owner);
        run = "";
        this.readNode(child, kind, owner);
      }
    }
    this.#add(tidy(run), el, kind, owner);
  }
}

function read(el: Element, keepsMessages: boolean): Facts {
  const reader = new FactReader(keepsMessages);
  reader.readElement(el, roleOf(el), "text", null);
  return reader;
}

/** The facts of a row or a pane. */
export const factsIn = perPass((el: Element): Facts => read(el, false));

/** The facts of a caption. */
export const captionFactsIn = perPass((el: Element): Facts => (isRendered(el) ? read(el, true) : NO_FACTS));

/** The facts that one node adds to the record around it. */
export const factsOfNode = perPass((node: Node): Facts => {
  const reader = new FactReader(false);
  reader.readNode(node, "text", null);
  return reader;
});

/** Puts the facts of several parts in one list. */
export function joinFacts(parts: Facts[]): Facts {
  if (parts.length === 1 && parts[0]) return parts[0];
  const all: Facts = { list: [], positions: new Map(), selected: [] };
  for (const { list, positions, selected } of parts) {
    for (const [control, position] of positions) all.positions.set(control, all.list.length + position);
    all.list.push(...list);
    all.selected.push(...selected);
  }
  return all;
}

/** Reports whether a fact is the control's own name, label or value. */
export function isOwnFact(fact: Fact, control: Element): boolean {
  return fact.owner === control || control.contains(fact.el);
}
