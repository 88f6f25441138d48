// Chooses options in a custom dropdown, which is one that the page draws. The host calls beforeOpening, opens the list,
// calls findOption, clicks the option, and checks the result with tookOption. select.ts handles a native <select>.

import { isShown, lookOf } from "../dom/look";
import { Refusal } from "../dom/refusal";
import { fold, hasWords, tidy } from "../dom/text";
import { closest, contains, focused, isPageRoot, parentOf, referenced } from "../dom/tree";
import { isTypedText, setActiveDropdown } from "../marks/inputs";
import { refOf, shortMarkOf } from "../marks/refs";
import { elementOf, resolve } from "../marks/resolve";
import { type Item, itemAt } from "../semantics/items";
import { CHOICES, roleOf } from "../semantics/roles";
import { isTextField, rawValue, type TextField } from "../semantics/values";
import { boxAround, WIDGET_INPUT } from "../semantics/widget";
import { collectItems, eachText, shownText } from "../view/collect";
import { guardKeys } from "./guard";
import { firstMatching, noOption } from "./select";
import { nextFrame } from "./timers";

const MAX_CHOICE_LENGTH = 300;

/** The page's state before a dropdown was opened, which tells its options from the same words elsewhere. */
interface ClosedState {
  /** The elements that showed text. */
  shown: Set<Element>;
  /** The texts that the control displayed, and whether its text had been typed rather than chosen. */
  display: string[];
  wasTyped: boolean;
  focus: Element | null;
  widget: Element | null;
}

let beforeOpen: ClosedState = { shown: new Set(), display: [], wasTyped: false, focus: null, widget: null };
/** The names of all options seen since the dropdown was opened. */
let offeredNames = new Set<string>();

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
    ancestor === option || (!contains(ancestor, el) && ancestor.matches("[role=listbox],[role=menu],[role=option]"));
  eachText(widgetOf(el), (text, holder) => {
    if (!closest(holder, isList)) texts.push(text);
  });
  return texts.map(fold).filter((text) => text !== "");
}

/**
 * Saves the page's state before a dropdown opens. `again` is set for a further option of a list that may still be open.
 */
export function beforeOpening(ref: number, again: boolean): void {
  const shown = again ? beforeOpen.shown : new Set<Element>();
  if (!again) eachText(document.documentElement, (_, el) => shown.add(el));
  const { el } = resolve(ref);
  setActiveDropdown(el);
  if (!again) beforeOpen.widget = null;
  beforeOpen = {
    shown,
    display: displayedTexts(el),
    wasTyped: isTypedText(el),
    focus: focused(),
    widget: widgetOf(el),
  };
  offeredNames = new Set();
}

interface VisibleOption {
  item: Item;
  /** The option's pieces of text, such as a label and a description. */
  texts: string[];
}

/**
 * Returns the visible options: those in the control's own list, or else everything that has appeared since it opened.
 */
function optionsOf(el: Element): VisibleOption[] {
  const lists = [el, ...referenced(el, "aria-controls"), ...referenced(el, "aria-owns")];
  const byElement = new Map(collectItems().map((item) => [item.el, item]));
  const own = new Map<Element, string[]>();
  const appeared = new Map<Element, string[]>();
  eachText(document.documentElement, (text, holder) => {
    const owner = closest(holder, (ancestor) => byElement.has(ancestor));
    const item = owner && byElement.get(owner);
    const itemIsOption = item && item.el !== el && (!item.holder || item.caption);
    const option = itemIsOption ? item.el : holder;
    const isInOwnList =
      item && CHOICES.has(item.role) && lists.some((list) => list !== option && contains(list, option));
    if (!isInOwnList && beforeOpen.shown.has(holder)) return;
    const group = isInOwnList ? own : appeared;
    group.set(option, [...(group.get(option) ?? []), tidy(text)]);
  });
  return [...(own.size > 0 ? own : appeared)].flatMap(([option, texts]) => {
    const item = byElement.get(option) ?? itemAt(option);
    return item ? [{ item, texts }] : [];
  });
}

/** The result of looking for an option. */
export interface Offer {
  /** The option's ref, or 0 if it is not visible. */
  ref: number;
  chosen: boolean;
  /** How many options are visible. */
  count: number;
}

function isChosen(option: Element): boolean {
  return option.getAttribute("aria-selected") === "true" || option.getAttribute("aria-checked") === "true";
}

/** Reports whether an option has a tick. Pressing it again would deselect it. */
function isTicked(option: Element): boolean {
  return option.matches(".checked,[aria-checked=true],:has([type=checkbox]:checked)");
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
  if (role === "listbox") return "";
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
    roleOf(control) === "listbox" || (!chipBox(control) && option.closest("[aria-multiselectable=true]") !== null);
  return isChosen(option) && (wasShownAsChoice || isPlainList);
}

/**
 * Reports whether an option's first piece of text is the label, as when a description follows. An option with bold or
 * highlighted text does not count, since its first piece may be only the matching part of a longer label.
 */
function hasLabelFirst({ item, texts }: VisibleOption, label: string): boolean {
  const startsWithLabel = fold(texts[0] ?? "") === fold(label) && hasWords(fold(item.name), fold(label));
  return startsWithLabel && !item.el.querySelector("mark,b,strong,em");
}

/** Looks for a label among the visible options. Throws a Refusal if several options match. */
export function findOption(ref: number, label: string): Offer {
  const el = elementOf(ref);
  const options = optionsOf(el);
  for (const { item } of options) offeredNames.add(item.name);
  const found = firstMatching(
    options,
    ({ item }) => item.name === tidy(label),
    ({ item, texts }) => fold(item.name) === fold(label) || fold(texts.join(" ")) === fold(label),
    (option) => hasLabelFirst(option, label),
  );
  if (found.length > 1) {
    const marks = found.slice(0, 8).map(({ item }) => shortMarkOf(item));
    const message = `${found.length} options match ${JSON.stringify(label)}: ${marks.join(" ")}`;
    throw new Refusal("AMBIGUOUS", message, "click the one that you mean");
  }
  const item = found[0]?.item;
  const chosen = item !== undefined && isChosenIn(el, item.el, label);
  return { ref: item ? refOf(item) : 0, chosen, count: options.length };
}

/**
 * Scrolls the open list down by 90% of its height, or to its top, and reports whether it moved. A virtual list renders
 * only the options in view.
 */
export async function scrollOptions(ref: number, toTop: boolean): Promise<boolean> {
  const first = optionsOf(elementOf(ref))[0]?.item.el ?? null;
  const list = closest(first, (el) => !isPageRoot(el) && lookOf(el)?.scrolls);
  if (!list) return false;
  // An area that scrolls the control too is part of the page, and not the control's list.
  if (contains(list, elementOf(ref)) && list !== elementOf(ref)) return false;
  const before = list.scrollTop;
  list.scrollTo({ top: toTop ? 0 : before + list.clientHeight * 0.9, behavior: "instant" });
  await nextFrame();
  return list.scrollTop !== before;
}

let searchField: { el: TextField; old: string } | undefined;

/**
 * Selects the text in the field that filters the list, and reports whether there is such a field. It is the control
 * itself, a field inside it, or a field that got the focus when the list opened.
 */
export function enterSearch(ref: number): boolean {
  const control = elementOf(ref);
  const el = focused();
  if (!el || !isTextField(el) || el.readOnly) return false;
  const isUnrelated = !contains(widgetOf(control), el) && el === beforeOpen.focus;
  if (isUnrelated) return false;
  searchField = { el, old: el.value };
  el.select();
  guardKeys(() => [el]);
  return true;
}

/** Selects the text that was typed into the filter field, and returns the field's earlier text. */
export function leaveSearch(): string {
  searchField?.el.select();
  return searchField?.old ?? "";
}

/** Throws the refusal for a missing option, listing the options that were seen. */
export function refuseOption(brief: string, label: string): never {
  throw noOption(brief, label, [...offeredNames].filter(Boolean));
}

/** Reports whether a dropdown's list is still open. */
export function isOpen(ref: number): boolean {
  const el = elementOf(ref);
  if (!el.isConnected) return false;
  const expanded = el.getAttribute("aria-expanded");
  if (expanded) return expanded === "true";
  // Without aria-expanded, at least two of the options must be visible: a closed control may show the chosen option.
  return optionsOf(el).filter(({ item }) => offeredNames.has(item.name)).length > 1;
}

/** Removes the focus from the focused element. */
export function blur(): void {
  (focused() as HTMLElement | null)?.blur();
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
  if (open && (isChosen(picked) || picked.matches(".checked,:has(:checked)"))) return true;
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
