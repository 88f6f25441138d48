// Measures this document for the host's waits and expectations: matches of a selector or a text, and the page's size.

import { currentStamp } from "../act/activity";
import { isShown, lookOf } from "../dom/look";
import { checkSelector, queryAll } from "../dom/query";
import { compilePattern } from "../dom/refusal";
import { fold, tidy } from "../dom/text";
import { closest, frameOwners } from "../dom/tree";
import { refOf } from "../marks/refs";
import { itemAt } from "../semantics/items";
import { surfaceOf } from "../semantics/surfaces";
import { eachText, shownText } from "./collect";
import { boundsForText, mayShow } from "./prune";

/** What to look for. */
export interface Probe {
  selector?: string;
  visible?: boolean;
  text?: string;
  regex?: string;
  flags?: string;
}

export interface Finding {
  count: number;
  /** The text around the first match. */
  excerpt: string;
  /** The ref of the selector's match that has the text, if there is exactly one. */
  ref?: number;
}

const EXCERPT_MARGIN = 30;
const MAX_LINES = 200;

/**
 * Returns an excerpt of `within` around the probe's regular expression, or else around its text. Returns null if either
 * is given and not found.
 */
export function passage({ text, regex, flags }: Probe, within: string): string | null {
  const wanted = tidy(text).normalize();
  const match = regex ? compilePattern(regex, flags ?? "i").exec(within) : null;
  const at = regex ? (match?.index ?? -1) : within.indexOf(wanted);
  if (at < 0 || !within.includes(wanted)) return null;
  const matchLength = Math.min(200, (match?.[0] ?? wanted).length);
  const start = Math.max(0, at - EXCERPT_MARGIN);
  const end = at + matchLength;
  // A word that the margin cuts in two is left out.
  const before = start > 0 ? within.slice(start - 1, at).replace(/^\S*\s/, "") : within.slice(0, at);
  const after = within.slice(end, end + EXCERPT_MARGIN + 1);
  const wholeAfter = after.length > EXCERPT_MARGIN ? after.replace(/\s\S*$/, "") : after;
  return (before + within.slice(at, end) + wholeAfter).toWellFormed();
}

/** Throws a Refusal if the probe's regular expression or selector is malformed. */
export function validate(probe: Probe): void {
  if (probe.regex) compilePattern(probe.regex, probe.flags ?? "i");
  if (probe.selector) checkSelector(probe.selector);
}

/** Counts the probe's matches. */
export function measure(probe: Probe): Finding {
  validate(probe);
  let matches: Element[] = probe.selector ? queryAll(probe.selector) : [document.documentElement];
  if (probe.selector && probe.visible) matches = matches.filter((el) => isShown(el) || surfaceOf(el, lookOf(el)));
  if (!probe.text && !probe.regex) return { count: matches.length, excerpt: "" };
  if (!probe.selector && probe.text && !mayShow(probe.text)) return { count: 0, excerpt: "" };
  const found = matches
    .map((el) => ({ el, excerpt: passage(probe, shownText(el).normalize()) }))
    .filter(({ excerpt }) => excerpt !== null);
  const only = probe.selector && found.length === 1 && found[0] ? itemAt(found[0].el) : null;
  return { count: found.length, excerpt: found[0]?.excerpt ?? "", ref: only ? refOf(only) : 0 };
}

const linesSeen = new WeakSet<Node>();

/**
 * Returns the text of up to MAX_LINES blocks that contain `clue`. `renewed` is set if the page may have rewritten the
 * text since the last call: it is in a live region, or is a new node outside controls, navigation and headers.
 */
export function linesWith(clue: string): { text: string; renewed: boolean }[] {
  // Maps each block to the element in it that has the clue.
  const blocks = new Map<Element, Element>();
  const addBlock = (text: string, el: Element): void => {
    if (blocks.size >= MAX_LINES || !fold(text).includes(clue)) return;
    const block = closest(el, (ancestor) => lookOf(ancestor)?.display !== "inline") ?? el;
    blocks.set(block, el);
  };
  eachText(document.documentElement, addBlock, boundsForText(clue));
  return [...blocks].map(([block, el]) => {
    const node = el.firstChild ?? el;
    const isLive = el.closest("[role=status],[role=alert],[aria-live],output") !== null;
    const isNewContent = !linesSeen.has(node) && !el.closest("a,button,label,nav,th,h1,h2,h3,h4,h5,h6");
    linesSeen.add(node);
    return { text: shownText(block, 400), renewed: isLive || isNewContent };
  });
}

/** Returns the ids of the visible frames. */
export function shownFrames(): string[] {
  return [...frameOwners].flatMap(([frame, owner]) => {
    const el = owner.deref();
    if (!el) frameOwners.delete(frame);
    return el && isShown(el) ? [frame] : [];
  });
}

export interface PageFacts {
  url: string;
  title: string;
  /** A number that increases when the page changes (see currentStamp in act/activity.ts). */
  stamp: number;
  nodes: number;
  width: number;
  height: number;
  pixelRatio: number;
  scrollX: number;
  scrollY: number;
  pageWidth: number;
  pageHeight: number;
}

/** Returns the document's URL, title, size and scroll position. */
export function facts(): PageFacts {
  const scroller = document.scrollingElement ?? document.documentElement;
  return {
    url: location.href,
    title: tidy(document.title),
    stamp: currentStamp(),
    nodes: document.getElementsByTagName("*").length,
    width: innerWidth,
    height: innerHeight,
    pixelRatio: devicePixelRatio,
    scrollX,
    scrollY,
    pageWidth: scroller?.scrollWidth ?? 0,
    pageHeight: scroller?.scrollHeight ?? 0,
  };
}
