// Parses CSS selectors, as far as sheets.ts and sharing.ts need, and matches them quickly.

import { perPass } from "./pass";

export const PSEUDO = /::?(?:before|after)\b/;

/** Splits a selector list at its top-level commas. */
export function selectorsOf(list: string): string[] {
  if (!/[([]/.test(list)) return list.split(",");
  const selectors = [""];
  let depth = 0;
  for (const char of list) {
    if (char === "(" || char === "[") depth++;
    else if (char === ")" || char === "]") depth--;
    if (char === "," && depth === 0) selectors.push("");
    else selectors[selectors.length - 1] += char;
  }
  return selectors;
}

/**
 * Adds a selector whose end has been cut off to a list, if it is still valid. An empty selector or a trailing
 * combinator gets a "*".
 */
export function addValid(list: string[], selector: string): void {
  const completed = /(?:^|[\s>+~])$/.test(selector) ? selector + "*" : selector;
  if (CSS.supports(`selector(${completed})`)) list.push(completed);
}

/** Returns `.menu` for `.menu:hover ul`, and undefined for a selector of any other form. */
export function hoverHostOf(selector: string): string | undefined {
  return /^(.*\S):hover\s+\S/.exec(selector)?.[1];
}

/** Returns an id, class or tag that a selector requires of the elements it matches, or "*" if none can be found. */
export function subjectOf(selector: string): string {
  // Escapes are not worth parsing, and "*" is always safe.
  if (selector.includes("\\")) return "*";
  // Remove strings, and then brackets from the innermost outwards.
  let bare = selector.replace(/"[^"]*"/g, "");
  let previous = "";
  while (bare !== previous) {
    previous = bare;
    bare = bare.replace(/\([^()]*\)|\[[^[\]]*\]/g, "");
  }
  const lastCompound = bare.split(/[\s>+~]+/).at(-1) ?? "";
  const idOrClass = /[#.][\w-]+(?![^:.#])/.exec(lastCompound)?.[0];
  return idOrClass ?? /^[a-z][a-z\d]*(?![^:.#])/.exec(lastCompound)?.[0] ?? "*";
}

/** Runs selectors one at a time. The browser has fast paths for a single selector that it does not use for a list. */
export function queryEach(root: ParentNode, selectors: string[]): Element[] {
  return selectors.flatMap((selector) => [...root.querySelectorAll(selector)]);
}

const BULK_MATCH_THRESHOLD = 300;
const usageOf = perPass<string, { count: number; all?: Set<Element> }>(() => ({ count: 0 }));

/**
 * Like el.matches, for an element outside shadow roots. Once a selector has been tested often in a pass, it finds all
 * of its matches at once, which is faster.
 */
export function matchesInDocument(el: Element, selector: string): boolean {
  const usage = usageOf(selector);
  usage.count++;
  if (usage.count === BULK_MATCH_THRESHOLD) usage.all = new Set(queryEach(document, selectorsOf(selector)));
  return usage.all ? usage.all.has(el) : el.matches(selector);
}

/** Returns the classes that selectors name, still escaped. They are in lower case, because quirks mode ignores case. */
export function classesIn(selectors: string): string[] {
  return selectors.toLowerCase().match(/(?<=\.)(?:\\[\da-f]{1,6} |\\.|[\w-]|\P{ASCII})+/gu) ?? [];
}
