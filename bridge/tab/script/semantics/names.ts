// Accessible names, after https://www.w3.org/TR/accname-1.2/ and Chromium where the two differ.

import { perPass } from "../dom/pass";
import { generatedText, mayGenerate } from "../dom/sheets";
import { tidy } from "../dom/text";
import { childrenOf, isElement, isText, referenced } from "../dom/tree";
import { CELLS, CONTROLS, FIELDS, GROUPS, roleOf } from "./roles";
import { isSecret } from "./secrecy";
import { isTextField, rawValue } from "./values";

interface Naming {
  /** The element being named, which is no part of its own label. */
  subject: Element;
  /** Whether a reference has been followed, since a second one is not. */
  referred: boolean;
  /** Whether hidden content counts, as it does under a hidden label. */
  hidden: boolean;
}

const SILENT = new Set(["script", "style", "noscript", "template", "title", "desc", "defs", "iframe"]);
const LABELABLE = new Set(["input", "select", "textarea", "button", "meter", "progress", "output"]);
const DEFAULT_LABELS = new Map([
  ["submit", "Submit"],
  ["reset", "Reset"],
  ["image", "Submit"],
]);

/** Asking each field for its labels would search the whole document each time. */
const labelsIn = perPass((root: Node) => {
  const labels = new Map<Element, HTMLLabelElement[]>();
  for (const label of (root as ParentNode).querySelectorAll("label")) {
    const { control } = label;
    if (control) labels.set(control, [...(labels.get(control) ?? []), label]);
  }
  return labels;
});

export function labelsOf(el: Element): HTMLLabelElement[] {
  return LABELABLE.has(el.localName) || el.localName.includes("-") ? (labelsIn(el.getRootNode()).get(el) ?? []) : [];
}

function namedByContent(role: string): boolean {
  return (CONTROLS.has(role) && !FIELDS.has(role)) || CELLS.has(role) || role === "heading" || role === "tooltip";
}

function fromReferences(el: Element, naming: Naming): string {
  if (naming.referred || !el.hasAttribute("aria-labelledby")) return "";
  const labels = el.ariaLabelledByElements ?? referenced(el, "aria-labelledby");
  const hidden = (label: Element): boolean =>
    !label.checkVisibility({ visibilityProperty: true }) || label.closest("[aria-hidden=true]") !== null;
  return labels
    .map((label) => partOf(label, { subject: naming.subject, referred: true, hidden: hidden(label) }, true))
    .join(" ");
}

function fromHTML(el: Element, naming: Naming): string {
  const tag = el.localName;
  if (el === naming.subject) {
    const labelled = labelsOf(el).map((label) =>
      label.checkVisibility() ? tidy(label.getAttribute("aria-label")) || content(label, naming) : "",
    );
    if (labelled.join("").trim()) return labelled.join(" ");
  }
  switch (tag) {
    case "input": {
      const { type, alt } = el as HTMLInputElement;
      if (type === "file") return "Choose File";
      if (type !== "button" && !DEFAULT_LABELS.has(type)) return "";
      return (
        (type === "image" && (alt || el.getAttribute("title"))) ||
        (el.getAttribute("value") ?? DEFAULT_LABELS.get(type) ?? "")
      );
    }
    case "img":
    case "area":
      return el.getAttribute("alt") ?? "";
    case "option":
    case "optgroup":
      return el.getAttribute("label") ?? "";
    case "fieldset":
    case "table": {
      const caption = el === naming.subject && el.querySelector(":scope > :is(legend,caption)");
      return caption ? content(caption, naming) : "";
    }
    default:
      return el instanceof SVGElement ? (el.querySelector(":scope > title")?.textContent ?? "") : "";
  }
}

function stated(el: Element, naming: Naming): string {
  return tidy(fromReferences(el, naming)) || tidy(el.getAttribute("aria-label")) || tidy(fromHTML(el, naming));
}

function content(el: Element, naming: Naming, visible = true): string {
  const generates = mayGenerate(el);
  let text = generates ? generatedText(el, "::before") : "";
  for (const child of childrenOf(el)) {
    if (isText(child)) text += visible ? child.data : "";
    else if (isElement(child)) text += partOf(child, naming, false);
  }
  return generates ? text + generatedText(el, "::after") : text;
}

/** What an element adds to the name of another. */
function partOf(el: Element, naming: Naming, direct: boolean): string {
  const tag = el.localName;
  if (SILENT.has(tag) && !direct) return "";
  if (tag === "br" || (el === naming.subject && !direct)) return " ";
  const style = getComputedStyle(el);
  const display = style.display;
  if (!naming.hidden && (display === "none" || el.getAttribute("aria-hidden") === "true")) return "";
  const visible = naming.hidden || style.visibility === "visible";
  const role = roleOf(el);
  if (!direct && (GROUPS.has(role) || (role === "group" && el.hasAttribute("role"))) && tag !== "select") return " ";
  if (el !== naming.subject && (isTextField(el) || tag === "select"))
    return visible && !isSecret(el) ? ` ${rawValue(el)} ` : " ";
  if (el !== naming.subject && (role === "slider" || role === "spinbutton"))
    return ` ${el.getAttribute("aria-valuetext") ?? el.getAttribute("aria-valuenow") ?? ""} `;
  const own = visible ? stated(el, naming) : "";
  if (own) return ` ${own} `;
  const text = content(el, naming, visible);
  if (!text.trim() && visible && (role || direct || tag === "svg") && el.getAttribute("alt") !== "") {
    const title = el.getAttribute("title");
    if (title) return ` ${title} `;
  }
  return display === "inline" || display === "contents" ? text : ` ${text} `;
}

/** The text inside an element, as a name would take it. */
export function contentName(el: Element): string {
  return tidy(content(el, { subject: el, referred: false, hidden: false }));
}

export function nameOf(el: Element, role: string): string {
  return (
    stated(el, { subject: el, referred: false, hidden: false }) ||
    (namedByContent(role) ? contentName(el) : "") ||
    tidy(el.getAttribute("title")) ||
    (FIELDS.has(role) ? tidy(el.getAttribute("placeholder") ?? el.getAttribute("aria-placeholder")) : "")
  );
}
