// Helpers for normalising and comparing text. They read no DOM.

// Control characters could be mistaken for the delimiters that the host parses. Private-use characters are icon glyphs.
const BLANKS = /[\s\p{Cc}\ue000-\uf8ff]+/gu;
const UNTIDY = /[^\S ]| {2}|[\p{Cc}\ue000-\uf8ff]/u;
const CONTROLS = /(?![\n\t])[\p{Cc}\ue000-\uf8ff]/gu;
const WORD = /[\p{L}\p{N}]/u;
const LETTER = /\p{L}/u;

/** Replaces each run of white space, control characters and icon glyphs with one space. */
export function collapse(text: string): string {
  return UNTIDY.test(text) ? text.replace(BLANKS, " ") : text;
}

/** Applies `collapse` and trims the text. A missing text becomes "". */
export function tidy(text: string | null | undefined): string {
  return text ? collapse(text).trim() : "";
}

/** Removes control characters and icon glyphs, but keeps line breaks and tabs. */
export function withoutControls(text: string): string {
  return text.replace(CONTROLS, "");
}

/** Reports whether a text has a letter or a digit. */
export function hasWord(text: string): boolean {
  return WORD.test(text);
}

export function hasLetter(text: string): boolean {
  return LETTER.test(text);
}

/** Shortens a text to at most `maxLength` characters, ending in "…". It never splits a surrogate pair. */
export function truncate(text: string, maxLength: number): string {
  if (text.length <= maxLength) return text;
  const start = text.slice(0, maxLength - 1).toWellFormed();
  return start.replace(/\ufffd$/, "") + "…";
}

/** Quotes page text for a message. "[#" is escaped, so that the page cannot forge a mark. */
export function quote(text: string): string {
  return JSON.stringify(text).replaceAll("[#", "\\[#");
}

/** Combines patterns into one that matches any of them, ignoring case. */
export function anyOf(...patterns: (RegExp | string)[]): RegExp {
  const sources = patterns.map((each) => (typeof each === "string" ? each : each.source));
  return new RegExp(sources.join("|"), "i");
}

/** Returns the form in which names are compared: tidied, Unicode-normalised and in lower case. */
export function fold(text: string): string {
  return tidy(text).normalize().toLowerCase();
}

/** Reports whether `part` occurs in `text` as whole words. Both must already be folded. */
export function hasWords(text: string, part: string): boolean {
  // Only lower-case letters and digits join into words. Scripts without case, which include those written without
  // spaces, are not checked for boundaries.
  const areInOneWord = (a = "", b = ""): boolean => /^[\p{N}\p{Ll}]{2}$/u.test(a + b);
  for (let at = text.indexOf(part); at >= 0 && at < text.length; at = text.indexOf(part, at + 1)) {
    if (!areInOneWord(text[at - 1], part[0]) && !areInOneWord(part.at(-1), text[at + part.length])) return true;
  }
  return false;
}
