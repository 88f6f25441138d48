// Web storage and the clipboard. Items cross as JSON text, which keeps half of a surrogate pair as it is.

import { Refusal } from "../dom/refusal";

type Area = "local" | "session";

function storageOf(area: Area): Storage {
  try {
    return area === "local" ? localStorage : sessionStorage;
  } catch {
    throw new Refusal("NOT_SUPPORTED", "this page has no web storage", "open a page of the site first");
  }
}

export function readStorage(area: Area): string {
  const storage = storageOf(area);
  // An item may be called "length" or "getItem", which Object.keys would leave out.
  const names = Array.from({ length: storage.length }, (_, i) => storage.key(i) ?? "").sort();
  return JSON.stringify(names.map((name) => ({ name, value: storage.getItem(name) })));
}

export function writeStorage(area: Area, items: string): void {
  const storage = storageOf(area);
  for (const { name, value } of JSON.parse(items) as { name: string; value: string | null }[]) {
    try {
      if (value === null) storage.removeItem(name);
      else storage.setItem(name, value);
    } catch {
      throw new Refusal(
        "VALUE_MISMATCH",
        `the storage of ${origin} has no room for ${JSON.stringify(name)}`,
        "clear some of it first",
      );
    }
  }
}

/** Removes one item, or for "" all, and says how many went. */
export function clearStorage(area: Area, name: string): number {
  const storage = storageOf(area);
  const before = storage.length;
  if (name) storage.removeItem(name);
  else storage.clear();
  return before - storage.length;
}

/** Only for a page of the host's own, which it has given leave. */
export async function clipboard(text: string | null): Promise<string> {
  if (text !== null) await navigator.clipboard.writeText(text);
  return navigator.clipboard.readText();
}
