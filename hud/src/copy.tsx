// Copies text from the watched page to the person's own clipboard.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { call, explain, live } from "./host";
import { showError, showToast } from "./toast";
import { Modal } from "./widgets";

/** Sets the text of the mounted `CopyDialog`. */
let offerText: (text: string) => void = () => {};

/** Puts a text on the person's clipboard. If their browser refuses, the text is shown for them to copy. */
export async function copyText(text: string, message = "Copied."): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
    showToast(message);
  } catch {
    offerText(text);
  }
}

/** Copies the page's selected text, if there is any. */
export async function copySelection(): Promise<void> {
  try {
    const selected = await live.request("copy");
    if (selected) await copyText(selected);
  } catch (error) {
    showError(explain(error));
  }
}

/** Copies the page's selected text. Without any, it takes what a page's own button has copied in the agents' browser. */
export async function copySelectionOrClipboard(scope: string): Promise<void> {
  try {
    const selected = await live.request("copy");
    if (selected) return await copyText(selected);
    const { text } = await call<{ text?: string }>("clipboard", scope);
    if (text) await copyText(text, "Nothing is selected, so this is what was last copied in that browser.");
    else showToast("Select some text in the picture first. Secret fields cannot be copied.");
  } catch (error) {
    showError(explain(error));
  }
}

/** The dialog that shows a text which could not be copied. Render it once per page. */
export function CopyDialog(): VNode | null {
  const [text, setText] = useState("");
  offerText = setText;
  if (!text) return null;
  return (
    <Modal title="Copy this text" onClose={() => setText("")}>
      <textarea
        aria-label="The text"
        rows={8}
        readonly
        autofocus
        value={text}
        onFocus={(event) => event.currentTarget.select()}
      />
    </Modal>
  );
}
