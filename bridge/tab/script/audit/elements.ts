// Numbers the elements that an audit reports, so that they can be named in other documents and in the host.

export interface ElementId {
  doc: number;
  index: number;
}

let doc = 0;
let elements: Element[] = [];
const indexes = new Map<Element, number>();

/** Starts the numbering for a new audit, in which this document has the given number. */
export function forgetElements(docNumber: number): void {
  doc = docNumber;
  elements = [];
  indexes.clear();
}

export function idOf(el: Element): ElementId {
  if (!indexes.has(el)) indexes.set(el, elements.push(el) - 1);
  return { doc, index: indexes.get(el)! };
}

export function elementAt(index: number): Element {
  return elements[index]!;
}
