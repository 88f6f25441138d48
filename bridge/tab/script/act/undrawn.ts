// Recognises a page whose content is still to come: an app's shell, placeholders, a splash screen. An idle page can look
// the same, so the host waits for such a page only while it also has work under way, such as a timer or a request.

import { childrenOf, closest, elementAt, isElement, isText } from "../dom/tree";
import { isEndless, isOnScreen, isVisible, saysBusy, showsBusySign, targetOf } from "./busysigns";

/** The parts of a page that an app's shell has before its content. */
const SHELL = [
  "header,nav,footer,aside,script,style,noscript,template",
  "[role=banner],[role=navigation],[role=contentinfo],[role=complementary],[role=toolbar],[role=menubar]",
].join();
const CONTROLS = "input,textarea,select,button,a[href],[contenteditable],[role=button]";
const MEDIA = "img,svg,canvas,video,iframe,frame,embed,object";
/** The elements that apps draw into. The ids are the defaults of the common frameworks' templates. */
const APP_AREAS = "main,[role=main],#root,#app";
/** A picture that is no larger than this either way may be a logo or a spinner. */
const MAX_ICON_SIZE = 200;
/** The search for content gives up, and assumes some, after this many nodes. */
const MAX_VISITED = 600;
/** A smaller frame of another origin is more likely an advertisement or a widget than an app. */
const MIN_FOREIGN_FRAME = { width: 480, height: 300 };
const MIN_OWN_FRAME = { width: 200, height: 100 };
const MIN_PLACEHOLDER_WIDTH = 60;
const MAX_SPLASH_TEXT = 80;

function isLargePicture(el: Element): boolean {
  const { width, height } = el.getBoundingClientRect();
  return Math.max(width, height) > MAX_ICON_SIZE;
}

/** Reports whether an area shows any text, control or large picture, apart from the shell, one title and busy words. */
function hasContent(area: Element): boolean {
  let visited = 0;
  let titles = 0;
  const isInside = (parent: Element): boolean =>
    childrenOf(parent).some((node) => {
      if (++visited > MAX_VISITED) return true;
      if (isText(node)) return node.data.trim() !== "" && !saysBusy(node.data);
      if (!isElement(node) || node.matches(SHELL)) return false;
      if (!isVisible(node) && getComputedStyle(node).display !== "contents") return false;
      if (node.matches("h1,h2")) return ++titles > 1;
      if (node.matches(MEDIA)) return isLargePicture(node);
      return node.matches(CONTROLS) || isInside(node);
    });
  return isInside(area);
}

/** Reports whether a box without content takes up much of the screen, or is one of the APP_AREAS. */
function hasEmptyArea(): boolean {
  const isEmpty = (area: Element): boolean => isVisible(area) && !hasContent(area);
  if (!hasContent(document.body) || [...document.querySelectorAll(APP_AREAS)].some(isEmpty)) return true;
  const middle = elementAt(innerWidth / 2, innerHeight / 2);
  const area = closest(middle, (el) => shareOfScreen(el) > 0.4);
  return area !== null && area !== document.documentElement && isEmpty(area);
}

function shareOfScreen(el: Element): number {
  const { width, height } = el.getBoundingClientRect();
  return (Math.min(width, innerWidth) * Math.min(height, innerHeight)) / (innerWidth * innerHeight);
}

/** Reports whether a layer with no controls and few words lies over the whole page. */
function hasSplash(): boolean {
  const isLayer = (el: Element): boolean =>
    /fixed|absolute/.test(getComputedStyle(el).position) && shareOfScreen(el) > 0.9;
  const layer = closest(elementAt(innerWidth / 2, innerHeight / 2), isLayer);
  if (!(layer instanceof HTMLElement) || layer.querySelector(`${CONTROLS},canvas,video,iframe`)) return false;
  return layer.innerText.trim().length < MAX_SPLASH_TEXT;
}

/** Reports whether several empty bars on the screen shimmer or pulse, as the placeholders of a skeleton screen do. */
function hasPlaceholders(running: Animation[]): boolean {
  const isBar = (el: Element | null): boolean =>
    el !== null && !el.textContent?.trim() && el.clientWidth >= MIN_PLACEHOLDER_WIDTH && isOnScreen(el);
  const bars = running.filter(isEndless).map(targetOf).filter(isBar);
  return bars.length > 1 || bars.some((group) => group!.childElementCount > 1);
}

/** Reports whether this is the top document, or a frame that is large enough for an app. */
export function mayHoldApp(): boolean {
  if (window === top) return true;
  // An advertisement often has a frame of the page's own origin, but without an address.
  const isOwn = frameElement !== null && location.href !== "about:blank";
  const { width, height } = isOwn ? MIN_OWN_FRAME : MIN_FOREIGN_FRAME;
  return innerWidth >= width && innerHeight >= height;
}

/** Reports whether the document looks as if its scripts had yet to draw its content. */
export function looksUndrawn(running: Animation[]): boolean {
  if (!document.body || document.scripts.length === 0 || !mayHoldApp()) return false;
  return hasEmptyArea() || hasSplash() || hasPlaceholders(running) || showsBusySign();
}

/**
 * Reports whether this is a single-page app whose scripts have not rendered anything at all. Such a page has an
 * external script, at most 20 elements in its body, and no text, picture or control.
 */
export function isEmptyAppShell(): boolean {
  const { body } = document;
  if (window !== top || !body) return false;
  if (body.getElementsByTagName("*").length > 20 || !document.querySelector("script[src]")) return false;
  return !body.innerText.trim() && !body.querySelector("img,svg,canvas,video,iframe,input,textarea,select,button");
}
