// Control characters would pass for the markers that the host reads; private-use characters are icon glyphs.
const BLANKS = /[\s\p{Cc}\ue000-\uf8ff]+/gu;
const UNTIDY = /[^\S ]| {2}|[\p{Cc}\ue000-\uf8ff]/u;
const CONTROLS = /(?![\n\t])[\p{Cc}\ue000-\uf8ff]/gu;
const WORD = /[\p{L}\p{N}]/u;
const LETTER = /\p{L}/u;

/** Collapses white space, keeping one space at either end if there was any. */
export function collapse(text: string): string {
  return UNTIDY.test(text) ? text.replace(BLANKS, " ") : text;
}

export function tidy(text: string | null | undefined): string {
  return text ? collapse(text).trim() : "";
}

export function withoutControls(text: string): string {
  return text.replace(CONTROLS, "");
}

export function hasWord(text: string): boolean {
  return WORD.test(text);
}

export function hasLetter(text: string): boolean {
  return LETTER.test(text);
}

export function clip(text: string, most: number): string {
  return text.length > most
    ? text
        .slice(0, most - 1)
        .toWellFormed()
        .replace(/\ufffd$/, "") + "…"
    : text;
}

/** The form in which names are compared. */
export function fold(text: string): string {
  return tidy(text).normalize().toLowerCase();
}

/** Whether part stands in text as whole words. Both are folded. */
export function hasWords(text: string, part: string): boolean {
  // Scripts written without spaces have no word edges to respect.
  const joins = (a = "", b = ""): boolean => /^[\p{N}\p{Ll}]{2}$/u.test(a + b);
  for (let at = text.indexOf(part); at >= 0 && at < text.length; at = text.indexOf(part, at + 1)) {
    if (!joins(text[at - 1], part[0]) && !joins(part.at(-1), text[at + part.length])) return true;
  }
  return false;
}
