// Walks that gather rather than write.

import { tidy } from "../dom/text";
import type { Item } from "../semantics/items";
import { type Bounds, type Sink, type Visit, walk } from "./walk";

export function collectItems(root: Element | null = document.documentElement, bounds: Bounds = {}): Item[] {
  const items: Item[] = [];
  walk(root, { done: false, open: ({ item }) => item && items.push(item) }, bounds);
  return items;
}

/** Calls back with each piece of text that shows, and the element that it is in. */
export function eachText(root: Element | null, take: (text: string, el: Element) => void, bounds: Bounds = {}): void {
  walk(
    root,
    { done: false, repeats: true, open: () => {}, text: (text, look) => text.trim() && take(text, look.el) },
    bounds,
  );
}

/** The text that shows under root, on one line, stopping once there is enough. */
export function shownText(root: Element | null, enough = Infinity): string {
  let text = "";
  const edge = ({ look }: Visit): void => {
    if ((look.display !== "inline" && look.display !== "contents") || look.el.localName === "br") text += " ";
  };
  const sink: Sink = {
    get done() {
      return text.length > enough * 4 && tidy(text).length > enough;
    },
    repeats: true,
    open(visit) {
      edge(visit);
      if (visit.item?.role === "button" && visit.item.el.localName === "input") text += visit.item.name;
    },
    close: edge,
    text: (piece) => (text += piece),
  };
  walk(root, sink);
  return tidy(text);
}
