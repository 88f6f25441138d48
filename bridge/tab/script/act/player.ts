// Sets the sliders that the browser draws for a video or an audio player. They ignore scripted events, and their keys
// move in steps that skip most values, so the player itself is set.

import { Refusal } from "../dom/refusal";
import { shortMarkOf } from "../marks/refs";
import type { Item } from "../semantics/items";

/** How many seconds a playing medium may have advanced by the time that its position is read back. */
const MAX_ADVANCE = 5;
const TOLERANCE = 0.05;

/** The value that was last given to a slider. */
let wanted = NaN;

function playerOf(slider: Element): HTMLMediaElement {
  return (slider.getRootNode() as ShadowRoot).host as HTMLMediaElement;
}

function isTimeline(slider: Element): boolean {
  return slider.getAttribute("pseudo") === "-webkit-media-controls-timeline";
}

function canSeekTo({ seekable }: HTMLMediaElement, time: number): boolean {
  const ranges = Array.from({ length: seekable.length }, (_, index) => index);
  return ranges.some((index) => seekable.start(index) <= time && time <= seekable.end(index));
}

/** Sets a player's position in seconds, or its volume, and returns the value. With `dryRun`, it only validates. */
export function setPlayerSlider(item: Item, value: number, dryRun: boolean): string {
  const player = playerOf(item.el);
  if (isTimeline(item.el) && !canSeekTo(player, value)) {
    const message = `${shortMarkOf(item)} cannot go to ${value} s: its server does not allow seeking there`;
    throw new Refusal("VALUE_MISMATCH", message, "play it up to that time");
  }
  if (!dryRun) {
    wanted = value;
    if (isTimeline(item.el)) player.currentTime = value;
    else player.volume = value;
  }
  return String(value);
}

/** Returns a player's position or volume. That is the value that it was given, if it has only played on from there. */
export function playerSliderValue(slider: Element): string {
  const player = playerOf(slider);
  const value = isTimeline(slider) ? player.currentTime : player.volume;
  const advance = isTimeline(slider) && !player.paused ? MAX_ADVANCE : TOLERANCE;
  return String(value >= wanted - TOLERANCE && value <= wanted + advance ? wanted : value);
}
