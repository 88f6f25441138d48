// Chooses among controls whose names fit an action's target equally well. Each preference rests on something that the
// page declares or that the last steps did. Where there is no such evidence, all of the controls stay.

import { lookOf } from "../dom/look";
import { fold } from "../dom/text";
import { closest, contains, parentOf, referenced } from "../dom/tree";
import { latestInput } from "../marks/inputs";
import { roleRowAt } from "../record/detect";
import type { Item } from "../semantics/items";
import { labelsOf } from "../semantics/names";
import { namesOf } from "../semantics/naming";
import { isDraggable, isDropZone } from "../semantics/pointing";
import { CONTROLS, FIELDS } from "../semantics/roles";
import { isDisabled } from "../semantics/states";
import { popupAround } from "./layers";
import { isRenderedAgain, latestStep, revealerOf, type Step } from "./revealed";

/** The actions that enter a value. */
const ENTRIES = new Set(["fill", "type", "select"]);
/** Comparing each control with each other is worth it only for a few. */
const MAX_COMPARED = 60;
/** The parts of one widget are at most this many levels below the element that holds them all. */
const MAX_WIDGET_DEPTH = 3;

type Preference = (items: Item[], verb: string) => Item[];

/** Returns the items that pass a test, or all of them if none does. */
function preferring(items: Item[], test: (item: Item) => unknown): Item[] {
  const passed = items.filter(test);
  return passed.length > 0 ? passed : items;
}

/** Returns an element and its ancestors, up to but without the first that also holds `other`. */
function branchApartFrom(el: Element, other: Element): Element[] {
  const branch: Element[] = [];
  for (let at: Element | null = el; at && !contains(at, other); at = parentOf(at)) branch.push(at);
  return branch;
}

function tagsOf(branch: Element[]): string {
  return branch.map((el) => el.localName).join();
}

function labelElementsOf(el: Element): Element[] {
  return [...labelsOf(el), ...referenced(el, "aria-labelledby")].filter((label) => label !== el);
}

/** Reports whether the page links two elements: they share a label or a popup, or one controls the other. */
function areLinked(a: Element, b: Element): boolean {
  const linksOf = (el: Element): Element[] => [
    el,
    ...labelElementsOf(el),
    ...referenced(el, "aria-controls"),
    ...referenced(el, "aria-owns"),
  ];
  const own = linksOf(a);
  return linksOf(b).some((el) => own.includes(el));
}

function areSideBySide(a: Element, b: Element): boolean {
  return Math.max(branchApartFrom(a, b).length, branchApartFrom(b, a).length) <= MAX_WIDGET_DEPTH;
}

/** Reports whether an item is only another part of the control `main`: its label, its wrapper, its list or button. */
function isPartOf(item: Item, main: Item, verb: string): boolean {
  if (item.role === main.role || !CONTROLS.has(main.role)) return false;
  if (labelElementsOf(main.el).some((label) => contains(label, item.el)) && !CONTROLS.has(item.role)) return true;
  if (contains(item.el, main.el)) return fold(item.name) === fold(main.name) && verb !== "drag" && verb !== "drop";
  if (contains(main.el, item.el)) return !CONTROLS.has(item.role) || FIELDS.has(main.role);
  if (!FIELDS.has(main.role)) return false;
  if (FIELDS.has(item.role) && main.role !== "combobox") return false;
  return (
    areLinked(item.el, main.el) || (verb === "select" && !FIELDS.has(item.role) && areSideBySide(item.el, main.el))
  );
}

const mainParts: Preference = (items, verb) =>
  preferring(items, (item) => !items.some((main) => isPartOf(item, main, verb)));

/** Returns what pressing a control does, if its markup says so in full, and otherwise "". */
function effectOf({ el }: Item): string {
  if (el instanceof HTMLAnchorElement) {
    const [page, fragment = ""] = el.href.split("#");
    // A link that stays on its page is a button for a script, unless its fragment is a route.
    const leaves = page !== location.href.split("#")[0] || /^[/!]./.test(fragment);
    const isToOwnPage = !fragment && /^(?:\/|https?:)[^#]*$/.test(el.getAttribute("href") ?? "");
    const isPlain = /^(?:https?|file):/.test(el.href) && (leaves || isToOwnPage);
    return isPlain ? [el.href, el.getAttribute("onclick"), el.getAttribute("data-method")].join(" ") : "";
  }
  // A long form may have the same named submit button at its top and its bottom.
  const isButton = el instanceof HTMLButtonElement || el instanceof HTMLInputElement;
  if (!isButton || el.type !== "submit" || !el.form || !el.name || roleRowAt(el)) return "";
  return [[...document.forms].indexOf(el.form), el.outerHTML].join(" ");
}

function haveSameEffect(a: Item, b: Item): boolean {
  if (!effectOf(a) || effectOf(a) !== effectOf(b)) return false;
  // The links of a list's rows may share an address, and tell a script by their data which row is meant.
  const dataOf = ({ el }: Item): string => JSON.stringify({ ...(el as HTMLElement).dataset });
  const areInLikeRows = tagsOf(branchApartFrom(a.el, b.el)) === tagsOf(branchApartFrom(b.el, a.el));
  return !areInLikeRows || dataOf(a) === dataOf(b);
}

const oneOfEachEffect: Preference = (items, verb) => {
  const [first] = items;
  const isOneTarget = verb === "click" && first && items.every((item) => haveSameEffect(first, item));
  return isOneTarget ? [first] : items;
};

/** Prefers the controls in a popup that the last step has opened or worked in. */
const inActivePopup: Preference = (items) => {
  const step = latestStep();
  const opened = (item: Item): boolean => popupAround(item.el) !== null && isRevealedBy(step, item);
  if (items.some(opened)) return items.filter(opened);
  return preferring(items, ({ el }) => step?.path.some((each) => each === popupAround(el)));
};

function isRevealedBy(step: Step | undefined, { el }: Item): boolean {
  return step !== undefined && revealerOf(el) === step && !isRenderedAgain(el);
}

/**
 * Reports whether a revealed control is just one more row's copy of the older ones. It is not if `step` pressed
 * something in that same row, as with the Save that a row's Edit reveals.
 */
function isCopyInNewRow({ el }: Item, older: Item[], step: Step): boolean {
  const row = roleRowAt(el);
  const alike = older.filter((other) => {
    const own = branchApartFrom(el, other.el);
    const others = branchApartFrom(other.el, el);
    if (row && own.includes(row)) return !step.path.includes(row) && roleRowAt(other.el)?.localName === row.localName;
    const isOwnPart = own.some((each) => step.path.includes(each) || isControlledBy(step, each));
    return !isOwnPart && tagsOf(own) === tagsOf(others) && own.at(-1)?.classList[0] === others.at(-1)?.classList[0];
  });
  // Two plain boxes that look alike are no list if the second was there all along, and has only been shown.
  return alike.length > 1 || (alike.length === 1 && (row !== null || !step.hidden.has(el)));
}

function isControlledBy(step: Step, el: Element): boolean {
  return step.path.some((pressed) => referenced(pressed, "aria-controls").includes(el));
}

/** Prefers the controls that the last step revealed, or else those that appeared together with its target. */
const revealed: Preference = (items, verb) => {
  // What a drag has just made is no likelier to be dragged next than the palette's item that it was made from.
  if (verb === "drag") return items;
  for (const step of [latestStep(), latestStep()?.targetRevealedBy]) {
    const fresh = items.filter((item) => isRevealedBy(step, item));
    if (!step || fresh.length === 0) continue;
    const older = items.filter((item) => !fresh.includes(item));
    // A new row is there to be filled in. Nothing says that it is the one to delete, open or tick.
    const isDoubtful = !ENTRIES.has(verb) && fresh.some((item) => isCopyInNewRow(item, older, step));
    return isDoubtful ? items : fresh;
  }
  return items;
};

export function formOf(el: Element): Element | null {
  return (el as HTMLInputElement).form ?? closest(el, (each) => each.matches("form,[role=form],[role=search]"));
}

/** Prefers the other controls of the form that the last step has edited. */
const inEditedForm: Preference = (items) => {
  const input = latestInput();
  const form = input?.kind === "edit" && latestStep()?.path[0] === input.target ? formOf(input.target) : null;
  if (!form || items.some(({ el }) => el === input?.target)) return items;
  return preferring(items, ({ el }) => formOf(el) === form);
};

/** Prefers the kind of control that the action is made for. */
const madeForAction: Preference = (items, verb) => {
  switch (verb) {
    case "upload": {
      const takers = preferring(items, ({ el, role }) => isDropZone(el) || role === "button");
      return preferring(takers, ({ el }) => el.matches("input[type=file]"));
    }
    case "drag":
      return preferring(items, ({ el }) => [lookOf(el)].some((look) => look && isDraggable(look)));
    case "drop":
      return preferring(items, ({ el }) => isDropZone(el));
    case "click": {
      // A search box and its button often have one name.
      const hasButtonBeside = ({ el }: Item): boolean =>
        items.some((other) => other.role === "button" && areSideBySide(el, other.el));
      const isCaption = ({ el, role }: Item): boolean =>
        !CONTROLS.has(role) && el.matches("h1,h2,h3,h4,h5,h6,legend,img");
      const hasControl = items.some((item) => CONTROLS.has(item.role));
      return preferring(items, (item) =>
        FIELDS.has(item.role) ? !hasButtonBeside(item) : !hasControl || !isCaption(item),
      );
    }
    default:
      return ENTRIES.has(verb)
        ? preferring(items, ({ el }) => verb === "select" || !el.hasAttribute("readonly"))
        : items;
  }
};

const enabled: Preference = (items) => preferring(items, ({ el }) => !isDisabled(el));

/** In order of strength. A disabled control in the open dialog is still the one that is meant. */
const PREFERENCES = [mainParts, inActivePopup, revealed, inEditedForm, madeForAction, enabled];

/** Returns the items whose name is `name` to the letter, if there are any, and otherwise all of them. */
export function literalMatches(items: Item[], name: string): Item[] {
  return preferring(items, (item) => namesOf(item).some((own) => fold(own) === fold(name)));
}

/** Leaves out the native lists that lack an option, unless all do. Other lists may not have drawn their options yet. */
export function withOption(items: Item[], option = ""): Item[] {
  const isWanted = ({ label, value }: HTMLOptionElement): boolean => fold(label) === fold(option) || value === option;
  return preferring(items, ({ el }) => !option || !(el instanceof HTMLSelectElement) || [...el.options].some(isWanted));
}

/** Returns the one item that an action on `name` means, or else the items that the caller must choose among. */
export function preferred(items: Item[], name: string, verb: string): Item[] {
  let best = items;
  for (const preference of PREFERENCES) {
    const isTooSlow = best.length > MAX_COMPARED && (preference === mainParts || preference === madeForAction);
    if (best.length > 1 && !isTooSlow) best = preference(best, verb);
  }
  best = literalMatches(best, name);
  if (best.length > 1) best = oneOfEachEffect(best, verb);
  // The caller's nth counts among the literal matches, so a list must have all of those.
  const all = literalMatches(items, name);
  return best.length > 1 && best.every((item) => all.includes(item)) ? all : best;
}
