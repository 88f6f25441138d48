// The one description of a control and its record, for find, recipes and drive. The host's match.Control reads it,
// and the host does the judging.

import { pointIn } from "../dom/box";
import { lookOf } from "../dom/look";
import { perPass } from "../dom/pass";
import { clip, tidy } from "../dom/text";
import { childElements, closest, contains, elementAt, parentOf } from "../dom/tree";
import { wrapperOf } from "../record/detect";
import { type Row, rowsOf } from "../record/rows";
import { type Company, companyOf, nearOf, regionOf, sectionsOf } from "../record/surroundings";
import { isBackdrop } from "../semantics/customs";
import type { Item } from "../semantics/items";
import { describe, type Description } from "./describe";

/** What a control is and what it belongs to. Making one gives the control no mark. */
export interface Control {
  role: string;
  name: string;
  rows: Row[];
  sections: string[];
  area: string;
  near: string;
  company: Company | null;
  fallback: Record<string, string>;
}

/** A Control with its mark, and with what only a description in plain words can refer to. */
export interface MarkedControl extends Control, Description {
  /** What its author has called it, and its icon. */
  hints: string[];
  options: string[];
  /** The same for the controls that a list repeats. */
  family: string;
  /** The place of its row among rowCount rows, from 1. Both are 0 outside a list. */
  rowNumber: number;
  rowCount: number;
  /** Its form's number, from 1, or 0. */
  form: number;
  submits: boolean;
  behind: boolean;
  holder: boolean;
  /** Set for a text that is no control. */
  plain: boolean;
}

const LONGEST_HINT = 80;
const LONGEST_FALLBACK = 300;
const GEOMETRY = ["d", "points", "cx", "cy", "r", "x", "y", "x1", "y1", "x2", "y2", "width", "height"];
const TEST_IDS = ["data-testid", "data-test-id", "data-test", "data-cy", "data-qa"];
const HINT_ATTRIBUTES = ["name", "id", "autocomplete", "placeholder", "title", "data-testid"];

function hrefOf(el: Element): string {
  if (!(el instanceof HTMLAnchorElement)) return "";
  if (!/^(?:https?|file):/.test(el.href) || el.getAttribute("href") === "#") return "";
  return el.origin === location.origin ? el.pathname + el.search + el.hash : el.href;
}

function pictureIn(el: Element): Element | null {
  return el.querySelector("use,img") ?? el.querySelector("svg,i,span:empty");
}

/** A name for the control's icon: a hash of its drawing, or else its file or class. */
function iconOf(el: Element): string {
  const shapes = [...el.querySelectorAll("svg :is(path,circle,ellipse,rect,line,polyline,polygon)")];
  if (shapes.length > 0) {
    const drawing = shapes.flatMap((shape) => GEOMETRY.map((attribute) => shape.getAttribute(attribute))).join();
    return `svg-${[...drawing].reduce((sum, char) => (sum * 31 + char.charCodeAt(0)) >>> 0, 0).toString(36)}`;
  }
  const icon = pictureIn(el);
  const source = icon?.getAttribute("href") ?? icon?.getAttribute("src") ?? icon?.getAttribute("class") ?? "";
  return source.split("/").at(-1) ?? "";
}

function fallbackOf({ el, name }: Item): Record<string, string> {
  const field = el.matches("input,select,textarea,button") ? el.getAttribute("name") : null;
  const value = el.matches("[type=radio],[type=checkbox],[type=submit],button") ? el.getAttribute("value") : null;
  const all = {
    test: TEST_IDS.map((attribute) => el.getAttribute(attribute)).find(Boolean),
    field: field && (value ? `${field}=${value}` : field),
    href: hrefOf(el),
    id: el.getAttribute("id"),
    icon: name ? "" : iconOf(el),
  };
  const usable: Record<string, string> = {};
  for (const [kind, text] of Object.entries(all)) {
    if (text && text.length <= LONGEST_FALLBACK) usable[kind] = text;
  }
  return usable;
}

function hintsOf({ el, name }: Item): string[] {
  const hints = HINT_ATTRIBUTES.map((attribute) => el.getAttribute(attribute));
  const showsPicture = name.length <= 2;
  for (const part of showsPicture ? [el, pictureIn(el)] : []) {
    const file = (part?.getAttribute("src") ?? part?.getAttribute("href"))?.split("/").at(-1);
    hints.push(part?.getAttribute("class") ?? null, file?.replace(/\.\w+$/, "") ?? null);
  }
  return hints.map((hint) => clip(tidy(hint), LONGEST_HINT)).filter(Boolean);
}

const modalIn = perPass((root: Element) =>
  closest(elementAt(root.clientWidth / 2, innerHeight / 2), (above) => {
    const look = lookOf(above);
    return above.matches(":modal,[aria-modal=true]") || (look && isBackdrop(look));
  }),
);

/** Whether a dialog or its backdrop keeps the pointer from the element. */
export function isBehindDialog(el: Element): boolean {
  const dialog = modalIn(document.documentElement);
  if (!dialog || contains(dialog, el)) return false;
  // A list that one of its controls has opened may be outside it, and on top.
  const { x, y } = pointIn(el.getBoundingClientRect(), 0.5, 0.5);
  const hit = elementAt(x, y);
  return !hit || !contains(el, hit);
}

function styleOf(el: Element | null): string {
  return `${el?.localName}.${el?.classList[0] ?? ""}`;
}

/** The children of a list that show, apart from a table's row of headers. */
const shownChildren = perPass((list: Element) =>
  childElements(list).filter(
    (el) => el.checkVisibility() && (el.localName !== "tr" || el.querySelector(":scope > td")),
  ),
);

function placeOfRow(found: Element | undefined): { rowNumber: number; rowCount: number } {
  const row = found && wrapperOf(found);
  const list = row && parentOf(row);
  if (!row || !list) return { rowNumber: 0, rowCount: 0 };
  const isPeer = (el: Element): boolean =>
    row.matches("tr,li") ? el.localName === row.localName : styleOf(el) === styleOf(row);
  const peers = shownChildren(list).filter(isPeer);
  return { rowNumber: peers.indexOf(row) + 1, rowCount: peers.length };
}

function optionsOf(el: Element): string[] {
  if (!(el instanceof HTMLSelectElement)) return [];
  return [...el.options].filter((option) => !option.disabled).map((option) => tidy(option.label));
}

export function controlOf(item: Item, rows = rowsOf(item)): Control {
  return {
    role: item.role,
    name: item.name,
    rows: rows.map(([row]) => row),
    sections: sectionsOf(item),
    area: regionOf(item),
    near: nearOf(item),
    company: companyOf(item),
    fallback: fallbackOf(item),
  };
}

/** It gives the control a mark, so call it within withRefs. */
export function markedControlOf(item: Item, plain: boolean): MarkedControl {
  const { el } = item;
  const rows = rowsOf(item);
  const form = el.closest("form");
  return {
    ...describe(item, false),
    ...controlOf(item, rows),
    ...placeOfRow(rows[0]?.[1]),
    hints: hintsOf(item),
    options: optionsOf(el),
    family: [item.role, styleOf(el), styleOf(el.parentElement)].join(" "),
    form: form ? [...document.forms].indexOf(form) + 1 : 0,
    submits: form !== null && el.matches("[type=submit],[type=image],button:not([type])"),
    behind: isBehindDialog(el),
    holder: item.holder,
    plain,
  };
}
