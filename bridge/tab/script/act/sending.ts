// Lists the data that a press may submit. The person sees this list before confirming the press, and the confirmation
// holds only while the list stays the same.

import { queryAll } from "../dom/query";
import { tidy } from "../dom/text";
import { closest, parentOf } from "../dom/tree";
import { recentInputs } from "../marks/inputs";
import { elementOf } from "../marks/resolve";
import { itemAt } from "../semantics/items";
import { labelsOf } from "../semantics/names";
import { isSecret } from "../semantics/secrecy";
import { checkedState, rawValue } from "../semantics/values";

/** One entry of the list. Field in bridge/tab/act decodes it. */
interface Field {
  name: string;
  /** The value as the person sees it, or "" to hide the field. */
  shown: string;
  /** The value that must stay the same for a confirmation to hold. */
  exact: string;
}

const FIELDS = [
  "input:not([type=button],[type=submit],[type=reset],[type=image])",
  "textarea",
  "select",
  "[contenteditable]:not([contenteditable=false])",
  "[aria-checked]",
  "[role=combobox]:not(:has(input))",
].join();
const DIALOG = "dialog,[role=dialog],[role=alertdialog]";
const CURRENCY = String.raw`(?:\p{Sc}|\b(?:${Intl.supportedValuesOf("currency").join("|")})\b)`;
const NUMBER = String.raw`\d+(?:[.,'\u00a0\u202f]\d+)*`;
const AMOUNT = new RegExp(String.raw`${CURRENCY}[ \u00a0]?${NUMBER}|${NUMBER}[ \u00a0\u202f]?${CURRENCY}`, "gu");
const MASK = "••••••";
const MAX_HIDDEN_LENGTH = 80;
/** A value that changes this many times with no input in between is taken for a clock or a live price. */
const MIN_TICKS = 3;

const histories = new WeakMap<Element, { value: string; afterInput: unknown; ownChanges: number }>();

/** Records a value that only the page can set, and reports whether it changes too often to be confirmed. */
function keepsChanging(holder: Element, value: string): boolean {
  const afterInput = recentInputs().at(-1);
  const last = histories.get(holder);
  const isUntouched = last !== undefined && last.afterInput === afterInput;
  const ownChanges = isUntouched ? last.ownChanges + Number(last.value !== value) : 0;
  histories.set(holder, { value, afterInput, ownChanges });
  return ownChanges >= MIN_TICKS;
}

/**
 * Returns the Field for a value that only the page can set. A value that keeps changing is shown, but a confirmation
 * does not depend on it.
 */
function pageControlledField(holder: Element, name: string, value: string, shown: string): Field {
  return keepsChanging(holder, value)
    ? { name, shown: `${shown} (keeps changing)`, exact: "" }
    : { name, shown, exact: value };
}

function formOf(el: Element): Element | null {
  return (el as HTMLInputElement).form ?? closest(el, (ancestor) => ancestor.localName === "form");
}

function isHiddenInput(el: Element): el is HTMLInputElement {
  return el instanceof HTMLInputElement && el.type === "hidden";
}

function labelOf(el: Element): string {
  return itemAt(el)?.name || tidy(labelsOf(el)[0]?.textContent) || el.getAttribute("name") || el.id || "A field";
}

/** Describes a field, masking its value if the field is secret or is hidden and contains one of `secrets`. */
function describeField(el: Element, secrets: string[]): Field {
  if (isHiddenInput(el)) {
    const clipped = el.value.length > MAX_HIDDEN_LENGTH ? `${el.value.slice(0, MAX_HIDDEN_LENGTH)}…` : el.value;
    const shown = secrets.some((secret) => el.value.includes(secret)) ? MASK : clipped;
    return pageControlledField(el, `${el.name || el.id} (hidden)`, el.value, shown);
  }
  const name = labelOf(el);
  const checked = checkedState(el);
  if (checked) {
    const shown = checked === "false" ? "" : "ticked";
    return { name, shown, exact: `${checked} ${el.getAttribute("value")}` };
  }
  const files = el instanceof HTMLInputElement ? el.files : null;
  const value = files ? [...files].map((file) => file.name).join(", ") : rawValue(el);
  const exact = el instanceof HTMLSelectElement ? `${el.value} ${value}` : value;
  return { name, shown: value && isSecret(el) ? MASK : value, exact };
}

/**
 * Returns the amounts of money in a control's form or dialog, or else the nearest ones. A total is seldom in a field.
 */
function amountsAround(control: Element): Field[] {
  const start = formOf(control) ?? closest(control, (el) => el.matches(DIALOG)) ?? parentOf(control);
  for (let holder = start; holder; holder = parentOf(holder)) {
    const amounts = (holder as HTMLElement).innerText?.match(AMOUNT)?.join(" · ");
    if (amounts) return [pageControlledField(holder, "Amounts on the page", amounts, amounts)];
    if (holder.matches(DIALOG)) break;
  }
  return [];
}

/** Returns the URL that a form is submitted to. It is shown only if it is on another origin. */
function destinationOf(control: Element, form: Element): Field {
  const action = URL.parse(control.getAttribute("formaction") ?? form.getAttribute("action") ?? "", document.baseURI);
  const isElsewhere = action?.protocol.startsWith("http") && action.origin !== origin;
  return {
    name: "Sent to",
    shown: action && isElsewhere ? action.origin + action.pathname : "",
    exact: action?.href ?? "",
  };
}

/** Lists the document's fields for an input to a ref's element, or to no element if `ref` is 0. */
export function sending(ref: number): Field[] {
  const control = ref ? elementOf(ref) : null;
  const form = control && formOf(control);
  const all = queryAll(FIELDS);
  const secrets = all.filter(isSecret).map(rawValue).filter(Boolean);
  const fields = all.flatMap((el) => {
    const owner = formOf(el);
    const isInForm = form !== null && owner === form;
    if (isHiddenInput(el) && !isInForm) return [];
    const field = describeField(el, secrets);
    // A field that is invisible or in another form is not shown, but must still stay the same.
    const isInOtherForm = form !== null && owner !== null;
    const isUnrelated = !isInForm && (!el.checkVisibility() || isInOtherForm);
    return [isUnrelated ? { ...field, shown: "" } : field];
  });
  if (!control) return fields;
  const isPresent = control.isConnected && control.checkVisibility();
  // This entry is not shown. It ends the confirmation if the control is renamed or disappears.
  const self = { name: "", shown: "", exact: isPresent ? (itemAt(control)?.name ?? "") : "(gone)" };
  return [...amountsAround(control), ...fields, ...(form ? [destinationOf(control, form)] : []), self];
}
