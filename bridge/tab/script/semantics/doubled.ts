// Removes the repetition from a name such as "Delete Delete", which an icon's label beside the same text produces. A
// repetition that the page really states, as in "Bora Bora", stays.

import { fold, hasLetter, hasWords, tidy } from "../dom/text";
import { descendants, referenced } from "../dom/tree";
import { joinTexts, visibleTextNodes } from "../dom/visibletext";
import { labelsOf } from "./names";

const MAX_NAME_LENGTH = 300;
/** Matches some whole words that are followed by the same words. The second group is the repetition. */
const REPETITION = /(?<=^| )(\S.*?) (?=(\1)(?: |$))/giu;

/** Returns `name` without the repetitions that are in none of the texts that `sources` returns. */
export function withoutRepetitions(name: string, sources: () => string[]): string {
  if (name.length > MAX_NAME_LENGTH) return name;
  return name.replace(REPETITION, (first, words: string) => {
    const isStated = () => sources().some((source) => fold(source).includes(fold(`${words} ${words}`)));
    return !hasLetter(words) || isStated() ? first : "";
  });
}

/** Returns the texts that an element's name is put together from: the visible text, and each single piece. */
function sourcesOf(el: Element): string[] {
  const roots = [el, ...labelsOf(el), ...referenced(el, "aria-labelledby")];
  const piecesOf = (part: Element): string[] => [
    ...["aria-label", "alt", "title", "value", "placeholder", "label"].map((name) => part.getAttribute(name) ?? ""),
    ...[...part.childNodes].map((child) => child.nodeValue ?? ""),
  ];
  return roots.flatMap((root) => [
    joinTexts(visibleTextNodes([root])),
    ...[root, ...descendants(root)].flatMap(piecesOf),
  ]);
}

/** Drops the last of several labels from a name if the others already say it, as in "Price from Price". */
function withoutRepeatedLabel(el: Element, name: string): string {
  const [, ...laterLabels] = referenced(el, "aria-labelledby");
  const last = tidy(laterLabels.at(-1)?.getAttribute("aria-label") ?? laterLabels.at(-1)?.textContent);
  if (!hasLetter(last) || !name.endsWith(` ${last}`)) return name;
  const rest = name.slice(0, -last.length - 1);
  return hasWords(fold(rest), fold(last)) ? rest : name;
}

/** Returns an element's accessible name with each phrase said once. */
export function undoubled(el: Element, name: string): string {
  if (!name.includes(" ")) return name;
  return withoutRepetitions(withoutRepeatedLabel(el, name), () => sourcesOf(el));
}
