// Describes a control and its record for find, recipes and drive. The host decodes the description as a match.Control,
// and does all the matching.

import { pointIn } from "../dom/box";
import { lookOf } from "../dom/look";
import { perPass } from "../dom/pass";
import { tidy, truncate } from "../dom/text";
import { childElements, closest, contains, elementAt, parentOf } from "../dom/tree";
import { wrapperOf } from "../record/detect";
import { type Row, rowsOf } from "../record/rows";
import { nearbyLabelOf, type Neighbours, neighboursOf, regionOf, sectionsOf } from "../record/surroundings";
import { isBackdrop } from "../semantics/conventions";
import type { Item } from "../semantics/items";
import { describe, type Description } from "./describe";

/** A control and its surroundings. Building one does not give the control a mark. */
export interface Control {
  role: string;
  name: string;
  /** See Naming.accessibleName. */
  accessibleName: string | undefined;
  /** The rows and cards around it, innermost first. */
  rows: Row[];
  /** The headings and named groups that it is under, nearest first. */
  sections: string[];
  /** Its part of the page: a landmark's role, "dialog" or "top". */
  area: string;
  /** The text beside it that serves as a label. */
  near: string;
  company: Neighbours | null;
  /** Attributes that may identify it when its name does not, by kind. */
  fallback: Record<string, string>;
}

/** A Control with its mark, and with the details that only a description in plain words can refer to. */
export interface MarkedControl extends Control, Description {
  /** The names that the page's author gave to it and its icon, such as ids and classes. */
  hints: string[];
  options: string[];
  /** The role, and the tag and first class of the element and its parent. A control's copies in other rows share it. */
  family: string;
  /** Its row's position among `rowCount` rows, from 1. Both are 0 outside a list. */
  rowNumber: number;
  rowCount: number;
  /** Its form's position in the document, from 1, or 0 if it is in no form. */
  form: number;
  submits: boolean;
  /** Whether a modal dialog covers it. */
  behind: boolean;
  holder: boolean;
  /** Set for plain text, which is not a control. */
  plain: boolean;
}

const MAX_HINT_LENGTH = 80;
const MAX_FALLBACK_LENGTH = 300;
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

/** Returns an identifier for a control's icon: a hash of its SVG shapes, or else its file name or class. */
function iconOf(el: Element): string {
  const shapes = [...el.querySelectorAll("svg :is(path,circle,ellipse,rect,line,polyline,polygon)")];
  if (shapes.length > 0) {
    const drawing = shapes.flatMap((shape) => GEOMETRY.map((attribute) => shape.getAttribute(attribute))).join();
    const hash = [...drawing].reduce((sum, char) => (sum * 31 + char.charCodeAt(0)) >>> 0, 0);
    return `svg-${hash.toString(36)}`;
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
    if (text && text.length <= MAX_FALLBACK_LENGTH) usable[kind] = text;
  }
  return usable;
}

function hintsOf({ el, name }: Item): string[] {
  const hints = HINT_ATTRIBUTES.map((attribute) => el.getAttribute(attribute));
  // A control with a name of at most two characters, such as "×", is taken for an icon.
  const showsPicture = name.length <= 2;
  for (const part of showsPicture ? [el, pictureIn(el)] : []) {
    const file = (part?.getAttribute("src") ?? part?.getAttribute("href"))?.split("/").at(-1);
    hints.push(part?.getAttribute("class") ?? null, file?.replace(/\.\w+$/, "") ?? null);
  }
  return hints.map((hint) => truncate(tidy(hint), MAX_HINT_LENGTH)).filter(Boolean);
}

const modalAtCentre = perPass((root: Element) =>
  closest(elementAt(root.clientWidth / 2, innerHeight / 2), (ancestor) => {
    const look = lookOf(ancestor);
    return ancestor.matches(":modal,[aria-modal=true]") || (look && isBackdrop(look));
  }),
);

/** Reports whether a modal dialog or its backdrop blocks the pointer from reaching an element. */
export function isBehindDialog(el: Element): boolean {
  const dialog = modalAtCentre(document.documentElement);
  if (!dialog || contains(dialog, el)) return false;
  // A popup list opened from the dialog may be outside the dialog's element, and still on top.
  const { x, y } = pointIn(el.getBoundingClientRect(), 0.5, 0.5);
  const hit = elementAt(x, y);
  return !hit || !contains(el, hit);
}

function tagAndClassOf(el: Element | null): string {
  return `${el?.localName}.${el?.classList[0] ?? ""}`;
}

/** The visible children of a list, without a table's header row. */
const shownChildren = perPass((list: Element) =>
  childElements(list).filter(
    (el) => el.checkVisibility() && (el.localName !== "tr" || el.querySelector(":scope > td")),
  ),
);

function positionOfRow(found: Element | undefined): { rowNumber: number; rowCount: number } {
  const row = found && wrapperOf(found);
  const list = row && parentOf(row);
  if (!row || !list) return { rowNumber: 0, rowCount: 0 };
  const isPeer = (el: Element): boolean =>
    row.matches("tr,li") ? el.localName === row.localName : tagAndClassOf(el) === tagAndClassOf(row);
  const peers = shownChildren(list).filter(isPeer);
  return { rowNumber: peers.indexOf(row) + 1, rowCount: peers.length };
}

function optionsOf(el: Element): string[] {
  if (!(el instanceof HTMLSelectElement)) return [];
  return [...el.options].filter((option) => !option.disabled).map((option) => tidy(option.label));
}

/** Describes an item. Pass `rows` if they have already been computed. */
export function controlOf(item: Item, rows = rowsOf(item)): Control {
  return {
    role: item.role,
    name: item.name,
    accessibleName: item.accessibleName,
    rows: rows.map(([row]) => row),
    sections: sectionsOf(item),
    area: regionOf(item),
    near: nearbyLabelOf(item),
    company: neighboursOf(item),
    fallback: fallbackOf(item),
  };
}

/** Describes an item and gives it a ref, so it must be called inside withRefs. */
export function markedControlOf(item: Item, plain: boolean): MarkedControl {
  const { el } = item;
  const rows = rowsOf(item);
  const form = el.closest("form");
  return {
    ...describe(item, false),
    ...controlOf(item, rows),
    ...positionOfRow(rows[0]?.[1]),
    hints: hintsOf(item),
    options: optionsOf(el),
    family: [item.role, tagAndClassOf(el), tagAndClassOf(el.parentElement)].join(" "),
    form: form ? [...document.forms].indexOf(form) + 1 : 0,
    submits: form !== null && el.matches("[type=submit],[type=image],button:not([type])"),
    behind: isBehindDialog(el),
    holder: item.holder,
    plain,
  };
}
