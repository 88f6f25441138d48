// Measurements that the layout checks share.

import { type Box, intersect } from "../dom/box";
import { perPass } from "../dom/pass";
import { childrenOf, closest, isText, parentOf } from "../dom/tree";

export const styleOf = perPass((el: Element) => getComputedStyle(el));
export const boxOf = perPass((el: Element) => el.getBoundingClientRect());

/** Returns a property's value before layout: "auto", "50%" or "640px". */
export function declared(el: Element, property: string): string {
  return String(el.computedStyleMap().get(property));
}

export function isOutOfFlow(el: Element): boolean {
  const { position } = styleOf(el);
  return position === "absolute" || position === "fixed";
}

export function isTransformed(el: Element): boolean {
  const { transform, translate, scale, rotate } = styleOf(el);
  return [transform, translate, scale, rotate].some((value) => value !== "none");
}

export function isVisible(el: Element): boolean {
  const boxed = closest(el, (each) => styleOf(each).display !== "contents");
  const isDrawn = boxed?.checkVisibility({ opacityProperty: true, contentVisibilityAuto: true }) ?? false;
  return isDrawn && styleOf(el).visibility === "visible";
}

/** Returns the element whose `overflow` applies to the viewport. */
export function viewportOwner(): Element {
  const root = document.documentElement;
  return styleOf(root).overflow === "visible" ? (document.body ?? root) : root;
}

/** Returns how an element's own box treats content that sticks out of it: "visible", "clip" or "scroll". */
export function overflowOf(el: Element, axis: "x" | "y"): "visible" | "clip" | "scroll" {
  const style = styleOf(el);
  const hasNoBox = style.display === "contents" || (style.display === "inline" && el instanceof HTMLElement);
  if (hasNoBox || el === viewportOwner()) return "visible";
  const value = axis === "x" ? style.overflowX : style.overflowY;
  if (value === "visible") return /paint|strict|content/.test(style.contain) ? "clip" : "visible";
  return value === "hidden" || value === "clip" ? "clip" : "scroll";
}

/** Returns the next element whose clipping and scrolling apply to this one, or null if only the viewport's do. */
export function containerOf(el: Element): Element | null {
  if (!isOutOfFlow(el)) return parentOf(el);
  if (el.matches(":modal,:popover-open")) return null;
  const isAbsolute = styleOf(el).position === "absolute";
  return closest(parentOf(el), (above) => {
    const { position, filter, contain, willChange } = styleOf(above);
    const holdsFixed = isTransformed(above) || filter !== "none" || /layout|paint|strict|content/.test(contain);
    return holdsFixed || willChange.includes("transform") || (isAbsolute && position !== "static");
  });
}

/** Returns an element and its containers, from the inside out. */
export const containersFrom = perPass((el: Element): Element[] => {
  const container = containerOf(el);
  return container ? [el, ...containersFrom(container)] : [el];
});

/** Returns the part of a box inside an element that the element's containers do not clip or scroll away. */
export function unclippedPart(box: Box, el: Element): Box {
  for (const container of containersFrom(el).slice(1)) {
    const clips = overflowOf(container, "x") !== "visible" || overflowOf(container, "y") !== "visible";
    if (clips) box = intersect(box, boxOf(container));
  }
  return box;
}

/** Returns the boxes of a text's lines, without the white space at its ends. */
export function linesOf(text: Text): DOMRect[] {
  const start = text.data.search(/\S/);
  if (start < 0) return [];
  const range = new Range();
  range.setStart(text, start);
  range.setEnd(text, text.data.trimEnd().length);
  return [...range.getClientRects()].filter((line) => line.width > 0 && line.height > 0);
}

/** Returns the boxes of the lines of the text that is directly in an element. */
export const ownLinesOf = perPass((el: Element) => childrenOf(el).filter(isText).flatMap(linesOf));

export function pixels(length: number): string {
  return `${Math.round(length)} px`;
}
