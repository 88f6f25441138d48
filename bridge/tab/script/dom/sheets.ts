// Scans style sheets for facts that are too slow to ask of each element, or that no element can report. A page can edit
// any rule in place without any notification, so the sheets are scanned again in each pass that needs them.

import { perPass } from "./pass";
import { addValid, hoverHostOf, PSEUDO, selectorsOf } from "./selectors";
import { copyOf } from "./foreignsheets";

export type StyledRule = CSSStyleRule | CSSNestedDeclarations;

export interface SheetScan {
  sheet: CSSStyleSheet;
  /** Selectors for the elements whose ::before or ::after may hold text. */
  generating: string[];
  /** Selectors for the elements that reveal something inside them while hovered. */
  revealing: string[];
  /** Every style rule, with nested selectors expanded. */
  rules: [selectors: string, rule: StyledRule][];
  /** Set if some rules cannot be read, or depend on more than their selectors, as container queries do. */
  opaque: boolean;
}

const REVEALING_PROPERTIES = ["display", "visibility", "opacity", "max-height"];
const ICON_OR_NOTHING = /^(?:none|normal|"[\s\ue000-\uf8ff]*")?$/;

function scanStyleRule(rule: StyledRule, selectors: string, scan: SheetScan): void {
  scan.rules.push([selectors, rule]);
  if (!selectors.includes(":")) return;
  if (PSEUDO.test(selectors) && !ICON_OR_NOTHING.test(rule.style.getPropertyValue("content"))) {
    for (const selector of selectorsOf(selectors)) {
      if (PSEUDO.test(selector)) addValid(scan.generating, selector.slice(0, selector.search(PSEUDO)));
    }
  }
  if (selectors.includes(":hover") && REVEALING_PROPERTIES.some((name) => rule.style.getPropertyValue(name))) {
    for (const selector of selectorsOf(selectors)) {
      const host = hoverHostOf(selector);
      if (host) addValid(scan.revealing, host);
    }
  }
}

/** Scans a list of rules. `outer` is the selector of the rule that they are nested in, or "". */
function scanRules(rules: CSSRuleList, outer: string, scan: SheetScan): void {
  for (let at = 0, count = rules.length; at < count; at++) {
    const rule = rules[at];
    if (rule instanceof CSSStyleRule) {
      scan.opaque ||= outer !== "" && !rule.selectorText.includes("&");
      const selectors = outer ? rule.selectorText.replaceAll("&", `:is(${outer})`) : rule.selectorText;
      scanStyleRule(rule, selectors, scan);
      if (rule.cssRules.length > 0) scanRules(rule.cssRules, selectors, scan);
    } else if (rule instanceof CSSImportRule) {
      if (rule.styleSheet) scanRules((copyOf(rule.styleSheet) ?? rule.styleSheet).cssRules, outer, scan);
    } else if (rule instanceof CSSGroupingRule) {
      scan.opaque ||= rule instanceof CSSContainerRule || rule instanceof CSSScopeRule;
      scanRules(rule.cssRules, outer, scan);
    } else if (outer !== "" && rule && "style" in rule) {
      // Declarations that follow a nested rule, or stand in a nested media query.
      scanStyleRule(rule as CSSNestedDeclarations, outer, scan);
    }
  }
}

/** The scans of the sheets from other origins. No script can edit those, so one scan of each is enough. */
const foreignScans = new WeakMap<CSSStyleSheet, SheetScan>();

function scanSheet(sheet: CSSStyleSheet): SheetScan {
  const known = foreignScans.get(sheet);
  if (known) return known;
  try {
    const scan: SheetScan = { sheet, generating: [], revealing: [], rules: [], opaque: false };
    const copy = copyOf(sheet);
    scanRules((copy ?? sheet).cssRules, "", scan);
    if (copy) foreignScans.set(sheet, scan);
    return scan;
  } catch {
    // A cross-origin sheet cannot be read without a copy. Names matter most, so assume that anything in a control may generate text.
    const generating = [":is(a,button,label,summary,[role])", ":is(a,button,label,summary) *"];
    return { sheet, generating, revealing: [], rules: [], opaque: true };
  }
}

/** The scans of the style sheets of a document or a shadow root. */
export const sheetScansIn = perPass((root: Node) => {
  const scope = root as Document | ShadowRoot;
  return [...(scope.styleSheets ?? []), ...(scope.adoptedStyleSheets ?? [])].map(scanSheet);
});

/**
 * For a document or a shadow root, one selector for the elements that generate text and one for those that reveal
 * content on hover. Each is "" if there are none.
 */
export const hostSelectorsOf = perPass((root: Node) => {
  const all = sheetScansIn(root);
  return {
    generating: all.flatMap((each) => each.generating).join(),
    revealing: all.flatMap((each) => each.revealing).join(),
  };
});

/** Reports whether an element's ::before or ::after may hold text. */
export function mayGenerate(el: Element): boolean {
  const { generating } = hostSelectorsOf(el.getRootNode());
  return generating !== "" && el.matches(generating);
}

/** A token of the `content` property: a function call, a quoted string (captured), or a slash. */
const CONTENT_TOKEN = /[\w-]+\((?:"(?:[^"\\]|\\.)*"|[^)])*\)|"((?:[^"\\]|\\.)*)"|\//g;
const CSS_ESCAPE = /\\([\da-f]{1,6}) ?|\\(.)/g;

/** Returns the text in a computed value of the `content` property. */
export function textOfContent(content: string): string {
  const unescape = (_: string, hex: string, char?: string): string => char ?? String.fromCodePoint(parseInt(hex, 16));
  let text = "";
  for (const [token, quoted] of content.matchAll(CONTENT_TOKEN)) {
    // Alternative text follows a slash, and replaces everything before it.
    if (token === "/") text = "";
    else if (quoted) text += quoted.replace(CSS_ESCAPE, unescape);
  }
  return text;
}

/** Returns the visible text that ::before or ::after adds to an element. */
export function generatedText(el: Element, which: "::before" | "::after"): string {
  const style = getComputedStyle(el, which);
  const content = style.content;
  if (ICON_OR_NOTHING.test(content)) return "";
  if (style.display === "none" || style.visibility !== "visible" || style.opacity === "0") return "";
  const text = textOfContent(content);
  return style.display === "inline" ? text : ` ${text} `;
}
