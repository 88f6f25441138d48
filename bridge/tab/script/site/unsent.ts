// Detects text that someone has entered and not yet sent, which would be lost if the browser closed.

import { focused } from "../dom/tree";
import { isTextField, rawValue, takesText } from "../semantics/values";

const PRUNE_THRESHOLD = 1000;

/** The fields and editors that have been edited. */
const edited = new Set<Element>();

function noteEdit(event: Event): void {
  // An event from a closed shadow root names only its host, but the focus is on the field.
  const field = [event.composedPath()[0], focused()].find((el) => el instanceof Element && takesText(el));
  if (!(field instanceof Element)) return;
  if (edited.size >= PRUNE_THRESHOLD) {
    for (const old of edited) {
      if (!old.isConnected) edited.delete(old);
    }
  }
  edited.add(field);
}

/**
 * Starts tracking edited fields. Editors that draw their own text cancel `beforeinput` or `paste`, so that no `input`
 * follows.
 */
export function listenForEdits(): void {
  for (const type of ["beforeinput", "input", "paste"]) addEventListener(type, noteEdit, true);
}

/**
 * Reports whether a field only takes keys for a code editor: it has an EditContext, or is a textarea that is
 * transparent, under 10 px wide or in a parent that narrow.
 */
function keepsTextElsewhere(field: Element): boolean {
  if (!isTextField(field)) return Boolean((field as { editContext?: object }).editContext);
  if (!(field instanceof HTMLTextAreaElement) || !field.checkVisibility()) return false;
  const isTiny = (el: Element | null): boolean =>
    el instanceof HTMLElement && el.offsetWidth > 0 && el.offsetWidth < 10;
  return isTiny(field) || isTiny(field.parentElement) || !field.checkVisibility({ opacityProperty: true });
}

/**
 * Reports whether an edited field still holds text. A page that has sent the text empties the field, removes it, or
 * navigates away. An edited code editor always counts, since its text cannot be read from its field.
 */
export function hasUnsentText(): boolean {
  return [...edited].some((field) => field.isConnected && (rawValue(field).trim() !== "" || keepsTextElsewhere(field)));
}
