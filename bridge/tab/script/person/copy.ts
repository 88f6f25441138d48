// Reads the text that the person has selected, for the HUD to put on their own clipboard.

import { clipboardEvent } from "../act/entering";
import { focused, isFrame } from "../dom/tree";
import { isSecret } from "../semantics/secrecy";

/**
 * Returns what a copy would take from this document, which is "" in a secret field. It returns null if the focus is in
 * one of the document's frames.
 */
export function selectedText(): string | null {
  const holder = focused();
  if (holder && isFrame(holder)) return null;
  if (!document.hasFocus() || (holder && isSecret(holder))) return "";
  // An editor or a terminal draws its own selection, and gives the text only to a copy event.
  const data = new DataTransfer();
  clipboardEvent("copy", data);
  return data.getData("text/plain") || String(getSelection() ?? "");
}
