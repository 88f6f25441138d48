// Which elements must have the same styles. Those with the same tag and classes under ancestors that are alike do,
// unless a contextual selector tells them apart: one that looks at ids, attributes, siblings or content.

import { perPass } from "./pass";
import { addValid, classesIn, hoverHostOf, PSEUDO, selectorsOf, subjectOf } from "./selectors";
import { type Findings, findingsIn, type StyledRule } from "./sheets";

interface Index {
  /** Contextual selectors, under the id, class or tag that they need their element to have. */
  contextual: Map<string, string[]>;
  /** The classes that make any difference. */
  classes: Set<string>;
  /** What it was built from: each rule's selectors, and the declarations of the rules that were left out as idle. */
  sources: { selectors: string; idleText: string | null }[];
}

const MOST_UNIVERSAL = 150;
/** Pseudo-classes that follow from tags and classes, or that hold only for elements in `singledOut`. */
const ACCOUNTED_FOR =
  /:(?:hover|active|focus(?:-visible|-within)?|target|link|any-link|visited|root)(?![\w-])|:(?:not|is|where)\(/g;
/** Declarations that change nothing that style.ts shares. */
const IDLE =
  /^(?:padding|border|outline|box-|text-(?:align|transform|underline|shadow|decoration: (?:none|underline))|font-(?:weight|style|family|variant)|line-height|letter-|word-|vertical-align|transition|(?:min-|max-)?width|z-index|clear|margin: 0px$|margin-(?:top|bottom|block[\w-]*): [\w .%]*$)/;

function isContextual(selector: string): boolean {
  return /[:[#+~]/.test(selector.replace(ACCOUNTED_FOR, ""));
}

function addContextual(index: Index["contextual"], selectors: string): void {
  for (const selector of selectorsOf(selectors)) {
    const pseudo = selector.search(/::|:before\b|:after\b/);
    if (pseudo >= 0 && !PSEUDO.test(selector)) continue;
    const own = (pseudo < 0 ? selector : selector.slice(0, pseudo)).trimStart();
    // A menu's host is asked about without the pointer on it.
    for (const each of [own, hoverHostOf(own) ?? ""].filter(isContextual)) {
      const subject = subjectOf(each);
      if (!index.has(subject)) index.set(subject, []);
      addValid(index.get(subject) ?? [], each);
    }
  }
}

const indexes = new WeakMap<CSSStyleSheet, Index>();

/** A rule's declarations if all of them are idle, or else null. */
function idleTextOf(rule: StyledRule): string | null {
  const text = rule.style.cssText;
  return text
    .slice(0, -1)
    .split("; ")
    .every((declaration) => IDLE.test(declaration))
    ? text
    : null;
}

function buildIndex(rules: Findings["rules"]): Index {
  const index: Index = { contextual: new Map(), classes: new Set(), sources: [] };
  for (const [selectors, rule] of rules) {
    const idleText = idleTextOf(rule);
    index.sources.push({ selectors, idleText });
    if (idleText !== null) continue;
    for (const name of classesIn(selectors)) index.classes.add(name);
    if (isContextual(selectors)) addContextual(index.contextual, selectors);
  }
  return index;
}

/** Whether an index still covers the rules. A rule that is in the index already may have any declarations. */
function isCurrent({ sources }: Index, rules: Findings["rules"]): boolean {
  return (
    sources.length === rules.length &&
    rules.every(([selectors, rule], at) => {
      const source = sources[at];
      return source?.selectors === selectors && (source.idleText === null || source.idleText === rule.style.cssText);
    })
  );
}

function indexOf({ sheet, rules }: Findings): Index {
  let index = indexes.get(sheet);
  if (!index || !isCurrent(index, rules)) indexes.set(sheet, (index = buildIndex(rules)));
  return index;
}

const indexesIn = perPass((page: Document) => findingsIn(page).map(indexOf));

function selectorsFor(subject: string): string[] {
  return indexesIn(document).flatMap((index) => index.contextual.get(subject) ?? []);
}

/** Whether the document's styles follow from selectors that can all be read, and few enough of them fit any element. */
export const kinshipIsKnown = perPass((page: Document) => {
  return !findingsIn(page).some((sheet) => sheet.opaque) && selectorsFor("*").length < MOST_UNIVERSAL;
});

/** Those of an element's classes that make any difference. */
export const classesThatCount = perPass((classes: string) => {
  const counts = (name: string): boolean =>
    indexesIn(document).some((index) => index.classes.has(CSS.escape(name.toLowerCase())));
  return classes.split(/\s+/).filter(counts).join(" ");
});

export interface Distinctions {
  /** All the selectors in one, or "", and each by itself. */
  any: string;
  each: string[];
}

/** The contextual selectors that may match an element of a kind, which is its tag and classes. */
export const distinctionsOf = perPass((kind: string): Distinctions => {
  const [tag = "", ...classes] = kind.trim().split(/\s+/);
  const each = [...new Set(["*", tag, ...classes.map((name) => `.${name}`)].flatMap(selectorsFor))];
  return { any: each.join(), each };
});

/** Elements that have styles of their own whatever their kind: the animated, hovered, focused and targeted. */
export const singledOut = perPass((page: Document) => {
  const all = new Set(page.getAnimations().map((animation) => (animation.effect as KeyframeEffect | null)?.target));
  for (
    let el = page.documentElement.matches(":hover") ? (page.documentElement as Element) : null;
    el;
    el = el.querySelector(":scope > :hover")
  )
    all.add(el);
  for (let el = page.activeElement; el; el = el.parentElement) all.add(el);
  if (location.hash) all.add(page.querySelector(":target"));
  return all;
});

export function idHasRules(id: string): boolean {
  return indexesIn(document).some((index) => index.contextual.has(`#${id}`));
}
