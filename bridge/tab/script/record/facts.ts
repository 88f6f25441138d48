// Reads facts: the texts and field values in a part of the page. A mark remembers the facts of its record, and goes
// stale when one is replaced.
//
// leaves.ts walks the same elements for another purpose, so the two follow different rules. Facts are the content that
// must not change: they include field values and the text inside controls, and leave out nested lists, whose items come
// and go. Leaves are the structure: each control is one leaf, named by its label, and nested lists are included.

import { perPass } from "../dom/pass";
import { hasWord, tidy } from "../dom/text";
import { childrenOf, isElement, isRendered, isText } from "../dom/tree";
import { CONTROLS, DIALOGS, FIELDS, LINKS, LIVE, roleOf, TOGGLES } from "../semantics/roles";
import { isSecret } from "../semantics/secrecy";
import { editorsIn } from "../semantics/surfaces";
import { isTextField, rawValue } from "../semantics/values";
import { isCollection, selectedRowsIn } from "./collections";

/** One text or field value. */
export interface Fact {
  text: string;
  /** The element that has the text or the value. */
  el: Element;
  /** An "address" identifies the document in a frame. */
  kind: "text" | "heading" | "label" | "button" | "value" | "address";
  /** The control that the text is on or labels. In Facts.selected, it is the selected row. */
  owner: Element | null;
}

export interface Facts {
  list: Fact[];
  /** For each control, how many facts come before it. */
  positions: Map<Element, number>;
  /** The first text of each selected row in the nested lists. */
  selected: Fact[];
}

export const NO_FACTS: Facts = { list: [], positions: new Map(), selected: [] };

const MAX_FACTS = 80;
const MAX_NODES = 600;
const MAX_VALUE_LENGTH = 200;
const SKIPPED_TAGS = new Set(["script", "style", "template", "noscript", "datalist", "title", "desc", "defs"]);
/** The content of these roles is not about the record that they are in. */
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

/**
 * Reports whether `el` is a live region that holds a message. An alert, a status or a log always does. Any other live
 * region is content if it, or its only child, has several child elements.
 */
function isMessage(el: Element, role: string): boolean {
  if (LIVE.has(role)) return true;
  const politeness = el.getAttribute("aria-live");
  if (politeness === null || politeness === "off") return false;
  return el.childElementCount < 2 && (el.firstElementChild?.childElementCount ?? 0) < 2;
}

function shownValue(field: Element): string {
  if (isSecret(field)) return "";
  const value = isTextField(field) || field instanceof HTMLSelectElement ? rawValue(field) : field.textContent;
  return tidy(value.slice(0, MAX_VALUE_LENGTH));
}

/**
 * Returns a frame's address. If its document is readable and is not an editor, its first heading or text is appended.
 */
function identityOfFrame(frame: HTMLIFrameElement): string {
  const page = frame.contentDocument;
  const address = frame.srcdoc || frame.src;
  if (!page?.body || page.body.isContentEditable) return address;
  const title =
    page.querySelector("h1,h2,h3") ?? page.body.querySelector(":not(script,style):not(:has(*)):not(:empty)");
  return `${address} ${tidy(title?.textContent).slice(0, MAX_VALUE_LENGTH)}`;
}

class FactReader implements Facts {
  readonly list: Fact[] = [];
  readonly positions = new Map<Element, number>();
  readonly selected: Fact[] = [];
  #nodesLeft = MAX_NODES;

  /** `keepsMessages` is for captions, which may be live regions, as a calendar's month often is. */
  constructor(private readonly keepsMessages: boolean) {}

  #add(text: string, el: Element, kind: Fact["kind"], owner: Element | null): void {
    if (hasWord(text)) this.list.push({ text, el, kind, owner });
  }

  /** Reads a node, unless it is hidden or unrelated to the record around it. */
  readNode(node: Node, kind: Fact["kind"], owner: Element | null): void {
    if (isText(node) && node.parentElement) this.#add(tidy(node.data), node.parentElement, kind, owner);
    if (!isElement(node) || SKIPPED_TAGS.has(node.localName)) return;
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

  /** Reads an element. `kind` and `owner` are inherited by its text, unless its role overrides them. */
  readElement(el: Element, role: string, kind: Fact["kind"], owner: Element | null): void {
    if (CONTROLS.has(role)) this.positions.set(el, this.list.length);
    // The lines and the line numbers that a code editor draws are only its field's value.
    const editor = editorsIn(document).get(el);
    if (editor) {
      this.readElement(editor, "textbox", kind, owner);
    } else if (FIELDS.has(role)) {
      this.#add(shownValue(el), el, "value", el);
    } else if (role === "img") {
      this.#add(tidy(el.getAttribute("alt") ?? el.getAttribute("aria-label")), el, kind, owner);
    } else if (el instanceof HTMLIFrameElement) {
      this.#add(identityOfFrame(el), el, "address", null);
    } else if (LINKS.has(role)) {
      this.#readChildren(el, kind, el);
    } else if (CONTROLS.has(role)) {
      this.#readChildren(el, TOGGLES.has(role) ? "label" : "button", el);
    } else if (el instanceof HTMLLabelElement && el.control) {
      this.#readChildren(el, "label", el.control);
    } else {
      this.#readChildren(el, role === "heading" || role === "caption" ? "heading" : kind, owner);
    }
  }

  /**
   * Reads an element's children. Adjacent text nodes form one fact, since frameworks split a sentence around each
   * value.
   */
  #readChildren(el: Element, kind: Fact["kind"], owner: Element | null): void {
    let run = "";
    for (const child of childrenOf(el)) {
      this.#nodesLeft--;
      if (this.#nodesLeft < 0 || this.list.length >= MAX_FACTS) break;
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

/** The facts of a caption, including those in live regions. */
export const captionFactsIn = perPass((el: Element): Facts => (isRendered(el) ? read(el, true) : NO_FACTS));

/** The facts that one node adds to the record around it. */
export const factsOfNode = perPass((node: Node): Facts => {
  const reader = new FactReader(false);
  reader.readNode(node, "text", null);
  return reader;
});

/** Concatenates the facts of several parts. */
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
