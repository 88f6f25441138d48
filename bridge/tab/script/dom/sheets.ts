// What the style sheets say that is too slow to ask each element, or that no element can tell.
// A page can edit any rule in place, and nothing reports that, so the sheets are read anew in each pass that needs them.

import { perPass } from "./pass";
import { addValid, hoverHostOf, PSEUDO, selectorsOf } from "./selectors";

export type StyledRule = CSSStyleRule | CSSNestedDeclarations;

export interface Findings {
  sheet: CSSStyleSheet;
  /** Elements whose ::before or ::after may hold text. */
  generating: string[];
  /** Elements that reveal something inside them while hovered. */
  revealing: string[];
  /** Every style rule, with its selectors written out in full. */
  rules: [selectors: string, rule: StyledRule][];
  /** Whether it has rules that cannot be read, or that depend on more than their selectors. */
  opaque: boolean;
}

const REVEALS = ["display", "visibility", "opacity", "max-height"];
const ICON_OR_NOTHING = /^(?:none|normal|"[\s\ue000-\uf8ff]*")?$/;

function scanStyleRule(rule: StyledRule, selectors: string, findings: Findings): void {
  findings.rules.push([selectors, rule]);
  if (!selectors.includes(":")) return;
  if (PSEUDO.test(selectors) && !ICON_OR_NOTHING.test(rule.style.getPropertyValue("content"))) {
    for (const selector of selectorsOf(selectors)) {
      if (PSEUDO.test(selector)) addValid(findings.generating, selector.slice(0, selector.search(PSEUDO)));
    }
  }
  if (selectors.includes(":hover") && REVEALS.some((name) => rule.style.getPropertyValue(name))) {
    for (const selector of selectorsOf(selectors)) {
      const host = hoverHostOf(selector);
      if (host) addValid(findings.revealing, host);
    }
  }
}

function scanRules(rules: CSSRuleList, outer: string, findings: Findings): void {
  for (let at = 0, count = rules.length; at < count; at++) {
    const rule = rules[at];
    if (rule instanceof CSSStyleRule) {
      findings.opaque ||= outer !== "" && !rule.selectorText.includes("&");
      const selectors = outer ? rule.selectorText.replaceAll("&", `:is(${outer})`) : rule.selectorText;
      scanStyleRule(rule, selectors, findings);
      if (rule.cssRules.length > 0) scanRules(rule.cssRules, selectors, findings);
    } else if (rule instanceof CSSImportRule) {
      if (rule.styleSheet) scanRules(rule.styleSheet.cssRules, outer, findings);
    } else if (rule instanceof CSSGroupingRule) {
      findings.opaque ||= rule instanceof CSSContainerRule || rule instanceof CSSScopeRule;
      scanRules(rule.cssRules, outer, findings);
    } else if (outer !== "" && rule && "style" in rule) {
      // Declarations that follow a nested rule, or stand in a nested media query.
      scanStyleRule(rule as CSSNestedDeclarations, outer, findings);
    }
  }
}

function findingsOf(sheet: CSSStyleSheet): Findings {
  try {
    const findings: Findings = { sheet, generating: [], revealing: [], rules: [], opaque: false };
    scanRules(sheet.cssRules, "", findings);
    return findings;
  } catch {
    // Another origin's sheet cannot be read. Names matter most, so what is part of one is always asked.
    const generating = [":is(a,button,label,summary,[role])", ":is(a,button,label,summary) *"];
    return { sheet, generating, revealing: [], rules: [], opaque: true };
  }
}

export const findingsIn = perPass((root: Node) => {
  const scope = root as Document | ShadowRoot;
  return [...(scope.styleSheets ?? []), ...(scope.adoptedStyleSheets ?? [])].map(findingsOf);
});

/** Selectors for the elements that generate text, and for those that reveal something on hover. */
export const hostsOf = perPass((root: Node) => {
  const all = findingsIn(root);
  return {
    generating: all.flatMap((each) => each.generating).join(),
    revealing: all.flatMap((each) => each.revealing).join(),
  };
});

export function mayGenerate(el: Element): boolean {
  const { generating } = hostsOf(el.getRootNode());
  return generating !== "" && el.matches(generating);
}

/** The text that ::before or ::after adds to an element. */
export function generatedText(el: Element, which: "::before" | "::after"): string {
  const style = getComputedStyle(el, which);
  const content = style.content;
  if (
    ICON_OR_NOTHING.test(content) ||
    style.display === "none" ||
    style.visibility !== "visible" ||
    style.opacity === "0"
  )
    return "";
  let text = "";
  for (const [token, quoted] of content.matchAll(/[\w-]+\((?:"(?:[^"\\]|\\.)*"|[^)])*\)|"((?:[^"\\]|\\.)*)"|\//g)) {
    // What follows a slash is the alternative text, which replaces the rest.
    if (token === "/") text = "";
    else if (quoted)
      text += quoted.replace(
        /\\([\da-f]{1,6}) ?|\\(.)/g,
        (_, hex: string, char: string) => char ?? String.fromCodePoint(parseInt(hex, 16)),
      );
  }
  return style.display === "inline" ? text : ` ${text} `;
}
