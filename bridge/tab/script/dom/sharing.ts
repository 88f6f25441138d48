// Works out which elements must have the same styles, so that style.ts can share them. Elements with the same tag and
// classes under equivalent ancestors do, unless a contextual selector tells them apart. A selector is contextual if it
// looks at ids, attributes, siblings or content.

import { perPass } from "./pass";
import { addValid, classesIn, hoverHostOf, PSEUDO, selectorsOf, subjectOf } from "./selectors";
import { type SheetScan, sheetScansIn, type StyledRule } from "./sheets";

/** The selectors of one style sheet, indexed for lookup by element. */
interface Index {
  /** The contextual selectors, keyed by the id, class or tag that they require of their subject. */
  contextual: Map<string, string[]>;
  /** The classes that occur in relevant rules. */
  classes: Set<string>;
  /** For detecting edits: each rule's selectors and, if the rule was skipped as irrelevant, its declarations. */
  sources: { selectors: string; irrelevantText: string | null }[];
}

/** With this many contextual selectors to test against every element, sharing is not worth it. */
const MAX_UNIVERSAL_SELECTORS = 150;
/**
 * The pseudo-classes that do not make a selector contextual: they follow from tags and classes, or match only
 * elementsWithOwnState.
 */
const ACCOUNTED_FOR =
  /:(?:hover|active|focus(?:-visible|-within)?|target|link|any-link|visited|root)(?![\w-])|:(?:not|is|where)\(/g;
/** The starts of declarations that affect none of the properties that style.ts shares. */
const IRRELEVANT_STARTS = [
  /padding|border|outline|box-|z-index|clear|transition|(?:min-|max-)?width/,
  /text-(?:align|transform|underline|shadow|decoration: (?:none|underline))/,
  /font-(?:weight|style|family|variant)|line-height|letter-|word-|vertical-align/,
  /margin: 0px$|margin-(?:top|bottom|block[\w-]*): [\w .%]*$/,
];
const IRRELEVANT_DECLARATION = new RegExp(`^(?:${IRRELEVANT_STARTS.map((start) => start.source).join("|")})`);

function isContextual(selector: string): boolean {
  return /[:[#+~]/.test(selector.replace(ACCOUNTED_FOR, ""));
}

function addContextual(index: Index["contextual"], selectors: string): void {
  for (const selector of selectorsOf(selectors)) {
    const pseudo = selector.search(/::|:before\b|:after\b/);
    if (pseudo >= 0 && !PSEUDO.test(selector)) continue;
    const own = (pseudo < 0 ? selector : selector.slice(0, pseudo)).trimStart();
    // For `.menu:hover ul`, index `.menu` too: it is tested for revealing content while it is not hovered.
    for (const each of [own, hoverHostOf(own) ?? ""].filter(isContextual)) {
      const subject = subjectOf(each);
      if (!index.has(subject)) index.set(subject, []);
      addValid(index.get(subject) ?? [], each);
    }
  }
}

const indexes = new WeakMap<CSSStyleSheet, Index>();

/** Returns a rule's declarations if all of them are irrelevant, or else null. */
function irrelevantTextOf(rule: StyledRule): string | null {
  const text = rule.style.cssText;
  const declarations = text.slice(0, -1).split("; ");
  return declarations.every((declaration) => IRRELEVANT_DECLARATION.test(declaration)) ? text : null;
}

function buildIndex(rules: SheetScan["rules"]): Index {
  const index: Index = { contextual: new Map(), classes: new Set(), sources: [] };
  for (const [selectors, rule] of rules) {
    const irrelevantText = irrelevantTextOf(rule);
    index.sources.push({ selectors, irrelevantText });
    if (irrelevantText !== null) continue;
    for (const name of classesIn(selectors)) index.classes.add(name);
    if (isContextual(selectors)) addContextual(index.contextual, selectors);
  }
  return index;
}

/** Reports whether an index is still valid for the rules. The declarations of an indexed rule may change freely. */
function isCurrent({ sources }: Index, rules: SheetScan["rules"]): boolean {
  return (
    sources.length === rules.length &&
    rules.every(([selectors, rule], at) => {
      const source = sources[at];
      return (
        source?.selectors === selectors &&
        (source.irrelevantText === null || source.irrelevantText === rule.style.cssText)
      );
    })
  );
}

function indexOf({ sheet, rules }: SheetScan): Index {
  let index = indexes.get(sheet);
  if (!index || !isCurrent(index, rules)) {
    index = buildIndex(rules);
    indexes.set(sheet, index);
  }
  return index;
}

const indexesIn = perPass((page: Document) => sheetScansIn(page).map(indexOf));

function selectorsFor(subject: string): string[] {
  return indexesIn(document).flatMap((index) => index.contextual.get(subject) ?? []);
}

/** Whether all of the document's style rules can be analysed, and few enough of them apply to every element. */
export const canShareStyles = perPass((page: Document) => {
  return !sheetScansIn(page).some((sheet) => sheet.opaque) && selectorsFor("*").length < MAX_UNIVERSAL_SELECTORS;
});

/** Reduces a class attribute to the classes that occur in relevant rules. */
export const relevantClasses = perPass((classes: string) => {
  const isRelevant = (name: string): boolean =>
    indexesIn(document).some((index) => index.classes.has(CSS.escape(name.toLowerCase())));
  return classes.split(/\s+/).filter(isRelevant).join(" ");
});

export interface ContextualSelectors {
  /** All the selectors as one list, or "" if there are none. */
  any: string;
  each: string[];
}

/** The contextual selectors that may match an element, given its tag and classes separated by spaces. */
export const contextualSelectorsOf = perPass((kind: string): ContextualSelectors => {
  const [tag = "", ...classes] = kind.trim().split(/\s+/);
  const each = [...new Set(["*", tag, ...classes.map((name) => `.${name}`)].flatMap(selectorsFor))];
  return { any: each.join(), each };
});

/** The elements that cannot share a style because they are animated, hovered, focused or the URL's target. */
export const elementsWithOwnState = perPass((page: Document) => {
  const all = new Set(page.getAnimations().map((animation) => (animation.effect as KeyframeEffect | null)?.target));
  let hovered: Element | null = page.documentElement.matches(":hover") ? page.documentElement : null;
  while (hovered) {
    all.add(hovered);
    hovered = hovered.querySelector(":scope > :hover");
  }
  for (let el = page.activeElement; el; el = el.parentElement) all.add(el);
  if (location.hash) all.add(page.querySelector(":target"));
  return all;
});

/** Reports whether any relevant rule selects this id. */
export function idHasRules(id: string): boolean {
  return indexesIn(document).some((index) => index.contextual.has(`#${id}`));
}
