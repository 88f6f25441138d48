// Reads the values of fields and editors.

import { tidy } from "../dom/text";
import { childrenOf, isElement, isText } from "../dom/tree";
import { inputState } from "./checked";
import { isEditingHost } from "./roles";
import { allInputs, isSecret } from "./secrecy";

export type TextField = HTMLInputElement | HTMLTextAreaElement;

const NOT_TYPED = new Set(["button", "submit", "reset", "image", "file", "checkbox", "radio", "hidden"]);

/** Reports whether the page has a secret text field. */
export function hasPassword(): boolean {
  return allInputs().some((input) => isTextField(input) && isSecret(input));
}

export function isTextField(el: Element): el is TextField {
  return el instanceof HTMLTextAreaElement || (el instanceof HTMLInputElement && !NOT_TYPED.has(el.type));
}

/** Reports whether text can be typed into an element: a text field, an editable region or an EditContext's host. */
export function takesText(el: Element): boolean {
  return isTextField(el) || isEditingHost(el) || Boolean((el as { editContext?: object }).editContext);
}

/** The elements in an editor that are not part of its text: its hidden input and its placeholder. */
const NOT_EDITOR_TEXT = "textarea,[contenteditable=false]:is([aria-hidden=true],[data-slate-placeholder])";

/**
 * Returns an editor's text, with one line for each block. Unlike innerText, it doubles no line breaks and omits
 * placeholders.
 */
export function editorText(root: Element): string {
  const lines = [""];
  const endLine = (): void => {
    if (lines.at(-1) !== "") lines.push("");
  };

  const visitChildren = (el: Element, style: CSSStyleDeclaration): void => {
    const keepsSpace = style.getPropertyValue("white-space-collapse") !== "collapse";
    for (const child of inReadingOrder(childrenOf(el))) {
      if (isText(child)) {
        const text = keepsSpace ? child.data : child.data.replace(/[ \t\r\n]+/g, " ");
        lines[lines.length - 1] += keepsSpace || lines.at(-1) ? text : text.replace(/^ /, "");
      } else if (isElement(child) && !child.matches(NOT_EDITOR_TEXT)) {
        visitElement(child);
      }
    }
  };

  const visitElement = (el: Element): void => {
    const style = getComputedStyle(el);
    if (style.display === "none" || style.visibility !== "visible") return;
    // A line number can be neither selected nor pointed at as text.
    if (style.userSelect === "none" && style.cursor === "default" && /^\d+$/.test(el.textContent)) return;
    const isBlock = !style.display.startsWith("inline") && style.display !== "contents";
    if (isBlock) endLine();
    const linesBefore = lines.length;
    if (el.localName === "br") lines.push("");
    else visitChildren(el, style);
    if (!isBlock) return;
    // A line that is positioned by script takes up its place even when it is empty.
    const addedNothing = lines.length === linesBefore && !lines.at(-1);
    if (addedNothing && style.position === "absolute" && el.firstChild) lines.push("");
    else endLine();
  };

  visitChildren(root, getComputedStyle(root));
  return lines
    .join("\n")
    .replaceAll("\u00a0", " ")
    .replace(/[\u200b\ufeff]/g, "")
    .replace(/\n+$/, "");
}

/**
 * Sorts absolutely positioned siblings by position. Virtual lists and editors place rows by script, in any DOM order.
 */
export function inReadingOrder(nodes: Node[]): Node[] {
  const isPositioned = (node: Node): boolean =>
    isElement(node) && /\b(?:top|transform|translate):/.test(node.getAttribute("style") ?? "");
  const first = nodes[0];
  if (nodes.length < 2 || !first || !isPositioned(first) || !nodes.every(isPositioned)) return nodes;
  if (getComputedStyle(first as Element).position !== "absolute") return nodes;
  const boxes = nodes.map((node) => ({ node, box: (node as Element).getBoundingClientRect() }));
  return boxes.sort((a, b) => a.box.top - b.box.top || a.box.left - b.box.left).map(({ node }) => node);
}

export function chosenLabels(select: HTMLSelectElement): string {
  return [...select.selectedOptions].map((option) => tidy(option.label)).join(", ");
}

/** Returns the value of a native field or an editor, even if it is secret. */
export function rawValue(el: Element): string {
  if (isTextField(el)) return el.value;
  if (el instanceof HTMLSelectElement) return chosenLabels(el);
  return editorText(el);
}

/** Returns an element's checked or pressed state, or null if it has none. */
export function checkedState(el: Element): "true" | "false" | "mixed" | null {
  if (el instanceof HTMLInputElement && (el.type === "checkbox" || el.type === "radio")) return inputState(el);
  const state = el.getAttribute("aria-checked") ?? el.getAttribute("aria-pressed");
  if (state === "true" || state === "mixed") return state;
  return state === null ? null : "false";
}
