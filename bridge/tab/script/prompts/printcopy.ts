// Copies a document as it looks now into HTML that needs no script. The host makes a PDF of that copy.

import { isElement, shadowOf } from "../dom/tree";
import { isSecret } from "../semantics/secrecy";

/** These would run, redirect or show only because the copy is loaded without scripts. */
const LEFT_OUT = "script, noscript, base, meta[http-equiv], meta[charset]";

/** Returns a style sheet's current rules, or null if the sheet is from another origin. */
function rulesOf(sheet: CSSStyleSheet): string | null {
  try {
    return [...sheet.cssRules].map((rule) => rule.cssText).join("\n");
  } catch {
    return null;
  }
}

/** Returns the pixels of a canvas or an image as a data URL, or "" if they are from another origin. */
function pixelsOf(source: HTMLCanvasElement | HTMLImageElement): string {
  const canvas = document.createElement("canvas");
  canvas.width = "naturalWidth" in source ? source.naturalWidth : source.width;
  canvas.height = "naturalHeight" in source ? source.naturalHeight : source.height;
  try {
    canvas.getContext("2d")?.drawImage(source, 0, 0);
    return canvas.toDataURL();
  } catch {
    return "";
  }
}

/** Writes what has been typed or chosen into the copy's markup. */
function copyEntry(el: Element, copy: Element): void {
  const field = el as HTMLInputElement;
  const shownValue = (): string => (isSecret(el) ? "•".repeat(field.value.length) : field.value);
  if (el.localName === "input") {
    copy.setAttribute("value", shownValue());
    copy.toggleAttribute("checked", field.checked);
  } else if (el.localName === "textarea") {
    copy.textContent = shownValue();
  } else if (el.localName === "option") {
    copy.toggleAttribute("selected", (el as HTMLOptionElement).selected);
  }
}

/** Writes the content that scripts have made, and that markup does not show, into the copy. */
function copyContent(el: Element, copy: Element): void {
  if (el.localName === "style") {
    const { sheet } = el as HTMLStyleElement;
    copy.textContent = (sheet && rulesOf(sheet)) ?? el.textContent;
  } else if (el.localName === "canvas") {
    // Without scripts a canvas shows its fallback content.
    const picture = copy.ownerDocument.createElement("img");
    picture.src = pixelsOf(el as HTMLCanvasElement);
    picture.style.cssText = `display:block;max-width:100%;width:${el.clientWidth || el.getAttribute("width")}px`;
    copy.replaceChildren(picture);
  } else if (el.localName === "img") {
    const image = el as HTMLImageElement;
    copy.removeAttribute("loading");
    if (image.currentSrc.startsWith("blob:")) copy.setAttribute("src", pixelsOf(image));
  } else if (el.localName === "iframe") {
    const inner = (el as HTMLIFrameElement).contentDocument;
    if (inner) copy.setAttribute("srcdoc", staticCopy(inner));
  }
}

function appendAdoptedStyles(root: Document | ShadowRoot, parent: ParentNode, inert: Document): void {
  for (const sheet of root.adoptedStyleSheets) {
    parent.append(Object.assign(inert.createElement("style"), { textContent: rulesOf(sheet) }));
  }
}

function appendCopy(node: Node, parent: ParentNode, inert: Document): void {
  if (node.nodeType === Node.TEXT_NODE) parent.append(node.nodeValue ?? "");
  if (!isElement(node) || node.matches(LEFT_OUT)) return;
  const el = node;
  const copy = inert.importNode(el, false);
  parent.append(copy);
  const shadow = shadowOf(el);
  if (shadow) {
    const template = inert.createElement("template");
    template.setAttribute("shadowrootmode", "open");
    for (const child of shadow.childNodes) appendCopy(child, template.content, inert);
    appendAdoptedStyles(shadow, template.content, inert);
    copy.append(template);
  }
  for (const child of el.childNodes) appendCopy(child, copy, inert);
  copyEntry(el, copy);
  copyContent(el, copy);
}

export function staticCopy(doc: Document): string {
  // A document without a window loads nothing, and runs no custom element.
  const inert = document.implementation.createHTMLDocument();
  const holder = inert.createElement("div");
  holder.append(Object.assign(inert.createElement("base"), { href: doc.baseURI }));
  if (doc.documentElement) appendCopy(doc.documentElement, holder, inert);
  appendAdoptedStyles(doc, holder, inert);
  const doctype = doc.compatMode === "CSS1Compat" ? "<!doctype html>" : "";
  return doctype + holder.innerHTML;
}
