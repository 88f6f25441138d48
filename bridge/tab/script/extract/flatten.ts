// Serialises the visible document, shadow roots included, as one plain tree in which the host finds articles and rows.

import type { Look } from "../dom/look";
import { queryAll } from "../dom/query";
import { withoutControls } from "../dom/text";
import { frameIds, parentOf } from "../dom/tree";
import { refOf, withRefs } from "../marks/refs";
import { resolve } from "../marks/resolve";
import { type Item, itemAt } from "../semantics/items";
import { valueOf } from "../semantics/states";
import { checkedState, hasPassword, isTextField } from "../semantics/values";
import { type Sink, type Visit, walk } from "../view/walk";

// The tokens that bridge/extract/dom parses. An element is: OPEN tag (PART name PART value)* TEXT content CLOSE.
const OPEN = "\u0001";
const PART = "\u0002";
const TEXT = "\u0003";
const CLOSE = "\u0004";
const METADATA = "head > title, meta[content], link[rel], script[type='application/ld+json']";
const OMITTED_ATTRIBUTES = /^(?:style|value|d|points|srcdoc|on.*|gw-.*)$/;
const MAX_ATTRIBUTE_LENGTH = 4000;

/** The elements of the latest tree, in document order. The host refers to them by index. */
let flattened: Element[] = [];

/** Returns the element with this index in the latest tree. */
export function flattenedAt(index: number): Element | undefined {
  return flattened[index];
}

function attribute(name: string, value = ""): string {
  return PART + name + PART + value;
}

class Writer implements Sink {
  readonly done = false;
  readonly wantsAllText = true;
  out = "";

  constructor(private readonly matches: Set<Element>) {}

  /** Writes an element's start tag. `extra` holds Gateway's own gw-* attributes. */
  begin(el: Element, extra = ""): void {
    flattened.push(el);
    this.out += OPEN + el.localName + extra + (this.matches.has(el) ? attribute("gw-match") : "");
    for (const name of el.hasAttributes() ? el.getAttributeNames() : []) {
      const value = OMITTED_ATTRIBUTES.test(name) ? null : el.getAttribute(name);
      if (value !== null && value.length <= MAX_ATTRIBUTE_LENGTH) {
        this.out += attribute(withoutControls(name), withoutControls(value));
      }
    }
    this.out += TEXT;
  }

  /** Adds a space where an element's style sets it apart, since the host sees only tags. */
  #separate(look: Look, side: "margin-left" | "margin-right"): void {
    if ((!look.css.inline || look.css.isApart(side)) && !look.parent?.keepsSpace) this.out += " ";
  }

  open({ look, item }: Visit): void {
    const { el } = look;
    const frame = item?.holder ? frameIds.get(el) : undefined;
    const checked = item && checkedState(item.el);
    this.#separate(look, "margin-left");
    let extra = "";
    if (frame) extra += attribute("gw-frame", frame);
    if (checked) extra += attribute("gw-checked", checked);
    if (item && !item.holder) extra += attribute("gw-control");
    if (look.tag === "span" && look.struck) extra += attribute("gw-struck");
    this.begin(el, extra);
    if (item?.el === el) this.text(fieldText(item));
  }

  close({ look }: Visit): void {
    this.out += CLOSE;
    this.#separate(look, "margin-right");
  }

  text(text: string): void {
    this.out += withoutControls(text);
  }
}

function fieldText(item: Item): string {
  if (isTextField(item.el) || item.el.localName === "select") return valueOf(item);
  return item.el.localName === "input" && item.role === "button" ? item.name : "";
}

export interface FlattenRequest {
  /** The selector's matches get the attribute gw-match, and so does the ref's element. */
  selector: string;
  ref: number;
  /** An id from `hold`, to serialise only that element inside its otherwise empty ancestors. 0 means the whole page. */
  only: number;
}

const ids = new WeakMap<Element, number>();
const heldElements = new Map<number, WeakRef<Element>>();
let lastId = 0;

/** Returns a number that identifies an element across trees. */
export function idOf(el: Element): number {
  if (!ids.has(el)) {
    lastId++;
    ids.set(el, lastId);
  }
  return ids.get(el) ?? 0;
}

/**
 * Returns an id for an element of the latest tree, for use as FlattenRequest.only. Only the latest such id is valid.
 */
export function hold(index: number): number {
  const el = flattened[index];
  if (!el) return 0;
  heldElements.clear();
  heldElements.set(idOf(el), new WeakRef(el));
  return idOf(el);
}

export interface FlatTree {
  /** The serialised tree, or "" if the element that `only` names has gone. */
  tokens: string;
  /** The URL that relative links resolve against. */
  base: string;
  hasPassword?: boolean;
}

/** Serialises the page, or one element of it, and makes the result the latest tree. */
export function flatten({ selector, ref, only }: FlattenRequest): FlatTree {
  flattened = [];
  const root = only ? heldElements.get(only)?.deref() : document.body;
  if (only && !root?.isConnected) return { tokens: "", base: "" };
  const matches = new Set(selector ? queryAll(selector) : []);
  if (ref) matches.add(resolve(ref).el);
  const writer = new Writer(matches);
  const ancestors: Element[] = [];
  for (let el = root ? parentOf(root) : document.documentElement; el; el = parentOf(el)) ancestors.unshift(el);
  for (const el of ancestors) writer.begin(el);
  if (!only && document.head) {
    writer.begin(document.head);
    for (const el of document.querySelectorAll(METADATA)) {
      writer.begin(el);
      writer.text(el.textContent);
      writer.out += CLOSE;
    }
    writer.out += CLOSE;
  }
  walk(root ?? null, writer);
  return { tokens: writer.out, base: document.baseURI, hasPassword: hasPassword() };
}

/** Returns the refs of elements of the latest tree, with 0 for an element that is no longer visible. */
export function flattenedRefs(indexes: number[]): number[] {
  return withRefs(() =>
    indexes.map((index) => {
      const el = flattened[index];
      const item = el?.isConnected ? itemAt(el) : null;
      return item ? refOf(item) : 0;
    }),
  );
}
