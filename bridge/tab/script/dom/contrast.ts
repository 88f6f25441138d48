// Detects text that is invisible because it has the colour of its background. When in doubt, the text counts as
// visible.

import { contentBox, overlaps } from "./box";
import type { Look } from "./look";
import { childElements, contains, findInside } from "./tree";

type Colour = readonly [red: number, green: number, blue: number, alpha: number];

/** Text is visible if its red, green or blue differs from the background's by this much, out of 255. */
const MIN_CHANNEL_DIFFERENCE = 12;
const PICTURES = new Set(["img", "video", "canvas", "svg", "iframe", "object", "embed"]);
const MAX_NEIGHBOURS = 40;

const parsed = new Map<string, Colour>();
let canvas: OffscreenCanvasRenderingContext2D | null | undefined;

function parse(css: string): Colour {
  let colour = parsed.get(css);
  if (!colour) {
    if (css.startsWith("rgb")) {
      const [red = 0, green = 0, blue = 0, alpha = 1] = css.match(/[\d.]+/g)?.map(Number) ?? [];
      colour = [red, green, blue, alpha];
    } else {
      colour = parseByPainting(css);
    }
    if (parsed.size > 1000) parsed.clear();
    parsed.set(css, colour);
  }
  return colour;
}

/** Converts a colour from any other colour space, by having the browser paint it. */
function parseByPainting(css: string): Colour {
  canvas ??= new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  if (!canvas) return [0, 0, 0, 1];
  canvas.clearRect(0, 0, 1, 1);
  canvas.fillStyle = css;
  canvas.fillRect(0, 0, 1, 1);
  const [red = 0, green = 0, blue = 0, alpha = 0] = canvas.getImageData(0, 0, 1, 1).data;
  return [red, green, blue, alpha / 255];
}

function composite(top: Colour, under: Colour): Colour {
  const alpha = top[3];
  if (alpha === 0) return under;
  if (alpha === 1) return top;
  const mix = (i: 0 | 1 | 2): number => top[i] * alpha + under[i] * (1 - alpha);
  return [mix(0), mix(1), mix(2), 1];
}

/** Returns the colour that the browser paints behind a page without a background: near black or white. */
function pageColour(root: Look): Colour {
  const meta = document.querySelector("meta[name=color-scheme]");
  const scheme = `${root.style.colorScheme} ${meta?.getAttribute("content")}`;
  const dark =
    scheme.includes("dark") && (!scheme.includes("light") || matchMedia("(prefers-color-scheme: dark)").matches);
  return dark ? [18, 18, 18, 1] : [255, 255, 255, 1];
}

/** Returns the opaque colour that the background colours of an element and its ancestors add up to. */
function backdrop(look: Look): Colour {
  if (!look.css.backdrop) {
    const own = parse(look.css.get("background-color"));
    if (own[3] === 1) look.css.backdrop = own;
    else look.css.backdrop = composite(own, look.parent ? backdrop(look.parent) : pageColour(look));
  }
  return look.css.backdrop;
}

function hasBackground(style: CSSStyleDeclaration): boolean {
  return style.backgroundImage !== "none" || parse(style.backgroundColor)[3] > 0;
}

/** Reports whether an element paints anything other than a plain colour behind its content. */
function hasDecoratedBackground({ el, style }: Look): boolean {
  if (style.boxShadow.includes("inset") || style.backgroundImage !== "none") return true;
  if (style.mixBlendMode !== "normal" || style.filter !== "none") return true;
  return ["::before", "::after"].some((which) => {
    const pseudo = getComputedStyle(el, which);
    return pseudo.content !== "none" && hasBackground(pseudo);
  });
}

/** Reports whether the text may be outlined, or have something behind it other than its ancestors' plain colours. */
function mayStandOut(look: Look): boolean {
  const { style } = look;
  if (style.textShadow !== "none" || parseFloat(style.webkitTextStrokeWidth) > 0) return true;
  const box = contentBox(look.el);
  const paintsBehind = (el: Element): boolean => {
    if (!overlaps(el.getBoundingClientRect(), box) || contains(el, look.el)) return false;
    return PICTURES.has(el.localName) || hasBackground(getComputedStyle(el));
  };
  const holdsBackground = (sibling: Element, index: number): boolean =>
    paintsBehind(sibling) || (index < MAX_NEIGHBOURS && findInside(sibling, MAX_NEIGHBOURS, paintsBehind) !== null);
  const isTransparent = hasTransparentText(look);
  for (let ancestor: Look | null = look; ancestor; ancestor = ancestor.parent) {
    // Transparent text shows only if a background is clipped to it.
    if (ancestor.style.backgroundClip === "text") return true;
    if (isTransparent) continue;
    if (hasDecoratedBackground(ancestor)) return true;
    const siblings = childElements(ancestor.el).filter((child) => !contains(child, look.el));
    if (siblings.some(holdsBackground)) return true;
    if (parse(ancestor.style.backgroundColor)[3] === 1) return false;
  }
  // A frame without a background shows its parent's, which cannot be read from here.
  return !isTransparent && window !== top;
}

export function hasTransparentText(look: Look): boolean {
  return parse(look.css.get("-webkit-text-fill-color"))[3] === 0;
}

/** Returns by how much an element's text differs from its background in red, green or blue, out of 255. */
export function textStrength(look: Look): number {
  const behind = backdrop(look);
  const textColour = composite(parse(look.css.get("-webkit-text-fill-color")), behind);
  const red = Math.abs(textColour[0] - behind[0]);
  const green = Math.abs(textColour[1] - behind[1]);
  const blue = Math.abs(textColour[2] - behind[2]);
  return Math.max(red, green, blue);
}

/** Reports whether an element's text cannot be told from its background. */
export function blendsIn(look: Look): boolean {
  look.css.contrasts ??= textStrength(look) >= MIN_CHANNEL_DIFFERENCE;
  return !look.css.contrasts && !(look.el instanceof SVGElement) && !mayStandOut(look);
}
