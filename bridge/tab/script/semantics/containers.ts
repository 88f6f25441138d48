// Gives marks to the containers that a caller may need to address, such as dialogs, frames and scrolling areas.

import type { Look } from "../dom/look";
import { tidy, truncate } from "../dom/text";
import { isFrame, isInPlayer } from "../dom/tree";
import type { Item } from "./items";
import { MAY_BE_FIELD } from "./labels";
import { nameOf } from "./names";
import { MAX_NAME_LENGTH, namingOf } from "./naming";
import { isDropZone } from "./pointing";
import { DIALOGS, FIELDS, GROUPS, roleOf } from "./roles";
import { survey } from "./survey";

export const MAX_CAPTION_LENGTH = 80;
const NAMED_CONTAINERS = new Set([
  "region",
  "group",
  "form",
  "search",
  "navigation",
  "complementary",
  "tabpanel",
  "application",
  ...GROUPS,
]);

/** Returns a container's item. If `captioned` is set, a container without a name is named by its first text. */
export function containerItem(look: Look, role: string, captioned: boolean): Item {
  const { el } = look;
  const item: Item = { el, role, name: truncate(nameOf(el, "region"), MAX_NAME_LENGTH), surface: el, holder: true };
  const first = captioned && !item.name ? survey(look).first : undefined;
  const caption = tidy(first?.data);
  return caption && caption.length <= MAX_CAPTION_LENGTH ? { ...item, name: caption, caption: first } : item;
}

/**
 * Returns the size that a list declares, as a state such as "rows=500", or "". A virtual list renders only some of its
 * rows.
 */
export function declaredSize(el: Element): string {
  const rows = el.getAttribute("aria-rowcount");
  if (rows) return `rows=${Number(rows) < 0 ? "unknown" : Number(rows)}`;
  // Such an element only wraps one member of a list.
  if (el.childElementCount === 1 && !el.hasAttribute("role") && el.parentElement?.childElementCount !== 1) return "";
  const member = el.firstElementChild?.hasAttribute("aria-setsize")
    ? el.firstElementChild
    : el.firstElementChild?.nextElementSibling;
  const size = Number(member?.getAttribute("aria-setsize") ?? 0);
  if (size < 0) return "items=unknown";
  return size > el.childElementCount ? `items=${size}` : "";
}

/** Reports whether an element, or one of its nearest ancestors, is positioned outside the flow. */
function isInPopup(look: Look): boolean {
  const nearest = [look, look.parent, look.parent?.parent, look.parent?.parent?.parent];
  return nearest.some((each) => each?.position === "absolute" || each?.position === "fixed");
}

/** Reports whether a group holds one control, which is a field with the group's own name. */
function repeatsItsField(group: Element, name: string): boolean {
  const [only, other] = group.querySelectorAll(`${MAY_BE_FIELD},button,a[href]`);
  return only !== undefined && !other && FIELDS.has(roleOf(only)) && nameOf(only, roleOf(only)) === name;
}

/**
 * Returns the item for a container that a caller may need to address, such as a dialog, a frame, a drop zone or a
 * scrolling area.
 */
export function areaItem(look: Look, role: string): Item | null {
  const { el } = look;
  const drops = isDropZone(el);
  const named =
    NAMED_CONTAINERS.has(role) &&
    (el.hasAttribute("aria-label") || el.hasAttribute("aria-labelledby") || role === "region");
  const always = DIALOGS.has(role) || role === "listbox" || role === "progressbar" || role === "meter" || isFrame(el);
  const isAddressable = drops || named || always || look.scrolls || (look.block && declaredSize(el) !== "");
  if (!isAddressable || !look.shown || isInPlayer(el)) return null;
  const item = containerItem(look, role && role !== "paragraph" && !isFrame(el) ? role : "region", drops);
  const isOnlyNamed = !drops && !look.scrolls && role === "group";
  if (isOnlyNamed && repeatsItsField(el, item.name)) return null;
  // A list that stands in the page is labelled as a field is. The text beside a popup is not about the popup.
  const isNamelessList = role === "listbox" && !item.name && !el.closest("[role=combobox]") && !isInPopup(look);
  return isNamelessList ? { ...item, ...namingOf(el, role) } : item;
}
