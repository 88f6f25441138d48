// Text in the colour of what is behind it. When in doubt the text counts as visible.

import { contentBox, overlaps } from "./box";
import type { Look } from "./look";
import { childElements, contains, findInside } from "./tree";

type Colour = readonly [red: number, green: number, blue: number, alpha: number];

const SMALLEST_DIFFERENCE = 12;
const PICTURES = new Set(["img", "video", "canvas", "svg", "iframe", "object", "embed"]);
const MOST_NEIGHBOURS = 40;

const parsed = new Map<string, Colour>();
let canvas: OffscreenCanvasRenderingContext2D | null | undefined;

function parse(css: string): Colour {
  let colour = parsed.get(css);
  if (!colour) {
    if (css.startsWith("rgb")) {
      const [red = 0, green = 0, blue = 0, alpha = 1] = css.match(/[\d.]+/g)?.map(Number) ?? [];
      colour = [red, green, blue, alpha];
    } else {
      colour = paint(css);
    }
    if (parsed.size > 1000) parsed.clear();
    parsed.set(css, colour);
  }
  return colour;
}

/** Lets the browser convert from other colour spaces. */
function paint(css: string): Colour {
  canvas ??= new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  if (!canvas) return [0, 0, 0, 1];
  canvas.clearRect(0, 0, 1, 1);
  canvas.fillStyle = css;
  canvas.fillRect(0, 0, 1, 1);
  const [red = 0, green = 0, blue = 0, alpha = 0] = canvas.getImageData(0, 0, 1, 1).data;
  return [red, green, blue, alpha / 255];
}

function over(top: Colour, under: Colour): Colour {
  const alpha = top[3];
  if (alpha === 0 || alpha === 1) return alpha ? top : under;
  const mix = (i: 0 | 1 | 2): number => top[i] * alpha + under[i] * (1 - alpha);
  return [mix(0), mix(1), mix(2), 1];
}

function pageColour(root: Look): Colour {
  const scheme = `${root.style.colorScheme} ${document.querySelector("meta[name=color-scheme]")?.getAttribute("content")}`;
  const dark =
    scheme.includes("dark") && (!scheme.includes("light") || matchMedia("(prefers-color-scheme: dark)").matches);
  return dark ? [18, 18, 18, 1] : [255, 255, 255, 1];
}

function backdrop(look: Look): Colour {
  if (!look.css.backdrop) {
    const own = parse(look.css.get("background-color"));
    look.css.backdrop = own[3] === 1 ? own : over(own, look.parent ? backdrop(look.parent) : pageColour(look));
  }
  return look.css.backdrop;
}

function paints(style: CSSStyleDeclaration): boolean {
  return style.backgroundImage !== "none" || parse(style.backgroundColor)[3] > 0;
}

/** Whether something other than the ancestors' plain colours may be behind the text or outline it. */
function standsOutAnyway(look: Look): boolean {
  const { style } = look;
  if (style.textShadow !== "none" || parseFloat(style.webkitTextStrokeWidth) > 0) return true;
  const box = contentBox(look.el);
  const behind = (el: Element): boolean =>
    overlaps(el.getBoundingClientRect(), box) &&
    !contains(el, look.el) &&
    (PICTURES.has(el.localName) || paints(getComputedStyle(el)));
  const transparentInk = parse(style.webkitTextFillColor)[3] === 0;
  for (let above: Look | null = look; above; above = above.parent) {
    const { el } = above;
    if (above.style.backgroundClip === "text") return true;
    if (transparentInk) continue;
    if (above.style.boxShadow.includes("inset")) return true;
    if (
      above.style.backgroundImage !== "none" ||
      above.style.mixBlendMode !== "normal" ||
      above.style.filter !== "none"
    )
      return true;
    if (
      ["::before", "::after"]
        .map((which) => getComputedStyle(el, which))
        .some((pseudo) => pseudo.content !== "none" && paints(pseudo))
    )
      return true;
    const others = childElements(el).filter((child) => !contains(child, look.el));
    if (others.some((child, i) => behind(child) || (i < MOST_NEIGHBOURS && findInside(child, MOST_NEIGHBOURS, behind))))
      return true;
    if (parse(above.style.backgroundColor)[3] === 1) return false;
  }
  // A frame without a background shows its parent's, which cannot be seen from here.
  return !transparentInk && window !== top;
}

function contrasts(look: Look): boolean {
  const behind = backdrop(look);
  const ink = over(parse(look.css.get("-webkit-text-fill-color")), behind);
  return (
    Math.max(Math.abs(ink[0] - behind[0]), Math.abs(ink[1] - behind[1]), Math.abs(ink[2] - behind[2])) >=
    SMALLEST_DIFFERENCE
  );
}

export function blendsIn(look: Look): boolean {
  return !(look.css.contrasts ??= contrasts(look)) && !(look.el instanceof SVGElement) && !standsOutAnyway(look);
}
