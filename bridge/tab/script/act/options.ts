// Chooses options in a custom dropdown, which is one that the page draws. The host calls beforeOpening, opens the list,
// calls findOption, clicks the option, and checks the result with tookOption. select.ts handles a native <select>.

import { isShown, lookOf } from "../dom/look";
import { Refusal } from "../dom/refusal";
import { fold, hasWords, tidy } from "../dom/text";
import { closest, contains, focused, isPageRoot, isRendered, parentOf } from "../dom/tree";
import { joinTexts } from "../dom/visibletext";
import { isTypedText, setActiveDropdown } from "../marks/inputs";
import { refOf, shortMarkOf } from "../marks/refs";
import { elementOf, resolve } from "../marks/resolve";
import { drawnValueOf } from "../semantics/drawnvalue";
import { type Item, itemAt } from "../semantics/items";
import { CELLS, CHOICES, GROUPS, roleOf } from "../semantics/roles";
import { allInputs } from "../semantics/secrecy";
import { isDisabled } from "../semantics/states";
import { isTextField, rawValue, type TextField } from "../semantics/values";
import { boxAround, WIDGET_INPUT } from "../semantics/widget";
import { eachText, shownText } from "../view/collect";
import { checkboxOfRow, checkedOf } from "./checkable";
import { guardKeys } from "./guard";
import { branchStateOf, labelOf, matchingOptions, optionsUnder, type VisibleOption, visibleOptions } from "./popup";
import { firstTextOf, iconsOf, toggleIn, treeRowOf } from "./rows";
import { noOption } from "./select";
import { nextFrame } from "./timers";

const MAX_CHOICE_LENGTH = 300;
const MAX_POPUP_GAP = 40;
const MAX_SAMPLED = 20;
const LIST_OR_OPTION = "[role=listbox],[role=menu],[role=tree],[role=grid],[role=option],[role=treeitem]";

/** The page's state before a dropdown was opened, which tells its options from the same words elsewhere. */
interface ClosedState {
  /** The elements that showed text. */
  shown: Set<Element>;
  /** The text fields that were displayed. */
  fields: Set<Element>;
  /** The texts that the control displayed, and whether its text had been typed rather than chosen. */
  display: string[];
  wasTyped: boolean;
  focus: Element | null;
  widget: Element | null;
}

let beforeOpen: ClosedState = {
  shown: new Set(),
  fields: new Set(),
  display: [],
  wasTyped: false,
  focus: null,
  widget: null,
};
/** The labels of all options seen since the dropdown was opened. */
let offeredNames = new Set<string>();
/** The field that filters the list, and its text before anything was typed into it. */
let searchField: { el: TextField; old: string } | undefined;

function shownTextFields(): TextField[] {
  const inputs = allInputs().filter((input) => input.type === "text" || input.type === "search");
  return inputs.filter((input) => !input.readOnly && !input.disabled && isRendered(input));
}

/** Returns the box around a control, which often displays the choice next to a bare input. */
function widgetOf(el: Element): Element {
  // Reuse the box found before opening, since it may have grown to hold the choice.
  if (beforeOpen.widget && contains(beforeOpen.widget, el)) return beforeOpen.widget;
  let widget = el;
  for (let level = 0; level < 4; level++) {
    const parent = parentOf(widget);
    if (!parent || isPageRoot(parent)) break;
    // The box is about one line high: at most 64 px, or half as high again as the control.
    const isTooTall = parent.clientHeight > Math.max(64, el.clientHeight * 1.5);
    if (isTooTall || parent.querySelectorAll("[role=combobox],select").length > 1) break;
    widget = parent;
  }
  return widget;
}

/** Returns the folded texts that a control displays, leaving out its list of options. */
function displayedTexts(el: Element, option?: Element): string[] {
  const texts = [isTextField(el) ? el.value : ""];
  const isList = (ancestor: Element): boolean =>
    ancestor === option || (!contains(ancestor, el) && ancestor.matches(LIST_OR_OPTION));
  eachText(widgetOf(el), (text, holder) => {
    if (!closest(holder, isList)) texts.push(text);
  });
  return texts.map(fold).filter((text) => text !== "");
}

/** Reports whether a text is in an option that floats over the page, and so belongs to the control that is open. */
function isInPopupOf(control: Element, holder: Element): boolean {
  const option = closest(holder, (el) => CHOICES.has(roleOf(el)));
  const list = closest(option, (el) => GROUPS.has(roleOf(el))) ?? option;
  const layer = closest(list, (el) => /absolute|fixed/.test(lookOf(el)?.position ?? ""));
  if (!layer || contains(layer, control)) return false;
  // A popup opens next to its control, unlike a fixed sidebar.
  const [popup, box] = [layer.getBoundingClientRect(), widgetOf(control).getBoundingClientRect()];
  const gap = Math.max(popup.top - box.bottom, box.top - popup.bottom);
  return popup.left < box.right && popup.right > box.left && gap < MAX_POPUP_GAP;
}

/**
 * Saves the page's state before a dropdown opens. `again` is set for a further option of a list that may still be open.
 */
export function beforeOpening(ref: number, again: boolean): void {
  const shown = again ? beforeOpen.shown : new Set<Element>();
  const { el } = resolve(ref);
  const isExpanded = el.getAttribute("aria-expanded") === "true";
  const noteShown = (_: string, holder: Element): void => {
    if (!isExpanded || !isInPopupOf(el, holder)) shown.add(holder);
  };
  if (!again) eachText(document.documentElement, noteShown);
  setActiveDropdown(el);
  if (!again) beforeOpen.widget = null;
  beforeOpen = {
    shown,
    fields: again ? beforeOpen.fields : new Set(shownTextFields()),
    display: displayedTexts(el),
    wasTyped: isTypedText(el),
    focus: focused(),
    widget: widgetOf(el),
  };
  offeredNames = new Set();
  searchField = undefined;
}

function optionsOf(el: Element): VisibleOption[] {
  return visibleOptions(el, beforeOpen.shown);
}

/** The result of looking for an option. */
export interface Offer {
  /** The option's ref, or 0 if it is not visible. */
  ref: number;
  chosen: boolean;
  /** The ref to click, if that is not the whole option. Otherwise 0. */
  part: number;
  /** How many options are visible. */
  count: number;
  /** Whether any of them has an option's role. Without one, a list may show only a message such as "Loading". */
  hasChoices: boolean;
  /** Whether any of them is a closed branch, which hides further options. */
  hasBranches: boolean;
  /** The text of the first options, by which the host notices that the list has changed. */
  sample: string;
}

function isChosen(option: Element): boolean {
  return option.getAttribute("aria-selected") === "true" || option.getAttribute("aria-checked") === "true";
}

/** Reports whether an option has a tick. Pressing it again would deselect it. */
function isTicked(option: Element): boolean {
  const row = treeRowOf(option) ?? option;
  const toggle = toggleIn(row);
  const hasTickedBox = toggle !== null && !roleOf(toggle).endsWith("radio") && checkedOf(toggle) === "true";
  return hasTickedBox || row.matches(".checked,[aria-checked=true]");
}

/** Returns the box around a control's text input, in which a multi-select shows its choices as chips. */
function chipBox(el: Element): Element | null {
  const input = el.matches(WIDGET_INPUT) ? el : el.querySelector(WIDGET_INPUT);
  return input?.checkVisibility({ visibilityProperty: true }) ? boxAround(input) : null;
}

/** Reports whether the control shows the label as a chip, rather than in its popup list. */
function holdsChip(control: Element, label: string): boolean {
  const box = chipBox(control);
  const isInPopup = (el: Element): boolean =>
    closest(el, (ancestor) => ancestor === box || lookOf(ancestor)?.position === "absolute") !== box;
  let found = false;
  eachText(box, (text, holder) => {
    found ||= fold(text) === fold(label) && !isInPopup(holder);
  });
  return found;
}

/** Returns the text that a dropdown displays as its value. A button's own name does not count as a value. */
function shownValue(item: Item): string {
  const { el, role, name } = item;
  if (isTextField(el)) return isTypedText(el) ? "" : el.value;
  if (GROUPS.has(role)) return "";
  const text = shownText(el, MAX_CHOICE_LENGTH);
  return role === "combobox" || el.matches("[aria-haspopup=listbox]") || fold(text) !== fold(name) ? text : "";
}

/** Reports whether the option is already chosen. In many widgets, choosing it again would deselect it. */
export function holdsChoice(ref: number, label: string): boolean {
  const el = elementOf(ref);
  const item = itemAt(el);
  const showsAsValue = item !== null && label.trim() !== "" && tidy(shownValue(item)) === tidy(label);
  return showsAsValue || holdsChip(el, label);
}

/**
 * Reports whether an option is chosen. In a combobox, aria-selected also marks the option that is merely highlighted,
 * so the control must have displayed the label too.
 */
function isChosenIn(control: Element, option: Element, label: string): boolean {
  if (isTicked(option)) return true;
  const wasShownAsChoice = beforeOpen.display.includes(fold(label)) && !beforeOpen.wasTyped;
  const isPlainList =
    GROUPS.has(roleOf(control)) || (!chipBox(control) && option.closest("[aria-multiselectable=true]") !== null);
  return isChosen(option) && (wasShownAsChoice || isPlainList);
}

/** Returns the visible options below the option `parent`, or all of them if `parent` is 0. */
export function optionsBelow(control: Element, parent: number): VisibleOption[] {
  const all = optionsOf(control);
  for (const option of all) offeredNames.add(labelOf(option));
  return parent === 0 ? all : optionsUnder(elementOf(parent), all);
}

/** Returns the ref of a visible element, or 0. */
export function refIfShown(el: Element | null): number {
  const item = el && itemAt(el);
  return item ? refOf(item) : 0;
}

/** Returns the ref of a tree row's checkbox or text, which may be all that listens. Returns 0 for other options. */
function partToClick(option: Element): number {
  const row = treeRowOf(option);
  return row ? refIfShown(checkboxOfRow(row)?.el ?? firstTextOf(row)?.el ?? null) : 0;
}

function isRealChoice({ item }: VisibleOption): boolean {
  return (CHOICES.has(item.role) || CELLS.has(item.role)) && !isDisabled(item.el);
}

/**
 * Looks for a label among the visible options, or among those below the option `parent` if that is not 0. Throws a
 * Refusal if several options match.
 */
export function findOption(ref: number, label: string, parent: number): Offer {
  const el = elementOf(ref);
  const options = optionsBelow(el, parent);
  const found = matchingOptions(options, label);
  if (found.length > 1) {
    const marks = found.slice(0, 8).map(({ item }) => shortMarkOf(item));
    const message = `${found.length} options match ${JSON.stringify(label)}: ${marks.join(" ")}`;
    throw new Refusal("AMBIGUOUS", message, "click the one that you mean");
  }
  const item = found[0]?.item;
  return {
    ref: item ? refOf(item) : 0,
    chosen: item !== undefined && isChosenIn(el, item.el, label),
    part: item ? partToClick(item.el) : 0,
    count: options.length,
    hasChoices: options.some(isRealChoice),
    hasBranches: options.some((option) => branchStateOf(option.item.el) === "closed"),
    sample: options.slice(0, MAX_SAMPLED).map(labelOf).join("|"),
  };
}

/** Returns how far below a list's top the last option is that has no large gap before it. */
function renderedExtent(list: Element, options: VisibleOption[]): number {
  const { top } = list.getBoundingClientRect();
  const offsets = options.map(({ item }) => item.el.getBoundingClientRect().top - top).sort((a, b) => a - b);
  let extent = 0;
  for (const offset of offsets) {
    // A virtual list may keep its focused option rendered, far from the others.
    if (offset - extent > list.clientHeight / 2) break;
    extent = Math.max(extent, offset);
  }
  return extent;
}

/**
 * Scrolls the open list to its top, or down to the last option that it has rendered and by at least 90% of its height.
 * Reports whether it moved. A virtual list renders only the options in view.
 */
export async function scrollOptions(ref: number, toTop: boolean): Promise<boolean> {
  const options = optionsOf(elementOf(ref));
  const first = options[0]?.item.el ?? null;
  const list = closest(first, (el) => !isPageRoot(el) && lookOf(el)?.scrolls);
  if (!list) return false;
  // An area that scrolls the control too is part of the page, and not the control's list.
  if (contains(list, elementOf(ref)) && list !== elementOf(ref)) return false;
  const before = list.scrollTop;
  const distance = Math.max(list.clientHeight * 0.9, renderedExtent(list, options));
  list.scrollTo({ top: toTop ? 0 : before + distance, behavior: "instant" });
  await nextFrame();
  return list.scrollTop !== before;
}

/** Returns the only text field that has appeared with the list, which not every page focuses. */
function fieldOfPopup(): TextField | undefined {
  const fields = shownTextFields().filter((field) => !beforeOpen.fields.has(field));
  return fields.length === 1 ? fields[0] : undefined;
}

/**
 * Selects the text in the field that filters the list, and reports whether there is such a field. It is the control
 * itself, a field inside it, or a field that appeared or got the focus when the list opened.
 */
export function enterSearch(ref: number): boolean {
  const holder = focused();
  const isRelated = holder && (contains(widgetOf(elementOf(ref)), holder) || holder !== beforeOpen.focus);
  const el = isRelated && isTextField(holder) && !holder.readOnly ? holder : fieldOfPopup();
  if (!el) return false;
  el.focus({ preventScroll: true });
  if (searchField?.el !== el) searchField = { el, old: el.value };
  el.select();
  guardKeys(() => [el]);
  return true;
}

/** Selects the text that was typed into the filter field, and returns the field's earlier text. */
export function leaveSearch(): string {
  searchField?.el.select();
  return searchField?.old ?? "";
}

/** Reports whether an option has an icon after its text. A cascading list may mark a branch only by such an arrow. */
export function mayBeUndeclaredBranch(option: Element): boolean {
  const isMarkedAsChosen = isChosen(option) && !roleOf(option).startsWith("menuitem");
  return branchStateOf(option) === "" && !isMarkedAsChosen && iconsOf(option).after.some(isShown);
}

/** Throws the refusal for a missing option, listing the options that were seen. */
export function refuseOption(ref: number, brief: string, label: string): never {
  const { code, message, hint } = noOption(brief, label, [...offeredNames].filter(Boolean));
  const branch = optionsOf(elementOf(ref))
    .slice(0, MAX_SAMPLED)
    .find(({ item }) => mayBeUndeclaredBranch(item.el));
  const isPath = / [>/] /.test(label);
  const path = branch && !isPath && JSON.stringify(`${labelOf(branch)} > ${label}`);
  if (path) throw new Refusal(code, message, `${hint}; for an option below one of them, give a path like ${path}`);
  const mayTakeNewValue = isTextField(elementOf(ref)) && !elementOf(ref).hasAttribute("readonly");
  throw new Refusal(code, message, mayTakeNewValue ? `${hint}; if it takes new values, fill it and press Enter` : hint);
}

/** Returns the choices that a dropdown shows in its box, if there are several. */
export function severalChoices(ref: number): string[] {
  const el = elementOf(ref);
  const item = el.isConnected ? itemAt(el) : null;
  const drawn = item && drawnValueOf(item);
  const choices = drawn?.value ? [...Map.groupBy(drawn.nodes, parentOf).values()].map(joinTexts) : [];
  return choices.length > 1 ? choices : [];
}

/** Reports whether a dropdown's list is still open. */
export function isOpen(ref: number): boolean {
  const el = elementOf(ref);
  if (!el.isConnected) return false;
  const expanded = el.getAttribute("aria-expanded");
  if (expanded) return expanded === "true";
  // Without aria-expanded, at least two of the options must be visible: a closed control may show the chosen option.
  return optionsOf(el).filter((option) => offeredNames.has(labelOf(option))).length > 1;
}

/** Removes the focus from the focused element. */
export function blur(): void {
  (focused() as HTMLElement | null)?.blur();
}

/**
 * Reports whether a clicked option is still on show and is evidently not chosen: it is an unchecked item of a menu, or
 * the click has only opened its submenu.
 */
export function staysUnchosen(option: number): boolean {
  const el = elementOf(option);
  return el.isConnected && isShown(el) && el.matches("[role^=menuitem]:is([aria-checked=false],[aria-expanded=true])");
}

/** Reports whether the control now displays an option other than `label`. */
function showsAnotherOption(display: string[], label: string): boolean {
  const isNewlyShown = (text: string): boolean => display.includes(text) && !beforeOpen.display.includes(text);
  return [...offeredNames]
    .map(fold)
    .some((other) => other !== "" && !hasWords(fold(label), other) && isNewlyShown(other));
}

/** Reports whether the label is displayed only as part of a longer option, as "Guinea" is in "Guinea-Bissau". */
function isPartOfAnotherOption(display: string, label: string): boolean {
  return [...offeredNames]
    .map(fold)
    .some((other) => other !== fold(label) && other.includes(fold(label)) && display.includes(other));
}

/**
 * Reports whether the control shows that the option has been chosen, or returns null if the control has gone. `typed`
 * says that the label was typed to filter the list.
 */
export function tookOption(ref: number, option: number, label: string, typed: boolean): boolean | null {
  const el = elementOf(ref);
  if (!el.isConnected || !isShown(widgetOf(el))) return null;
  const picked = elementOf(option);
  const open = picked.isConnected && isShown(picked);
  const hasCheckedInput = !treeRowOf(picked) && picked.matches(":has(:checked)");
  if (open && (isChosen(picked) || isTicked(picked) || hasCheckedInput)) return true;
  // The field may hold the label only because it was typed there.
  if (open && typed && isTextField(el) && rawValue(el) === label) return false;
  const display = displayedTexts(el, picked);
  if (display.includes(fold(label))) return true;
  if (showsAnotherOption(display, label) || beforeOpen.display.includes(fold(label))) return false;
  const now = display.join(" ");
  const before = beforeOpen.display.join(" ");
  // A control may abbreviate its choice, as in "+44" for "United Kingdom", or add words, as in "Sort by: Price".
  if (now !== before && now !== "" && !open) return true;
  if (hasWords(now, fold(label)) && !isPartOfAnotherOption(now, label)) return true;
  // Some controls show their choices as chips elsewhere on the page.
  let chip = false;
  eachText(document.documentElement, (text, holder) => {
    chip ||= fold(text) === fold(label) && !beforeOpen.shown.has(holder) && !contains(picked, holder);
  });
  return chip && !open;
}
