/**
 * Runs in the page's own world, with `this` set to the result of a caller's script.
 * Calls that result if it is a function, awaits it, and converts the outcome to plain data.
 * @this {unknown}
 * @param {unknown[]} args the arguments for a saved script
 */
// oxlint-disable-next-line no-unused-vars
async function plainValue(...args) {
  /** @type {(value: unknown, ancestors: unknown[]) => unknown} */
  const plain = (value, ancestors) => {
    if (typeof value === "bigint" || typeof value === "function" || typeof value === "symbol") return value.toString();
    if (value === null || typeof value !== "object") return value;
    if (ancestors.includes(value)) return "[circular]";
    if (value instanceof Element) return value.outerHTML;
    if (value instanceof Node) return value.textContent ?? value.nodeName;
    if (value instanceof Window || value instanceof Error || value instanceof RegExp) return value.toString();
    const path = [...ancestors, value];
    if (Symbol.iterator in value) return [.../** @type {Iterable<unknown>} */ (value)].map((item) => plain(item, path));
    if ("toJSON" in value && typeof value.toJSON === "function") return value.toJSON();
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, plain(item, path)]));
  };
  const value = await (typeof this === "function" ? this(...args) : this);
  // A saved script is wrapped in a function, so a script that is itself a function needs a second call.
  return plain(args.length > 0 && typeof value === "function" ? await value(...args) : value, []);
}
