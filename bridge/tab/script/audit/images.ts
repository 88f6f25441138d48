// Finds images that have failed to load. One that is still loading, or that waits to be scrolled to, is not broken.

import { descendants } from "../dom/tree";
import { isVisible } from "./geometry";
import type { LayoutFault } from "./services";

/** Reports whether a script is yet to replace an image's placeholder with the address in a data attribute. */
function awaitsScript(image: HTMLImageElement): boolean {
  const hasPlaceholder = /^(?:#|data:|about:|\/\/:0|$)/.test(image.getAttribute("src") ?? "");
  return hasPlaceholder && Object.keys(image.dataset).some((name) => /src|lazy|original/i.test(name));
}

function isTrackingPixel(image: HTMLImageElement): boolean {
  return ["width", "height"].every((name) => /^[01]$/.test(image.getAttribute(name) ?? ""));
}

function mayBeBroken(el: Element): el is HTMLImageElement {
  if (!(el instanceof HTMLImageElement) || !el.complete || el.naturalWidth > 0) return false;
  return Boolean(el.currentSrc || el.getAttribute("src")) && isVisible(el) && !awaitsScript(el) && !isTrackingPixel(el);
}

export async function brokenImages(): Promise<LayoutFault[]> {
  const images = [...descendants(document)].filter(mayBeBroken);
  // An SVG image may have loaded and still have no width.
  const decoded = await Promise.allSettled(images.map((image) => image.decode()));
  return images
    .filter((_, i) => decoded[i]!.status === "rejected")
    .map((el) => ({ el, detail: "", url: el.currentSrc || el.src }));
}
