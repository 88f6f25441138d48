// Finds the content that stands for what a canvas shows: its fallback content, and a transparent layer of text that
// lies over it, as in Flutter apps and PDF.js. Neither is drawn itself, so each needs evidence that the canvas shows it.

import { area, type Box, contentBox, intersect, isSliver } from "./box";
import { hasTransparentText } from "./contrast";
import { type Look, lookOf } from "./look";
import { perPass } from "./pass";
import { descendants, isElement, parentOf } from "./tree";

/** A canvas that is narrower or lower than this many pixels is too small to show any content. */
const MIN_CANVAS_SIDE = 24;
/** A text layer and its canvas have a common ancestor at most this many levels above the text. */
const MAX_LAYER_DEPTH = 5;
const MAX_SEARCHED_ELEMENTS = 60;
/** A canvas's pixels are read at this width at most. */
const MAX_SAMPLE_WIDTH = 800;
/** Two pixels differ if the sums of their channels differ by this much. */
const MIN_INK_CONTRAST = 48;
/** Fallback content has one of these. Bare text is only a message for browsers that have no canvas. */
const STRUCTURE = "table,ul,ol,dl,button,input,select,textarea,[role],[tabindex],canvas > a[href]";
const CONTROL = "button,input,textarea,a[href],[role=button],[role=link],[role=checkbox],[role=textbox]";

function isLargeEnough({ width, height }: DOMRect): boolean {
  return width >= MIN_CANVAS_SIDE && height >= MIN_CANVAS_SIDE;
}

/** Returns the children of a canvas that describe what it shows. */
export function fallbackContentOf(canvas: Look): Node[] {
  if (!canvas.el.firstElementChild || !isLargeEnough(canvas.rect)) return [];
  const hasStructure = (el: Element): boolean => el.matches(STRUCTURE) || el.querySelector(STRUCTURE) !== null;
  const children = [...canvas.el.childNodes].filter(isElement);
  return children.some(hasStructure) ? children : [];
}

/** Reports whether an element is in a canvas's fallback content, where it has no box and the pointer cannot reach it. */
export function isCanvasFallback(el: Element): boolean {
  return Boolean(lookOf(el)?.canvas);
}

/** The canvases in an element. Shadow roots are searched only at the start of its content. */
const canvasesIn = perPass((root: Element): Element[] => {
  const found = new Set<Element>(root.querySelectorAll("canvas"));
  let searched = 0;
  for (const el of descendants(root)) {
    if (el.localName === "canvas") found.add(el);
    searched++;
    if (searched === MAX_SEARCHED_ELEMENTS) break;
  }
  return [...found];
});

/** The visible canvases that share a near ancestor with a layer. */
const canvasesBeside = perPass((layer: Element): Look[] => {
  // A canvas in the layer would need the layer's own Look, which may be what is being computed.
  if (canvasesIn(layer).length > 0) return [];
  let ancestor = parentOf(layer);
  for (let level = 0; ancestor && level < MAX_LAYER_DEPTH; level++, ancestor = parentOf(ancestor)) {
    const looks = canvasesIn(ancestor).map(lookOf);
    const shown = looks.filter((look): look is Look => look !== null && look.shown && isLargeEnough(look.rect));
    if (shown.length > 0) return shown;
  }
  return [];
});

/** Returns the nearest of an element and its ancestors that is absolutely positioned. */
function positionedAround(look: Look): Look | null {
  let above: Look | null = look;
  for (let level = 0; above && level < MAX_LAYER_DEPTH; level++, above = above.parent) {
    if (above.position === "absolute") return above;
  }
  return null;
}

/** A canvas's pixels, or null if they cannot be read. A WebGL canvas usually reads as blank, and so gives null too. */
const pixelsOf = perPass((canvas: HTMLCanvasElement): ImageData | null => {
  if (canvas.width === 0 || canvas.height === 0) return null;
  const width = Math.min(canvas.width, MAX_SAMPLE_WIDTH);
  const height = Math.max(1, Math.round((canvas.height * width) / canvas.width));
  const copy = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
  try {
    copy?.drawImage(canvas, 0, 0, width, height);
    const pixels = copy?.getImageData(0, 0, width, height);
    return pixels?.data.some(Boolean) ? pixels : null;
  } catch {
    // The canvas holds a picture from another origin.
    return null;
  }
});

/** Reports whether the pixels in a box differ from each other, as they do where text has been painted. */
function hasInk({ data, width }: ImageData, box: Box): boolean {
  let darkest = Infinity;
  let lightest = 0;
  for (let y = Math.floor(box.top); y < box.bottom; y++) {
    for (let x = Math.floor(box.left); x < box.right; x++) {
      const pixel = data.subarray((y * width + x) * 4, (y * width + x + 1) * 4);
      const sum = pixel.reduce((total, channel) => total + channel, 0);
      darkest = Math.min(darkest, sum);
      lightest = Math.max(lightest, sum);
      if (lightest - darkest >= MIN_INK_CONTRAST) return true;
    }
  }
  return false;
}

/** Converts a box in the viewport to the part of a canvas's pixels that it covers. */
function toPixels(box: Box, frame: DOMRect, pixels: ImageData): Box {
  const scaleX = pixels.width / frame.width;
  const scaleY = pixels.height / frame.height;
  return {
    left: (box.left - frame.left) * scaleX,
    right: Math.min(pixels.width, (box.right - frame.left) * scaleX),
    top: (box.top - frame.top) * scaleY,
    bottom: Math.min(pixels.height, (box.bottom - frame.top) * scaleY),
  };
}

/**
 * Reports whether a transparent element is a layer that an app lays over its canvas for screen readers. Its text must
 * be transparent too, which sets it apart from a closed dialog or a faded tooltip.
 */
export function isLayerOverCanvas(look: Look): boolean {
  return look.position === "absolute" && hasTransparentText(look) && canvasesBeside(look.el).length > 0;
}

/**
 * Reports whether an element's transparent text lies over a canvas that has something painted at that place. If the
 * canvas cannot be read, the text's layer must have controls, as an app's does.
 */
export function isPaintedOnCanvas(look: Look): boolean {
  const layer = look.canvasLayer ?? (hasTransparentText(look) ? positionedAround(look) : null);
  if (!layer) return false;
  const text = contentBox(look.el);
  return canvasesBeside(layer.el).some((canvas) => {
    const covered = intersect(text, canvas.rect);
    if (isSliver(covered) || area(covered) < area(text) / 2) return false;
    const pixels = pixelsOf(canvas.el as HTMLCanvasElement);
    if (!pixels) return layer === look.canvasLayer && layer.el.querySelector(CONTROL) !== null;
    return hasInk(pixels, toPixels(covered, canvas.rect, pixels));
  });
}
