import { suspectRoot } from "./closed";
import { Refusal } from "./refusal";
import { descendants, seenRoots } from "./tree";

export function checkSelector(selector: string): void {
  try {
    document.createDocumentFragment().querySelector(selector);
  } catch {
    throw new Refusal(
      "BAD_REQUEST",
      `${JSON.stringify(selector)} is not a valid CSS selector`,
      "correct it, or go by a mark or a name",
    );
  }
}

/** The matches of a selector in the document and in each shadow root. */
export function queryAll(selector: string): Element[] {
  checkSelector(selector);
  // Walking finds the roots.
  for (const el of descendants(document)) suspectRoot(el, el.localName);
  return seenRoots().flatMap((root) => [...root.querySelectorAll(selector)]);
}
