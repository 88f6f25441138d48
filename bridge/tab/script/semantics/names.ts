// Computes accessible names. It follows https://www.w3.org/TR/accname-1.2/, and Chromium where the two differ.

import { perPass } from "../dom/pass";
import { generatedText, mayGenerate } from "../dom/sheets";
import { tidy } from "../dom/text";
import { childrenOf, isElement, isText, referenced } from "../dom/tree";
import { CELLS, CONTROLS, FIELDS, GROUPS, roleOf } from "./roles";
import { isSecret } from "./secrecy";
import { isTextField, rawValue } from "./values";

interface NameContext {
  /** The element being named, which is not part of its own label. */
  subject: Element;
  /** Set once an aria-labelledby has been followed, since references are followed only one level deep. */
  inReference: boolean;
  /** Whether hidden content counts, as it does under a hidden label. */
  hidden: boolean;
}

const SKIPPED_TAGS = new Set(["script", "style", "noscript", "template", "title", "desc", "defs", "iframe"]);
const LABELABLE = new Set(["input", "select", "textarea", "button", "meter", "progress", "output"]);
const DEFAULT_LABELS = new Map([
  ["submit", "Submit"],
  ["reset", "Reset"],
  ["image", "Submit"],
]);

/**
 * The <label> elements of each control in a tree. Reading `el.labels` instead would search the whole document for each
 * field.
 */
const labelsIn = perPass((root: Node) => {
  const labels = new Map<Element, HTMLLabelElement[]>();
  for (const label of (root as ParentNode).querySelectorAll("label")) {
    const { control } = label;
    if (control) labels.set(control, [...(labels.get(control) ?? []), label]);
  }
  return labels;
});

/** Returns a control's <label> elements. */
export function labelsOf(el: Element): HTMLLabelElement[] {
  return LABELABLE.has(el.localName) || el.localName.includes("-") ? (labelsIn(el.getRootNode()).get(el) ?? []) : [];
}

function namedByContent(role: string): boolean {
  return (CONTROLS.has(role) && !FIELDS.has(role)) || CELLS.has(role) || role === "heading" || role === "tooltip";
}

/** Returns the name that aria-labelledby gives. */
function fromReferences(el: Element, context: NameContext): string {
  if (context.inReference || !el.hasAttribute("aria-labelledby")) return "";
  const labels = el.ariaLabelledByElements ?? referenced(el, "aria-labelledby");
  const hidden = (label: Element): boolean =>
    !label.checkVisibility({ visibilityProperty: true }) || label.closest("[aria-hidden=true]") !== null;
  return labels
    .map((label) => contributionOf(label, { subject: context.subject, inReference: true, hidden: hidden(label) }, true))
    .join(" ");
}

/** Returns the name that HTML's own features give: a label, alt text, a legend and so on. */
function fromHTML(el: Element, context: NameContext): string {
  const tag = el.localName;
  if (el === context.subject) {
    const labelled = labelsOf(el).map((label) =>
      label.checkVisibility() || label.closest("canvas")
        ? tidy(label.getAttribute("aria-label")) || contentText(label, context)
        : "",
    );
    if (labelled.join("").trim()) return labelled.join(" ");
  }
  switch (tag) {
    case "input": {
      const { type, alt } = el as HTMLInputElement;
      if (type === "file") return "Choose File";
      if (type !== "button" && !DEFAULT_LABELS.has(type)) return "";
      const imageName = type === "image" ? alt || el.getAttribute("title") : null;
      return imageName || (el.getAttribute("value") ?? DEFAULT_LABELS.get(type) ?? "");
    }
    case "img":
    case "area":
      return el.getAttribute("alt") ?? "";
    case "option":
    case "optgroup":
      return el.getAttribute("label") ?? "";
    case "fieldset":
    case "table": {
      const caption = el === context.subject && el.querySelector(":scope > :is(legend,caption)");
      return caption ? contentText(caption, context) : "";
    }
    default:
      return el instanceof SVGElement ? (el.querySelector(":scope > title")?.textContent ?? "") : "";
  }
}

/** Returns the name that an element's markup states, as opposed to one taken from its content. */
function explicitName(el: Element, context: NameContext): string {
  return tidy(fromReferences(el, context)) || tidy(el.getAttribute("aria-label")) || tidy(fromHTML(el, context));
}

function contentText(el: Element, context: NameContext, visible = true): string {
  const generates = mayGenerate(el);
  let text = generates ? generatedText(el, "::before") : "";
  for (const child of childrenOf(el)) {
    if (isText(child)) text += visible ? child.data : "";
    else if (isElement(child)) text += contributionOf(child, context, false);
  }
  return generates ? text + generatedText(el, "::after") : text;
}

/**
 * Returns the text that an element contributes to another's name. `isReferenced` is set if aria-labelledby points
 * directly at it.
 */
function contributionOf(el: Element, context: NameContext, isReferenced: boolean): string {
  const tag = el.localName;
  if (SKIPPED_TAGS.has(tag) && !isReferenced) return "";
  if (tag === "br" || (el === context.subject && !isReferenced)) return " ";
  const style = getComputedStyle(el);
  const display = style.display;
  if (!context.hidden && (display === "none" || el.getAttribute("aria-hidden") === "true")) return "";
  const visible = context.hidden || style.visibility === "visible";
  const role = roleOf(el);
  const isGroup = GROUPS.has(role) || (role === "group" && el.hasAttribute("role"));
  if (isGroup && !isReferenced && tag !== "select") return " ";
  // A control embedded in a label contributes its value.
  if (el !== context.subject && (isTextField(el) || tag === "select")) {
    return visible && !isSecret(el) ? ` ${rawValue(el)} ` : " ";
  }
  if (el !== context.subject && (role === "slider" || role === "spinbutton")) {
    return ` ${el.getAttribute("aria-valuetext") ?? el.getAttribute("aria-valuenow") ?? ""} `;
  }
  const own = visible ? explicitName(el, context) : "";
  if (own) return ` ${own} `;
  const text = contentText(el, context, visible);
  if (!text.trim() && visible && (role || isReferenced || tag === "svg") && el.getAttribute("alt") !== "") {
    const title = el.getAttribute("title");
    if (title) return ` ${title} `;
  }
  return display === "inline" || display === "contents" ? text : ` ${text} `;
}

/** Returns the text inside an element, as it would appear in a name. */
export function contentName(el: Element): string {
  return tidy(contentText(el, { subject: el, inReference: false, hidden: false }));
}

/** Returns an element's accessible name, given its role. */
export function nameOf(el: Element, role: string): string {
  return (
    explicitName(el, { subject: el, inReference: false, hidden: false }) ||
    (namedByContent(role) ? contentName(el) : "") ||
    tidy(el.getAttribute("title")) ||
    (FIELDS.has(role) ? tidy(el.getAttribute("placeholder") ?? el.getAttribute("aria-placeholder")) : "")
  );
}
