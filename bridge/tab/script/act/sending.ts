// What a press may send. The person is shown this before they confirm it.

import { queryAll } from "../dom/query";
import { tidy } from "../dom/text";
import { closest, parentOf } from "../dom/tree";
import { recentInputs } from "../marks/inputs";
import { elementOf } from "../marks/resolve";
import { itemAt } from "../semantics/items";
import { labelsOf } from "../semantics/names";
import { isSecret } from "../semantics/secrecy";
import { checkedState, rawValue } from "../semantics/values";

/** See Field in bridge/tab/act/scene.go. */
interface Field {
  name: string;
  /** What the person is shown, or "" to leave the field out. */
  shown: string;
  /** What must stay the same for a confirmation to hold. */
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
const LONGEST_HIDDEN = 80;
/** A value that the page has changed this often with no input between is a clock or a ticker. */
const MOST_OWN_CHANGES = 3;

const histories = new WeakMap<Element, { value: string; afterInput: unknown; ownChanges: number }>();

/** Records a value that only the page can set, and reports whether it keeps changing, so that none could be confirmed. */
function keepsChanging(holder: Element, value: string): boolean {
  const afterInput = recentInputs().at(-1);
  const last = histories.get(holder);
  const isUntouched = last !== undefined && last.afterInput === afterInput;
  const ownChanges = isUntouched ? last.ownChanges + Number(last.value !== value) : 0;
  histories.set(holder, { value, afterInput, ownChanges });
  return ownChanges >= MOST_OWN_CHANGES;
}

function pagesOwnField(holder: Element, name: string, value: string, shown: string): Field {
  return keepsChanging(holder, value)
    ? { name, shown: `${shown} (keeps changing)`, exact: "" }
    : { name, shown, exact: value };
}

function formOf(el: Element): Element | null {
  return (el as HTMLInputElement).form ?? closest(el, (above) => above.localName === "form");
}

function isHiddenInput(el: Element): el is HTMLInputElement {
  return el instanceof HTMLInputElement && el.type === "hidden";
}

function labelOf(el: Element): string {
  return itemAt(el)?.name || tidy(labelsOf(el)[0]?.textContent) || el.getAttribute("name") || el.id || "A field";
}

function describeField(el: Element, secrets: string[]): Field {
  if (isHiddenInput(el)) {
    const clipped = el.value.length > LONGEST_HIDDEN ? `${el.value.slice(0, LONGEST_HIDDEN)}…` : el.value;
    const shown = secrets.some((secret) => el.value.includes(secret)) ? MASK : clipped;
    return pagesOwnField(el, `${el.name || el.id} (hidden)`, el.value, shown);
  }
  const name = labelOf(el);
  const checked = checkedState(el);
  if (checked)
    return { name, shown: checked === "false" ? "" : "ticked", exact: `${checked} ${el.getAttribute("value")}` };
  const files = el instanceof HTMLInputElement ? el.files : null;
  const value = files ? [...files].map((file) => file.name).join(", ") : rawValue(el);
  const exact = el instanceof HTMLSelectElement ? `${el.value} ${value}` : value;
  return { name, shown: value && isSecret(el) ? MASK : value, exact };
}

/** The sums of money in a control's form or dialog, or else the nearest around it. A total is seldom in a field. */
function amountsAround(control: Element): Field[] {
  const start = formOf(control) ?? closest(control, (el) => el.matches(DIALOG)) ?? parentOf(control);
  for (let holder = start; holder; holder = parentOf(holder)) {
    const amounts = (holder as HTMLElement).innerText?.match(AMOUNT)?.join(" · ");
    if (amounts) return [pagesOwnField(holder, "Amounts on the page", amounts, amounts)];
    if (holder.matches(DIALOG)) break;
  }
  return [];
}

function destinationOf(control: Element, form: Element): Field {
  const action = URL.parse(control.getAttribute("formaction") ?? form.getAttribute("action") ?? "", document.baseURI);
  const isElsewhere = action?.protocol.startsWith("http") && action.origin !== origin;
  return {
    name: "Sent to",
    shown: action && isElsewhere ? action.origin + action.pathname : "",
    exact: action?.href ?? "",
  };
}

/** Describes the document's fields, for input to an element, or to no element if ref is 0. */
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
    const isBystander = !isInForm && (!el.checkVisibility() || (form !== null && owner !== null));
    return [isBystander ? { ...field, shown: "" } : field];
  });
  if (!control) return fields;
  const isThere = control.isConnected && control.checkVisibility();
  const self = { name: "", shown: "", exact: isThere ? (itemAt(control)?.name ?? "") : "(gone)" };
  return [...amountsAround(control), ...fields, ...(form ? [destinationOf(control, form)] : []), self];
}
