// Walks that collect items or text, rather than writing a view.

import { tidy } from "../dom/text";
import type { Item } from "../semantics/items";
import { type Bounds, type Sink, type Visit, walk } from "./walk";

/** Returns the items under `root` in reading order. */
export function collectItems(root: Element | null = document.documentElement, bounds: Bounds = {}): Item[] {
  const items: Item[] = [];
  const open = ({ item }: Visit): void => {
    if (item) items.push(item);
  };
  walk(root, { done: false, open }, bounds);
  return items;
}

/** Calls back with each visible, non-blank piece of text and the element that it is in. */
export function eachText(
  root: Element | null,
  callback: (text: string, el: Element) => void,
  bounds: Bounds = {},
): void {
  const sink: Sink = {
    done: false,
    wantsAllText: true,
    open() {},
    text(text, look) {
      if (text.trim()) callback(text, look.el);
    },
  };
  walk(root, sink, bounds);
}

/**
 * Returns the visible text under `root` as one line. It may stop early once it has more than `minLength` characters.
 */
export function shownText(root: Element | null, minLength = Infinity): string {
  let text = "";
  const addSpaceAtEdge = ({ look }: Visit): void => {
    const isInline = look.display === "inline" || look.display === "contents";
    if (!isInline || look.el.localName === "br") text += " ";
  };
  const sink: Sink = {
    get done() {
      // The raw length is tested first, which avoids tidying the text at every node.
      return text.length > minLength * 4 && tidy(text).length > minLength;
    },
    wantsAllText: true,
    open(visit) {
      addSpaceAtEdge(visit);
      if (visit.item?.role === "button" && visit.item.el.localName === "input") text += visit.item.name;
    },
    close: addSpaceAtEdge,
    text(piece) {
      text += piece;
    },
  };
  walk(root, sink);
  return tidy(text);
}
