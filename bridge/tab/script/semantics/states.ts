// What follows the name in a mark.

import { Has } from "../dom/attributes";
import { Hears, hears } from "../dom/listeners";
import { isShown, type Look, lookOf } from "../dom/look";
import { perPass } from "../dom/pass";
import { queryEach } from "../dom/selectors";
import { clip, tidy } from "../dom/text";
import { closest, isFrame, referenced } from "../dom/tree";
import { isBackdrop } from "./customs";
import { declaredSize, isDraggable, isDropZone, type Item } from "./items";
import { contentName } from "./names";
import { CELLS, CHOICES, FIELDS, TOGGLES } from "./roles";
import { isEditor, textAreaOf } from "./surfaces";
import { isSecret } from "./secrecy";
import { checkedState, chosenLabels, editorText, isTextField, rawValue, takesText } from "./values";

const LONGEST_VALUE = 2000;
const LONGEST_OPTIONS = 200;
const TYPES_SAID = new Set(["password", "file", "date", "time", "datetime-local", "month", "week", "color"]);
/** ARIA states that are said by their bare name when true. */
const FLAGS = ["selected", "required", "readonly", "busy", "modal", "multiselectable"];

const quoted = (key: string, text: string): string => `${key}=${JSON.stringify(text)}`;

export function isDisabled(el: Element): boolean {
  const says = (above: Element): boolean =>
    above.getAttribute("aria-disabled") === "true" || above.hasAttribute("inert");
  return el.matches(":disabled") || closest(el, says) !== null;
}

/** What the item holds, or "" if that is nothing or a secret. */
export function valueOf(item: Item): string {
  const { el, role } = item;
  if (el instanceof HTMLInputElement && el.type === "file")
    return [...(el.files ?? [])].map((file) => file.name).join(", ");
  if (el instanceof HTMLProgressElement || el instanceof HTMLMeterElement)
    return el.hasAttribute("value") ? `${el.value}/${el.max}` : "";
  if (el instanceof HTMLSelectElement) return chosenLabels(el);
  if (!FIELDS.has(role) && role !== "progressbar" && role !== "meter" && !takesText(el)) return "";
  if (isSecret(el)) return "";
  if (isEditor(item)) return editorText(textAreaOf(item.surface) ?? el);
  if (takesText(el)) return rawValue(el);
  return (
    el.getAttribute("aria-valuetext") ??
    el.getAttribute("aria-valuenow") ??
    (item.holder ? "" : contentName(el).replaceAll("\u200b", ""))
  );
}

function fieldStates(item: Item, states: string[]): void {
  const { el } = item;
  if (el instanceof HTMLInputElement && TYPES_SAID.has(el.type)) states.push(`type=${el.type}`);
  const value = valueOf(item);
  if (value) states.push(quoted("value", clip(value, LONGEST_VALUE)));
  if (value.length > LONGEST_VALUE) states.push(`length=${value.length}`);
  if (isSecret(el) && rawValue(el)) states.push("filled");
  const placeholder = tidy(el.getAttribute("placeholder"));
  if (placeholder && placeholder !== item.name && isTextField(el) && !el.value)
    states.push(quoted("placeholder", clip(placeholder, 80)));
  if (el instanceof HTMLSelectElement && item.role === "combobox") {
    const labels = [...el.options]
      .filter((option) => !option.hidden && !option.disabled)
      .map((option) => tidy(option.label));
    const all = labels.join("|");
    states.push(all.length <= LONGEST_OPTIONS ? quoted("options", all) : `options=${labels.length}`);
  }
  if (item.role === "slider") {
    for (const [end, usual] of [
      ["min", 0],
      ["max", 100],
    ] as const)
      states.push(`${end}=${Number(el.getAttribute(end) ?? el.getAttribute(`aria-value${end}`) ?? usual)}`);
  }
  for (const flag of ["required", "readonly", "multiple"]) if (el.hasAttribute(flag)) states.push(flag);
}

function errorStates(el: Element, native: boolean, states: string[]): void {
  const refused = native && el.matches(":user-invalid");
  if (!refused && (el.getAttribute("aria-invalid") ?? "false").replace(/^$/, "false") === "false") return;
  states.push("invalid");
  const stated = referenced(el, "aria-errormessage").filter(isShown).map(contentName).join(" ");
  // The browser's message may quote the value.
  const message = stated || (refused && !isSecret(el) ? (el as HTMLInputElement).validationMessage : "");
  if (message) states.push(quoted("error", clip(message, 200)));
}

function ariaStates(item: Item, states: string[]): void {
  const { el } = item;
  const expanded = el.getAttribute("aria-expanded");
  if (expanded === "true" || expanded === "false") states.push(expanded === "true" ? "expanded" : "collapsed");
  for (const flag of FLAGS) if (el.getAttribute(`aria-${flag}`) === "true" && !states.includes(flag)) states.push(flag);
  if ((el.getAttribute("aria-current") || "false") !== "false") states.push("current");
  if (!expanded && item.role !== "combobox" && (el.getAttribute("aria-haspopup") || "false") !== "false")
    states.push("haspopup");
}

/** The directions in which a scrolling element has more to show. */
export function moreToScroll(el: Element): string[] {
  const style = getComputedStyle(el);
  const [extraWidth, extraHeight] = [el.scrollWidth - el.clientWidth, el.scrollHeight - el.clientHeight];
  const page = el === document.scrollingElement;
  const moves = (overflow: string): boolean =>
    overflow !== "clip" && (overflow !== "hidden" || (!page && hears(el, Hears.wheel)));
  const above = el.scrollTop + (!page && style.flexDirection === "column-reverse" ? extraHeight : 0);
  const left = el.scrollLeft + (style.direction === "rtl" ? extraWidth : 0);
  const down = moves(style.overflowY) ? { above, below: extraHeight - above } : {};
  const across = moves(style.overflowX) ? { left, right: extraWidth - left } : {};
  return Object.entries({ ...down, ...across }).flatMap(([side, pixels]) => (pixels > 1 ? [side] : []));
}

function areaStates(item: Item, look: Look, states: string[]): void {
  const { el } = item;
  if (isDraggable(look)) states.push("draggable");
  if (isDropZone(el) && !takesText(el)) states.push("dropzone");
  if (!item.holder) return;
  if (isFrame(el)) states.push("frame");
  if ((el.matches(":modal") || isBackdrop(look)) && !states.includes("modal")) states.push("modal");
  if (item.role === "clickable" && !hears(el, Hears.press) && (hears(el, Hears.hover) || look.css.revealsOnHover))
    states.push("hover");
  const size = declaredSize(el);
  if (size) states.push(size);
  const more = look.scrolls ? moreToScroll(el).join() : "";
  if (more) states.push(`more=${more}`);
}

/** A clue to what a nameless control is for, from what its author called it. */
function hint(el: Element): string {
  const icon = el.localName === "img" ? el : el.querySelector("svg,i,img,[class*=icon]");
  const iconName =
    icon?.querySelector("use")?.getAttribute("href") ??
    icon?.getAttribute("class") ??
    icon?.getAttribute("src")?.split("/").at(-1);
  const own = ["data-tooltip-content", "data-tooltip", "name", "data-testid", "id"]
    .map((name) => el.getAttribute(name))
    .find(Boolean);
  return clip(tidy(own ?? iconName ?? el.getAttribute("href") ?? el.getAttribute("class")), 40);
}

/** Whether anything in a tree disables what it holds. */
const mayBeDisabled = perPass((root: Node) =>
  queryEach(root as ParentNode, ["[aria-disabled=true]", "[inert]", "fieldset[disabled]"]).some(
    (el) => el.firstElementChild || el.hasAttribute("inert"),
  ),
);

/** Style libraries disable by a class. Without that class, a dialog is more likely only keeping the pointer off for a while. */
function isStyledDisabled(look: Look | null): boolean {
  return look?.css.get("pointer-events") === "none" && look.el.closest(".disabled,.is-disabled") !== null;
}

export function statesOf(item: Item, look = lookOf(item.el)): string[] {
  const { el, role } = item;
  const states: string[] = [];
  if (
    look &&
    (look.tag === "a" || look.tag === "button") &&
    item.name &&
    !(look.has & Has.speaks) &&
    !hears(el) &&
    !isDraggable(look) &&
    !isStyledDisabled(look) &&
    !mayBeDisabled(look.css.sharing ? document : el.getRootNode())
  )
    return states;
  const native = el instanceof HTMLInputElement || el instanceof HTMLSelectElement || el instanceof HTMLTextAreaElement;
  if (native || (role !== "link" && role !== "button")) fieldStates(item, states);
  const checked = checkedState(el);
  if (checked === "mixed") states.push("mixed");
  else if (checked === "true") states.push(TOGGLES.has(role) ? "checked" : "pressed");
  else if (CHOICES.has(role) && el.classList.contains("checked")) states.push("checked");
  if (el.localName === "summary" && !el.hasAttribute("aria-expanded"))
    states.push(el.parentElement?.hasAttribute("open") ? "expanded" : "collapsed");
  if (el instanceof HTMLOptionElement && el.selected) states.push("selected");
  if (native || el.getAttributeNames().some((name) => name.startsWith("aria-"))) {
    ariaStates(item, states);
    errorStates(el, native, states);
  }
  // What is pressed for it is often inside the header.
  const sort = el.closest("[aria-sort]")?.getAttribute("aria-sort");
  if (sort === "ascending" || sort === "descending") states.push(`sort=${sort}`);
  if (el.matches(":disabled") || el.closest("[aria-disabled=true],[inert]") || isStyledDisabled(look))
    states.push("disabled");
  if (look) areaStates(item, look, states);
  const clue =
    item.name ||
    item.holder ||
    (CELLS.has(role) && !el.querySelector("svg,i,img")) ||
    states.some((state) => state.startsWith("value="))
      ? ""
      : hint(el);
  if (clue) states.push(quoted("hint", clue));
  return states;
}
