// One document's evidence for a condition.

import { currentStamp } from "../act/activity";
import { isShown, lookOf } from "../dom/look";
import { checkSelector, queryAll } from "../dom/query";
import { pattern } from "../dom/refusal";
import { fold, tidy } from "../dom/text";
import { closest, frameOwners } from "../dom/tree";
import { refOf } from "../marks/refs";
import { itemAt } from "../semantics/items";
import { surfaceOf } from "../semantics/surfaces";
import { eachText, shownText } from "./collect";
import { mayShow, toward } from "./prune";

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
  /** The one match of the selector that has the text, if that singles one out. */
  ref?: number;
}

const CONTEXT = 30;
const MOST_LINES = 200;

/** Finds the probe's text in a longer one, and returns the passage. */
export function passage({ text, regex, flags }: Probe, within: string): string | null {
  const wanted = tidy(text).normalize();
  const match = regex ? pattern(regex, flags ?? "i").exec(within) : null;
  const at = regex ? (match?.index ?? -1) : within.indexOf(wanted);
  if (at < 0 || !within.includes(wanted)) return null;
  return within
    .slice(Math.max(0, at - CONTEXT), at + Math.min(200, (match?.[0] ?? wanted).length) + CONTEXT)
    .toWellFormed();
}

export function validate(probe: Probe): void {
  if (probe.regex) pattern(probe.regex, probe.flags ?? "i");
  if (probe.selector) checkSelector(probe.selector);
}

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

/** The text of each block that has a word in it, and whether that may have been written anew since the last call. */
export function linesWith(clue: string): { text: string; renewed: boolean }[] {
  const blocks = new Map<Element, Element>();
  eachText(
    document.documentElement,
    (text, el) => {
      if (blocks.size < MOST_LINES && fold(text).includes(clue))
        blocks.set(closest(el, (above) => lookOf(above)?.display !== "inline") ?? el, el);
    },
    toward(clue),
  );
  return [...blocks].map(([block, el]) => {
    const node = el.firstChild ?? el;
    const renewed =
      el.closest("[role=status],[role=alert],[aria-live],output") !== null ||
      (!linesSeen.has(node) && !el.closest("a,button,label,nav,th,h1,h2,h3,h4,h5,h6"));
    linesSeen.add(node);
    return { text: shownText(block, 400), renewed };
  });
}

export function shownFrames(): string[] {
  return [...frameOwners].flatMap(([frame, owner]) => {
    const el = owner.deref();
    if (!el) frameOwners.delete(frame);
    return el && isShown(el) ? [frame] : [];
  });
}

export interface Facts {
  url: string;
  title: string;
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

export function facts(): Facts {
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
