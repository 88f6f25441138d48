// Traverses the flat tree, which is the tree that is rendered: it passes through shadow roots and slots. The areas
// of an image map count as children of their image.

import { areasOf, imageOf } from "./imagemap";

const closedRoots = new WeakMap<Element, ShadowRoot>();
const knownRoots = new Set<ShadowRoot>();
const rootWatchers: ((root: ShadowRoot) => void)[] = [];

export function isElement(node: Node): node is Element {
  return node.nodeType === 1;
}

export function isText(node: Node): node is Text {
  return node.nodeType === 3;
}

const SHADOW_HOST_TAGS = new Set(
  "article aside blockquote body div footer h1 h2 h3 h4 h5 h6 header main nav p section span".split(" "),
);

/** Reports whether a page can attach a shadow root to an element with this tag. */
export function canHostShadow(tag: string): boolean {
  return SHADOW_HOST_TAGS.has(tag) || tag.includes("-");
}

/** Reports whether the browser draws controls for an element with this tag, in a shadow root of its own. */
export function isPlayerTag(tag: string): boolean {
  return tag === "video" || tag === "audio";
}

/** Reports whether an element is one of the controls that the browser draws for a video or an audio player. */
export function isInPlayer(el: Element): boolean {
  const root = el.getRootNode();
  return root instanceof ShadowRoot && root.host instanceof HTMLMediaElement;
}

/** Registers a callback that runs for each shadow root when it is first seen. */
export function onRoot(watcher: (root: ShadowRoot) => void): void {
  rootWatchers.push(watcher);
}

/** Records a shadow root that the host process has found. Scripts cannot reach a closed root by themselves. */
export function adoptRoot(root: ShadowRoot): void {
  closedRoots.set(root.host, root);
  shadowOf(root.host);
}

/** Returns an element's shadow root, whether it is open or has been adopted. */
export function shadowOf(el: Element): ShadowRoot | undefined {
  const root = el.shadowRoot ?? closedRoots.get(el);
  // A player's root is not watched for changes, since its clock changes all the time.
  if (root && !knownRoots.has(root) && !isPlayerTag(el.localName)) {
    knownRoots.add(root);
    for (const watcher of rootWatchers) watcher(root);
  }
  return root;
}

/** Returns the document and the shadow roots seen so far. */
export function seenRoots(): (Document | ShadowRoot)[] {
  for (const root of knownRoots) {
    if (!root.isConnected) knownRoots.delete(root);
  }
  return [document, ...knownRoots];
}

/** Returns a node's parent in the flat tree. */
export function parentOf(node: Node): Element | null {
  const parent = node.parentNode;
  if (!parent) return null;
  if (node instanceof HTMLAreaElement) return imageOf(node) ?? node.parentElement;
  if (!isElement(parent)) return parent instanceof ShadowRoot ? parent.host : null;
  const root = knownRoots.size > 0 || parent.shadowRoot ? shadowOf(parent) : undefined;
  if (!root) return parent;
  // assignedSlot is null under a closed root, so the slots must then be searched.
  const assigned = (node as Element).assignedSlot;
  if (assigned) return assigned;
  return [...root.querySelectorAll("slot")].find((slot) => slot.assignedNodes().includes(node)) ?? parent;
}

/** Returns an element's children in the flat tree. Passing `tag` saves a DOM read. */
export function childrenOf(el: Element, tag = el.localName): Node[] {
  if (tag === "slot" && el instanceof HTMLSlotElement) {
    const assigned = el.assignedNodes();
    if (assigned.length > 0) return assigned;
  }
  if (tag === "img") return areasOf(el);
  const children: Node[] = [];
  const shadow = canHostShadow(tag) ? shadowOf(el) : undefined;
  for (let child = (shadow ?? el).firstChild; child; child = child.nextSibling) children.push(child);
  return children;
}

/** The two directions in which to step among siblings. */
export type Direction = "previous" | "next";

/** Returns the node right before or after a node in the DOM. */
export function siblingOf(node: Node, direction: Direction): Node | null {
  return direction === "next" ? node.nextSibling : node.previousSibling;
}

/** Returns the element right before or after an element in the DOM. */
export function siblingElementOf(el: Element, direction: Direction): Element | null {
  return direction === "next" ? el.nextElementSibling : el.previousElementSibling;
}

export function childElements(el: Element): Element[] {
  return childrenOf(el).filter(isElement);
}

/** Returns the nearest of `el` and its ancestors that passes the test. */
export function closest(el: Element | null, test: (el: Element) => unknown): Element | null {
  while (el && !test(el)) el = parentOf(el);
  return el;
}

/** Reports whether `node` is `outer` or is inside it, in either the DOM or the flat tree. */
export function contains(outer: Element, node: Node): boolean {
  return outer.contains(node) || closest(parentOf(node), (el) => el === outer) !== null;
}

/** Reports whether `a` comes before `b` in document order. */
export function precedes(a: Node, b: Node): boolean {
  return (a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING) !== 0;
}

/** Yields the elements under `root` in order, including those in shadow roots. */
export function* descendants(root: Element | Document | ShadowRoot): Generator<Element> {
  const own = root instanceof Element && shadowOf(root);
  if (own) yield* descendants(own);
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT);
  while (walker.nextNode()) {
    const el = walker.currentNode as Element;
    yield el;
    const shadow = shadowOf(el);
    if (shadow) yield* descendants(shadow);
  }
}

/** Returns the first descendant that passes the test, giving up after `maxVisited` elements. */
export function findInside(root: Element, maxVisited: number, test: (el: Element) => unknown): Element | null {
  let visited = 0;
  for (const el of descendants(root)) {
    if (test(el)) return el;
    visited++;
    if (visited === maxVisited) break;
  }
  return null;
}

/**
 * Reports whether an element is displayed and not `visibility: hidden`. Unlike isShown in look.ts, it ignores size,
 * clipping and opacity, and so is cheap.
 */
export function isRendered(el: Element): boolean {
  if (el.checkVisibility({ visibilityProperty: true })) return true;
  const { display } = getComputedStyle(el);
  // A canvas's fallback content has no boxes.
  return (
    display === "contents" || (display !== "none" && Boolean(el.parentElement?.closest("canvas")?.checkVisibility()))
  );
}

/** Returns the elements that an attribute such as aria-labelledby refers to. */
export function referenced(el: Element, attribute: string): Element[] {
  const ids = el.getAttribute(attribute);
  if (!ids) return [];
  const root = el.getRootNode() as Document | ShadowRoot;
  return ids.split(/\s+/).flatMap((id) => root.getElementById(id) ?? []);
}

/** Returns the topmost element at a point of the viewport, looking into shadow roots. */
export function elementAt(x: number, y: number): Element | null {
  let hit = document.elementFromPoint(x, y);
  for (let root = hit && shadowOf(hit); root; root = hit && shadowOf(hit)) {
    const inner = root.elementFromPoint(x, y);
    if (!inner || inner === hit || inner.getRootNode() !== root) break;
    hit = inner;
  }
  return hit;
}

/** Returns the focused element, looking into shadow roots. */
export function focused(): Element | null {
  let el = document.activeElement;
  for (let inner = el; inner; inner = shadowOf(inner)?.activeElement ?? null) el = inner;
  return el;
}

export function isFrame(el: Element): boolean {
  return el.localName === "iframe" || el.localName === "frame" || frameIds.has(el);
}

/** The browser's id for the frame that each frame element holds. The host supplies these. */
export const frameIds = new WeakMap<Element, string>();
/** The reverse of frameIds. */
export const frameOwners = new Map<string, WeakRef<Element>>();

/** Reports whether the document has more than `count` elements, without counting further. */
export function isLarge(count: number): boolean {
  return document.getElementsByTagName("*")[count] !== undefined;
}

export function isPageRoot(el: Element): boolean {
  return el === document.documentElement || el === document.body;
}
