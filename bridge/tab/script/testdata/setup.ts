// Runs before the unit tests, and adds the built-ins that Chromium has and Node 18 lacks.

// Defined even where Node has a navigator, so that the tests do not depend on the machine's language.
Object.defineProperty(globalThis, "navigator", { value: { language: "de" } });

// oxlint-disable no-extend-native
String.prototype.toWellFormed ??= function () {
  return this.replace(/\p{Cs}/gu, "\ufffd");
};

// Stand-ins for the DOM classes that the code under test names. No stub is an instance of any of them.
globalThis.Node = { DOCUMENT_POSITION_FOLLOWING: 4 };
globalThis.ShadowRoot = function () {};
