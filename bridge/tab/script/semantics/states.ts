// Computes the states that follow the name in a mark, such as `value="…"`, `checked` and `disabled`.

import { Has } from "../dom/attributes";
import { Events, hasListener } from "../dom/listeners";
import { isShown, type Look, lookOf } from "../dom/look";
import { perPass } from "../dom/pass";
import { queryEach } from "../dom/selectors";
import { tidy, truncate } from "../dom/text";
import { closest, isFrame, referenced } from "../dom/tree";
import { contentStatesOf } from "./content";
import { isBackdrop } from "./conventions";
import { drawnValueOf } from "./drawnvalue";
import { isHighlighted, mayBeHighlighted } from "./highlight";
import { declaredSize } from "./containers";
import type { Item } from "./items";
import { isDraggable, isDropZone } from "./pointing";
import { contentName } from "./names";
import { CELLS, CHOICES, FIELDS, TOGGLES } from "./roles";
import { isSecret } from "./secrecy";
import { isEditor, textAreaOf } from "./surfaces";
import { checkedState, chosenLabels, editorText, isTextField, rawValue, takesText } from "./values";

const MAX_VALUE_LENGTH = 2000;
const MAX_OPTIONS_LENGTH = 200;
const SHOWN_INPUT_TYPES = new Set(["password", "file", "date", "time", "datetime-local", "month", "week", "color"]);
/** The ARIA states that are shown by their bare name when true. */
const FLAGS = ["selected", "required", "readonly", "busy", "modal", "multiselectable"];

const STYLED_CHOICES = new Set(["clickable", "button", "link", "tab", "option", "gridcell", "cell", "row", "radio"]);
const DECLARES_CHOICE =
  "option,[type=radio],[aria-selected],[aria-checked],[aria-pressed],[aria-expanded],[aria-current]:not([aria-current=false],[aria-current=date])";

const quoted = (key: string, text: string): string => `${key}=${JSON.stringify(text)}`;

/** Reports whether an element is disabled, or whether it or an ancestor is aria-disabled or inert. */
export function isDisabled(el: Element): boolean {
  const disables = (above: Element): boolean =>
    above.getAttribute("aria-disabled") === "true" || above.hasAttribute("inert");
  return el.matches(":disabled") || closest(el, disables) !== null;
}

/** Returns an item's value, or "" if it has none or the value is secret. */
export function valueOf(item: Item): string {
  const { el, role } = item;
  if (el instanceof HTMLInputElement && el.type === "file") {
    return [...(el.files ?? [])].map((file) => file.name).join(", ");
  }
  if (el instanceof HTMLProgressElement || el instanceof HTMLMeterElement) {
    return el.hasAttribute("value") ? `${el.value}/${el.max}` : "";
  }
  if (el instanceof HTMLSelectElement) return chosenLabels(el);
  if (!FIELDS.has(role) && role !== "progressbar" && role !== "meter" && !takesText(el)) return "";
  if (isSecret(el)) return "";
  if (isEditor(item)) return editorText(textAreaOf(item.surface) ?? el);
  if (takesText(el)) return rawValue(el);
  if (drawnValueOf(item)?.placeholder) return "";
  const declared = el.getAttribute("aria-valuetext") ?? el.getAttribute("aria-valuenow");
  if (declared !== null) return declared;
  return item.holder ? "" : contentName(el).replaceAll("\u200b", "");
}

/** Like valueOf, but for a dropdown whose input is empty it returns the choice that is drawn around the input. */
export function shownValueOf(item: Item): string {
  return valueOf(item) || (isSecret(item.el) ? "" : (drawnValueOf(item)?.value ?? ""));
}

function addFieldStates(item: Item, states: string[]): void {
  const { el } = item;
  if (el instanceof HTMLInputElement && SHOWN_INPUT_TYPES.has(el.type)) states.push(`type=${el.type}`);
  const value = shownValueOf(item);
  if (value) states.push(quoted("value", truncate(value, MAX_VALUE_LENGTH)));
  if (value.length > MAX_VALUE_LENGTH) states.push(`length=${value.length}`);
  if (isSecret(el) && rawValue(el)) states.push("filled");
  const ownPlaceholder = isTextField(el) && !el.value ? tidy(el.getAttribute("placeholder")) : "";
  const placeholder = value ? "" : ownPlaceholder || drawnValueOf(item)?.placeholder;
  if (placeholder && placeholder !== item.name) states.push(quoted("placeholder", truncate(placeholder, 80)));
  if (el instanceof HTMLSelectElement && item.role === "combobox") {
    const labels = [...el.options]
      .filter((option) => !option.hidden && !option.disabled)
      .map((option) => tidy(option.label));
    const all = labels.join("|");
    states.push(all.length <= MAX_OPTIONS_LENGTH ? quoted("options", all) : `options=${labels.length}`);
  }
  if (item.role === "slider") {
    const min = el.getAttribute("min") ?? el.getAttribute("aria-valuemin") ?? 0;
    const max = el.getAttribute("max") ?? el.getAttribute("aria-valuemax") ?? 100;
    const valueText = tidy(el.getAttribute("aria-valuetext"));
    if (valueText && valueText !== value) states.push(quoted("valuetext", truncate(valueText, 80)));
    states.push(`min=${Number(min)}`, `max=${Number(max)}`);
  }
  for (const flag of ["required", "readonly", "multiple"]) {
    if (el.hasAttribute(flag)) states.push(flag);
  }
}

/** Reports whether an ARIA attribute is present, and is neither empty nor "false". */
function isSet(el: Element, attribute: string): boolean {
  return (el.getAttribute(attribute) || "false") !== "false";
}

function addErrorStates(el: Element, native: boolean, states: string[]): void {
  const failsValidation = native && el.matches(":user-invalid");
  if (!failsValidation && !isSet(el, "aria-invalid")) return;
  states.push("invalid");
  const stated = referenced(el, "aria-errormessage").filter(isShown).map(contentName).join(" ");
  // The browser's validation message may quote the value, so a secret field's is left out.
  const message = stated || (failsValidation && !isSecret(el) ? (el as HTMLInputElement).validationMessage : "");
  if (message) states.push(quoted("error", truncate(message, 200)));
}

function addAriaStates(item: Item, states: string[]): void {
  const { el } = item;
  const expanded = el.getAttribute("aria-expanded");
  if (expanded === "true" || expanded === "false") states.push(expanded === "true" ? "expanded" : "collapsed");
  for (const flag of FLAGS) {
    if (el.getAttribute(`aria-${flag}`) === "true" && !states.includes(flag)) states.push(flag);
  }
  if (isSet(el, "aria-current")) states.push("current");
  if (!expanded && item.role !== "combobox" && isSet(el, "aria-haspopup")) states.push("haspopup");
}

/** Returns the directions in which a scrolling element has more content: above, below, left and right. */
export function moreToScroll(el: Element): string[] {
  const style = getComputedStyle(el);
  const extraWidth = el.scrollWidth - el.clientWidth;
  const extraHeight = el.scrollHeight - el.clientHeight;
  const page = el === document.scrollingElement;
  const canScroll = (overflow: string): boolean =>
    overflow !== "clip" && (overflow !== "hidden" || (!page && hasListener(el, Events.wheel)));
  const above = el.scrollTop + (!page && style.flexDirection === "column-reverse" ? extraHeight : 0);
  const left = el.scrollLeft + (style.direction === "rtl" ? extraWidth : 0);
  const down = canScroll(style.overflowY) ? { above, below: extraHeight - above } : {};
  const across = canScroll(style.overflowX) ? { left, right: extraWidth - left } : {};
  return Object.entries({ ...down, ...across }).flatMap(([side, pixels]) => (pixels > 1 ? [side] : []));
}

function addAreaStates(item: Item, look: Look, states: string[]): void {
  const { el } = item;
  if (isDraggable(look)) states.push("draggable");
  if (isDropZone(el) && !takesText(el)) states.push("dropzone");
  if (!item.holder) return;
  if (isFrame(el)) states.push("frame");
  if ((el.matches(":modal") || isBackdrop(look)) && !states.includes("modal")) states.push("modal");
  const ignoresClicks = item.role === "clickable" && !hasListener(el, Events.press);
  if (ignoresClicks && (hasListener(el, Events.hover) || look.css.revealsOnHover)) states.push("hover");
  const size = declaredSize(el);
  if (size) states.push(size);
  const more = look.scrolls ? moreToScroll(el).join() : "";
  if (more) states.push(`more=${more}`);
}

/** Returns a clue to a nameless control's purpose, from its tooltip, name, test id, id, icon, href or class. */
function hintOf(el: Element): string {
  const file =
    el instanceof HTMLImageElement && /^(?:https?|file):/.test(el.currentSrc)
      ? new URL(el.currentSrc).pathname.split("/").at(-1)
      : "";
  if (file) return truncate(file, 40);
  const icon = el.localName === "img" ? el : el.querySelector("svg,i,img,[class*=icon]");
  const iconName =
    icon?.querySelector("use")?.getAttribute("href") ??
    icon?.getAttribute("class") ??
    icon?.getAttribute("src")?.split("/").at(-1);
  const own = ["data-tooltip-content", "data-tooltip", "name", "data-testid", "id"]
    .map((name) => el.getAttribute(name))
    .find(Boolean);
  return truncate(tidy(own ?? iconName ?? el.getAttribute("href") ?? el.getAttribute("class")), 40);
}

/** Whether anything in a document or a shadow root disables its descendants. */
const mayBeDisabled = perPass((root: Node) =>
  queryEach(root as ParentNode, ["[aria-disabled=true]", "[inert]", "fieldset[disabled]"]).some(
    (el) => el.firstElementChild || el.hasAttribute("inert"),
  ),
);

/**
 * Reports whether a CSS framework's class disables an element. `pointer-events: none` alone is not enough, since
 * dialogs set it temporarily.
 */
function isStyledDisabled(look: Look | null): boolean {
  return look?.css.get("pointer-events") === "none" && look.el.closest(".disabled,.is-disabled") !== null;
}

/** The fast path of statesOf: reports whether an item is an ordinary named link or button, which has no states. */
function hasNoStates(item: Item, look: Look): boolean {
  if (look.tag !== "a" && look.tag !== "button") return false;
  if (!item.name || look.has & Has.semantics || hasListener(item.el) || isDraggable(look) || isStyledDisabled(look)) {
    return false;
  }
  if (item.el instanceof SVGElement || (mayBeHighlighted(look) && isHighlighted(look))) return false;
  return !mayBeDisabled(look.css.sharing ? document : item.el.getRootNode());
}

function addSelectionStates({ el, role }: Item, states: string[]): void {
  const checked = checkedState(el);
  if (checked === "mixed") states.push("mixed");
  else if (checked === "true")
    states.push(TOGGLES.has(role) || el.hasAttribute("aria-checked") ? "checked" : "pressed");
  else if (CHOICES.has(role) && el.classList.contains("checked")) states.push("checked");
  if (el.localName === "summary" && !el.hasAttribute("aria-expanded")) {
    states.push(el.parentElement?.hasAttribute("open") ? "expanded" : "collapsed");
  }
  if (el instanceof HTMLOptionElement && el.selected) states.push("selected");
}

/** Reports whether a control can be chosen, and has no attribute that says whether it is. */
function mayBeChosenByStyle({ el, role }: Item): boolean {
  return STYLED_CHOICES.has(role) && !el.matches(DECLARES_CHOICE);
}

/** Reports whether a mark would otherwise give no clue to its control's purpose. */
function needsHint({ el, role, name, holder, isNamedByPlace }: Item, states: string[]): boolean {
  if ((name && !isNamedByPlace) || (holder && role !== "img")) return false;
  const isEmptyCell = CELLS.has(role) && !el.querySelector("svg,i,img");
  return !isEmptyCell && !states.some((state) => state.startsWith("value="));
}

/** Returns an item's states, in the order in which its mark shows them. */
export function statesOf(item: Item, look = lookOf(item.el)): string[] {
  const { el, role } = item;
  const states: string[] = [];
  if (look && hasNoStates(item, look)) return states;
  const native = el instanceof HTMLInputElement || el instanceof HTMLSelectElement || el instanceof HTMLTextAreaElement;
  if (native || (role !== "link" && role !== "button")) addFieldStates(item, states);
  addSelectionStates(item, states);
  if (native || el.getAttributeNames().some((name) => name.startsWith("aria-"))) {
    addAriaStates(item, states);
    addErrorStates(el, native, states);
  }
  // The sort button is often inside the column header that has aria-sort.
  const sort = el.closest("[aria-sort]")?.getAttribute("aria-sort");
  if (sort === "ascending" || sort === "descending") states.push(`sort=${sort}`);
  if (el.matches(":disabled") || el.closest("[aria-disabled=true],[inert]") || isStyledDisabled(look)) {
    states.push("disabled");
  }
  if (look) {
    const mayBeChosen = mayBeChosenByStyle(item) && !states.includes("disabled") && !states.includes("checked");
    if (mayBeChosen && isHighlighted(look)) states.push("highlighted");
    addAreaStates(item, look, states);
    states.push(...contentStatesOf(item, look));
  }
  const clue = needsHint(item, states) ? hintOf(el) : "";
  if (clue) states.push(quoted("hint", clue));
  return states;
}
