// Reads and writes web storage and the clipboard. Items travel as JSON text, which preserves lone surrogates.

import { Refusal } from "../dom/refusal";

type Area = "local" | "session";

function storageOf(area: Area): Storage {
  try {
    return area === "local" ? localStorage : sessionStorage;
  } catch {
    throw new Refusal("NOT_SUPPORTED", "this page has no web storage", "open a page of the site first");
  }
}

/** Returns all items, sorted by name, as a JSON array of {name, value}. */
export function readStorage(area: Area): string {
  const storage = storageOf(area);
  // An item may be called "length" or "getItem", which Object.keys would leave out.
  const names = Array.from({ length: storage.length }, (_, i) => storage.key(i) ?? "").sort();
  return JSON.stringify(names.map((name) => ({ name, value: storage.getItem(name) })));
}

/** Sets items from a JSON array of {name, value}. A null value removes the item. */
export function writeStorage(area: Area, items: string): void {
  const storage = storageOf(area);
  for (const { name, value } of JSON.parse(items) as { name: string; value: string | null }[]) {
    try {
      if (value === null) storage.removeItem(name);
      else storage.setItem(name, value);
    } catch {
      const message = `the storage of ${origin} has no room for ${JSON.stringify(name)}`;
      throw new Refusal("VALUE_MISMATCH", message, "clear some of it first");
    }
  }
}

/** Removes one item, or all items if `name` is "". Returns how many were removed. */
export function clearStorage(area: Area, name: string): number {
  const storage = storageOf(area);
  const before = storage.length;
  if (name) storage.removeItem(name);
  else storage.clear();
  return before - storage.length;
}

/**
 * Writes `text` to the clipboard unless it is null, and returns the clipboard's text. It works only in the host's own
 * page, which has been granted the permission.
 */
export async function clipboard(text: string | null): Promise<string> {
  if (text !== null) await navigator.clipboard.writeText(text);
  return navigator.clipboard.readText();
}
