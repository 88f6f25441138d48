/**
 * Runs in the page script's world, with `this` set to an element. Returns what the DevTools protocol does not say
 * about the element's styles, as JSON, and then the element's ancestors.
 * @this {Element}
 * @param {string[]} names the CSS properties to describe
 */
// oxlint-disable-next-line no-unused-vars
function styleFacts(names) {
  /**
   * Reads a member of an element, even of a form that has a field of the same name.
   * @type {<Key extends keyof Element>(el: Element, key: Key) => Element[Key]}
   */
  const read = (el, key) => Reflect.get(Element.prototype, key, el);

  /** @type {(el: Element) => Element | null} */
  const flatParent = (el) => {
    const parent = read(el, "assignedSlot") ?? read(el, "parentNode");
    if (parent instanceof ShadowRoot) return parent.host;
    return parent instanceof Element ? parent : null;
  };

  /** @type {(el: Element) => string} */
  const label = (el) => {
    const id = read(el, "id");
    const classes = [...read(el, "classList")].slice(0, 2).map((name) => `.${name}`);
    return read(el, "localName") + (id ? `#${id}` : classes.join(""));
  };

  const elements = [];
  for (let el = /** @type {Element | null} */ (this); el; el = flatParent(el)) {
    // The browser puts the content of a details element into a slot of its own, which styles are inherited through.
    if (el !== this && el instanceof HTMLDetailsElement) elements.push(el);
    elements.push(el);
  }
  const chain = elements.map((el) => {
    const { writingMode, direction } = getComputedStyle(el);
    return { label: label(el), writingMode, direction };
  });

  const computed = getComputedStyle(this);
  const scratch = new CSSStyleSheet();
  scratch.insertRule("a {}");
  const { style } = /** @type {CSSStyleRule} */ (scratch.cssRules[0]);
  /** @type {Record<string, string[]>} */
  const longhands = {};
  /** @type {Record<string, string>} */
  const values = {};
  for (const name of names) {
    style.cssText = "";
    style.setProperty(name, "initial");
    longhands[name] = [...style];
    for (const each of [name, ...style]) values[each] = computed.getPropertyValue(each);
  }

  const viteClient = document.querySelector('script[src$="/@vite/client"]');
  const facts = {
    chain,
    longhands,
    values,
    known: [...computed],
    viteClient: viteClient instanceof HTMLScriptElement ? viteClient.src : "",
    resources: viteClient ? performance.getEntriesByType("resource").map((entry) => entry.name) : [],
  };
  return [JSON.stringify(facts), ...elements.slice(1)];
}
