// Finds why a page scrolls sideways. One wide element stretches its ancestors, its descendants and its neighbours, so
// the search starts at the outermost box that sticks out, and goes down to the one that insists on its width.

import type { Box } from "../dom/box";
import { childElements, closest, descendants } from "../dom/tree";
import {
  boxOf,
  containersFrom,
  declared,
  isOutOfFlow,
  isTransformed,
  overflowOf,
  ownLinesOf,
  pixels,
  styleOf,
  viewportOwner,
} from "./geometry";
import type { LayoutFault } from "./services";

/** Layout rounds to whole pixels. */
const TOLERANCE = 1;
const REPLACED = "img,svg,video,canvas,iframe,embed,object,input,select,textarea";

interface Cause {
  el: Element;
  reason: string;
  /** Set if the element is only as wide as its content, none of which is too wide by itself. */
  isSum?: boolean;
}

/** Something that scrolls sideways, although it should not. */
interface Scroller {
  /** The element that scrolls, or null for the viewport. */
  el: Element | null;
  /** Returns how far a box reaches past the edge towards which it can be scrolled. */
  excessOf(box: Box): number;
}

/** Returns the children that have boxes. */
function boxedChildren(el: Element): Element[] {
  return childElements(el).flatMap((child) => {
    const { display } = styleOf(child);
    if (display === "contents") return boxedChildren(child);
    return display === "none" || !child.checkVisibility() ? [] : [child];
  });
}

function flowChildren(el: Element): Element[] {
  return boxedChildren(el).filter((child) => !isOutOfFlow(child));
}

/** Returns the width that an element's padding and border take. */
function insetsOf(el: Element): number {
  const { paddingLeft, paddingRight, borderLeftWidth, borderRightWidth } = styleOf(el);
  return [paddingLeft, paddingRight, borderLeftWidth, borderRightWidth].reduce(
    (sum, each) => sum + parseFloat(each),
    0,
  );
}

/** Returns what keeps an element wider than `room` whatever it holds, or "". */
function rigidityOf(el: Element, room: number): string {
  const style = styleOf(el);
  const used = parseFloat(style.width);
  for (const property of ["min-width", "width", "flex-basis"]) {
    const value = declared(el, property);
    const isBinding = value.endsWith("px") && Math.abs(parseFloat(value) - used) <= TOLERANCE;
    if (isBinding || (value.endsWith("%") && parseFloat(value) > 100)) return `${property}: ${value}`;
  }
  const fillsRoom = declared(el, "width") === "100%" && Math.abs(used - room) <= TOLERANCE;
  if (fillsRoom && style.boxSizing === "content-box") return "width: 100% plus padding or border";
  const hasOwnSize = el.matches(REPLACED) && !declared(el, "width").endsWith("%");
  return hasOwnSize ? "its natural width" : "";
}

function textReason(el: Element): string {
  const { textWrapMode, whiteSpace } = styleOf(el);
  return textWrapMode === "nowrap" ? `text with white-space: ${whiteSpace}` : "a word that does not break";
}

/** Reports whether an element's text cannot get narrower than `room`. */
function hasWideText(el: Element, room: number): boolean {
  if (!ownLinesOf(el).some((line) => line.width > room + TOLERANCE)) return false;
  if (styleOf(el).textWrapMode === "nowrap") return true;
  // The lines may be long only because something else has stretched the element.
  const range = new Range();
  for (const node of el.childNodes) {
    for (const word of node instanceof Text ? node.data.matchAll(/\S{8,}/g) : []) {
      range.setStart(node, word.index);
      range.setEnd(node, word.index + word[0].length);
      if ([...range.getClientRects()].some((part) => part.width > room + TOLERANCE)) return true;
    }
  }
  return false;
}

/** Returns why an element's children need more than `room` side by side, or "". */
function rowReason(el: Element, room: number): string {
  const { display, flexDirection, flexWrap, textWrapMode } = styleOf(el);
  if (display.endsWith("table")) return "a table whose columns do not fit";
  const children = flowChildren(el).map(boxOf);
  const [first, second] = children;
  const isRow = first && second && (second.left >= first.right - TOLERANCE || second.right <= first.left + TOLERANCE);
  if (display.endsWith("grid") && (isRow || /px/.test(declared(el, "grid-template-columns")))) {
    return `grid-template-columns: ${declared(el, "grid-template-columns").replace(/\[.*?\] ?/g, "")}`;
  }
  if (!isRow) return "";
  const span = Math.max(...children.map((box) => box.right)) - Math.min(...children.map((box) => box.left));
  const isFlexRow = display.endsWith("flex") && flexDirection.startsWith("row") && flexWrap === "nowrap";
  const cannotWrap = isFlexRow || textWrapMode === "nowrap";
  return cannotWrap && span > room + TOLERANCE ? `a row of ${children.length} items that does not wrap` : "";
}

/** Returns the innermost elements, at or under `el`, that need more than `room`. */
function tooWide(el: Element, room: number): Cause[] {
  const clips = overflowOf(el, "x") !== "visible";
  const width = clips ? boxOf(el).width : Math.max(boxOf(el).width, el.scrollWidth);
  if (width <= room + TOLERANCE) return [];
  const rigidity = boxOf(el).width > room + TOLERANCE ? rigidityOf(el, room) : "";
  if (rigidity) return [{ el, reason: rigidity }];
  const innerRoom = room - insetsOf(el);
  const inner = flowChildren(el).flatMap((child) => tooWide(child, innerRoom));
  if (hasWideText(el, innerRoom)) inner.unshift({ el, reason: textReason(el) });
  if (clips) return inner.length > 0 ? [{ el, reason: "its content stretches a flex, grid or table parent" }] : [];
  const row = inner.length === 0 ? rowReason(el, innerRoom) : "";
  return row ? [{ el, reason: row, isSum: true }] : inner;
}

/** Says what has moved an element that is not too wide. */
function displacementOf(el: Element): string {
  if (isTransformed(el)) return "moved by a transform";
  const { position, marginLeft, marginRight } = styleOf(el);
  if (position === "absolute") return "placed by position: absolute";
  if (parseFloat(marginLeft) || parseFloat(marginRight)) return `margins of ${marginLeft} and ${marginRight}`;
  return position === "relative" ? "moved by position: relative" : "pushed by what is beside it";
}

/** Reports whether an element's box adds to the area that a scroller scrolls. */
function extendsArea(el: Element, scroller: Scroller): boolean {
  const containers = containersFrom(el);
  const holder = containers.slice(1).find((container) => overflowOf(container, "x") !== "visible");
  return holder ? holder === scroller.el : !scroller.el && styleOf(containers.at(-1)!).position !== "fixed";
}

/** Returns the causes among the children of an element that does not stick out itself. */
function causesIn(parent: Element, scroller: Scroller): Cause[] {
  const sticksOut = (box: Box): boolean => box.bottom > box.top && scroller.excessOf(box) > TOLERANCE;
  const children = parent instanceof SVGElement ? [] : boxedChildren(parent);
  const outside = new Set(children.filter((child) => sticksOut(boxOf(child)) && extendsArea(child, scroller)));
  const causes = children.filter((child) => !outside.has(child)).flatMap((child) => causesIn(child, scroller));
  const holdsText = parent === scroller.el || (overflowOf(parent, "x") === "visible" && extendsArea(parent, scroller));
  if (holdsText && ownLinesOf(parent).some(sticksOut)) return [...causes, { el: parent, reason: textReason(parent) }];
  if (outside.size === 0) return causes;

  const block = closest(parent, (el) => styleOf(el).display !== "inline") ?? parent;
  const room = boxOf(block).width - insetsOf(block);
  const inFlow = [...outside].filter((child) => !isOutOfFlow(child));
  // A wide child that stays inside may have pushed the next one out.
  const suspects = flowChildren(parent).filter((child) => outside.has(child) || boxOf(child).width > room + TOLERANCE);
  const wide = inFlow.length > 0 ? suspects.flatMap((child) => tooWide(child, room)) : [];
  const row = inFlow.length > 0 && wide.length === 0 ? rowReason(parent, room) : "";
  if (row) wide.push({ el: parent, reason: row, isSum: true });
  const unexplained = wide.length > 0 ? [...outside].filter(isOutOfFlow) : [...outside];
  const moved = unexplained.map((el) => {
    const rigidity = rigidityOf(el, room);
    const reason = isOutOfFlow(el) || isTransformed(el) ? displacementOf(el) : rigidity || displacementOf(el);
    return { el, reason };
  });
  // A row that is wide beside a rigid element has most likely been stretched by it.
  const rigid = wide.filter((cause) => !cause.isSum);
  return [...causes, ...(rigid.length > 0 ? rigid : wide), ...moved];
}

/** Returns the innermost element whose content sticks out, for content that has no element: ::before and ::after. */
function holderOfOverflow(el: Element, scroller: Scroller): Element {
  const inner = boxedChildren(el).find((child) => {
    const { left, right, top, bottom } = boxOf(child);
    const content = { left: right - child.scrollWidth, right: left + child.scrollWidth, top, bottom };
    return overflowOf(child, "x") === "visible" && scroller.excessOf(content) > TOLERANCE;
  });
  return inner ? holderOfOverflow(inner, scroller) : el;
}

/** Returns the scroller for an element that scrolls, or for the viewport if `el` is null. */
function scrollerOf(el: Element | null, measured: Element): Scroller {
  const root = document.documentElement;
  const width = measured.clientWidth;
  // A phone widens the layout viewport to fit the content, so the page's edges are measured from the root element.
  const paneLeft = el && boxOf(el).left + el.clientLeft - el.scrollLeft;
  if (styleOf(el ?? document.body ?? root).direction === "rtl") {
    const edge = paneLeft ?? boxOf(root).right + parseFloat(styleOf(root).marginRight) - width;
    return { el, excessOf: (box) => edge - box.left };
  }
  const edge = (paneLeft ?? boxOf(root).left - parseFloat(styleOf(root).marginLeft)) + width;
  return { el, excessOf: (box) => box.right - edge };
}

/** Reports whether an element scrolls in place of the page, as the main pane of an app does. */
function isMainPane(el: Element): boolean {
  if (el !== document.body && !el.matches("main,[role=main],:has(main,[role=main])")) return false;
  return overflowOf(el, "x") === "scroll" && el.clientHeight > innerHeight / 2;
}

function faultsOf(causes: Cause[], measured: Element, what: string): LayoutFault[] {
  const effect = `${what} is ${pixels(measured.scrollWidth)} wide in ${pixels(measured.clientWidth)}`;
  const reasons = new Map(causes.map(({ el, reason }) => [el, reason]));
  return [...reasons].map(([el, reason], i) => {
    const width = Math.max(boxOf(el).width, overflowOf(el, "x") === "visible" ? el.scrollWidth : 0);
    return { el, detail: `${pixels(width)} wide (${reason})${i === 0 ? `; ${effect}` : ""}` };
  });
}

function overflows(el: Element): boolean {
  return el.scrollWidth > el.clientWidth + TOLERANCE;
}

function pageFaults(): LayoutFault[] {
  const root = document.documentElement;
  const page = document.scrollingElement ?? root;
  const isLocked = /hidden|clip/.test(styleOf(viewportOwner()).overflowX);
  const isVerticalText = styleOf(document.body ?? root).writingMode !== "horizontal-tb";
  if (!overflows(page) || isLocked || isVerticalText || page.clientWidth === 0) return [];
  const scroller = scrollerOf(null, page);
  const rootSticksOut = scroller.excessOf(boxOf(root)) > TOLERANCE;
  const causes = rootSticksOut ? tooWide(root, page.clientWidth) : causesIn(root, scroller);
  if (causes.length === 0) {
    causes.push({ el: holderOfOverflow(root, scroller), reason: "its ::before, ::after or other content sticks out" });
  }
  return faultsOf(causes, page, "the page");
}

export function overflowCauses(): LayoutFault[] {
  const panes = [...descendants(document)].filter((el) => overflows(el) && isMainPane(el));
  // A pane may be meant to scroll a board's columns or a table, so only a single rigid element counts there.
  const inPanes = panes.flatMap((pane) => {
    const causes = causesIn(pane, scrollerOf(pane, pane)).filter((cause) => !cause.isSum);
    return faultsOf(causes, pane, "the main pane");
  });
  return [...pageFaults(), ...inPanes];
}
