// What a field holds.

import { isEditingHost } from "./roles";
import { allInputs, isSecret } from "./secrecy";
import { tidy } from "../dom/text";
import { childrenOf, isElement, isText } from "../dom/tree";

export type TextField = HTMLInputElement | HTMLTextAreaElement;

const NOT_TYPED = new Set(["button", "submit", "reset", "image", "file", "checkbox", "radio", "hidden"]);

export function hasPassword(): boolean {
  return allInputs().some((input) => isTextField(input) && isSecret(input));
}

export function isTextField(el: Element): el is TextField {
  return el instanceof HTMLTextAreaElement || (el instanceof HTMLInputElement && !NOT_TYPED.has(el.type));
}

export function takesText(el: Element): boolean {
  return isTextField(el) || isEditingHost(el) || Boolean((el as { editContext?: object }).editContext);
}

/** An editor's text, a line for each block. Unlike innerText it doubles no line break and leaves placeholders out. */
export function editorText(root: Element): string {
  const lines = [""];
  const endLine = (): unknown => lines.at(-1) === "" || lines.push("");
  const visit = (el: Element, style: CSSStyleDeclaration): void => {
    const keepsSpace = style.getPropertyValue("white-space-collapse") !== "collapse";
    for (const child of inReadingOrder(childrenOf(el))) {
      if (isText(child)) {
        const text = keepsSpace ? child.data : child.data.replace(/[ \t\r\n]+/g, " ");
        lines[lines.length - 1] += keepsSpace || lines.at(-1) ? text : text.replace(/^ /, "");
      } else if (
        isElement(child) &&
        !child.matches("textarea,[contenteditable=false]:is([aria-hidden=true],[data-slate-placeholder])")
      ) {
        const inner = getComputedStyle(child);
        if (inner.display === "none" || inner.visibility !== "visible") continue;
        const block = !inner.display.startsWith("inline") && inner.display !== "contents";
        if (block) endLine();
        const count = lines.length;
        if (child.localName === "br") lines.push("");
        else visit(child, inner);
        // A line that is positioned by script may be empty and still take its place.
        if (block && inner.position === "absolute" && count === lines.length && child.firstChild && !lines.at(-1))
          lines.push("");
        else if (block) endLine();
      }
    }
  };
  visit(root, getComputedStyle(root));
  return lines
    .join("\n")
    .replaceAll("\u00a0", " ")
    .replace(/[\u200b\ufeff]/g, "")
    .replace(/\n+$/, "");
}

/** Virtual lists and editors place rows by script and leave them in any order. */
export function inReadingOrder(nodes: Node[]): Node[] {
  const placed = (node: Node): boolean =>
    isElement(node) && /\b(?:top|transform|translate):/.test(node.getAttribute("style") ?? "");
  const first = nodes[0];
  if (nodes.length < 2 || !first || !placed(first) || !nodes.every(placed)) return nodes;
  if (getComputedStyle(first as Element).position !== "absolute") return nodes;
  const boxes = nodes.map((node) => ({ node, box: (node as Element).getBoundingClientRect() }));
  return boxes.sort((a, b) => a.box.top - b.box.top || a.box.left - b.box.left).map(({ node }) => node);
}

export function chosenLabels(select: HTMLSelectElement): string {
  return [...select.selectedOptions].map((option) => tidy(option.label)).join(", ");
}

/** The value of a native field or an editor, secret or not. */
export function rawValue(el: Element): string {
  if (isTextField(el)) return el.value;
  if (el instanceof HTMLSelectElement) return chosenLabels(el);
  return editorText(el);
}

export function checkedState(el: Element): "true" | "false" | "mixed" | null {
  if (el instanceof HTMLInputElement && (el.type === "checkbox" || el.type === "radio")) {
    if (el.type === "checkbox" && el.indeterminate) return "mixed";
    return el.checked ? "true" : "false";
  }
  const state = el.getAttribute("aria-checked") ?? el.getAttribute("aria-pressed");
  if (state === "true" || state === "mixed") return state;
  return state === null ? null : "false";
}
