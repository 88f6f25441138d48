// Caches the computed styles that every walk reads. Each property read costs about a microsecond, so on a large page
// elements that must have the same styles share one Style object. sharing.ts works out which elements those are.

import { MIN_ELEMENTS_TO_SHARE } from "./foreignsheets";
import { Has } from "./attributes";
import { perPass } from "./pass";
import { matchesInDocument } from "./selectors";
import {
  canShareStyles,
  type ContextualSelectors,
  contextualSelectorsOf,
  elementsWithOwnState,
  idHasRules,
  relevantClasses,
} from "./sharing";
import { hostSelectorsOf } from "./sheets";
import { canHostShadow, isLarge, shadowOf } from "./tree";

const MIN_OPACITY = 0.05;
const MIN_FONT_SIZE = 3;
const MIN_SPACE_WIDTH = 4;
/**
 * Sharing starts by scanning every style sheet, which does not pay off in a pass that visits fewer elements than this.
 */
const UNSHARED_AT_FIRST = 60;

/** The tags that the browser's default style sheet styles by their ancestors alone. */
const PLAIN_TAGS = new Set([
  ..."a abbr b br button cite code em i kbd small span strong sub sup tt var".split(" "),
  ..."article blockquote dd div dl dt h1 h2 h3 h4 h5 h6 li ol p pre section ul".split(" "),
  ..."table tbody td th thead tr".split(" "),
]);

/** The properties that move or clip an element unless they are "none". */
const DISPLACING = ["transform", "translate", "scale", "rotate", "clip-path"];
/** Matches a length of -100 or less. Such a margin may push an element out of view. */
const LARGE_NEGATIVE_LENGTH = /-\d{3}/;

/** The styles of the elements that have the same tag, classes and parent style. */
interface StyleGroup extends ContextualSelectors {
  /** The style of those that match no contextual selector. */
  base?: Style;
  /** The styles of the others, keyed by the contextual selectors that they match. */
  variants?: Map<string, Style>;
}

/** An element's computed style, read lazily and cached. */
export class Style {
  readonly display: string;
  readonly position: string;
  readonly cursor: string;
  readonly inline: boolean;
  /** Whether the element starts a new line. */
  readonly block: boolean;
  readonly transparent: boolean;
  /** The styles of the children of elements with this style, by tag and then by class. */
  childStyles?: Map<string, Map<string, StyleGroup>>;
  /** Whether elements with this style are plain inline markup. Set by prose.ts. */
  prose?: boolean;
  /** The colour behind the text, and whether the text contrasts with it. Set by contrast.ts. */
  backdrop?: readonly [number, number, number, number];
  contrasts?: boolean;
  #values: Record<string, string> = {};
  #legible?: boolean;
  #inFlow?: boolean;
  #generates?: boolean;
  #reveals?: boolean;

  constructor(
    private readonly el: Element,
    private readonly computed: CSSStyleDeclaration,
    /** Whether the element's children may share styles. */
    readonly sharing: boolean,
    /** Whether other elements may have this same object. */
    readonly shared = false,
  ) {
    const { display } = computed;
    this.display = display;
    const rendered = display !== "none" && display !== "";
    this.inline = display === "inline" || display === "contents";
    this.block = !this.inline && !display.startsWith("inline") && !display.startsWith("ruby") && display !== "math";
    this.position = rendered ? computed.position : "";
    this.cursor = rendered ? computed.cursor : "";
    this.transparent = rendered && isTransparent(computed, this.inline);
  }

  /** Returns a property's computed value. The value may be shared, so the property must not depend on layout. */
  get(name: string): string {
    this.#values[name] ??= this.computed.getPropertyValue(name);
    return this.#values[name];
  }

  get hasLegibleFont(): boolean {
    this.#legible ??= parseFloat(this.get("font-size")) >= MIN_FONT_SIZE;
    return this.#legible;
  }

  /**
   * Whether a block is known to stay where the flow puts it, unclipped, so that it need not be measured. Always false
   * for an unshared style, where measuring is cheaper than reading all these properties.
   */
  get staysInFlow(): boolean {
    this.#inFlow ??= this.shared && this.position === "static" && this.#hasNoOffsetOrClip();
    return this.#inFlow;
  }

  #hasNoOffsetOrClip(): boolean {
    return (
      DISPLACING.every((name) => this.get(name) === "none") &&
      this.get("backface-visibility") === "visible" &&
      this.get("overflow") === "visible" &&
      this.get("text-indent") === "0px" &&
      this.get("zoom") === "1" &&
      !LARGE_NEGATIVE_LENGTH.test(this.get("margin"))
    );
  }

  /** Reports whether the margin on this side separates the element from adjacent text, as a space would. */
  isApart(side: "margin-left" | "margin-right"): boolean {
    return parseFloat(this.get(side)) >= MIN_SPACE_WIDTH;
  }

  /** Whether the element's ::before or ::after may hold text. */
  get mayGenerate(): boolean {
    this.#generates ??= this.#matches("generating");
    return this.#generates;
  }

  /** Whether hovering over the element reveals something inside it. */
  get revealsOnHover(): boolean {
    this.#reveals ??= this.#matches("revealing");
    return this.#reveals;
  }

  #matches(kind: "generating" | "revealing"): boolean {
    const hosts = hostSelectorsOf(this.shared ? document : this.el.getRootNode())[kind];
    return hosts !== "" && (this.shared ? matchesInDocument(this.el, hosts) : this.el.matches(hosts));
  }
}

function isTransparent(computed: CSSStyleDeclaration, inline: boolean): boolean {
  return Number(computed.opacity) < MIN_OPACITY || (!inline && computed.filter.includes("opacity(0)"));
}

function groupOf(parent: Style, tag: string, classes: string): StyleGroup {
  parent.childStyles ??= new Map();
  let byClass = parent.childStyles.get(tag);
  if (!byClass) {
    byClass = new Map();
    parent.childStyles.set(tag, byClass);
  }
  let group = byClass.get(classes);
  if (!group) {
    const relevant = relevantClasses(classes);
    group = byClass.get(relevant) ?? { ...contextualSelectorsOf(`${tag} ${relevant}`) };
    byClass.set(classes, group).set(relevant, group);
  }
  return group;
}

const styledInPass = perPass<Document, { count: number }>(() => ({ count: 0 }));

/** Reports whether nothing but its tag, classes and contextual selectors can affect an element's style. */
function isShareable(el: Element, tag: string, has: number): boolean {
  if (has & Has.styles || !PLAIN_TAGS.has(tag) || elementsWithOwnState(document).has(el)) return false;
  if (canHostShadow(tag) && shadowOf(el)) return false;
  return !(has & Has.id && idHasRules(el.id));
}

/**
 * Returns the Style that an element shares with similar elements, or null if it needs its own. `parent.sharing` must be
 * set.
 */
export function sharedStyle(parent: Style, el: Element, tag: string, has: number): Style | null {
  const styled = styledInPass(document);
  styled.count++;
  if (styled.count <= UNSHARED_AT_FIRST || !canShareStyles(document) || !isShareable(el, tag, has)) return null;
  const group = groupOf(parent, tag, has & Has.class ? el.className : "");
  const matchesAny = group.any !== "" && matchesInDocument(el, group.any);
  const matched = matchesAny ? group.each.filter((selector) => el.matches(selector)).join() : "";
  // The browser's default sheet styles an <a> without href differently, so that gets a key of its own.
  const key = tag === "a" && !(has & Has.href) ? `${matched} ` : matched;
  if (key === "") {
    group.base ??= new Style(el, getComputedStyle(el), true, true);
    return group.base;
  }
  group.variants ??= new Map();
  let style = group.variants.get(key);
  if (!style) {
    style = new Style(el, getComputedStyle(el), true, true);
    group.variants.set(key, style);
  }
  return style;
}

/** Returns an element's Style, shared if possible. `parent` is its parent's Style, or null for the root element. */
export function styleUnder(parent: Style | null, el: Element, tag: string, has: number): Style {
  if (!parent) return new Style(el, getComputedStyle(el), isLarge(MIN_ELEMENTS_TO_SHARE));
  const shared = parent.sharing ? sharedStyle(parent, el, tag, has) : null;
  if (shared) return shared;
  // The content of a shadow root is styled by other sheets, so sharing stops there.
  const childrenMayShare = parent.sharing && tag !== "svg" && !tag.includes("-") && !shadowOf(el);
  return new Style(el, getComputedStyle(el), childrenMayShare);
}
