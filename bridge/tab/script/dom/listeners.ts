// The page's event listeners, which only the host can see. It reports them before each reading.

import { adoptRoot, closest, isElement } from "./tree";

/** Kinds of listener, as bits. The host's brief.go has the same values. */
export const Hears = { press: 1, hover: 2, key: 4, drop: 8, wheel: 16, focus: 32, edit: 64 } as const;

const heard = new WeakMap<Node, number>();
let anyHeard = false;

export function setListeners(node: Node, kinds: number): void {
  if (node !== document && node.ownerDocument !== document) return;
  // Listeners are seen inside closed roots, so each gives its roots away.
  for (let root = node.getRootNode(); root instanceof ShadowRoot; root = root.host.getRootNode()) adoptRoot(root);
  if (isElement(node) || node === document) heard.set(node, kinds);
  anyHeard = true;
}

export function hears(node: Node, kinds: number = ~Hears.edit): boolean {
  return anyHeard && ((heard.get(node) ?? 0) & kinds) !== 0;
}

/** Frameworks listen for every event on their root, which says nothing about it. */
export function hearsEverything(el: Element): boolean {
  const most = Hears.press | Hears.key | Hears.drop | Hears.wheel;
  return ((heard.get(el) ?? 0) & most) === most;
}

/** Whether an event of these kinds at el would reach a listener. */
export function heardAbove(el: Element, kinds: number): boolean {
  return hears(document, kinds) || closest(el, (above) => hears(above, kinds)) !== null;
}
