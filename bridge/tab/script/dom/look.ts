// Decides whether a person can see an element, after scrolling to it if necessary.

import { attributesOf } from "./attributes";
import { type Box, contentBox, intersect, isSliver, overlaps, viewport, within } from "./box";
import { fallbackContentOf, isLayerOverCanvas, isPaintedOnCanvas } from "./canvas";
import { suspectRoot } from "./closed";
import { blendsIn } from "./contrast";
import { Events, hasListener } from "./listeners";
import { passCache, perPass } from "./pass";
import { rectOf } from "./rect";
import { type Style, styleUnder } from "./style";
import { childrenOf, isElement, isPageRoot, isPlayerTag, isText, parentOf, shadowOf } from "./tree";

const EMPTY_CLIP_PATH =
  /^(?:inset\((?:[^)]*\b100%|[5-9]\d%\))|(?:circle|ellipse)\(0(?:px|%)?[ )]|polygon\((?:0(?:px|%)?[ ,]*)+\))/;

/** The area that scrolling the page can bring into view. */
const pageArea = perPass((root: Element): Box => {
  const style = getComputedStyle(root);
  const body = getComputedStyle(document.body ?? root);
  const scroller = document.scrollingElement ?? root;
  const overflow = style.overflowX === "visible" ? body.overflowX : style.overflowX;
  // Only horizontal overflow is checked. A page that is locked while a dialog is open still has its content below.
  const screen = viewport().right - viewport().left;
  const width = overflow === "hidden" || overflow === "clip" ? screen : Math.max(screen, scroller.scrollWidth);
  const extendsLeft = body.direction === "rtl" || body.writingMode === "vertical-rl";
  const left = (extendsLeft ? screen - width : 0) - scrollX;
  return { left, top: -scrollY, right: left + width, bottom: Infinity };
});

/**
 * How an element is drawn, and how its ancestors hide or clip it. A Look is derived from its parent's, and is valid for
 * one pass. Measuring is slow, so an element is measured only if it might be out of view.
 */
export class Look {
  /** Whether the element starts a new line. */
  readonly block: boolean;
  readonly display: string;
  readonly position: string;
  readonly cursor: string;
  /** The nearest transparent element among this one and its ancestors. */
  fadedBy: Element | null;
  /** The transparent layer over a canvas that the element is or is in (see canvas.ts). It does not count as faded. */
  readonly canvasLayer: Look | null;
  /** The canvas whose fallback content the element is in. */
  readonly canvas: Look | null;
  /** Whether the element is clipped to nothing, together with all of its content. */
  clippedAway: boolean;
  /** Whether its box lies where nobody can scroll to. */
  outOfReach: boolean;
  /** The area in which its content can be seen, after scrolling if necessary. */
  clip: Box;
  /** The same for absolutely positioned content, which escapes the clipping of static ancestors. */
  absoluteClip: Box;
  /** Whether some of its content may be clipped, so that each piece of text must be measured. */
  mayBeClipped: boolean;
  /** Whether a person can scroll its content. */
  scrolls = false;
  /** Whether blocks inside it may end up out of reach, so that each must be measured. */
  mustMeasureBlocks: boolean;
  #rect?: DOMRect;
  #style?: CSSStyleDeclaration;
  #legible?: boolean;
  #hasSize?: boolean;

  constructor(
    readonly el: Element,
    readonly tag: string,
    /** Its attributes, as Has flags. */
    readonly has: number,
    readonly parent: Look | null,
    readonly css: Style,
  ) {
    this.block = css.block;
    this.display = css.display;
    this.position = css.position;
    this.cursor = css.cursor;
    const isLayer = css.transparent && !parent?.fadedBy && isLayerOverCanvas(this);
    this.canvasLayer = isLayer ? this : (parent?.canvasLayer ?? null);
    this.canvas = parent?.tag === "canvas" ? parent : (parent?.canvas ?? null);
    this.fadedBy = css.transparent && !isLayer ? el : (parent?.fadedBy ?? null);
    this.clippedAway = parent?.clippedAway ?? false;
    this.outOfReach = parent?.outOfReach ?? false;
    this.mayBeClipped = parent?.mayBeClipped ?? false;
    this.clip = parent?.clip ?? pageArea(el);
    this.absoluteClip = parent?.absoluteClip ?? this.clip;
    this.mustMeasureBlocks = parent?.mustMeasureBlocks ?? overflowsSideways(el, this.clip);
    if (this.canvas) {
      // Fallback content has no layout.
      this.mayBeClipped = false;
    } else if (css.inline) {
      if (this.position !== "static") {
        this.mayBeClipped = true;
        this.mustMeasureBlocks = true;
      }
    } else if (!this.mustMeasureBlocks && css.staysInFlow) {
      this.mayBeClipped = false;
    } else {
      this.#measure();
    }
    if (this.position !== "static") this.absoluteClip = this.clip;
  }

  get rect(): DOMRect {
    this.#rect ??= rectOf(this.el);
    return this.#rect;
  }

  /** The element's own computed style, for properties that the possibly shared `css` cannot provide. */
  get style(): CSSStyleDeclaration {
    this.#style ??= getComputedStyle(this.el);
    return this.#style;
  }

  /** Measures the element, and updates the fields that it inherited from its parent. */
  #measure(): void {
    const { css, rect, position } = this;
    if (position === "fixed" || position === "absolute") {
      // An element in the top layer escapes its ancestors' opacity and clipping.
      if (this.el.matches(":modal,:popover-open")) {
        if (this.fadedBy !== this.el) this.fadedBy = null;
        this.clippedAway = false;
      }
      // A fixed element has an offset parent only if an ancestor, such as a transformed one, is its containing block.
      const isFixedToViewport = position === "fixed" && !(this.el as HTMLElement).offsetParent;
      this.clip = isFixedToViewport ? viewport() : this.absoluteClip;
      this.clippedAway ||= isEmptyClip(css.get("clip"));
    }
    this.clippedAway ||= EMPTY_CLIP_PATH.test(css.get("clip-path"));
    this.clippedAway ||= css.get("backface-visibility") === "hidden" && this.#facesAway();
    const sliver = isSliver(rect);
    this.outOfReach = !sliver && !overlaps(rect, this.clip);
    this.mayBeClipped = sliver || !within(rect, this.clip) || css.get("text-indent") !== "0px";
    this.mustMeasureBlocks ||= position === "fixed";
    // Blocks must be measured inside a box that may be clipped. A box that merely has no height does not count.
    this.mustMeasureBlocks ||= sliver ? !css.staysInFlow && rect.width < 2 : this.mayBeClipped;
    const overflow = css.get("overflow");
    if (overflow !== "visible" && !this.#propagatesOverflow()) this.#clipContent(overflow);
  }

  #facesAway(): boolean {
    let transform = new DOMMatrix(this.style.transform);
    for (let ancestor = this.parent; ancestor?.style.transformStyle === "preserve-3d"; ancestor = ancestor.parent) {
      transform = new DOMMatrix(ancestor.style.transform).multiply(transform);
    }
    // m33 is negative if the transform has turned the element's back to the viewer.
    return transform.m33 < 0;
  }

  /** Reports whether this is the root or the body, and its `overflow` applies to the viewport rather than to itself. */
  #propagatesOverflow(): boolean {
    return isPageRoot(this.el) && (this.parent?.style.overflow ?? "visible") === "visible";
  }

  /** Narrows `clip` to the element's box, then widens it again by as much as the content can be scrolled. */
  #clipContent(overflow: string): void {
    const { el, rect, style } = this;
    const [across = "", down = across] = overflow.split(" ");
    const visible = intersect(this.clip, {
      left: across === "visible" ? -Infinity : rect.left,
      right: across === "visible" ? Infinity : rect.right,
      top: down === "visible" ? -Infinity : rect.top,
      bottom: down === "visible" ? Infinity : rect.bottom,
    });
    const extraWidth = el.scrollWidth - el.clientWidth;
    const extraHeight = el.scrollHeight - el.clientHeight;
    this.mayBeClipped ||= extraWidth > 1 || extraHeight > 1;
    if (!isSliver(visible)) {
      // An element with hidden overflow and a wheel listener is scrolled by script.
      const canScroll = (value: string): boolean =>
        value === "auto" || value === "scroll" || (value === "hidden" && hasListener(el, Events.wheel));
      const scale = rect.height / ((el as HTMLElement).offsetHeight || rect.height);
      if (extraWidth > 1 && canScroll(across)) {
        visible.left = rect.left - (el.scrollLeft + (style.direction === "rtl" ? extraWidth : 0)) * scale;
        visible.right = visible.left + rect.width + extraWidth * scale;
        this.scrolls = true;
      }
      if (extraHeight > 1 && canScroll(down)) {
        visible.top = rect.top - (el.scrollTop + (style.flexDirection === "column-reverse" ? extraHeight : 0)) * scale;
        visible.bottom = visible.top + rect.height + extraHeight * scale;
        this.scrolls = true;
      }
    }
    const hides = (value: string, extra: number): boolean =>
      value !== "visible" && value !== "auto" && value !== "scroll" && extra > 1;
    this.mustMeasureBlocks ||= isSliver(visible) || hides(across, extraWidth) || hides(down, extraHeight);
    this.clip = visible;
  }

  /** Whether the element is drawn somewhere that a person can scroll to, even if it is transparent. */
  get reachable(): boolean {
    return !this.clippedAway && !this.outOfReach && this.css.get("visibility") === "visible";
  }

  /** Whether the element, or some of its content, has a visible size inside its clip. */
  get hasSize(): boolean {
    this.#hasSize ??= this.#findSize();
    return this.#hasSize;
  }

  #findSize(): boolean {
    if (this.canvas) return overlaps(this.canvas.rect, this.clip);
    if (isSliver(this.clip)) return false;
    if (this.#hasUnclippedContent()) return true;
    return overlaps(this.rect, this.clip) || overlaps(contentBox(this.el), this.clip) || this.#childHasSize();
  }

  /** The fast path of hasSize, which avoids measuring this element. */
  #hasUnclippedContent(): boolean {
    const first = this.el.firstChild;
    if (this.mayBeClipped || !first || !this.css.hasLegibleFont) return false;
    return isText(first) ? first.data.trim() !== "" : !this.mustMeasureBlocks && this.#childHasSize();
  }

  #childHasSize(): boolean {
    return this.renderedChildren().some((child) =>
      isElement(child) ? keptLookUnder(this, child)?.shown : isText(child) && overlaps(contentBox(child), this.clip),
    );
  }

  /** Whether a person can see the element. */
  get shown(): boolean {
    return !this.fadedBy && this.reachable && this.hasSize;
  }

  /** Whether the element's own text can be read, wherever it is not clipped. */
  get legible(): boolean {
    this.#legible ??=
      !this.fadedBy && this.reachable && !isSliver(this.clip) && this.css.hasLegibleFont && this.#isPainted();
    return this.#legible;
  }

  /** Reports whether the text stands out from its background, or else whether a canvas shows it in its place. */
  #isPainted(): boolean {
    if (this.canvas) return true;
    return (!this.canvasLayer && !blendsIn(this)) || isPaintedOnCanvas(this);
  }

  /** Reports whether a person can read a text node in this element. For generated text, pass the element itself. */
  shows(text: Node): boolean {
    if (!this.legible) return false;
    return !this.mayBeClipped || overlaps(text === this.el ? this.rect : contentBox(text), this.clip);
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

  /** Returns the children that are rendered. */
  renderedChildren(): Node[] {
    const { el } = this;
    if (this.display !== "inline" && this.css.get("content-visibility") === "hidden") return [];
    if (this.tag === "canvas") return fallbackContentOf(this);
    // A player shows the browser's controls. Its own children are a message for browsers that cannot play it.
    if (isPlayerTag(this.tag)) return [...(shadowOf(el)?.childNodes ?? [])];
    if (this.tag !== "details" || el.hasAttribute("open")) return childrenOf(el, this.tag);
    const summary = el.querySelector(":scope > summary");
    return summary ? [summary] : [];
  }
}

/** Reports whether the page's content is wider than the area that can be scrolled to. */
function overflowsSideways(root: Element, reachable: Box): boolean {
  return reachable.right - reachable.left < Math.max(root.scrollWidth, document.body?.scrollWidth ?? 0);
}

/** Reports whether a value of the `clip` property, such as "rect(0px, 0px, 0px, 0px)", leaves nothing to see. */
function isEmptyClip(value: string): boolean {
  // A side that is "auto", or missing, is the element's own edge, and so cuts nothing off.
  const sides = value.match(/-?[\d.]+(?=px)|auto/g)?.map((side) => (side === "auto" ? undefined : Number(side)));
  const [top = 0, right = Infinity, bottom = Infinity, left = 0] = sides ?? [];
  return isSliver({ top, right, bottom, left });
}

const looks = passCache<Element, Look | null>();

/**
 * Returns the Look of a child of `parent`, or null if the child is not displayed. A new Look is not cached, since a walk
 * meets most elements only once.
 */
export function lookUnder(parent: Look | null, el: Element): Look | null {
  const known = looks.get(el);
  return known === undefined ? newLook(parent, el) : known;
}

/** Is lookUnder for a caller that looks ahead of a walk, which will then need the same Look. */
export function keptLookUnder(parent: Look, el: Element): Look | null {
  const look = lookUnder(parent, el);
  looks.set(el, look);
  return look;
}

function newLook(parent: Look | null, el: Element): Look | null {
  const tag = el.localName;
  const has = attributesOf(el);
  // An area is part of its image (see parentOf), whatever its own style says.
  if (tag === "area") return parent?.tag === "img" ? new Look(el, tag, has, parent, parent.css) : null;
  const css = styleUnder(parent?.css ?? null, el, tag, has);
  // An element has no computed style if it is a shadow host's child that no slot takes. The parent may then have a
  // closed shadow root (see closed.ts).
  if (css.display === "" && parent) suspectRoot(parent.el, parent.tag, true);
  return css.display === "none" || css.display === "" ? null : new Look(el, tag, has, parent, css);
}

/** Returns the Look of any element, or null if it is not rendered. The result is cached for the pass. */
export function lookOf(el: Element): Look | null {
  let look = looks.get(el);
  if (look === undefined) {
    look = computeLook(el);
    looks.set(el, look);
  }
  return look;
}

function computeLook(el: Element): Look | null {
  const parentElement = parentOf(el);
  if (!parentElement) return el.isConnected ? lookUnder(null, el) : null;
  const parent = lookOf(parentElement);
  if (!parent) return null;
  const mayHideChildren =
    parent.tag === "details" || parent.tag === "canvas" || parent.css.get("content-visibility") === "hidden";
  if (mayHideChildren && !parent.renderedChildren().includes(el)) return null;
  return lookUnder(parent, el);
}

/** Returns the part of `screen` in which an element can be seen, given the scrolling areas around it. */
export function visibleAreaAround(look: Look | null, screen = viewport()): Box {
  if (!look?.parent || look.position === "fixed") return screen;
  const outer = visibleAreaAround(look.parent, screen);
  const escapes = look.position === "absolute" && look.parent.position === "static";
  return look.parent.scrolls && !escapes ? intersect(outer, look.parent.rect) : outer;
}

/** Reports whether a person can see an element, after scrolling to it if necessary. */
export function isShown(el: Element): boolean {
  return lookOf(el)?.shown ?? false;
}
