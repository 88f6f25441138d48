// Decides which elements get a mark: controls, other elements that the page has made clickable, and containers that can
// be addressed, such as dialogs, frames and scrolling areas.

import { Has } from "../dom/attributes";
import { Events, hasListener, isFrameworkRoot } from "../dom/listeners";
import { type Look, lookOf, lookUnder } from "../dom/look";
import { holdsProse, proseStyle } from "../dom/prose";
import type { Style } from "../dom/style";
import { tidy, truncate } from "../dom/text";
import { isElement, isFrame, isInPlayer, isPageRoot, isText } from "../dom/tree";
import { contentItem, isDrawing } from "./content";
import { isBackdrop, isSubcontrol } from "./conventions";
import { isFieldLabel } from "./fieldlabels";
import { contentName, labelsOf, nameOf } from "./names";
import { MAX_NAME_LENGTH, type Naming, namingOf } from "./naming";
import { CELLS, CONTROLS, DIALOGS, FIELDS, GROUPS, roleOf } from "./roles";
import { labelledShapeIn } from "./shapes";
import { surfaceOf } from "./surfaces";
import { takesText } from "./values";
import { boxAround, WIDGET_INPUT } from "./widget";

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

const MAX_CAPTION_LENGTH = 80;
/** A clickable element with more text than this is a container, and not a single control. */
const MAX_CLICKABLE_LENGTH = 160;
const MIN_CARD_HEIGHT = 64;
const MAX_SURVEYED = 200;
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
const PLAIN_ROLES = new Set(["", "paragraph", "listitem", "cell", "term", "definition", "heading"]);
const EMBEDDING = new Set(["iframe", "frame", "object", "embed", "svg", "canvas", "video", "audio"]);
const HOVER_HOSTS = new Set(["div", "span", "li", "tr"]);

/** Reports whether an element has this cursor and its parent does not. */
function startsCursor(look: Look, cursor: string): boolean {
  return look.cursor === cursor && look.parent?.cursor !== cursor;
}

export function isDraggable(look: Look): boolean {
  if (look.has & Has.semantics && look.el.getAttribute("draggable") === "true") return true;
  if (startsCursor(look, "grab") || startsCursor(look, "move")) return true;
  // A diagram's node gets its mark at its labelled shape, and not at the group around it.
  return look.parent?.tag === "g" && isDraggable(look.parent) && labelledShapeIn(look.parent.el) === look.el;
}

/** Reports whether an element itself listens for drops. */
export function isDropZone(el: Element): boolean {
  return hasListener(el, Events.drop) && !isPageRoot(el) && !isFrameworkRoot(el);
}

/**
 * Reports whether an element is an empty separator among its siblings, such as the handle between two column headers.
 */
function isDivider(el: Element): boolean {
  return (
    !el.firstChild && el.localName !== "img" && el.classList[0] !== el.parentElement?.firstElementChild?.classList[0]
  );
}

/**
 * Reports whether an element's click listener is probably meant for each of its children, as in event delegation. The
 * first two children must have the same tag, and must differ in a data attribute, be <li> or <tr>, or share a class.
 */
function delegatesClicks(el: Element): boolean {
  const first = el.firstElementChild;
  const next = first?.nextElementSibling;
  const second = next && isDivider(next) ? next.nextElementSibling : next;
  if (!first || !second || first.localName !== second.localName) return false;
  if (!hasListener(el, Events.press) || isPageRoot(el) || isFrameworkRoot(el)) return false;
  const differInData = first
    .getAttributeNames()
    .some((name) => name.startsWith("data-") && second.getAttribute(name) !== first.getAttribute(name));
  if (differInData || first.matches("li,tr")) return true;
  const firstClass = first.classList[0];
  return firstClass !== undefined && second.classList.contains(firstClass);
}

/** Reports whether a listener on an element's parent, or on a row's table, handles clicks for the element. */
function isDelegatedTo({ parent, el }: Look): boolean {
  if (!parent) return false;
  const table = el.localName === "tr" ? parent.parent?.el : undefined;
  if (table && hasListener(table, Events.press) && parent.el.localName === "tbody") return !el.querySelector("th");
  // A parent with a pointer cursor is itself the control.
  if (!hasListener(parent.el, Events.press) || parent.cursor === "pointer") return false;
  return el.localName === parent.el.firstElementChild?.localName && !isDivider(el) && delegatesClicks(parent.el);
}

function looksInteractive(look: Look): boolean {
  return startsCursor(look, "pointer") || isDraggable(look);
}

interface Survey {
  /** Whether anything inside gets a mark of its own, or there are too many elements (MAX_SURVEYED) to tell. */
  controls: boolean;
  textLength: number;
  /** The first text node, if it comes before any control. */
  first?: Text;
}

/** Examines an element's content until it is clear whether the element is a single control. */
function survey(root: Look): Survey {
  const found: Survey = { controls: false, textLength: 0 };
  let budget = MAX_SURVEYED;
  const visit = (look: Look): void => {
    for (const child of look.children()) {
      if (found.controls || found.textLength > MAX_CLICKABLE_LENGTH) return;
      if (isText(child) && child.data.trim() && look.shows(child)) {
        found.first ??= child;
        found.textLength += tidy(child.data).length;
      } else if (isElement(child)) {
        const inner = lookUnder(look, child);
        if (!inner) continue;
        const control =
          CONTROLS.has(roleOf(child)) || isFrame(child) || looksInteractive(inner) || hasListener(child, Events.press);
        budget--;
        if (isFieldLabel(inner)) continue;
        if (budget <= 0 || (control && surfaceOf(child, inner)) || isDrawing(child)) found.controls = true;
        else visit(inner);
      }
    }
  };
  visit(root);
  return found;
}

/** Returns a container's item. If `captioned` is set, a container without a name is named by its first text. */
function containerItem(look: Look, role: string, captioned: boolean): Item {
  const { el } = look;
  const item: Item = { el, role, name: truncate(nameOf(el, "region"), MAX_NAME_LENGTH), surface: el, holder: true };
  const first = captioned && !item.name ? survey(look).first : undefined;
  const caption = tidy(first?.data);
  return caption && caption.length <= MAX_CAPTION_LENGTH ? { ...item, name: caption, caption: first } : item;
}

/** Returns the item for an element that has no control's role, but that responds to clicks, drags or hovering. */
function clickableItem(look: Look, role: string): Item | null {
  const { el } = look;
  const handlesClicks = hasOwnClickListener(look);
  const looksClickable = looksInteractive(look);
  const isClickable = handlesClicks || looksClickable || isDelegatedTo(look);
  if (!isClickable && !respondsToHover(look)) return null;
  if (isPageRoot(el) || isFrameworkRoot(el)) return null;
  if ((el instanceof HTMLLabelElement && el.control) || isFieldLabel(look) || !surfaceOf(el, look)) return null;
  if (isSeparator(el)) return null;

  const keepsRole = GROUPS.has(role) || (el.hasAttribute("role") && (CELLS.has(role) || role === "row"));
  const shownRole = keepsRole ? role : "clickable";
  const inside = survey(look);
  if (look.scrolls || isFloatingLabel(look, inside)) return null;
  if (!isClickable) {
    // A hover target is named by its first text, so that the content it reveals does not rename it.
    const hasCaption = inside.first && tidy(inside.first.data).length <= MAX_CAPTION_LENGTH;
    return hasCaption && !el.querySelector("pre") ? containerItem(look, shownRole, true) : null;
  }
  if (!inside.controls && inside.textLength <= MAX_CLICKABLE_LENGTH) {
    return { el, role: shownRole, ...namingOf(el, "button"), surface: el, holder: false };
  }
  const isClickableContainer = looksClickable || (handlesClicks && isCardLike(look, inside));
  return isClickableContainer && !onlyGroupsControls(look, inside) ? containerItem(look, shownRole, true) : null;
}

/** Reports whether an element lies over the field beside it, and gives that field its name. */
function isFloatingLabel({ el, position }: Look, { first }: Survey): boolean {
  const field = position === "absolute" && first ? el.parentElement?.querySelector("input,textarea") : null;
  if (!field || !first || el.contains(field)) return false;
  return FIELDS.has(roleOf(field)) && Boolean(namingOf(field, roleOf(field)).labelNodes?.includes(first));
}

/** Reports whether an element is the punctuation between the segments of a date or a time. */
function isSeparator(el: Element): boolean {
  const isBesideSegment = [el.previousElementSibling, el.nextElementSibling].some((other) =>
    other?.matches("[role=spinbutton]"),
  );
  return isBesideSegment && !el.firstElementChild && /^[\s\p{Cf}/.:,-]+$/u.test(el.textContent);
}

/** Reports whether an element has a click listener that is meant for itself, rather than for its children. */
function hasOwnClickListener({ el, cursor }: Look): boolean {
  if (!hasListener(el, Events.press)) return false;
  return cursor === "pointer" || (!delegatesClicks(el) && el.localName !== "table");
}

function respondsToHover(look: Look): boolean {
  return hasListener(look.el, Events.hover) || (HOVER_HOSTS.has(look.tag) && look.css.revealsOnHover);
}

/**
 * Reports whether an element could be a card: it starts with text, is under a third of the window high, and holds no
 * list items or table rows. A listener on anything else is far more often meant for the children.
 */
function isCardLike(look: Look, inside: Survey): boolean {
  return inside.first !== undefined && look.rect.height < innerHeight / 3 && !look.el.querySelector("li,tr");
}

/** Reports whether a text is what a dropdown or a code editor in `wrapper` draws as its value. */
function isValueOfField(text: Text, wrapper: Element): boolean {
  const input = wrapper.querySelector(WIDGET_INPUT);
  if (input) return Boolean(boxAround(input)?.contains(text));
  const editor = wrapper.querySelector("textarea");
  return Boolean(editor && surfaceOf(editor, lookOf(editor))?.contains(text));
}

/**
 * Reports whether an element is only a wrapper for controls: it has no text before them, and is not a row or a card.
 */
function onlyGroupsControls(look: Look, inside: Survey): boolean {
  if (inside.controls && labelledShapeIn(look.el)) return true;
  if (!inside.controls || isDraggable(look)) return false;
  if (inside.first) return isValueOfField(inside.first, look.el);
  const only = look.el.childElementCount === 1 ? look.el.firstElementChild : null;
  if (only && CONTROLS.has(roleOf(only))) return true;
  const hasOwnRole = look.el.matches(":is(tr,li,article,[role]):not([role=presentation],[role=none])");
  return !hasOwnRole && look.rect.height < MIN_CARD_HEIGHT;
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

/**
 * Returns the item for a container that a caller may need to address, such as a dialog, a frame, a drop zone or a
 * scrolling area.
 */
function areaItem(look: Look, role: string): Item | null {
  const { el } = look;
  const drops = isDropZone(el);
  const named =
    NAMED_CONTAINERS.has(role) &&
    (el.hasAttribute("aria-label") || el.hasAttribute("aria-labelledby") || role === "region");
  const always = DIALOGS.has(role) || role === "listbox" || role === "progressbar" || role === "meter" || isFrame(el);
  const isAddressable = drops || named || always || look.scrolls || (look.block && declaredSize(el) !== "");
  if (!isAddressable || !look.shown || isInPlayer(el)) return null;
  return containerItem(look, role && role !== "paragraph" && !isFrame(el) ? role : "region", drops);
}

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
  if (hasListener(el) || hasListener(parent.el, Events.press)) return false;
  if (look.css.revealsOnHover || (look.has & Has.semantics && el.hasAttribute("draggable"))) return false;
  if (tag === "tr" && parent.parent && hasListener(parent.parent.el, Events.press)) return false;
  return look.css.inline || role !== "" || !el.firstElementChild?.hasAttribute("aria-setsize");
}

function subcontrolItem({ el, shown }: Look): Item | null {
  return shown ? { el, role: "clickable", name: nameOf(el, "button"), surface: el, holder: false } : null;
}

/** Reports whether an element is the part of a dropdown that shows the choice, which some pages call a textbox. */
function onlyShowsValue(el: Element, role: string): boolean {
  return role === "textbox" && !takesText(el) && Boolean(el.parentElement?.closest("[role=combobox]"));
}

/** Returns an element's item, or null if it gets no mark. Inside a control, only a separate control gets one. */
export function itemFor(look: Look, role: string, inControl: boolean): Item | null {
  if (CONTROLS.has(role)) return inControl && onlyShowsValue(look.el, role) ? null : controlItem(look.el, look, role);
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
