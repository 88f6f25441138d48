// The flat tree: what is rendered, through shadow roots and slots.
// A form's fields shadow its properties (<input name="children">), so generic code reads attributes and siblings instead.

const closedRoots = new WeakMap<Element, ShadowRoot>();
const knownRoots = new Set<ShadowRoot>();
const rootWatchers: ((root: ShadowRoot) => void)[] = [];

export function isElement(node: Node): node is Element {
  return node.nodeType === 1;
}

export function isText(node: Node): node is Text {
  return node.nodeType === 3;
}

const HOSTS = new Set(
  "article aside blockquote body div footer h1 h2 h3 h4 h5 h6 header main nav p section span".split(" "),
);

/** Whether a page can give an element with this tag a shadow root. */
export function canHost(tag: string): boolean {
  return HOSTS.has(tag) || tag.includes("-");
}

/** Calls back for each shadow root as it is first seen. */
export function onRoot(watcher: (root: ShadowRoot) => void): void {
  rootWatchers.push(watcher);
}

/** Records a root that only the host could reach. */
export function adoptRoot(root: ShadowRoot): void {
  closedRoots.set(root.host, root);
  shadowOf(root.host);
}

export function shadowOf(el: Element): ShadowRoot | undefined {
  const root = el.shadowRoot ?? closedRoots.get(el);
  if (root && !knownRoots.has(root)) {
    knownRoots.add(root);
    for (const watcher of rootWatchers) watcher(root);
  }
  return root;
}

/** The document and the shadow roots seen so far. */
export function seenRoots(): (Document | ShadowRoot)[] {
  for (const root of knownRoots) if (!root.isConnected) knownRoots.delete(root);
  return [document, ...knownRoots];
}

export function parentOf(node: Node): Element | null {
  const parent = node.parentNode;
  if (!parent) return null;
  if (!isElement(parent)) return parent instanceof ShadowRoot ? parent.host : null;
  const root = knownRoots.size > 0 || parent.shadowRoot ? shadowOf(parent) : undefined;
  if (!root) return parent;
  // assignedSlot is null under a closed root.
  const slot =
    (node as Element).assignedSlot ??
    [...root.querySelectorAll("slot")].find((each) => each.assignedNodes().includes(node));
  return slot ?? parent;
}

export function childrenOf(el: Element, tag = el.localName): Node[] {
  if (tag === "slot" && el instanceof HTMLSlotElement) {
    const assigned = el.assignedNodes();
    if (assigned.length > 0) return assigned;
  }
  const children: Node[] = [];
  for (let child = ((canHost(tag) && shadowOf(el)) || el).firstChild; child; child = child.nextSibling)
    children.push(child);
  return children;
}

export function childElements(el: Element): Element[] {
  return childrenOf(el).filter(isElement);
}

/** The nearest of el and its ancestors that passes the test. */
export function closest(el: Element | null, test: (el: Element) => unknown): Element | null {
  while (el && !test(el)) el = parentOf(el);
  return el;
}

export function contains(outer: Element, node: Node): boolean {
  return outer.contains(node) || closest(parentOf(node), (el) => el === outer) !== null;
}

/** The elements under root, in order, into shadow roots too. */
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

/** The first of at most `most` descendants that passes the test. */
export function findInside(root: Element, most: number, test: (el: Element) => unknown): Element | null {
  for (const el of descendants(root)) {
    if (test(el)) return el;
    if (--most === 0) break;
  }
  return null;
}

/** The elements that an attribute such as aria-labelledby refers to. */
export function referenced(el: Element, attribute: string): Element[] {
  const ids = el.getAttribute(attribute);
  if (!ids) return [];
  const root = el.getRootNode() as Document | ShadowRoot;
  return ids.split(/\s+/).flatMap((id) => root.getElementById(id) ?? []);
}

export function elementAt(x: number, y: number): Element | null {
  let hit = document.elementFromPoint(x, y);
  for (let root = hit && shadowOf(hit); root; root = hit && shadowOf(hit)) {
    const inner = root.elementFromPoint(x, y);
    if (!inner || inner === hit || inner.getRootNode() !== root) break;
    hit = inner;
  }
  return hit;
}

export function focused(): Element | null {
  let el = document.activeElement;
  for (let inner = el; inner; inner = shadowOf(inner)?.activeElement ?? null) el = inner;
  return el;
}

export function isFrame(el: Element): boolean {
  return el.localName === "iframe" || el.localName === "frame" || frameIds.has(el);
}

/** The browser's id for the frame that each frame element holds. */
export const frameIds = new WeakMap<Element, string>();
export const frameOwners = new Map<string, WeakRef<Element>>();

/** Whether the document has more elements than this, without counting further. */
export function isLarge(elements: number): boolean {
  return document.getElementsByTagName("*")[elements] !== undefined;
}

export function isPageRoot(el: Element): boolean {
  return el === document.documentElement || el === document.body;
}
