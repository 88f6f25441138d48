// Decides which elements get a mark: controls, other elements that the page has made clickable (clickables.ts),
// containers (containers.ts), and content such as pictures (content.ts).

import { Has } from "../dom/attributes";
import { Events, hasListener } from "../dom/listeners";
import { type Look, lookOf } from "../dom/look";
import { holdsProse, proseStyle } from "../dom/prose";
import type { Style } from "../dom/style";
import { tidy, truncate } from "../dom/text";
import { isElement, isFrame, isText } from "../dom/tree";
import { clickableItem } from "./clickables";
import { areaItem, containerItem } from "./containers";
import { contentItem, isDrawing } from "./content";
import { isBackdrop, isSubcontrol } from "./conventions";
import { contentName, labelsOf, nameOf } from "./names";
import { MAX_NAME_LENGTH, type Naming, namingOf } from "./naming";
import { isChoiceInTable } from "./pointing";
import { CONTROLS, DIALOGS, roleOf } from "./roles";
import { surfaceOf } from "./surfaces";
import { MAX_CLICKABLE_LENGTH, survey } from "./survey";
import { takesText } from "./values";
import { boxAround } from "./widget";

/** An element that gets a mark. */
export interface Item extends Naming {
  el: Element;
  role: string;
  /** The element that a person sees and presses to operate it (see surfaces.ts). */
  surface: Element;
  /** Set for a container, whose content is listed separately, as opposed to a single control. */
  holder: boolean;
  /** The text node inside a container that serves as its name. */
  caption?: Node | undefined;
  /** Set if its name is its only content, so that a walk need not enter it. */
  onlyName?: true;
}

const PLAIN_ROLES = new Set(["", "paragraph", "listitem", "cell", "term", "definition", "heading"]);
const EMBEDDING = new Set(["iframe", "frame", "object", "embed", "svg", "canvas", "video", "audio"]);

/**
 * The fast path of controlItem, for the many links and buttons that have one piece of text and no attribute that
 * affects their role, name or state. Returns null for any other control.
 */
function plainControlItem(look: Look, role: string): Item | null {
  const { el, tag } = look;
  if (look.has & Has.semantics) return null;
  const isLinkOrButton = tag === "a" || (tag === "button" && labelsOf(el).length === 0);
  if (!isLinkOrButton || look.css.mayGenerate || !holdsProse(look)) return null;
  // Descend through plain inline wrappers to a single text node.
  let only = el.firstChild;
  for (let style: Style | null = look.css; style && only && !only.nextSibling; only = only.firstChild) {
    if (isText(only)) {
      const name = tidy(only.data);
      return name && name.length <= MAX_NAME_LENGTH
        ? { el, role, name, surface: el, holder: false, onlyName: true }
        : null;
    }
    style = isElement(only) ? proseStyle(style, only) : null;
  }
  return null;
}

/** Returns the item for an element with a control's role, or null if a person cannot operate it. */
export function controlItem(el: Element, look: Look | null, role: string): Item | null {
  const plain = look && plainControlItem(look, role);
  if (plain) return plain;
  const surface = surfaceOf(el, look);
  return surface && { el, role, ...namingOf(el, role, surface), surface, holder: false };
}

/** Returns an item for an invisible file input, which can still be given files. */
export function hiddenFileInput(el: Element): Item {
  return { el, role: "button", name: nameOf(el, "button"), surface: el, holder: false };
}

/** A quick test that rules out a mark for most elements. */
function cannotHaveMark(look: Look, role: string): boolean {
  const { el, parent, tag } = look;
  const isPlain =
    PLAIN_ROLES.has(role) ||
    (role === "row" && !(look.has & Has.semantics) && !el.firstElementChild?.hasAttribute("aria-expanded"));
  if (!isPlain || look.scrolls || look.cursor !== parent?.cursor || EMBEDDING.has(tag)) return false;
  if (hasListener(el) || hasListener(parent.el, Events.press) || isChoiceInTable(look)) return false;
  if (look.css.revealsOnHover || (look.has & Has.semantics && el.hasAttribute("draggable"))) return false;
  if (tag === "tr" && parent.parent && hasListener(parent.parent.el, Events.press)) return false;
  return look.css.inline || role !== "" || !el.firstElementChild?.hasAttribute("aria-setsize");
}

function subcontrolItem({ el, shown }: Look): Item | null {
  return shown ? { el, role: "clickable", name: nameOf(el, "button"), surface: el, holder: false } : null;
}

/**
 * Reports whether an element has a control's role, but is only a part of a dropdown that has a mark already. That is a
 * second combobox around the dropdown's input, or the text that shows the choice, which some pages call a textbox.
 */
function isPartOfDropdown(el: Element, role: string, inControl: boolean): boolean {
  if (role === "combobox") {
    const input = el.querySelector("input[role=combobox]");
    return input !== null && boxAround(input) === el && surfaceOf(input, lookOf(input)) !== null;
  }
  return role === "textbox" && inControl && !takesText(el) && Boolean(el.parentElement?.closest("[role=combobox]"));
}

/** Returns an element's item, or null if it gets no mark. Inside a control, only a separate control gets one. */
export function itemFor(look: Look, role: string, inControl: boolean): Item | null {
  if (CONTROLS.has(role)) return isPartOfDropdown(look.el, role, inControl) ? null : controlItem(look.el, look, role);
  if (inControl && isSubcontrol(look.el)) return subcontrolItem(look);
  if (!role && isBackdrop(look)) return areaItem(look, "dialog");
  if (cannotHaveMark(look, role)) return null;
  if (inControl) {
    const isSeparate =
      hasListener(look.el, Events.press) && tidy(look.parent?.el.textContent) !== tidy(look.el.textContent);
    return isSeparate ? clickableItem(look, role) : null;
  }
  if (isFrame(look.el) || DIALOGS.has(role) || role === "listbox") return areaItem(look, role);
  const clickable = clickableItem(look, role);
  const content = contentItem(look, role);
  if (!clickable || !content) return clickable ?? content ?? areaItem(look, role);
  // A drawing that listens for clicks is still a container, whose shapes and text are listed one by one.
  return isDrawing(look.el) ? { ...content, role: clickable.role, accessibleName: clickable.name } : clickable;
}

/**
 * Returns an item for any visible element, even one that the view would not mark. Returns null for a hidden element.
 */
export function itemAt(el: Element): Item | null {
  const look = lookOf(el);
  const role = roleOf(el);
  if (CONTROLS.has(role)) return controlItem(el, look, role);
  const item = look && itemFor(look, role, isSubcontrol(el));
  if (item || !look?.shown) return item;
  const inside = survey(look);
  if (inside.controls || inside.textLength > MAX_CLICKABLE_LENGTH) return containerItem(look, role || "generic", true);
  return {
    el,
    role: role || "generic",
    name: truncate(nameOf(el, role) || contentName(el), MAX_NAME_LENGTH),
    surface: el,
    holder: false,
  };
}
