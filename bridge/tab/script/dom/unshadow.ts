// Keeps a form's fields from shadowing its DOM members. With <input name="parentNode"> in a form, `form.parentNode` is
// that input, and the same goes for every other property and method.
//
// Any element that the page script handles may be a form. So the bundler (scripts/bundle/unshadow.go) rewrites each
// `x.parentNode` to `x.real$parentNode`, for the names in unshadow.json, and runs this file first to define those
// aliases. They exist only in Gateway's isolated world.
//
// Only accesses with a dot are rewritten. Do not read an element's members by destructuring or by a computed key.

import names from "./unshadow.json";

/** Returns the prototype from which forms inherit a member, or null if this browser lacks the member. */
function prototypeWith(name: string): object | null {
  let prototype: object | null = HTMLFormElement.prototype;
  while (prototype && !Object.hasOwn(prototype, name)) prototype = Object.getPrototypeOf(prototype) as object | null;
  return prototype;
}

for (const name of names) {
  const alias = `real$${name}`;
  // On a node, the alias is the browser's own accessor or method, and so costs no time.
  const prototype = prototypeWith(name);
  const member = prototype && Object.getOwnPropertyDescriptor(prototype, name);
  if (member) Object.defineProperty(prototype, alias, { ...member, enumerable: false });
  // The bundler does not know types. On any other object, the alias forwards to the ordinary name.
  // oxlint-disable-next-line no-extend-native
  Object.defineProperty(Object.prototype, alias, {
    configurable: true,
    get(this: Record<string, unknown>) {
      return this[name];
    },
    set(this: Record<string, unknown>, value: unknown) {
      this[name] = value;
    },
  });
}
