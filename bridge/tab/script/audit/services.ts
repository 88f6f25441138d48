// What the page script and the audit's bundle know of each other. This file has only types.

export interface Control {
  el: Element;
  role: string;
  /** The element that a person sees and presses. */
  surface: Element;
}

/** What the page script lends to the audit. */
export interface Services {
  /** Returns the document and its shadow roots, including the closed ones. */
  roots(): (Document | ShadowRoot)[];
  isShown(el: Element): boolean;
  frameIdOf(el: Element): string;
  /** Returns the controls that a person can see. */
  controls(): Control[];
  /** Returns each element's mark, or "" for null and for a hidden element. */
  marksOf(elements: (Element | null)[]): string[];
}

/** The steps of an audit, which main.ts describes. */
export type Auditor = Record<"rules" | "check" | "finish" | "describe", (request: never, page: Services) => unknown>;

/** One element that breaks a layout rule. */
export interface LayoutFault {
  el: Element;
  detail: string;
  /** A second element that is involved. The detail is followed by its description. */
  other?: Element;
  /** The address of an image that has not loaded. */
  url?: string;
}
