// Reads a slider that the page draws: its value, and where its thumb can be dragged.

import { type Box, intersect } from "../dom/box";
import { lookOf, visibleAreaAround } from "../dom/look";
import { closest, descendants, isPageRoot, parentOf } from "../dom/tree";
import { elementOf } from "../marks/resolve";
import { itemAt } from "../semantics/items";
import { roleOf } from "../semantics/roles";
import { dispatchChange } from "./fields";
import { limitOf } from "./segments";

/** A track is at least this many pixels long, and this many times as long as its thumb. */
const MIN_TRACK_LENGTH = 40;
const MIN_TRACK_RATIO = 3;
const MAX_TRACK_DEPTH = 5;

export interface SliderReading {
  /** The value on the scale of `min` and `max`, or null if the slider declares none. */
  value: number | null;
  min: number | null;
  max: number | null;
  /** The value as the slider words it, such as "$3,250" or "Medium". It may be on another scale. */
  text: string;
  /** Whether that text is more than the plain value. */
  worded: boolean;
  /** The values of the other thumbs on the same track. */
  others: number[];
  vertical: boolean;
  rightToLeft: boolean;
}

/** Distances along the track from the thumb's centre, in pixels. They grow to the right, or downwards. */
export interface SliderTrack {
  /** The track's ends. */
  start: number;
  end: number;
  /** How far the thumb can be dragged without touching another thumb or leaving the screen. */
  from: number;
  to: number;
}

function isRangeInput(el: Element): el is HTMLInputElement {
  return el instanceof HTMLInputElement && el.type === "range";
}

function valueOf(el: Element): number | null {
  const value = Number.parseFloat(isRangeInput(el) ? el.value : (el.getAttribute("aria-valuenow") ?? ""));
  return Number.isFinite(value) ? value : null;
}

function thumbOf(el: Element): Element {
  return itemAt(el)?.surface ?? el;
}

function isLong({ width, height }: DOMRect, thickness: number): boolean {
  return Math.max(width, height) >= Math.max(MIN_TRACK_LENGTH, MIN_TRACK_RATIO * thickness);
}

/** Returns the element along which a slider's thumb moves. That may be the slider itself. */
function trackOf(el: Element): Element | null {
  if (roleOf(el) !== "slider") return null;
  const thumb = thumbOf(el);
  const { width, height } = thumb.getBoundingClientRect();
  let track: Element | null = thumb;
  for (let level = 0; track && !isPageRoot(track) && level <= MAX_TRACK_DEPTH; level++, track = parentOf(track)) {
    if (isLong(track.getBoundingClientRect(), Math.min(width, height))) return track;
  }
  return null;
}

function isVertical(el: Element, track: Element | null): boolean {
  const box = track?.getBoundingClientRect();
  const stated = closest(el, (each) => each.hasAttribute("aria-orientation") || each === track);
  return stated?.getAttribute("aria-orientation") === "vertical" || (box !== undefined && box.height > box.width);
}

/** Returns a box's extent along a track, or across it. */
function extentOf(box: Box, vertical: boolean): [number, number] {
  return vertical ? [box.top, box.bottom] : [box.left, box.right];
}

function centreOf(el: Element, vertical: boolean): number {
  const [start, end] = extentOf(el.getBoundingClientRect(), vertical);
  return (start + end) / 2;
}

function otherThumbs(el: Element, track: Element | null, vertical: boolean): Element[] {
  const isInLine = (other: Element): boolean =>
    Math.abs(centreOf(thumbOf(other), !vertical) - centreOf(thumbOf(el), !vertical)) < 4;
  const sliders = track ? [...descendants(track)].filter((each) => roleOf(each) === "slider" && itemAt(each)) : [];
  return sliders.filter((other) => !other.contains(el) && !el.contains(other) && isInLine(other));
}

/** Reads a slider, or a spin button that takes no text. */
export function readSlider(ref: number): SliderReading {
  const el = elementOf(ref);
  const track = trackOf(el);
  const vertical = isVertical(el, track);
  const nativeLimit = (limit: string, otherwise: number): number => Number(el.getAttribute(limit) ?? otherwise);
  return {
    value: valueOf(el),
    min: isRangeInput(el) ? nativeLimit("min", 0) : limitOf(el, "min"),
    max: isRangeInput(el) ? nativeLimit("max", 100) : limitOf(el, "max"),
    text: el.getAttribute("aria-valuetext") ?? el.getAttribute("aria-valuenow") ?? String(valueOf(el) ?? ""),
    worded: el.hasAttribute("aria-valuetext") || (isRangeInput(el) && el.hasAttribute("aria-valuenow")),
    others: otherThumbs(el, track, vertical).flatMap((other) => valueOf(other) ?? []),
    vertical,
    rightToLeft: getComputedStyle(track ?? el).direction === "rtl",
  };
}

/** Measures a slider's track. Returns null if it has none, or if a press on its thumb might take another thumb. */
export function measureSlider(ref: number): SliderTrack | null {
  const el = elementOf(ref);
  const track = trackOf(el);
  if (!track) return null;
  const vertical = isVertical(el, track);
  const thumb = thumbOf(el);
  const centre = centreOf(thumb, vertical);
  const [thumbStart, thumbEnd] = extentOf(thumb.getBoundingClientRect(), vertical);
  const clearance = (thumbEnd - thumbStart) / 2;
  const box = track.getBoundingClientRect();
  const [start, end] = extentOf(box, vertical);
  let [from, to] = extentOf(intersect(box, visibleAreaAround(lookOf(track))), vertical);
  for (const other of otherThumbs(el, track, vertical)) {
    const position = centreOf(thumbOf(other), vertical);
    if (Math.abs(position - centre) <= clearance) return null;
    if (position < centre) from = Math.max(from, position + clearance);
    else to = Math.min(to, position - clearance);
  }
  return { start: start - centre, end: end - centre, from: from - centre, to: to - centre };
}

/** Gives a slider the focus again after a drag, if it takes the focus. */
export function refocus(ref: number): void {
  (elementOf(ref) as HTMLElement).focus({ preventScroll: true });
}

/**
 * Sets a hidden range input by script to one step short of a value, on the side of its current value. The last step is
 * left to a key, because a page may save the value only at the end of a key press or a drag.
 */
export function approachInRange(ref: number, want: number): void {
  const input = elementOf(ref) as HTMLInputElement;
  const step = Number(input.step || 1);
  const distance = want - input.valueAsNumber;
  const hasSteps = Number.isFinite(step);
  if (hasSteps && Math.abs(distance) <= step) return;
  input.valueAsNumber = hasSteps ? want - Math.sign(distance) * step : want;
  dispatchChange(input);
}
