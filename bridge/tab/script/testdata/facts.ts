// Builds facts, records and changes without a DOM. The elements are stubs with only what the comparisons read.

import { differenceOf } from "../marks/numbers";

/** Returns a stub for a connected element with no relatives. */
export function element(fields = {}) {
  const el = {
    localName: "span",
    className: "",
    isConnected: true,
    textContent: "",
    childNodes: [],
    parentNode: null,
    parentElement: null,
    previousSibling: null,
    contains: (other) => other === el,
    matches: () => false,
    hasAttributes: () => false,
    getAttribute: () => null,
    ...fields,
  };
  return el;
}

export function fact(text, fields = {}) {
  return { text, el: element(), kind: "text", owner: null, ...fields };
}

/** Returns a change that has no history and no cause, unless `fields` gives them. */
export function change(was, now, fields = {}) {
  const el = element();
  return {
    was: fact(was, { el }),
    now: fact(now, { el }),
    difference: differenceOf(was, now),
    histories: [],
    cause: undefined,
    isTitle: false,
    wasFeedback: false,
    ...fields,
  };
}

/** Returns a record whose subject is a pane with these facts. */
export function paneRecord(control, root, list, fields = {}) {
  const subject = { kind: "pane", root, list, positions: new Map(), selected: [] };
  return { control, subject, caption: [], context: [], ...fields };
}
