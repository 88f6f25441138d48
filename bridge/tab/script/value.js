/**
 * Called on the object that a caller's script gave, in the page's own world.
 * Runs it if it is a function, awaits it, and makes plain data of the result.
 * @this {unknown}
 * @param {unknown[]} args what a saved script is given
 */
// oxlint-disable-next-line no-unused-vars
async function plainValue(...args) {
  /** @type {(value: unknown, above: unknown[]) => unknown} */
  const plain = (value, above) => {
    if (typeof value === "bigint" || typeof value === "function" || typeof value === "symbol") return value.toString();
    if (value === null || typeof value !== "object") return value;
    if (above.includes(value)) return "[circular]";
    if (value instanceof Element) return value.outerHTML;
    if (value instanceof Node) return value.textContent ?? value.nodeName;
    if (value instanceof Window || value instanceof Error || value instanceof RegExp) return value.toString();
    const path = [...above, value];
    if (Symbol.iterator in value) return [.../** @type {Iterable<unknown>} */ (value)].map((item) => plain(item, path));
    if ("toJSON" in value && typeof value.toJSON === "function") return value.toJSON();
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, plain(item, path)]));
  };
  const value = await (typeof this === "function" ? this(...args) : this);
  // A saved script is wrapped in a function, and may itself be one.
  return plain(args.length > 0 && typeof value === "function" ? await value(...args) : value, []);
}
