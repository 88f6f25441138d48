// What shows of a document as one plain tree, through shadow roots, for the host to find articles and rows in.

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

/** The host's tree/live.go reads these: OPEN tag (PART name PART value)* TEXT text, and CLOSE text. */
const [OPEN, PART, TEXT, CLOSE] = ["\u0001", "\u0002", "\u0003", "\u0004"];
const ABOUT_THE_PAGE = "head > title, meta[content], link[rel], script[type='application/ld+json']";
const LEFT_OUT = /^(?:style|value|d|points|srcdoc|on.*|gw-.*)$/;
const LONGEST_ATTRIBUTE = 4000;

/** The elements of the latest tree, in the order in which they were opened. */
let flattened: Element[] = [];

export function flattenedAt(index: number): Element | undefined {
  return flattened[index];
}

class Writer implements Sink {
  readonly done = false;
  readonly repeats = true;
  out = "";

  constructor(private readonly matches: Set<Element>) {}

  begin(el: Element, extra = ""): void {
    flattened.push(el);
    this.out += OPEN + el.localName + extra + (this.matches.has(el) ? `${PART}gw-match${PART}` : "");
    for (const name of el.hasAttributes() ? el.getAttributeNames() : []) {
      const value = LEFT_OUT.test(name) ? null : el.getAttribute(name);
      if (value !== null && value.length <= LONGEST_ATTRIBUTE)
        this.out += PART + withoutControls(name) + PART + withoutControls(value);
    }
    this.out += TEXT;
  }

  /** Styles may set apart what the tags do not. */
  #edge(look: Look, side: "margin-left" | "margin-right"): void {
    if ((!look.css.inline || look.css.isApart(side)) && !look.parent?.keepsSpace) this.out += " ";
  }

  open({ look, item }: Visit): void {
    const { el } = look;
    const frame = item?.holder ? frameIds.get(el) : undefined;
    const checked = item && checkedState(item.el);
    this.#edge(look, "margin-left");
    this.begin(
      el,
      (frame ? `${PART}gw-frame${PART}${frame}` : "") +
        (checked ? `${PART}gw-checked${PART}${checked}` : "") +
        (item && !item.holder ? `${PART}gw-control${PART}` : "") +
        (look.tag === "span" && look.struck ? `${PART}gw-struck${PART}` : ""),
    );
    if (item?.el === el) this.text(fieldText(item));
  }

  close({ look }: Visit): void {
    this.out += CLOSE;
    this.#edge(look, "margin-right");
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
  /** Its matches get the attribute gw-match, as does the ref's element. */
  selector: string;
  ref: number;
  /** The id of the one element to take, inside its bare ancestors, or 0 for all. */
  only: number;
}

const ids = new WeakMap<Element, number>();
const held = new Map<number, WeakRef<Element>>();
let lastId = 0;

/** A number that stays with an element. */
export function idOf(el: Element): number {
  if (!ids.has(el)) ids.set(el, ++lastId);
  return ids.get(el) ?? 0;
}

/** Returns the id under which a later tree can be kept to an element of this one. */
export function hold(index: number): number {
  const el = flattened[index];
  if (!el) return 0;
  held.clear();
  held.set(idOf(el), new WeakRef(el));
  return idOf(el);
}

/** The tokens are "" if the one element to take has gone. */
export function flatten({ selector, ref, only }: FlattenRequest): {
  tokens: string;
  base: string;
  hasPassword?: boolean;
} {
  flattened = [];
  const part = only ? held.get(only)?.deref() : document.body;
  if (only && !part?.isConnected) return { tokens: "", base: "" };
  const writer = new Writer(new Set([...(selector ? queryAll(selector) : []), ...(ref ? [resolve(ref).el] : [])]));
  const above: Element[] = [];
  for (let el = part ? parentOf(part) : document.documentElement; el; el = parentOf(el)) above.unshift(el);
  for (const el of above) writer.begin(el);
  if (!only && document.head) {
    writer.begin(document.head);
    for (const el of document.querySelectorAll(ABOUT_THE_PAGE)) {
      writer.begin(el);
      writer.text(el.textContent);
      writer.out += CLOSE;
    }
    writer.out += CLOSE;
  }
  walk(part ?? null, writer);
  return { tokens: writer.out, base: document.baseURI, hasPassword: hasPassword() };
}

/** The refs of elements of the latest tree, or 0 for one that no longer shows. */
export function flattenedRefs(indexes: number[]): number[] {
  return withRefs(() =>
    indexes.map((index) => {
      const el = flattened[index];
      const item = el?.isConnected ? itemAt(el) : null;
      return item ? refOf(item) : 0;
    }),
  );
}
