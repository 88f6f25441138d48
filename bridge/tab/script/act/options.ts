// Choosing options, in a select or in a dropdown that the page draws.

import { isShown, lookOf } from "../dom/look";
import { Refusal } from "../dom/refusal";
import { clip, fold, hasWords, tidy } from "../dom/text";
import { closest, contains, focused, isPageRoot, parentOf, referenced } from "../dom/tree";
import { isTypedText, noteChoosing } from "../marks/inputs";
import { briefOf, refOf } from "../marks/refs";
import { elementOf, resolve } from "../marks/resolve";
import { type Item, itemAt } from "../semantics/items";
import { CHOICES, roleOf } from "../semantics/roles";
import { isTextField, rawValue, type TextField } from "../semantics/values";
import { boxAround, KEYED_BY_INPUT } from "../semantics/widget";
import { collectItems, eachText, shownText } from "../view/collect";
import { nextFrame } from "./activity";
import { announce } from "./fields";
import { guardKeys } from "./guard";

const MOST_NAMED = 25;
const LONGEST_CHOICE = 300;

function listed(labels: string[]): string {
  const more = labels.length > MOST_NAMED ? ` and ${labels.length - MOST_NAMED} more` : "";
  return (
    labels
      .slice(0, MOST_NAMED)
      .map((label) => JSON.stringify(clip(label, 60)))
      .join(", ") + more
  );
}

function noOption(brief: string, label: string, labels: string[]): Refusal {
  const near = labels.filter(
    (each) => fold(each).includes(fold(label)) || fold(each).startsWith(fold(label).slice(0, 3)),
  );
  const hint =
    labels.length === 0
      ? "click it and see what it offers"
      : `choose one of ${listed(labels.length > MOST_NAMED && near.length > 0 ? near : labels)}`;
  return new Refusal("NO_OPTION", `${brief} has no option ${JSON.stringify(label)}`, hint);
}

/** The first test that anything passes decides. A part of a label never does: Niger is not Nigeria. */
function firstMatching<T>(candidates: T[], ...tests: ((candidate: T) => boolean)[]): T[] {
  return tests.map((test) => candidates.filter(test)).find((found) => found.length > 0) ?? [];
}

/** Returns the labels that the select should then show, and whether it had just those options chosen before. */
export function chooseNative(ref: number, labels: string[], dryRun: boolean): { shown: string; held: boolean } {
  const item = resolve(ref);
  const select = item.el as HTMLSelectElement;
  const options = [...select.options].filter((option) => !option.hidden);
  if (labels.length > 1 && !select.multiple)
    throw new Refusal("BAD_REQUEST", `${briefOf(item)} takes one option`, "give one");
  const chosen = labels.map((label) => {
    const found = firstMatching(
      options,
      (o) => tidy(o.label) === tidy(label),
      (o) => fold(o.label) === fold(label),
      (o) => o.value === label,
    );
    const [option] = found;
    if (!option)
      throw noOption(
        briefOf(item),
        label,
        options.map((each) => tidy(each.label)),
      );
    if (found.some((other) => other.value !== option.value)) {
      throw new Refusal(
        "AMBIGUOUS",
        `${briefOf(item)} has ${found.length} options ${JSON.stringify(label)}`,
        `choose by value: ${listed(found.map((each) => each.value))}`,
      );
    }
    if (option.matches(":disabled"))
      throw new Refusal("DISABLED", `the option ${JSON.stringify(label)} is disabled`, "choose another");
    return option;
  });
  const held = [...select.options].every((option) => option.selected === chosen.includes(option));
  if (!dryRun) {
    select.focus({ preventScroll: true });
    for (const option of select.multiple ? select.options : chosen) option.selected = chosen.includes(option);
    announce(select);
  }
  const shown = options.filter((option) => chosen.includes(option)).map((option) => tidy(option.label));
  return { shown: shown.join(", "), held };
}

/** How things stood before a dropdown was opened, so that its options can be told from the same words elsewhere. */
let closed = {
  shown: new Set<Element>(),
  display: [] as string[],
  wasTyped: false,
  focus: null as Element | null,
  widget: null as Element | null,
};
let offered = new Set<string>();

/** The control's box, which often shows the choice beside a bare input. */
function widgetOf(el: Element): Element {
  // It may have grown since, to hold the choice.
  if (closed.widget && contains(closed.widget, el)) return closed.widget;
  let widget = el;
  for (let above = parentOf(el), level = 0; above && level < 4; above = parentOf(above), level++) {
    if (
      isPageRoot(above) ||
      above.clientHeight > Math.max(64, el.clientHeight * 1.5) ||
      above.querySelectorAll("[role=combobox],select").length > 1
    )
      break;
    widget = above;
  }
  return widget;
}

/** The texts that the control shows of its choice, without its list. */
function displayOf(el: Element, option?: Element): string[] {
  const parts = [isTextField(el) ? el.value : ""];
  const inList = (inner: Element): boolean =>
    closest(
      inner,
      (above) =>
        above === option || (!contains(above, el) && above.matches("[role=listbox],[role=menu],[role=option]")),
    ) !== null;
  eachText(widgetOf(el), (text, inner) => inList(inner) || parts.push(text));
  return parts.map(fold).filter((part) => part !== "");
}

/** `again` is for a further option of the same list, which may still be open. */
export function beforeOpening(ref: number, again: boolean): void {
  const shown = again ? closed.shown : new Set<Element>();
  if (!again) eachText(document.documentElement, (_, el) => shown.add(el));
  const { el } = resolve(ref);
  noteChoosing(el);
  if (!again) closed.widget = null;
  closed = { shown, display: displayOf(el), wasTyped: isTypedText(el), focus: focused(), widget: widgetOf(el) };
  offered = new Set();
}

/** The options on show: those in the control's own list, or else whatever has appeared since it was closed. */
function optionsOf(el: Element): { item: Item; texts: string[] }[] {
  const lists = [el, ...referenced(el, "aria-controls"), ...referenced(el, "aria-owns")];
  const byElement = new Map(collectItems().map((item) => [item.el, item]));
  const [own, appeared] = [new Map<Element, string[]>(), new Map<Element, string[]>()];
  eachText(document.documentElement, (text, holder) => {
    const owner = closest(holder, (above) => byElement.has(above));
    const item = owner && byElement.get(owner);
    const option = item && item.el !== el && (!item.holder || item.caption) ? item.el : holder;
    const belongs = item && CHOICES.has(item.role) && lists.some((list) => list !== option && contains(list, option));
    const group = belongs ? own : closed.shown.has(holder) ? null : appeared;
    group?.set(option, [...(group.get(option) ?? []), tidy(text)]);
  });
  return [...(own.size > 0 ? own : appeared)].flatMap(([option, texts]) => {
    const item = byElement.get(option) ?? itemAt(option);
    return item ? [{ item, texts }] : [];
  });
}

export interface Offer {
  /** The option's ref, or 0 if it is not on show. */
  ref: number;
  chosen: boolean;
  /** How many options are on show. */
  count: number;
}

function isChosen(option: Element): boolean {
  return option.getAttribute("aria-selected") === "true" || option.getAttribute("aria-checked") === "true";
}

/** Pressing such an option again would take it out. */
function isTicked(option: Element): boolean {
  return option.matches(".checked,[aria-checked=true],:has([type=checkbox]:checked)");
}

/** The box in which a control that is typed into shows its choices. */
function chipBox(el: Element): Element | null {
  const input = el.matches(KEYED_BY_INPUT) ? el : el.querySelector(KEYED_BY_INPUT);
  return input?.checkVisibility({ visibilityProperty: true }) ? boxAround(input) : null;
}

/** Whether the control shows the label as one of its choices, rather than in a list that hangs from it. */
function holdsChip(control: Element, label: string): boolean {
  const box = chipBox(control);
  const hangs = (el: Element): boolean =>
    closest(el, (above) => above === box || lookOf(above)?.position === "absolute") !== box;
  let held = false;
  eachText(box, (text, holder) => (held ||= fold(text) === fold(label) && !hangs(holder)));
  return held;
}

/** Returns the text that a dropdown shows as its value. A button's own name is no value. */
function shownValue(item: Item): string {
  const { el, role, name } = item;
  if (isTextField(el)) return isTypedText(el) ? "" : el.value;
  if (role === "listbox") return "";
  const text = shownText(el, LONGEST_CHOICE);
  return role === "combobox" || el.matches("[aria-haspopup=listbox]") || fold(text) !== fold(name) ? text : "";
}

/** Whether the control already has the option chosen. Choosing it again would take it out in many widgets. */
export function holdsChoice(ref: number, label: string): boolean {
  const el = elementOf(ref);
  const item = itemAt(el);
  return (item !== null && label.trim() !== "" && tidy(shownValue(item)) === tidy(label)) || holdsChip(el, label);
}

/** In a combobox aria-selected also marks the option that is merely highlighted, so there it is not enough. */
function isChosenIn(control: Element, option: Element, label: string): boolean {
  if (isTicked(option)) return true;
  const wasShownAsChoice = closed.display.includes(fold(label)) && !closed.wasTyped;
  const isPlainList =
    roleOf(control) === "listbox" || (!chipBox(control) && option.closest("[aria-multiselectable=true]") !== null);
  return isChosen(option) && (wasShownAsChoice || isPlainList);
}

export function findOption(ref: number, label: string): Offer {
  const el = elementOf(ref);
  const options = optionsOf(el);
  for (const { item } of options) offered.add(item.name);
  const found = firstMatching(
    options,
    ({ item }) => item.name === tidy(label),
    ({ item, texts }) => fold(item.name) === fold(label) || fold(texts.join(" ")) === fold(label),
    // An option may add a description below or beside its label, but a highlighted part of a label is no label.
    ({ item, texts }) =>
      fold(texts[0] ?? "") === fold(label) &&
      hasWords(fold(item.name), fold(label)) &&
      !item.el.querySelector("mark,b,strong,em"),
  );
  if (found.length > 1) {
    throw new Refusal(
      "AMBIGUOUS",
      `${found.length} options match ${JSON.stringify(label)}: ${found
        .slice(0, 8)
        .map(({ item }) => briefOf(item))
        .join(" ")}`,
      "click the one that you mean",
    );
  }
  const item = found[0]?.item;
  const chosen = item !== undefined && isChosenIn(el, item.el, label);
  return { ref: item ? refOf(item) : 0, chosen, count: options.length };
}

/** Scrolls the open list a screenful on, or to its top, for lists that render only what shows. Says whether it moved. */
export async function scrollOptions(ref: number, toTop: boolean): Promise<boolean> {
  const first = optionsOf(elementOf(ref))[0]?.item.el ?? null;
  const list = closest(first, (el) => !isPageRoot(el) && lookOf(el)?.scrolls);
  if (!list || (first && contains(list, elementOf(ref)) && list !== elementOf(ref))) return false;
  const before = list.scrollTop;
  list.scrollTo({ top: toTop ? 0 : before + list.clientHeight * 0.9, behavior: "instant" });
  await nextFrame();
  return list.scrollTop !== before;
}

let searchField: { el: TextField; old: string } | undefined;

/** Selects the text of the field that filters the list: the control itself, one inside it, or one that opened with the list. */
export function enterSearch(ref: number): boolean {
  const [control, el] = [elementOf(ref), focused()];
  if (!el || !isTextField(el) || el.readOnly || (!contains(widgetOf(control), el) && el === closed.focus)) return false;
  searchField = { el, old: el.value };
  el.select();
  guardKeys(() => [el]);
  return true;
}

/** Selects what was typed to search, and returns what the field held before. */
export function leaveSearch(): string {
  searchField?.el.select();
  return searchField?.old ?? "";
}

export function refuseOption(brief: string, label: string): never {
  throw noOption(brief, label, [...offered].filter(Boolean));
}

export function isOpen(ref: number): boolean {
  const el = elementOf(ref);
  const stated = el.getAttribute("aria-expanded");
  return (
    el.isConnected &&
    (stated ? stated === "true" : optionsOf(el).filter(({ item }) => offered.has(item.name)).length > 1)
  );
}

export function blur(): void {
  (focused() as HTMLElement | null)?.blur();
}

/** Whether the control has come to show one of the other options that were on offer. */
function showsAnotherOption(display: string[], label: string): boolean {
  const isNewlyShown = (text: string): boolean => display.includes(text) && !closed.display.includes(text);
  return [...offered].map(fold).some((other) => other !== "" && !hasWords(fold(label), other) && isNewlyShown(other));
}

/** "Guinea-Bissau" does not show that "Guinea" has been chosen. */
function isPartOfAnotherOption(display: string, label: string): boolean {
  return [...offered]
    .map(fold)
    .some((other) => other !== fold(label) && other.includes(fold(label)) && display.includes(other));
}

/** Whether the control shows that the option has been taken. Null if it has gone. */
export function tookOption(ref: number, option: number, label: string, typed: boolean): boolean | null {
  const el = elementOf(ref);
  if (!el.isConnected || !isShown(widgetOf(el))) return null;
  const picked = elementOf(option);
  const open = picked.isConnected && isShown(picked);
  if (open && (isChosen(picked) || picked.matches(".checked,:has(:checked)"))) return true;
  // The label may only be what was typed to find it.
  if (open && typed && isTextField(el) && rawValue(el) === label) return false;
  const display = displayOf(el, picked);
  if (display.includes(fold(label))) return true;
  if (showsAnotherOption(display, label) || closed.display.includes(fold(label))) return false;
  const [now, before] = [display.join(" "), closed.display.join(" ")];
  // A control may show its choice in short, as "+44" for "United Kingdom", or with other words, as in "Sort by: Price".
  if (now !== before && now !== "" && !open) return true;
  if (hasWords(now, fold(label)) && !isPartOfAnotherOption(now, label)) return true;
  // Some show their choices as chips beside the control.
  let chip = false;
  eachText(document.documentElement, (text, holder) => {
    chip ||= fold(text) === fold(label) && !closed.shown.has(holder) && !contains(picked, holder);
  });
  return chip && !open;
}
