// The toast: a short message that disappears by itself. A new message replaces the previous message.

import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";

const TOAST_MS = 7000;

interface Message {
  text: string;
  failed: boolean;
}

/** Sets the message of the mounted `Toast`. */
let setCurrentMessage: (message: Message) => void = () => {};

/** Shows a message in the toast. */
export function showToast(text: string): void {
  setCurrentMessage({ text, failed: false });
}

/** Shows a message in the toast, styled as an error. */
export function showError(text: string): void {
  setCurrentMessage({ text, failed: true });
}

/** The element in which messages appear. Render it once per page. */
export function Toast(): VNode {
  const [message, setMessage] = useState<Message>({ text: "", failed: false });
  setCurrentMessage = setMessage;
  useEffect(() => {
    if (!message.text) return undefined;
    const timer = setTimeout(() => setMessage({ text: "", failed: false }), TOAST_MS);
    return () => clearTimeout(timer);
  }, [message]);
  const className = message.failed ? "toast failed" : "toast";
  return <div role="status">{message.text && <p class={className}>{message.text}</p>}</div>;
}
