// Gives marks to content that is no control, but that a caller may want to point at: pictures, videos, large drawings
// and the rows of a tree grid. It also computes their states.

import { type Box, pointIn } from "../dom/box";
import { Events, hasListener } from "../dom/listeners";
import { type Look, lookOf } from "../dom/look";
import { perPass } from "../dom/pass";
import { hasWord, tidy, truncate } from "../dom/text";
import { closest, findInside, parentOf } from "../dom/tree";
import { visibleTextNodes } from "../dom/visibletext";
import type { Item } from "./items";
import { nameOf } from "./names";
import { MAX_NAME_LENGTH } from "./naming";
import { CONTROLS, roleOf } from "./roles";
import { labelOfNodeAround } from "./shapes";

/** A smaller picture is an icon. These sizes are in pixels. */
const MIN_PICTURE_SIDE = 48;
const MIN_DRAWING = { width: 200, height: 100 };
const MAX_SEARCHED_SHAPES = 200;
const MAX_CAPTION_LENGTH = 80;

function isPictureSized({ rect }: Look): boolean {
  return rect.width >= MIN_PICTURE_SIDE && rect.height >= MIN_PICTURE_SIDE;
}

/** Reports whether an SVG element, or something in it, has text or responds to the pointer. */
function isMoreThanArt(svg: Element): boolean {
  const matters = (el: Element): boolean => {
    if (el.localName === "text" || hasListener(el) || CONTROLS.has(roleOf(el))) return true;
    const look = lookOf(el);
    return look !== null && look.cursor !== look.parent?.cursor;
  };
  const wrapper = parentOf(svg);
  if (matters(svg) || (wrapper && wrapper !== document.body && hasListener(wrapper, Events.press | Events.drop)))
    return true;
  return findInside(svg, MAX_SEARCHED_SHAPES, matters) !== null;
}

/** Whether an element is a canvas or an outermost <svg> that is large enough to work in, and is not decoration. */
export const isDrawing = perPass((el: Element): boolean => {
  const isCanvas = el instanceof HTMLCanvasElement;
  if (!isCanvas && !(el instanceof SVGSVGElement && !el.ownerSVGElement)) return false;
  const look = lookOf(el);
  if (!look?.shown || look.rect.width < MIN_DRAWING.width || look.rect.height < MIN_DRAWING.height) return false;
  if (el.getAttribute("aria-hidden") === "true" && !hasListener(el)) return false;
  return isCanvas ? look.style.pointerEvents !== "none" : isMoreThanArt(el);
});

function isPlayer(look: Look): boolean {
  const media = look.el as HTMLMediaElement;
  const isBackground = media.muted && media.loop;
  return look.shown && (media.controls || (isPictureSized(look) && !isBackground));
}

function isContentPicture(look: Look): boolean {
  // Publishing tools give a picture an empty alt if its author has written none. A figure is content all the same.
  const lacksAlt = look.el.getAttribute("alt") === "" && !look.el.closest("figure");
  const isDecoration = lacksAlt || look.el.getAttribute("aria-hidden") === "true";
  return !isDecoration && isPictureSized(look) && look.shown;
}

/** Returns the row, or else its first cell, if that says where the row is in a tree. */
function treeNodeOf(row: Element): Element | undefined {
  return [row, row.firstElementChild].find((el): el is Element => Boolean(el?.matches("[aria-level],[aria-expanded]")));
}

function treeRowItem(look: Look): Item | null {
  const { el } = look;
  if (!treeNodeOf(el) || !look.shown) return null;
  const stated = nameOf(el, "region");
  const caption = stated ? undefined : visibleTextNodes([el]).find((text) => hasWord(text.data));
  const name = truncate(stated || tidy(caption?.data), MAX_CAPTION_LENGTH);
  return {
    el,
    role: "row",
    name,
    surface: el,
    holder: true,
    caption: name === tidy(caption?.data) ? caption : undefined,
  };
}

/** Returns the item for a picture, a player, a drawing or a row of a tree grid, and null for any other element. */
export function contentItem(look: Look, role: string): Item | null {
  const { el, tag } = look;
  if (role === "row") return treeRowItem(look);
  const isRegion = tag === "video" || tag === "audio" ? isPlayer(look) : isDrawing(el);
  if (!isRegion && !(role === "img" && isContentPicture(look))) return null;
  const name = truncate(nameOf(el, "img"), MAX_NAME_LENGTH);
  return { el, role: role || "region", name, surface: el, holder: true };
}

/** Formats seconds as a player does: 1:05, or 1:01:05. */
export function clockTime(seconds: number): string {
  const whole = Math.floor(seconds);
  const twoDigits = (count: number): string => String(count).padStart(2, "0");
  const minutes = Math.floor(whole / 60);
  const start = minutes < 60 ? String(minutes) : `${Math.floor(minutes / 60)}:${twoDigits(minutes % 60)}`;
  return `${start}:${twoDigits(whole % 60)}`;
}

function playerStates(media: HTMLMediaElement): string[] {
  const states = [media.localName];
  if (media.error) return [...states, "failed"];
  if (media.ended) states.push("ended");
  // The time of a playing video is left out, since every action would report it as a change.
  else if (media.paused) states.push("paused", `time=${clockTime(media.currentTime)}`);
  else states.push("playing");
  if (Number.isFinite(media.duration)) states.push(`duration=${clockTime(media.duration)}`);
  if (media.muted) states.push("muted");
  return states;
}

function drawingStates({ tag, rect }: Look): string[] {
  const [x, y, width, height] = [rect.x, rect.y, rect.width, rect.height].map(Math.round);
  // A frame does not know where it is in the tab's viewport.
  return [tag, window === top ? `box=${x},${y},${width},${height}` : `size=${width},${height}`];
}

/** Returns the state that gives a shape's centre, as an offset from the corner of its drawing. */
function positionIn(drawing: Box, shape: Box): string {
  const centre = pointIn(shape, 0.5, 0.5);
  return `at=${Math.round(centre.x - drawing.left)},${Math.round(centre.y - drawing.top)}`;
}

/** Returns the depth of a tree's item or row, from 1, or 0 if it has none. */
function levelOf({ el, role }: Item): number {
  const declared = Number((role === "row" ? treeNodeOf(el) : el)?.getAttribute("aria-level"));
  if (declared || role === "row") return declared || 0;
  let level = 1;
  for (let above = parentOf(el); above && roleOf(above) !== "tree"; above = parentOf(above)) {
    if (above.getAttribute("role") === "group") level++;
  }
  return level;
}

function treeStates(item: Item): string[] {
  const level = levelOf(item);
  // Most items of a tree are at its top, which goes without saying.
  const states = level > 1 || (level === 1 && item.role === "row") ? [`level=${level}`] : [];
  const node = item.role === "row" ? treeNodeOf(item.el) : undefined;
  const expanded = node === item.el ? null : node?.getAttribute("aria-expanded");
  return expanded ? [...states, expanded === "true" ? "expanded" : "collapsed"] : states;
}

/** Returns the states of a player, a drawing, a shape in a drawing, or a tree's item or row. */
export function contentStatesOf(item: Item, look: Look): string[] {
  const { el, role } = item;
  if (role === "row" || role === "treeitem") return treeStates(item);
  if (el instanceof HTMLMediaElement) return playerStates(el);
  if ((look.tag === "canvas" || look.tag === "svg") && isDrawing(el)) return drawingStates(look);
  const drawing = el instanceof SVGElement ? closest(parentOf(el), isDrawing) : null;
  if (!drawing) return [];
  const position = positionIn(drawing.getBoundingClientRect(), look.rect);
  const node = item.name ? "" : labelOfNodeAround(el);
  return node ? [position, `on=${JSON.stringify(truncate(node, MAX_CAPTION_LENGTH))}`] : [position];
}
