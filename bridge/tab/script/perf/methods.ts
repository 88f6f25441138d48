// The page script's part in measuring performance. The measuring is in vitals.ts, which is loaded only when asked for.

import { lookOf } from "../dom/look";
import { closest } from "../dom/tree";
import { shortMarkOf } from "../marks/refs";
import { type Item, itemFor } from "../semantics/items";
import { roleOf } from "../semantics/roles";
import { currentVitals } from "./protocol";

function markedItem(el: Element): Item | null {
  const look = lookOf(el);
  return look?.shown ? itemFor(look, roleOf(el), false) : null;
}

/** Returns the mark of an element or of the control that it is part of, or "". */
function markAround(el: Element): string {
  const marked = closest(el, (ancestor) => {
    const item = markedItem(ancestor);
    return item !== null && (ancestor === el || !item.holder);
  });
  const item = marked && markedItem(marked);
  return item ? shortMarkOf(item) : "";
}

/** Returns the document's figures, or null if it is not being measured. */
export function readVitals(): object | null {
  return currentVitals()?.report(markAround) ?? null;
}
