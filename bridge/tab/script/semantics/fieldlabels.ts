// Lists a page's fields, and relates the elements that label a field, other than through <label for>, to that field.

import { Has } from "../dom/attributes";
import type { Look } from "../dom/look";
import { perPass } from "../dom/pass";
import { queryEach } from "../dom/selectors";
import { referenced } from "../dom/tree";
import { MAY_BE_FIELD } from "./labels";
import { FIELDS, roleOf, TOGGLES } from "./roles";

/** Reports whether an element is the group around a date's or a time's segments. */
export function isSegmentedField(el: Element, role: string): boolean {
  return role === "group" && el.querySelector("[role=spinbutton]") !== null;
}

/** Maps each element that comes first in a field's aria-labelledby to that field. */
export const fieldsLabelledIn = perPass((root: Node) => {
  const fields = new Map<Element, Element>();
  for (const el of (root as ParentNode).querySelectorAll("[aria-labelledby]")) {
    const role = roleOf(el);
    const [label] = referenced(el, "aria-labelledby");
    const isField = FIELDS.has(role) || TOGGLES.has(role) || isSegmentedField(el, role);
    if (label && label !== el && isField) fields.set(label, el);
  }
  return fields;
});

/** Reports whether an element is only a field's label. A click on it goes to the field, so it is no control itself. */
export function isFieldLabel({ el, tag, has, cursor }: Look): boolean {
  const linked = tag === "label" ? (el as HTMLLabelElement).control : null;
  if (linked) return !el.contains(linked) && FIELDS.has(roleOf(linked));
  // An element with a pointer cursor may do more than label a field.
  const looksClickable = cursor === "pointer";
  const field = has & Has.id ? fieldsLabelledIn(el.getRootNode()).get(el) : undefined;
  if (field && !TOGGLES.has(roleOf(field)) && !el.contains(field)) return tag === "label" || !looksClickable;
  const isUnlinkedLabel = tag === "label" && !looksClickable && !el.firstElementChild;
  return isUnlinkedLabel && Boolean(el.parentElement?.querySelector("input,textarea"));
}

/** The elements of a document or a shadow root that may be fields, checkboxes or radio buttons, in no special order. */
export const possibleFieldsIn = perPass((root: Node): Element[] => {
  // One query with all these selectors would be many times slower on a large page.
  const found = queryEach(root as ParentNode, ["input", "select", "textarea", "[contenteditable]", "[role]"]);
  return [...new Set(found)].filter((el) => el.matches(MAY_BE_FIELD));
});
