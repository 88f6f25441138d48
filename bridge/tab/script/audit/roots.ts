// Shows closed shadow roots to code that knows only open ones. The properties that it defines are visible only in
// Gateway's isolated world.

/** Runs `work` while each closed root is its host's `shadowRoot`, and its slots are their nodes' `assignedSlot`. */
export async function withRootsOpen<T>(roots: (Document | ShadowRoot)[], work: () => Promise<T>): Promise<T> {
  const defined: [Node, string][] = [];
  const define = (node: Node, name: string, value: Node): void => {
    Object.defineProperty(node, name, { value, configurable: true });
    defined.push([node, name]);
  };
  for (const root of roots) {
    if (!(root instanceof ShadowRoot) || root.mode === "open") continue;
    define(root.host, "shadowRoot", root);
    for (const slot of root.querySelectorAll("slot")) {
      for (const node of slot.assignedNodes()) define(node, "assignedSlot", slot);
    }
  }
  try {
    return await work();
  } finally {
    for (const [node, name] of defined) Reflect.deleteProperty(node, name);
  }
}
