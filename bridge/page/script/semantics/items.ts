// Which elements get a mark.

import { Hears, hears, hearsEverything } from "../dom/listeners";
import { type Look, lookOf, lookUnder } from "../dom/look";
import { revealsOnHover } from "../dom/sheets";
import { clip, tidy } from "../dom/text";
import { isElement, isFrame, isPageRoot, isText } from "../dom/tree";
import { contentName, nameOf } from "./names";
import { CELLS, CONTROLS, DIALOGS, GROUPS, roleOf } from "./roles";
import { surfaceOf } from "./surfaces";

export interface Item {
  el: Element;
  role: string;
  name: string;
  /** What a person sees and presses for it. */
  surface: Element;
  /** Whether it holds other content, rather than being one control. */
  holder: boolean;
  /** The text inside a holder that serves as its name. */
  caption?: Node | undefined;
}

const LONGEST_NAME = 500;
const LONGEST_CAPTION = 80;
const LONGEST_CLICKABLE = 160;
const LOWEST_CARD = 64;
const MOST_SURVEYED = 200;
const NAMED_HOLDERS = new Set(["region", "group", "form", "search", "navigation", "complementary", "tabpanel", "application", ...GROUPS]);
const HOVER_HOSTS = new Set(["div", "span", "li", "tr"]);

function startsCursor(look: Look, cursor: string): boolean {
  return look.cursor === cursor && look.parent?.cursor !== cursor;
}

export function isDraggable(look: Look): boolean {
  return look.el.getAttribute("draggable") === "true" || startsCursor(look, "grab") || startsCursor(look, "move");
}

export function isDropZone(el: Element): boolean {
  return hears(el, Hears.drop) && !isPageRoot(el) && !hearsEverything(el);
}

/** Whether a listener on this element is likely meant for each of its children. */
function delegates(el: Element): boolean {
  const first = el.firstElementChild;
  const second = first?.nextElementSibling;
  if (!first || !second || first.localName !== second.localName || !hears(el, Hears.press) || isPageRoot(el) || hearsEverything(el)) return false;
  const shared = first.getAttributeNames().some((name) => name.startsWith("data-") && second.getAttribute(name) !== first.getAttribute(name));
  return shared || first.matches("li,tr") || (first.classList.length > 0 && second.classList.contains(first.classList[0] ?? ""));
}

function isDelegatedTo(look: Look): boolean {
  const { parent, el } = look;
  const table = el.localName === "tr" ? parent?.parent?.el : undefined;
  if (table && hears(table, Hears.press) && parent?.el.localName === "tbody") return !el.querySelector("th");
  return parent !== null && hears(parent.el, Hears.press) && parent.cursor !== "pointer" && el.localName === parent.el.firstElementChild?.localName && delegates(parent.el);
}

function invites(look: Look): boolean {
  return startsCursor(look, "pointer") || isDraggable(look);
}

interface Survey {
  /** Whether there is something inside that gets a mark of its own. */
  controls: boolean;
  textLength: number;
  /** The first text, if it comes before any control. */
  first?: Text;
}

/** Looks into an element until it is clear whether it is one control. */
function survey(root: Look): Survey {
  const found: Survey = { controls: false, textLength: 0 };
  let budget = MOST_SURVEYED;
  const visit = (look: Look): void => {
    for (const child of look.children()) {
      if (found.controls || found.textLength > LONGEST_CLICKABLE) return;
      if (isText(child) && child.data.trim() && look.shows(child)) {
        found.first ??= child;
        found.textLength += tidy(child.data).length;
      } else if (isElement(child)) {
        const inner = lookUnder(look, child);
        if (!inner) continue;
        const control = CONTROLS.has(roleOf(child)) || isFrame(child) || invites(inner) || hears(child, Hears.press);
        if (--budget === 0 || (control && surfaceOf(child, inner))) found.controls = true;
        else visit(inner);
      }
    }
  };
  visit(root);
  return found;
}

function holder(look: Look, role: string, captioned: boolean): Item {
  const { el } = look;
  const item: Item = { el, role, name: clip(nameOf(el, "region"), LONGEST_NAME), surface: el, holder: true };
  const first = captioned && !item.name ? survey(look).first : undefined;
  const caption = tidy(first?.data);
  return caption && caption.length <= LONGEST_CAPTION ? { ...item, name: caption, caption: first } : item;
}

/** An element that is no control by its role, but that the page has made to respond. */
function clickable(look: Look, role: string): Item | null {
  const { el } = look;
  const pressed = hears(el, Hears.press) && (look.cursor === "pointer" || !(delegates(el) || el.localName === "table"));
  const invited = invites(look);
  const delegated = isDelegatedTo(look);
  const hovered = hears(el, Hears.hover) || (HOVER_HOSTS.has(el.localName) && revealsOnHover(el));
  if (!(pressed || invited || delegated || hovered) || isPageRoot(el) || hearsEverything(el)) return null;
  if ((el instanceof HTMLLabelElement && el.control) || !surfaceOf(el, look)) return null;
  const shownRole = GROUPS.has(role) || (el.hasAttribute("role") && (CELLS.has(role) || role === "row")) ? role : "clickable";
  const inside = survey(look);
  const small = inside.textLength <= LONGEST_CLICKABLE;
  if (!pressed && !invited && !delegated) {
    // Named by its first text, so that what it reveals does not rename it.
    return inside.first && !el.querySelector("pre") && tidy(inside.first.data).length <= LONGEST_CAPTION && !look.scrolls ? holder(look, shownRole, true) : null;
  }
  if (!inside.controls && small && !look.scrolls) {
    return { el, role: shownRole, name: clip(nameOf(el, "button"), LONGEST_NAME), surface: el, holder: false };
  }
  // A listener on something large, or on a list, is far more often delegation than a control.
  const cardLike = pressed && inside.first !== undefined && look.rect.height < innerHeight / 3 && !el.querySelector("li,tr");
  // With no text of its own before them, it only groups its controls, unless it is a row or a card.
  const onlyGroups = !inside.first && inside.controls && !isDraggable(look) && !el.matches("tr,li,article,[role]") && look.rect.height < LOWEST_CARD;
  return (invited || cardLike) && !onlyGroups && !look.scrolls ? holder(look, shownRole, true) : null;
}

/** The count of rows or items that a list declares, which a virtual list renders only some of. */
export function declaredSize(el: Element): string {
  const rows = el.getAttribute("aria-rowcount");
  if (rows) return `rows=${Number(rows) < 0 ? "unknown" : Number(rows)}`;
  const member = el.firstElementChild?.hasAttribute("aria-setsize") ? el.firstElementChild : el.firstElementChild?.nextElementSibling;
  const size = Number(member?.getAttribute("aria-setsize") ?? 0);
  if (size < 0) return "items=unknown";
  return size > el.childElementCount ? `items=${size}` : "";
}

function area(look: Look, role: string): Item | null {
  const { el } = look;
  const drops = isDropZone(el);
  const named = NAMED_HOLDERS.has(role) && (el.hasAttribute("aria-label") || el.hasAttribute("aria-labelledby") || role === "region");
  const always = DIALOGS.has(role) || role === "listbox" || role === "progressbar" || role === "meter" || isFrame(el);
  if (!(drops || named || always || look.scrolls || (look.block && declaredSize(el))) || !look.shown) return null;
  return holder(look, role && role !== "paragraph" && !isFrame(el) ? role : "region", drops);
}

export function controlItem(el: Element, look: Look | null, role: string): Item | null {
  const surface = surfaceOf(el, look);
  return surface && { el, role, name: clip(nameOf(el, role), LONGEST_NAME), surface, holder: false };
}

export function hiddenFileInput(el: Element): Item {
  return { el, role: "button", name: nameOf(el, "button"), surface: el, holder: false };
}

/** The item for an element, if it gets a mark. Inside a control, only what is a control in its own right does. */
export function itemFor(look: Look, role: string, inControl: boolean): Item | null {
  if (CONTROLS.has(role)) return controlItem(look.el, look, role);
  if (inControl) return hears(look.el, Hears.press) && look.parent?.el.textContent !== look.el.textContent ? clickable(look, role) : null;
  if (isFrame(look.el) || DIALOGS.has(role) || role === "listbox") return area(look, role);
  return clickable(look, role) ?? area(look, role);
}

/** The item for any element that shows, also one that the view would not mark. */
export function itemAt(el: Element): Item | null {
  const look = lookOf(el);
  const role = roleOf(el);
  if (CONTROLS.has(role)) return controlItem(el, look, role);
  const item = look && itemFor(look, role, false);
  if (item || !look?.shown) return item;
  const inside = survey(look);
  if (inside.controls || inside.textLength > LONGEST_CLICKABLE) return holder(look, role || "generic", true);
  return { el, role: role || "generic", name: clip(nameOf(el, role) || contentName(el), LONGEST_NAME), surface: el, holder: false };
}
