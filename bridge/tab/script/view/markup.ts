// Elements as HTML, without what is secret.

import { suspectRoot } from "../dom/closed";
import { lookOf } from "../dom/look";
import { queryAll } from "../dom/query";
import { Refusal } from "../dom/refusal";
import { clip } from "../dom/text";
import { descendants, seenRoots } from "../dom/tree";
import { resolve } from "../marks/resolve";
import { itemAt } from "../semantics/items";
import { valueOf } from "../semantics/states";
import { isSecret } from "../semantics/secrecy";
import { takesText } from "../semantics/values";
import { shownText } from "./collect";
import { boxOf } from "./describe";

function attributesOf(el: Element): Record<string, string> {
  // Frameworks copy what is typed into the value attribute.
  const names = el.getAttributeNames().filter((name) => name !== "value" || !isSecret(el));
  return Object.fromEntries(names.map((name) => [name, el.getAttribute(name) ?? ""]));
}

/** Shadow roots are written as declarative ones. */
function htmlOf(el: Element, shadows: boolean): string {
  const inside = [el, ...descendants(el)];
  for (const each of inside) suspectRoot(each, each.localName);
  // In a document of its own, a copy runs no constructor and loads nothing.
  const shell = document.implementation.createHTMLDocument().importNode(el).outerHTML;
  const end = shell.endsWith(`</${el.localName}>`) ? shell.lastIndexOf("</") : shell.length;
  const shadowRoots = shadows ? seenRoots().filter((root) => root instanceof ShadowRoot) : [];
  let html = shell.slice(0, end) + el.getHTML({ shadowRoots }) + shell.slice(end);
  for (const secret of inside.filter(
    (each) => each.localName === "input" && each.hasAttribute("value") && isSecret(each),
  )) {
    html = html.replaceAll(secret.outerHTML, () => secret.outerHTML.replace(/ value="[^"]*"/, ""));
  }
  return html;
}

export function pageHTML(shadows: boolean): string {
  const doctype = document.doctype ? `<!DOCTYPE ${document.doctype.name}>` : "";
  return doctype + htmlOf(document.documentElement, shadows);
}

/** A selector may also name what does not show, such as a meta tag. */
function hiddenMatch(selector: string, nth: number): Element {
  const all = queryAll(selector);
  const el = all[Math.max(nth, 1) - 1];
  if (!el)
    throw new Refusal(
      "NO_TARGET",
      `only ${all.length} elements match ${JSON.stringify(selector)} outside frames`,
      "nth counts from 1",
    );
  if (nth === 0 && all.length > 1)
    throw new Refusal(
      "AMBIGUOUS",
      `${all.length} hidden elements match ${JSON.stringify(selector)}`,
      "narrow it down, or give nth",
    );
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

/** `most` is the most characters of each part, or 0 for all. */
export function details(target: number | string, nth: number, most: number): Details {
  const el = typeof target === "number" ? resolve(target).el : hiddenMatch(target, nth);
  const cut = (text: string): string => clip(text, most || Infinity);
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
