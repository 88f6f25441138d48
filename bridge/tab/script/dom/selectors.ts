// Taking CSS selectors apart, as far as sheets.ts and kinship.ts need, and matching them.

import { perPass } from "./pass";

export const PSEUDO = /::?(?:before|after)\b/;

/** Splits a selector list at its own commas, not those in brackets. */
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

/** Adds a selector that has been cut short, if what is left is one. */
export function addValid(list: string[], selector: string): void {
  const whole = /(?:^|[\s>+~])$/.test(selector) ? selector + "*" : selector;
  if (CSS.supports(`selector(${whole})`)) list.push(whole);
}

/** The part of `.menu:hover ul` that is hovered, if the selector is of that kind. */
export function hoverHostOf(selector: string): string | undefined {
  return /^(.*\S):hover\s+\S/.exec(selector)?.[1];
}

/** The id, class or tag that a selector needs its subject to have, or "*". */
export function subjectOf(selector: string): string {
  let bare = selector.replace(/"(?:[^"\\]|\\.)*"/g, "");
  for (let before = ""; before !== bare;) [before, bare] = [bare, bare.replace(/\([^()]*\)|\[[^[\]]*\]/g, "")];
  const last = bare.split(/[\s>+~]+/).at(-1) ?? "";
  return (
    (selector.includes("\\")
      ? null
      : (/[#.][\w-]+(?![^:.#])/.exec(last)?.[0] ?? /^[a-z][a-z\d]*(?![^:.#])/.exec(last)?.[0])) ?? "*"
  );
}

/** The browser has quick ways with a single selector that it does not use for a list. */
export function queryEach(root: ParentNode, selectors: string[]): Element[] {
  return selectors.flatMap((selector) => [...root.querySelectorAll(selector)]);
}

const OFTEN = 300;
const asked = perPass<string, { times: number; all?: Set<Element> }>(() => ({ times: 0 }));

/** For elements outside shadow roots. Once a selector has been asked about often, finding all its matches at once is quicker. */
export function matchesInDocument(el: Element, selector: string): boolean {
  const known = asked(selector);
  if (++known.times === OFTEN) known.all = new Set(queryEach(document, selectorsOf(selector)));
  return known.all ? known.all.has(el) : el.matches(selector);
}

/** The classes that selectors name, escaped as they are written, in lower case since old pages match them so. */
export function classesIn(selectors: string): string[] {
  return selectors.toLowerCase().match(/(?<=\.)(?:\\[\da-f]{1,6} |\\.|[\w-]|\P{ASCII})+/gu) ?? [];
}
