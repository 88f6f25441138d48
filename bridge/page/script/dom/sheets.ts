// What the style sheets say that is too slow to ask each element, or that no element can tell.

import { perPass } from "./pass";

interface Findings {
  /** Elements whose ::before or ::after may hold text. */
  generating: string[];
  /** Elements that reveal something inside them while hovered. */
  revealing: string[];
}

const REVEALS = ["display", "visibility", "opacity", "max-height"];
const PSEUDO = /::?(?:before|after)\b/;
const ICON_OR_NOTHING = /^(?:none|normal|"[\s\ue000-\uf8ff]*")?$/;

const scanned = new WeakMap<CSSStyleSheet, { rules: number; findings: Findings }>();

/** Splits a selector list at its own commas, not those in brackets. */
function selectorsOf(list: string): string[] {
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

function addValid(list: string[], selector: string): void {
  const whole = /(?:^|[\s>+~])$/.test(selector) ? selector + "*" : selector;
  if (CSS.supports(`selector(${whole})`)) list.push(whole);
}

function scanStyleRule(rule: CSSStyleRule, selectors: string, findings: Findings): void {
  if (PSEUDO.test(selectors) && !ICON_OR_NOTHING.test(rule.style.getPropertyValue("content"))) {
    for (const selector of selectorsOf(selectors)) {
      if (PSEUDO.test(selector)) addValid(findings.generating, selector.slice(0, selector.search(PSEUDO)));
    }
  }
  if (selectors.includes(":hover") && REVEALS.some((name) => rule.style.getPropertyValue(name))) {
    for (const selector of selectorsOf(selectors)) {
      const host = /^(.*\S):hover\s+\S/.exec(selector)?.[1];
      if (host) addValid(findings.revealing, host);
    }
  }
}

function scanRules(rules: CSSRuleList, outer: string, findings: Findings): void {
  for (const rule of rules) {
    if (rule instanceof CSSStyleRule) {
      const selectors = outer ? rule.selectorText.replaceAll("&", `:is(${outer})`) : rule.selectorText;
      scanStyleRule(rule, selectors, findings);
      if (rule.cssRules.length > 0) scanRules(rule.cssRules, selectors, findings);
    } else if (rule instanceof CSSImportRule) {
      if (rule.styleSheet) scanRules(rule.styleSheet.cssRules, outer, findings);
    } else if (rule instanceof CSSGroupingRule) {
      scanRules(rule.cssRules, outer, findings);
    }
  }
}

function findingsOf(sheet: CSSStyleSheet): Findings {
  try {
    const rules = sheet.cssRules.length;
    let known = scanned.get(sheet);
    if (known?.rules !== rules) {
      known = { rules, findings: { generating: [], revealing: [] } };
      scanRules(sheet.cssRules, "", known.findings);
      scanned.set(sheet, known);
    }
    return known.findings;
  } catch {
    // Another origin's sheet cannot be read. Names matter most, so what is part of one is always asked.
    return { generating: [":is(a,button,label,summary,[role])", ":is(a,button,label,summary) *"], revealing: [] };
  }
}

const selectorsIn = perPass((root: Node) => {
  const scope = root as Document | ShadowRoot;
  const all = [...(scope.styleSheets ?? []), ...(scope.adoptedStyleSheets ?? [])].map(findingsOf);
  return { generating: all.flatMap((each) => each.generating).join(), revealing: all.flatMap((each) => each.revealing).join() };
});

/** The text that ::before or ::after adds to an element. */
export function generatedText(el: Element, which: "::before" | "::after"): string {
  const { generating } = selectorsIn(el.getRootNode());
  if (!generating || !el.matches(generating)) return "";
  const style = getComputedStyle(el, which);
  const content = style.content;
  if (ICON_OR_NOTHING.test(content) || style.display === "none" || style.visibility !== "visible" || style.opacity === "0") return "";
  let text = "";
  for (const [token, quoted] of content.matchAll(/[\w-]+\((?:"(?:[^"\\]|\\.)*"|[^)])*\)|"((?:[^"\\]|\\.)*)"|\//g)) {
    // What follows a slash is the alternative text, which replaces the rest.
    if (token === "/") text = "";
    else if (quoted) text += quoted.replace(/\\([\da-f]{1,6}) ?|\\(.)/g, (_, hex: string, char: string) => char ?? String.fromCodePoint(parseInt(hex, 16)));
  }
  return style.display === "inline" ? text : ` ${text} `;
}

export function revealsOnHover(el: Element): boolean {
  const { revealing } = selectorsIn(el.getRootNode());
  return revealing !== "" && el.matches(revealing);
}
