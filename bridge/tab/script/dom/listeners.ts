// Records which nodes have event listeners. Only the host can see the page's listeners, and it reports them before each
// reading.

import { adoptRoot, closest, isElement } from "./tree";

/** The kinds of listener, as bit flags. bridge/tab/page has the same values. */
export const Events = { press: 1, hover: 2, key: 4, drop: 8, wheel: 16, focus: 32, edit: 64, scroll: 128 } as const;

const listeners = new WeakMap<Node, number>();
/** The kinds of listener that any node has ever had. */
let kindsSeen = 0;

/** Records the kinds of listener that the host has found on a node. */
export function setListeners(node: Node, kinds: number): void {
  if (node !== document && node.ownerDocument !== document) return;
  // The host sees listeners inside closed shadow roots too, so each such node reveals the roots around it.
  for (let root = node.getRootNode(); root instanceof ShadowRoot; root = root.host.getRootNode()) adoptRoot(root);
  if (isElement(node) || node === document) listeners.set(node, kinds);
  kindsSeen |= kinds;
}

/** Reports whether any node has had a listener of one of these kinds. */
export function hasListenerAnywhere(kinds: number): boolean {
  return (kindsSeen & kinds) !== 0;
}

/** Reports whether a node has a listener of one of these kinds. The default is any kind but `edit` and `scroll`. */
export function hasListener(node: Node, kinds: number = ~(Events.edit | Events.scroll)): boolean {
  return hasListenerAnywhere(kinds) && ((listeners.get(node) ?? 0) & kinds) !== 0;
}

/**
 * Reports whether an element listens for presses, keys, drops and the wheel all at once, as a framework's root does.
 * Those listeners do not make the element a control.
 */
export function isFrameworkRoot(el: Element): boolean {
  const typical = Events.press | Events.key | Events.drop | Events.wheel;
  return ((listeners.get(el) ?? 0) & typical) === typical;
}

/** Reports whether an event of these kinds at `el` would reach a listener on it, on an ancestor or on the document. */
export function hasListenerAbove(el: Element, kinds: number): boolean {
  return hasListener(document, kinds) || closest(el, (ancestor) => hasListener(ancestor, kinds)) !== null;
}
