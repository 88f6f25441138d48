/**
 * Called in the page's own world. Returns the JSON of the globals that apps keep their state in, by name.
 */
// oxlint-disable-next-line no-unused-vars
function stateGlobals() {
  /** @type {Record<string, string>} */
  const found = {};
  for (const name of Object.keys(window)) {
    const likely =
      /^__\w*(?:state|data|nuxt|context|store|props|apollo|relay)\w*$|initial_?(?:state|data)|^_sharedData$|^dataLayer$/i.test(
        name,
      );
    try {
      const value = likely ? /** @type {unknown} */ (Reflect.get(window, name)) : null;
      if (value && typeof value === "object" && !(value instanceof Node)) found[name] = JSON.stringify(value);
    } catch (error) {
      found[name] = String(error);
    }
  }
  return found;
}
