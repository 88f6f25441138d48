// Whether the page holds text that someone has entered, which would be lost if the browser ended.

import { focused } from "../dom/tree";
import { isTextField, rawValue, takesText } from "../semantics/values";

const MOST_KEPT = 1000;

/** The fields and editors that have been edited. */
const edited = new Set<Element>();

function noteEdit(event: Event): void {
  // An event from a closed shadow root names only its host, but the focus is on the field.
  const field = [event.composedPath()[0], focused()].find((el) => el instanceof Element && takesText(el));
  if (!(field instanceof Element)) return;
  if (edited.size >= MOST_KEPT) {
    for (const old of edited) if (!old.isConnected) edited.delete(old);
  }
  edited.add(field);
}

/** Editors that draw their own text cancel `beforeinput` or `paste`, and then no `input` follows. */
export function listenForEdits(): void {
  for (const type of ["beforeinput", "input", "paste"]) addEventListener(type, noteEdit, true);
}

/** Code editors take keys in an invisible field or an EditContext, and keep their text elsewhere. */
function keepsTextElsewhere(field: Element): boolean {
  if (!isTextField(field)) return Boolean((field as { editContext?: object }).editContext);
  if (!(field instanceof HTMLTextAreaElement) || !field.checkVisibility()) return false;
  const isTiny = (el: Element | null): boolean =>
    el instanceof HTMLElement && el.offsetWidth > 0 && el.offsetWidth < 10;
  return isTiny(field) || isTiny(field.parentElement) || !field.checkVisibility({ opacityProperty: true });
}

/** A page that has sent a field's text empties the field, removes it, or gives way to another page. */
export function hasUnsentText(): boolean {
  return [...edited].some((field) => field.isConnected && (rawValue(field).trim() !== "" || keepsTextElsewhere(field)));
}
