// Chooses the name that a mark shows. That is the accessible name (names.ts), unless a person would call the control
// something else: by the text beside it or on it, by its column, or by its icon's tooltip.

import { isShown } from "../dom/look";
import { fold, tidy, truncate } from "../dom/text";
import { findInside, referenced } from "../dom/tree";
import { joinTexts, visibleTextNodes } from "../dom/visibletext";
import { cellAround, columnHeaderOf } from "./columns";
import { undoubled } from "./doubled";
import { impliedLabelOf, repeatedLabelOf } from "./labels";
import { labelsOf, nameOf } from "./names";
import { nameOfPort } from "./ports";
import { FIELDS, GROUPS, roleOf, TOGGLES } from "./roles";
import { textsOnShape } from "./shapes";
import { boxAround, WIDGET_INPUT } from "./widget";

export const MAX_NAME_LENGTH = 500;

/** How a control is called. */
export interface Naming {
  name: string;
  /** The accessible name, if `name` is another. Searches and recipes accept both. */
  accessibleName?: string;
  /** The text nodes outside the control that `name` comes from. The view does not repeat them. */
  labelNodes?: Text[];
  /** Set if `name` is a column's header, which the other controls in that column share. */
  isNamedByColumn?: true;
  /** Set if `name` only says where the control is (see ports.ts), and not what it is for. */
  isNamedByPlace?: true;
}

/** Reports whether a field's name only says what is in it, or what could be: it is its placeholder or its value. */
function isNamedByContent(el: Element): boolean {
  if (el.hasAttribute("aria-labelledby")) {
    const labels = referenced(el, "aria-labelledby");
    return labels.length > 0 && labels.every((label) => label !== el && el.contains(label));
  }
  const isLabelled = el.hasAttribute("aria-label") || el.hasAttribute("title") || labelsOf(el).length > 0;
  return !isLabelled && (el.hasAttribute("placeholder") || el.hasAttribute("aria-placeholder"));
}

/** Returns the name that a field's surroundings give it, or null. */
function impliedNaming(el: Element, role: string, surface: Element, accessibleName: string): Naming | null {
  if (accessibleName && !isNamedByContent(el)) return null;
  const valueBox = el.matches(WIDGET_INPUT) ? boxAround(el) : null;
  const label = impliedLabelOf(el, { surface, valueBox, forToggle: TOGGLES.has(role) });
  const cell = cellAround(el);
  const isInOwnCell = label && (!cell || cell.contains(label.nodes[0] ?? null));
  const header = cell && !(isInOwnCell && (label.isCertain || TOGGLES.has(role))) ? columnHeaderOf(cell) : "";
  if (header) return { name: header, isNamedByColumn: true };
  // A placeholder says more than a text that merely stands nearby.
  if (!label || (accessibleName && !label.isCertain)) return null;
  // A label in a cell of its own stays in the view, so that the columns line up.
  return { name: label.text, labelNodes: isInOwnCell ? label.nodes : [] };
}

/** Returns the tooltip of the first visible descendant that has one. */
function titleInside(el: Element): string {
  const titled = findInside(el, 20, (inner) => tidy(inner.getAttribute("title")) && isShown(inner));
  return tidy(titled?.getAttribute("title"));
}

/** Returns a tree item's own visible text, without that of its child items. */
function textOfTreeItem(item: Element): string {
  const holdsChildItems = (el: Element): boolean => GROUPS.has(roleOf(el)) || roleOf(el) === "group";
  return joinTexts(visibleTextNodes([item], ({ el }) => holdsChildItems(el)));
}

/** Returns a name that comes from a tree item's content without the labels of the item's icons and checkbox. */
function withoutIconsOf(item: Element, name: string): string {
  const text = item.hasAttribute("aria-label") ? "" : textOfTreeItem(item);
  return text && name.includes(text) ? text : name;
}

/** Puts a field's visible label before its name, if an aria-label that shares no word with it has overruled it. */
function withVisibleLabel(field: Element, name: string): string {
  const label = field.hasAttribute("aria-label") ? labelsOf(field).find((each) => !each.contains(field)) : undefined;
  const text = label ? joinTexts(visibleTextNodes([label])) : "";
  const words = fold(text).match(/[\p{L}\p{N}]+/gu) ?? [];
  return words.length > 0 && !words.some((word) => fold(name).includes(word)) ? `${text} ${name}` : name;
}

function preferredNaming(el: Element, role: string, surface: Element, accessibleName: string): Naming {
  const treeItem = TOGGLES.has(role) && !accessibleName ? el.closest("[role=treeitem]") : null;
  if (treeItem) return { name: textOfTreeItem(treeItem) };
  const isField = FIELDS.has(role) || TOGGLES.has(role) || role === "listbox";
  const implied = isField ? impliedNaming(el, role, surface, accessibleName) : null;
  if (implied) return implied;
  if (!accessibleName) {
    const labelNodes = textsOnShape(el);
    if (labelNodes.length > 0) return { name: joinTexts(labelNodes), labelNodes };
    const title = titleInside(el);
    const port = title ? "" : nameOfPort(el);
    return port ? { name: port, isNamedByPlace: true } : { name: title };
  }
  if (FIELDS.has(role)) {
    return { name: undoubled(el, withVisibleLabel(el, accessibleName)), labelNodes: repeatedLabelOf(el) };
  }
  const named = TOGGLES.has(role) ? referenced(el, "aria-labelledby")[0] : el;
  const isOfTreeItem = named && (named === el ? role : roleOf(named)) === "treeitem";
  return { name: undoubled(el, isOfTreeItem ? withoutIconsOf(named, accessibleName) : accessibleName) };
}

/** Returns how a control is called. `surface` is the element that a person takes for it (see surfaces.ts). */
export function namingOf(el: Element, role: string, surface = el): Naming {
  const accessibleName = truncate(nameOf(el, role), MAX_NAME_LENGTH);
  const naming = preferredNaming(el, role, surface, accessibleName);
  naming.name = truncate(naming.name, MAX_NAME_LENGTH);
  if (naming.name !== accessibleName) naming.accessibleName = accessibleName;
  return naming;
}

/** Returns the names by which a caller may refer to a control. */
export function namesOf({ name, accessibleName }: Naming): string[] {
  return accessibleName === undefined ? [name] : [name, accessibleName];
}

/** Returns the name that a control has by its own markup, whatever text stands around it. */
export function accessibleNameOf({ name, accessibleName = name }: Naming): string {
  return accessibleName;
}
