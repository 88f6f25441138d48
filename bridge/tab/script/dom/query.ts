// Runs the CSS selectors that callers supply.

import { suspectRoot } from "./closed";
import { Refusal } from "./refusal";
import { descendants, seenRoots } from "./tree";

/** Throws a Refusal if a selector is malformed. */
export function checkSelector(selector: string): void {
  try {
    document.createDocumentFragment().querySelector(selector);
  } catch {
    const message = `${JSON.stringify(selector)} is not a valid CSS selector`;
    throw new Refusal("BAD_REQUEST", message, "correct it, or go by a mark or a name");
  }
}

/** Returns a selector's matches in the document and in each shadow root. */
export function queryAll(selector: string): Element[] {
  checkSelector(selector);
  // Visiting every element discovers the open shadow roots, and finds the possible hosts of closed ones.
  for (const el of descendants(document)) suspectRoot(el, el.localName);
  return seenRoots().flatMap((root) => [...root.querySelectorAll(selector)]);
}
