// Which elements get a mark.

import { Has } from "../dom/attributes";
import { Hears, hears, hearsEverything } from "../dom/listeners";
import { type Look, lookOf, lookUnder } from "../dom/look";
import { holdsProse, proseStyle } from "../dom/prose";
import type { Style } from "../dom/style";
import { clip, tidy } from "../dom/text";
import { isElement, isFrame, isPageRoot, isText } from "../dom/tree";
import { isBackdrop, isPart } from "./customs";
import { contentName, labelsOf, nameOf } from "./names";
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
  /** Set if there is nothing inside it but its name. */
  allSaid?: true;
}

const LONGEST_NAME = 500;
const LONGEST_CAPTION = 80;
const LONGEST_CLICKABLE = 160;
const LOWEST_CARD = 64;
const MOST_SURVEYED = 200;
const NAMED_HOLDERS = new Set([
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
const PLAIN_ROLES = new Set(["", "paragraph", "listitem", "cell", "row", "term", "definition", "heading"]);
const EMBEDDING = new Set(["iframe", "frame", "object", "embed"]);
const HOVER_HOSTS = new Set(["div", "span", "li", "tr"]);

function startsCursor(look: Look, cursor: string): boolean {
  return look.cursor === cursor && look.parent?.cursor !== cursor;
}

export function isDraggable(look: Look): boolean {
  return (
    (look.has & Has.speaks && look.el.getAttribute("draggable") === "true") ||
    startsCursor(look, "grab") ||
    startsCursor(look, "move")
  );
}

export function isDropZone(el: Element): boolean {
  return hears(el, Hears.drop) && !isPageRoot(el) && !hearsEverything(el);
}

/** An empty element of another kind than the first, such as the handle between two column headers. */
function isDivider(el: Element): boolean {
  return (
    !el.firstChild && el.localName !== "img" && el.classList[0] !== el.parentElement?.firstElementChild?.classList[0]
  );
}

/** Whether a listener on this element is likely meant for each of its children. */
function delegates(el: Element): boolean {
  const first = el.firstElementChild;
  const next = first?.nextElementSibling;
  const second = next && isDivider(next) ? next.nextElementSibling : next;
  if (
    !first ||
    !second ||
    first.localName !== second.localName ||
    !hears(el, Hears.press) ||
    isPageRoot(el) ||
    hearsEverything(el)
  )
    return false;
  const shared = first
    .getAttributeNames()
    .some((name) => name.startsWith("data-") && second.getAttribute(name) !== first.getAttribute(name));
  return (
    shared ||
    first.matches("li,tr") ||
    (first.classList.length > 0 && second.classList.contains(first.classList[0] ?? ""))
  );
}

function isDelegatedTo(look: Look): boolean {
  const { parent, el } = look;
  const table = el.localName === "tr" ? parent?.parent?.el : undefined;
  if (table && hears(table, Hears.press) && parent?.el.localName === "tbody") return !el.querySelector("th");
  return (
    parent !== null &&
    hears(parent.el, Hears.press) &&
    parent.cursor !== "pointer" &&
    el.localName === parent.el.firstElementChild?.localName &&
    !isDivider(el) &&
    delegates(parent.el)
  );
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
  const hovered = hears(el, Hears.hover) || (HOVER_HOSTS.has(look.tag) && look.css.revealsOnHover);
  if (!(pressed || invited || delegated || hovered) || isPageRoot(el) || hearsEverything(el)) return null;
  if ((el instanceof HTMLLabelElement && el.control) || !surfaceOf(el, look)) return null;
  const shownRole =
    GROUPS.has(role) || (el.hasAttribute("role") && (CELLS.has(role) || role === "row")) ? role : "clickable";
  const inside = survey(look);
  const small = inside.textLength <= LONGEST_CLICKABLE;
  if (!pressed && !invited && !delegated) {
    // Named by its first text, so that what it reveals does not rename it.
    return inside.first &&
      !el.querySelector("pre") &&
      tidy(inside.first.data).length <= LONGEST_CAPTION &&
      !look.scrolls
      ? holder(look, shownRole, true)
      : null;
  }
  if (!inside.controls && small && !look.scrolls) {
    return { el, role: shownRole, name: clip(nameOf(el, "button"), LONGEST_NAME), surface: el, holder: false };
  }
  // A listener on something large, or on a list, is far more often delegation than a control.
  const cardLike =
    pressed && inside.first !== undefined && look.rect.height < innerHeight / 3 && !el.querySelector("li,tr");
  // With no text of its own before them, it only groups its controls, unless it is a row or a card.
  const onlyGroups =
    !inside.first &&
    inside.controls &&
    !isDraggable(look) &&
    !el.matches(":is(tr,li,article,[role]):not([role=presentation],[role=none])") &&
    look.rect.height < LOWEST_CARD;
  return (invited || cardLike) && !onlyGroups && !look.scrolls ? holder(look, shownRole, true) : null;
}

/** The count of rows or items that a list declares, which a virtual list renders only some of. */
export function declaredSize(el: Element): string {
  const rows = el.getAttribute("aria-rowcount");
  if (rows) return `rows=${Number(rows) < 0 ? "unknown" : Number(rows)}`;
  const member = el.firstElementChild?.hasAttribute("aria-setsize")
    ? el.firstElementChild
    : el.firstElementChild?.nextElementSibling;
  const size = Number(member?.getAttribute("aria-setsize") ?? 0);
  if (size < 0) return "items=unknown";
  return size > el.childElementCount ? `items=${size}` : "";
}

function area(look: Look, role: string): Item | null {
  const { el } = look;
  const drops = isDropZone(el);
  const named =
    NAMED_HOLDERS.has(role) &&
    (el.hasAttribute("aria-label") || el.hasAttribute("aria-labelledby") || role === "region");
  const always = DIALOGS.has(role) || role === "listbox" || role === "progressbar" || role === "meter" || isFrame(el);
  if (!(drops || named || always || look.scrolls || (look.block && declaredSize(el))) || !look.shown) return null;
  return holder(look, role && role !== "paragraph" && !isFrame(el) ? role : "region", drops);
}

/** Most links and buttons have only an address and one piece of text, which is then their name and all that they say. */
function plainControl(look: Look, role: string): Item | null {
  const { el, tag } = look;
  if (
    look.has & Has.speaks ||
    (tag !== "a" && (tag !== "button" || labelsOf(el).length > 0)) ||
    look.css.mayGenerate ||
    !holdsProse(look)
  )
    return null;
  let only = el.firstChild;
  for (let style: Style | null = look.css; style && only && !only.nextSibling; only = only.firstChild) {
    if (isText(only)) {
      const name = tidy(only.data);
      return name && name.length <= LONGEST_NAME ? { el, role, name, surface: el, holder: false, allSaid: true } : null;
    }
    style = isElement(only) ? proseStyle(style, only) : null;
  }
  return null;
}

export function controlItem(el: Element, look: Look | null, role: string): Item | null {
  const plain = look && plainControl(look, role);
  if (plain) return plain;
  const surface = surfaceOf(el, look);
  return surface && { el, role, name: clip(nameOf(el, role), LONGEST_NAME), surface, holder: false };
}

export function hiddenFileInput(el: Element): Item {
  return { el, role: "button", name: nameOf(el, "button"), surface: el, holder: false };
}

/** A quick test that most elements pass, of there being nothing about them that could earn a mark. */
function isInert(look: Look, role: string): boolean {
  const { el, parent, tag } = look;
  if (
    !PLAIN_ROLES.has(role) ||
    look.scrolls ||
    look.cursor !== parent?.cursor ||
    EMBEDDING.has(tag) ||
    hears(el) ||
    hears(parent.el, Hears.press)
  )
    return false;
  if (look.css.revealsOnHover || (look.has & Has.speaks && el.hasAttribute("draggable"))) return false;
  if (tag === "tr" && parent.parent && hears(parent.parent.el, Hears.press)) return false;
  return look.css.inline || role !== "" || !el.firstElementChild?.hasAttribute("aria-setsize");
}

function partItem({ el, shown }: Look): Item | null {
  return shown ? { el, role: "clickable", name: nameOf(el, "button"), surface: el, holder: false } : null;
}

/** The item for an element, if it gets a mark. Inside a control, only what is a control in its own right does. */
export function itemFor(look: Look, role: string, inControl: boolean): Item | null {
  if (CONTROLS.has(role)) return controlItem(look.el, look, role);
  if (inControl && isPart(look.el)) return partItem(look);
  if (!role && isBackdrop(look)) return area(look, "dialog");
  if (isInert(look, role)) return null;
  if (inControl)
    return hears(look.el, Hears.press) && tidy(look.parent?.el.textContent) !== tidy(look.el.textContent)
      ? clickable(look, role)
      : null;
  if (isFrame(look.el) || DIALOGS.has(role) || role === "listbox") return area(look, role);
  return clickable(look, role) ?? area(look, role);
}

/** The item for any element that shows, also one that the view would not mark. */
export function itemAt(el: Element): Item | null {
  const look = lookOf(el);
  const role = roleOf(el);
  if (CONTROLS.has(role)) return controlItem(el, look, role);
  const item = look && itemFor(look, role, isPart(el));
  if (item || !look?.shown) return item;
  const inside = survey(look);
  if (inside.controls || inside.textLength > LONGEST_CLICKABLE) return holder(look, role || "generic", true);
  return {
    el,
    role: role || "generic",
    name: clip(nameOf(el, role) || contentName(el), LONGEST_NAME),
    surface: el,
    holder: false,
  };
}
