// Returns elements' HTML and attributes, with the `value` attribute of secret inputs removed.

import { suspectRoot } from "../dom/closed";
import { lookOf } from "../dom/look";
import { queryAll } from "../dom/query";
import { Refusal } from "../dom/refusal";
import { truncate } from "../dom/text";
import { descendants, seenRoots } from "../dom/tree";
import { resolve } from "../marks/resolve";
import { itemAt } from "../semantics/items";
import { isSecret } from "../semantics/secrecy";
import { valueOf } from "../semantics/states";
import { takesText } from "../semantics/values";
import { shownText } from "./collect";
import { boxOf } from "./describe";

function attributesOf(el: Element): Record<string, string> {
  // Frameworks copy what is typed into the value attribute.
  const names = el.getAttributeNames().filter((name) => name !== "value" || !isSecret(el));
  return Object.fromEntries(names.map((name) => [name, el.getAttribute(name) ?? ""]));
}

/** Returns an element's outer HTML. If `shadows` is set, shadow roots are included as declarative shadow DOM. */
function htmlOf(el: Element, shadows: boolean): string {
  const inside = [el, ...descendants(el)];
  for (const each of inside) suspectRoot(each, each.localName);
  // In an inert document, the copy runs no custom element constructor and loads nothing.
  const emptyCopy = document.implementation.createHTMLDocument().importNode(el).outerHTML;
  const end = emptyCopy.endsWith(`</${el.localName}>`) ? emptyCopy.lastIndexOf("</") : emptyCopy.length;
  const shadowRoots = shadows ? seenRoots().filter((root) => root instanceof ShadowRoot) : [];
  let html = emptyCopy.slice(0, end) + el.getHTML({ shadowRoots }) + emptyCopy.slice(end);
  const secrets = inside.filter((each) => each.localName === "input" && each.hasAttribute("value") && isSecret(each));
  for (const secret of secrets) {
    html = html.replaceAll(secret.outerHTML, () => secret.outerHTML.replace(/ value="[^"]*"/, ""));
  }
  return html;
}

/** Returns the whole document's HTML. */
export function pageHTML(shadows: boolean): string {
  const doctype = document.doctype ? `<!DOCTYPE ${document.doctype.name}>` : "";
  return doctype + htmlOf(document.documentElement, shadows);
}

/**
 * Returns a selector's match even if it is invisible, such as a meta tag. `nth` counts from 1, and 0 demands a single
 * match.
 */
export function hiddenMatch(selector: string, nth: number): Element {
  const all = queryAll(selector);
  const el = all[Math.max(nth, 1) - 1];
  const quoted = JSON.stringify(selector);
  if (!el) {
    throw new Refusal("NO_TARGET", `only ${all.length} elements match ${quoted} outside frames`, "nth counts from 1");
  }
  if (nth === 0 && all.length > 1) {
    throw new Refusal("AMBIGUOUS", `${all.length} hidden elements match ${quoted}`, "narrow it down, or give nth");
  }
  return el;
}

export interface Details {
  tag: string;
  visible: boolean;
  text: string;
  html: string;
  attributes: Record<string, string>;
  box: { x: number; y: number; width: number; height: number };
}

function textOf(el: Element, visible: boolean): string {
  const item = itemAt(el);
  if (item && (takesText(el) || el.localName === "select")) return valueOf(item);
  return visible ? shownText(el) : "";
}

/** Describes the element with a ref or a selector. Each string is cut to `maxLength`, unless that is 0. */
export function details(target: number | string, nth: number, maxLength: number): Details {
  const el = typeof target === "number" ? resolve(target).el : hiddenMatch(target, nth);
  const cut = (text: string): string => truncate(text, maxLength || Infinity);
  const { x, y, width, height } = boxOf(el);
  const visible = lookOf(el)?.shown ?? false;
  const attributes = Object.fromEntries(Object.entries(attributesOf(el)).map(([name, value]) => [name, cut(value)]));
  return {
    tag: el.localName,
    visible,
    text: cut(textOf(el, visible)),
    html: cut(htmlOf(el, true)),
    attributes,
    box: { x, y, width, height },
  };
}
