/** Runs in the page's own world. Returns, by name, the JSON of the global variables in which apps keep their state. */
// oxlint-disable-next-line no-unused-vars
function stateGlobals() {
  const frameworkName = /^__\w*(?:state|data|nuxt|context|store|props|apollo|relay)\w*$/i;
  const commonName = /initial_?(?:state|data)|^_sharedData$|^dataLayer$/i;
  /** @type {Record<string, string>} */
  const found = {};
  for (const name of Object.keys(window)) {
    if (!frameworkName.test(name) && !commonName.test(name)) continue;
    try {
      /** @type {unknown} */
      const value = Reflect.get(window, name);
      if (value && typeof value === "object" && !(value instanceof Node)) found[name] = JSON.stringify(value);
    } catch (error) {
      found[name] = String(error);
    }
  }
  return found;
}
