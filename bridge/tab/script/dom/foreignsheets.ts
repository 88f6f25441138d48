// Keeps copies of the style sheets that come from other origins, whose rules no script may read. Without their rules, a
// large page's elements can share no styles (see sharing.ts). The host takes their text from the browser's responses.
// The copies are never applied to the page.

import { isLarge } from "./tree";

/** On a smaller page, reading each element's style is faster than parsing a sheet. */
export const MIN_ELEMENTS_TO_SHARE = 1000;

/** The copy of each sheet by its URL. It is null if the host could not get all of its rules. */
const copies = new Map<string, CSSStyleSheet | null>();

function isReadable(sheet: CSSStyleSheet): boolean {
  try {
    return sheet.cssRules.length >= 0;
  } catch {
    return false;
  }
}

/** Returns the readable copy of a sheet from another origin, if there is one. */
export function copyOf({ href }: CSSStyleSheet): CSSStyleSheet | undefined {
  return (href && copies.get(href)) || undefined;
}

/** Returns the sheets that a readable sheet imports. They come before its other rules, apart from @layer statements. */
function importsOf({ cssRules }: CSSStyleSheet): CSSStyleSheet[] {
  const imported: CSSStyleSheet[] = [];
  for (const rule of cssRules) {
    if (rule instanceof CSSImportRule && rule.styleSheet) imported.push(rule.styleSheet);
    else if (!(rule instanceof CSSLayerStatementRule)) break;
  }
  return imported;
}

function missingAmong(sheets: Iterable<CSSStyleSheet>): string[] {
  return [...sheets].flatMap((sheet) => {
    if (sheet.href && copies.has(sheet.href)) return [];
    return isReadable(sheet) ? missingAmong(importsOf(sheet)) : (sheet.href ?? []);
  });
}

/** Returns the URLs of the sheets that are worth copying, and have not been asked for successfully or in vain. */
export function missingSheets(): string[] {
  return isLarge(MIN_ELEMENTS_TO_SHARE) ? missingAmong(document.styleSheets) : [];
}

/** Makes a copy of a sheet from its text, which is null if the host has not found it. */
export function learnSheet(url: string, text: string | null): void {
  // A constructed sheet drops its imports, and so would lack their rules.
  const copy = text === null || /@import/i.test(text) ? null : new CSSStyleSheet();
  copy?.replaceSync(text ?? "");
  copies.set(url, copy);
}
