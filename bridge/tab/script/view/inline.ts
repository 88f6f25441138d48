// The styles of text that change what it says, and so appear in every form of the view that has text.

import type { Look } from "../dom/look";
import type { Lines } from "./lines";

/** Keeps a superscript or subscript apart from a number before it: 19 with a raised 99 is not 1999. */
export function separateDigits(lines: Lines, { el, tag }: Look): void {
  if (lines.endsInDigit && /^\d/.test(el.textContent)) lines.gap(tag === "sup" ? "^" : "_");
}

/** Marks a text as Markdown does if it is struck through, as an old price is. */
export function withStrike(text: string, look: Look): string {
  return look.struck ? text.replace(/\S(?:.*\S)?/s, "~~$&~~") : text;
}
