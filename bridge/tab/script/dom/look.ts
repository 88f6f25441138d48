// Whether a person can see an element, scrolling if need be.

import { attributesOf } from "./attributes";
import { type Box, contentBox, intersect, isSliver, overlaps, viewport, within } from "./box";
import { suspectRoot } from "./closed";
import { blendsIn } from "./contrast";
import { Hears, hears } from "./listeners";
import { passCache, perPass } from "./pass";
import { type Style, styleUnder } from "./style";
import { childrenOf, isElement, isPageRoot, isText, parentOf } from "./tree";

const EMPTY_CLIP_PATH =
  /^(?:inset\((?:[^)]*\b100%|[5-9]\d%\))|(?:circle|ellipse)\(0(?:px|%)?[ )]|polygon\((?:0(?:px|%)?[ ,]*)+\))/;

/** The area that scrolling the page can bring into view. */
const pageArea = perPass((root: Element): Box => {
  const style = getComputedStyle(root);
  const body = getComputedStyle(document.body ?? root);
  const scroller = document.scrollingElement ?? root;
  const overflow = style.overflowX === "visible" ? body.overflowX : style.overflowX;
  // Only sideways: a page that is locked while a dialog is open still has its content below.
  const screen = viewport().right - viewport().left;
  const width = overflow === "hidden" || overflow === "clip" ? screen : Math.max(screen, scroller.scrollWidth);
  const leftward = body.direction === "rtl" || body.writingMode === "vertical-rl";
  const left = (leftward ? screen - width : 0) - scrollX;
  return { left, top: -scrollY, right: left + width, bottom: Infinity };
});

/** An element as it is drawn. */
export class Look {
  /** Whether it starts a line of its own. */
  readonly block: boolean;
  readonly display: string;
  readonly position: string;
  readonly cursor: string;
  /** The nearest of it and its ancestors that is transparent. */
  faded: Element | null;
  /** Whether it is clipped to nothing, with all that it holds. */
  erased: boolean;
  /** Whether its box lies where nobody can scroll to. */
  outside: boolean;
  /** Where its content can show. */
  clip: Box;
  /** Where content that is positioned absolutely can show. */
  absoluteClip: Box;
  /** Whether some of its content may be cut off, so that each piece must be measured. */
  cut: boolean;
  scrolls = false;
  /** Whether what flows inside it may end up out of reach, so that each block must be measured. */
  tight: boolean;
  #rect?: DOMRect;
  #style?: CSSStyleDeclaration;
  #legible?: boolean;

  constructor(
    readonly el: Element,
    readonly tag: string,
    /** What its attributes may mean, as bits of Has. */
    readonly has: number,
    readonly parent: Look | null,
    readonly css: Style,
  ) {
    this.block = css.block;
    this.display = css.display;
    this.position = css.position;
    this.cursor = css.cursor;
    this.faded = css.transparent ? el : (parent?.faded ?? null);
    this.erased = parent?.erased ?? false;
    this.outside = parent?.outside ?? false;
    this.cut = parent?.cut ?? false;
    this.clip = parent?.clip ?? pageArea(el);
    this.absoluteClip = parent?.absoluteClip ?? this.clip;
    this.tight =
      parent?.tight ?? this.clip.right - this.clip.left < Math.max(el.scrollWidth, document.body?.scrollWidth ?? 0);
    if (css.inline) {
      if (this.position !== "static") this.cut = this.tight = true;
    } else if (!this.tight && css.staysInFlow) {
      this.cut = false;
    } else {
      this.#place();
    }
    if (this.position !== "static") this.absoluteClip = this.clip;
  }

  get rect(): DOMRect {
    return (this.#rect ??= this.el.getBoundingClientRect());
  }

  /** The element's own computed style, for what `css` cannot share. */
  get style(): CSSStyleDeclaration {
    return (this.#style ??= getComputedStyle(this.el));
  }

  #place(): void {
    const { css, rect, position } = this;
    if (position === "fixed" || position === "absolute") {
      if (this.el.matches(":modal,:popover-open"))
        [this.faded, this.erased] = [this.faded === this.el ? this.el : null, false];
      // A fixed element has an offset parent only where an ancestor, say a transformed one, holds it.
      this.clip = position === "fixed" && !(this.el as HTMLElement).offsetParent ? viewport() : this.absoluteClip;
      const [top = 0, right = 9, bottom = 9, left = 0] =
        css
          .get("clip")
          .match(/-?[\d.]+(?=px)/g)
          ?.map(Number) ?? [];
      this.erased ||= isSliver({ top, right, bottom, left });
    }
    this.erased ||=
      EMPTY_CLIP_PATH.test(css.get("clip-path")) || (css.get("backface-visibility") === "hidden" && this.#facesAway());
    const sliver = isSliver(rect);
    this.outside = !sliver && !overlaps(rect, this.clip);
    this.cut = sliver || !within(rect, this.clip) || css.get("text-indent") !== "0px";
    this.tight ||= position === "fixed" || (sliver ? !css.staysInFlow && rect.width < 2 : this.cut);
    const overflow = css.get("overflow");
    if (overflow !== "visible" && !this.#givesOverflowToPage()) this.#clipContent(overflow);
  }

  #facesAway(): boolean {
    let turn = new DOMMatrix(this.style.transform);
    for (let above = this.parent; above?.style.transformStyle === "preserve-3d"; above = above.parent)
      turn = new DOMMatrix(above.style.transform).multiply(turn);
    return turn.m33 < 0;
  }

  #givesOverflowToPage(): boolean {
    return isPageRoot(this.el) && (this.parent?.style.overflow ?? "visible") === "visible";
  }

  #clipContent(overflow: string): void {
    const { el, rect, style } = this;
    const [across = "", down = across] = overflow.split(" ");
    const seen = intersect(this.clip, {
      left: across === "visible" ? -Infinity : rect.left,
      right: across === "visible" ? Infinity : rect.right,
      top: down === "visible" ? -Infinity : rect.top,
      bottom: down === "visible" ? Infinity : rect.bottom,
    });
    const [extraWidth, extraHeight] = [el.scrollWidth - el.clientWidth, el.scrollHeight - el.clientHeight];
    this.cut ||= extraWidth > 1 || extraHeight > 1;
    if (!isSliver(seen)) {
      // A hidden overflow that listens to the wheel draws its own scroll bars.
      const moves = (value: string): boolean =>
        value === "auto" || value === "scroll" || (value === "hidden" && hears(el, Hears.wheel));
      const scale = rect.height / ((el as HTMLElement).offsetHeight || rect.height);
      if (extraWidth > 1 && moves(across)) {
        seen.left = rect.left - (el.scrollLeft + (style.direction === "rtl" ? extraWidth : 0)) * scale;
        seen.right = seen.left + rect.width + extraWidth * scale;
        this.scrolls = true;
      }
      if (extraHeight > 1 && moves(down)) {
        seen.top = rect.top - (el.scrollTop + (style.flexDirection === "column-reverse" ? extraHeight : 0)) * scale;
        seen.bottom = seen.top + rect.height + extraHeight * scale;
        this.scrolls = true;
      }
    }
    const hides = (value: string, extra: number): boolean =>
      value !== "visible" && value !== "auto" && value !== "scroll" && extra > 1;
    this.tight ||= isSliver(seen) || hides(across, extraWidth) || hides(down, extraHeight);
    this.clip = seen;
  }

  /** Whether it is drawn somewhere that a person can get to, however faintly. */
  get reachable(): boolean {
    return !this.erased && !this.outside && this.css.get("visibility") === "visible";
  }

  /** Whether it has a box, or content, of some size inside its clip. */
  get hasSize(): boolean {
    if (isSliver(this.clip)) return false;
    const first = this.el.firstChild;
    if (
      !this.cut &&
      first &&
      this.css.hasLegibleFont &&
      (isText(first) ? first.data.trim() : !this.tight && this.#childHasSize())
    )
      return true;
    return overlaps(this.rect, this.clip) || overlaps(contentBox(this.el), this.clip) || this.#childHasSize();
  }

  #childHasSize(): boolean {
    return this.children().some((child) =>
      isElement(child) ? lookUnder(this, child)?.shown : isText(child) && overlaps(contentBox(child), this.clip),
    );
  }

  get shown(): boolean {
    return !this.faded && this.reachable && this.hasSize;
  }

  /** Whether its own text can be made out, where that is not cut off. */
  get legible(): boolean {
    return (this.#legible ??=
      !this.faded && this.reachable && !isSliver(this.clip) && this.css.hasLegibleFont && !blendsIn(this));
  }

  /** Whether a person can read this text, which is a child of the element or generated by it. */
  shows(text: Node): boolean {
    return this.legible && (!this.cut || overlaps(text === this.el ? this.rect : contentBox(text), this.clip));
  }

  /** Whether its text is struck through, as an old price or a finished task is. */
  get struck(): boolean {
    return (
      this.css.get("text-decoration-line").includes("line-through") ||
      (this.css.inline && this.parent !== null && this.parent.struck)
    );
  }

  get keepsSpace(): boolean {
    return this.css.get("white-space-collapse") !== "collapse";
  }

  /** The children that are rendered. */
  children(): Node[] {
    const { el } = this;
    if (this.display !== "inline" && this.css.get("content-visibility") === "hidden") return [];
    if (this.tag !== "details" || el.hasAttribute("open")) return childrenOf(el, this.tag);
    const summary = el.querySelector(":scope > summary");
    return summary ? [summary] : [];
  }
}

/** The look of a rendered child of parent, or null if it is not displayed. */
export function lookUnder(parent: Look | null, el: Element): Look | null {
  const tag = el.localName;
  const has = attributesOf(el);
  const css = styleUnder(parent?.css ?? null, el, tag, has);
  if (css.display === "" && parent) suspectRoot(parent.el, parent.tag, true);
  return css.display === "none" || css.display === "" ? null : new Look(el, tag, has, parent, css);
}

const looks = passCache<Element, Look | null>();

/** The look of any element, or null if it is not rendered. */
export function lookOf(el: Element): Look | null {
  let look = looks.get(el);
  if (look === undefined) {
    const above = parentOf(el);
    const parent = above && lookOf(above);
    const folded =
      parent &&
      (parent.tag === "details" || parent.css.get("content-visibility") === "hidden") &&
      !parent.children().includes(el);
    look = (above ? parent && !folded : el.isConnected) ? lookUnder(parent, el) : null;
    looks.set(el, look);
  }
  return look;
}

/** The part of `screen` that the scrolling areas around an element leave for it. */
export function portAround(look: Look | null, screen = viewport()): Box {
  if (!look?.parent || look.position === "fixed") return screen;
  const outer = portAround(look.parent, screen);
  const escapes = look.position === "absolute" && look.parent.position === "static";
  return look.parent.scrolls && !escapes ? intersect(outer, look.parent.rect) : outer;
}

export function isShown(el: Element): boolean {
  return lookOf(el)?.shown ?? false;
}
