// The computed styles that every walk reads. Asking the browser costs about a microsecond a property, so on a
// large page elements that must have the same styles share one answer.

import { Has } from "./attributes";
import { classesThatCount, type Distinctions, distinctionsOf, idHasRules, kinshipIsKnown, singledOut } from "./kinship";
import { perPass } from "./pass";
import { matchesInDocument } from "./selectors";
import { hostsOf } from "./sheets";
import { canHost, isLarge, shadowOf } from "./tree";

const FAINTEST = 0.05;
const SMALLEST_FONT = 3;
const NARROWEST_SPACE = 4;
const SHARING_FROM = 1000;
/** Sharing begins by checking every sheet, which a pass that looks at fewer elements than this would not earn back. */
const UNSHARED_AT_FIRST = 60;

/** Tags that the browser's own sheet styles by their ancestors alone. */
const PLAIN_TAGS = new Set(
  "a abbr article b blockquote br button cite code dd div dl dt em h1 h2 h3 h4 h5 h6 i kbd li ol p pre section small span strong sub sup table tbody td th thead tr tt ul var".split(
    " ",
  ),
);

/** The styles of the elements with one tag and class under one parent style. */
interface Kin extends Distinctions {
  usual?: Style;
  /** By the contextual selectors that they match. */
  others?: Map<string, Style>;
}

export class Style {
  readonly display: string;
  readonly position: string;
  readonly cursor: string;
  readonly inline: boolean;
  /** Whether it starts a line of its own. */
  readonly block: boolean;
  readonly transparent: boolean;
  /** The styles of the children of elements that have this one, by tag and then by class. */
  children?: Map<string, Map<string, Kin>>;
  /** Whether its elements only dress their text, which prose.ts works out. */
  prose?: boolean;
  /** The colours of text and of what is behind it, which contrast.ts works out. */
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
    /** Whether children may share theirs, and whether other elements may have this one. */
    readonly sharing: boolean,
    readonly shared = false,
  ) {
    const display = (this.display = computed.display);
    const rendered = display !== "none" && display !== "";
    this.inline = display === "inline" || display === "contents";
    this.block = !this.inline && !display.startsWith("inline") && !display.startsWith("ruby") && display !== "math";
    this.position = rendered ? computed.position : "";
    this.cursor = rendered ? computed.cursor : "";
    this.transparent =
      rendered && (Number(computed.opacity) < FAINTEST || (!this.inline && computed.filter.includes("opacity(0)")));
  }

  /** A property whose computed value does not depend on layout. */
  get(name: string): string {
    return (this.#values[name] ??= this.computed.getPropertyValue(name));
  }

  get hasLegibleFont(): boolean {
    return (this.#legible ??= parseFloat(this.get("font-size")) >= SMALLEST_FONT);
  }

  /** Whether nothing moves a block from where the flow puts it, or clips it. Worth asking only if the answer is shared. */
  get staysInFlow(): boolean {
    return (this.#inFlow ??= this.shared && this.position === "static" && this.#isUnmoved());
  }

  #isUnmoved(): boolean {
    const unset = ["transform", "translate", "scale", "rotate", "clip-path"].every((name) => this.get(name) === "none");
    return (
      unset &&
      this.get("backface-visibility") === "visible" &&
      this.get("overflow") === "visible" &&
      this.get("text-indent") === "0px" &&
      this.get("zoom") === "1" &&
      !/-\d{3}/.test(this.get("margin"))
    );
  }

  /** Whether a margin sets it apart from the text on this side, as a space would. */
  isApart(side: "margin-left" | "margin-right"): boolean {
    return parseFloat(this.get(side)) >= NARROWEST_SPACE;
  }

  /** Whether its ::before or ::after may hold text. */
  get mayGenerate(): boolean {
    return (this.#generates ??= this.#matches("generating"));
  }

  get revealsOnHover(): boolean {
    return (this.#reveals ??= this.#matches("revealing"));
  }

  #matches(kind: "generating" | "revealing"): boolean {
    const hosts = hostsOf(this.shared ? document : this.el.getRootNode())[kind];
    return hosts !== "" && (this.shared ? matchesInDocument(this.el, hosts) : this.el.matches(hosts));
  }
}

function kinOf(parent: Style, tag: string, classes: string): Kin {
  let byClass = (parent.children ??= new Map<string, Map<string, Kin>>()).get(tag);
  if (!byClass) parent.children.set(tag, (byClass = new Map()));
  let kin = byClass.get(classes);
  if (!kin) {
    const counting = classesThatCount(classes);
    kin = byClass.get(counting) ?? { ...distinctionsOf(`${tag} ${counting}`) };
    byClass.set(classes, kin).set(counting, kin);
  }
  return kin;
}

const styledInPass = perPass<Document, { count: number }>(() => ({ count: 0 }));

/** The style that a child of a sharing parent has in common with its kin, or null if it is in a class of its own. */
export function sharedStyle(parent: Style, el: Element, tag: string, has: number): Style | null {
  if (styledInPass(document).count++ < UNSHARED_AT_FIRST || !kinshipIsKnown(document)) return null;
  if (
    has & Has.styles ||
    !PLAIN_TAGS.has(tag) ||
    singledOut(document).has(el) ||
    (canHost(tag) && shadowOf(el)) ||
    (has & Has.id && idHasRules(el.id))
  )
    return null;
  const kin = kinOf(parent, tag, has & Has.class ? el.className : "");
  const matched =
    kin.any !== "" && matchesInDocument(el, kin.any) ? kin.each.filter((selector) => el.matches(selector)).join() : "";
  // The browser's own sheet tells links from bare anchors.
  const key = tag === "a" && !(has & Has.href) ? `${matched} ` : matched;
  if (key === "") return (kin.usual ??= new Style(el, getComputedStyle(el), true, true));
  let style = (kin.others ??= new Map<string, Style>()).get(key);
  if (!style) kin.others.set(key, (style = new Style(el, getComputedStyle(el), true, true)));
  return style;
}

/** The style of a rendered child of an element whose style is `parent`. */
export function styleUnder(parent: Style | null, el: Element, tag: string, has: number): Style {
  if (!parent) return new Style(el, getComputedStyle(el), isLarge(SHARING_FROM));
  // What is inside a shadow root is styled by other sheets.
  return (
    (parent.sharing && sharedStyle(parent, el, tag, has)) ||
    new Style(el, getComputedStyle(el), parent.sharing && tag !== "svg" && !tag.includes("-") && !shadowOf(el))
  );
}
