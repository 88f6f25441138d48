// What is wrong in a form: a message beside each wrong field, or one for the whole form.

import { useState } from "preact/hooks";
import { CallError } from "./host";

export interface Mistakes {
  /** The messages, by the names of their fields. */
  byField: Record<string, string>;
  /** A message that belongs to no field, or "". */
  ofForm: string;
  /** Replaces all messages, and moves the focus to the first wrong field. */
  show: (form: HTMLFormElement, byField: Record<string, string>) => void;
  /** Shows the message of a failed call, beside the field that the host has named if there is one. */
  showRefusal: (form: HTMLFormElement, error: unknown, message: string) => void;
  /** Removes a field's message, and the form's. */
  clear: (name: string) => void;
}

export function useMistakes(): Mistakes {
  const [byField, setByField] = useState<Record<string, string>>({});
  const [ofForm, setOfForm] = useState("");
  const show: Mistakes["show"] = (form, found) => {
    setByField(found);
    setOfForm("");
    const [first = ""] = Object.keys(found);
    const control = form.elements.namedItem(first);
    if (control instanceof HTMLElement) control.focus();
  };
  const showRefusal: Mistakes["showRefusal"] = (form, error, message) => {
    const field = error instanceof CallError ? error.failure.field : undefined;
    // A message about a setting begins with its key in config.toml, which the form does not show.
    if (field) show(form, { [field]: message.replace(`${field} must`, "It must") });
    else setOfForm(`Not saved. ${message}`);
  };
  const clear: Mistakes["clear"] = (name) => {
    setByField((old) => ({ ...old, [name]: "" }));
    setOfForm("");
  };
  return { byField, ofForm, show, showRefusal, clear };
}
