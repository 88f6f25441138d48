// Passes the browser's own prompts to the host, and the host's answers back. protocol.ts has the overview.

import { listenForAppLinks } from "./applinks";
import { tellHost } from "./host";
import { askToPrint, reportPrintShortcut } from "./print";
import { channel, NEW_RELAY, PICKED_FILES, TO_HOOKS, TO_RELAY } from "./protocol";
import type { Answer, HookMessage, PromptNotice, PromptRequest } from "./protocol";

/**
 * The host has this many timer ticks to confirm that it holds a prompt. It may have let go of the tab, and then the
 * person needs the browser's prompt. Ticks are counted, and not time, so that a busy page does not use up the wait.
 */
const CONFIRMATION_TICKS = 8;
const TICK = 250;

/** A request that comes within this many milliseconds of a paste, with no click between them, belongs to that paste. */
const PASTE_WINDOW = 2000;

interface HeldPrompt {
  notice: PromptNotice & { followsPaste?: boolean };
  deliver: (answer: Answer) => void;
  timer?: number;
}

const held = new Map<number, HeldPrompt>();
/** The relay's own prompts have negative ids, and those of the hooks positive ones. */
let lastOwnId = 0;
let pastedAt = -Infinity;

/** Reports a prompt, and leaves it to the browser unless the host confirms that it holds the prompt. */
function report(prompt: HeldPrompt): void {
  let ticks = 0;
  clearInterval(prompt.timer);
  prompt.timer = setInterval(() => {
    if (++ticks === CONFIRMATION_TICKS) answerPrompt(prompt.notice.id, "browser");
  }, TICK);
  held.set(prompt.notice.id, prompt);
  tellHost(prompt.notice);
}

function forget(id: number): void {
  clearInterval(held.get(id)?.timer);
  held.delete(id);
}

function tellHooks(id: number, answer: Answer): void {
  channel.dispatchEvent(new CustomEvent(TO_HOOKS, { detail: JSON.stringify({ id, answer }) }));
}

/** Applies the host's answer. "hold" only confirms that the host has the prompt. */
export function answerPrompt(id: number, answer: Answer | "hold"): void {
  const prompt = held.get(id);
  if (answer === "hold") {
    clearInterval(prompt?.timer);
    return;
  }
  forget(id);
  if (prompt) prompt.deliver(answer);
  // Otherwise the browser is showing the prompt, and must not be asked a second time.
  else if (answer === "dismiss") tellHooks(id, answer);
}

/** Returns an input through which the host gives a picker the files with these paths. */
export function pickerInput(paths: string[]): HTMLInputElement {
  const input = document.createElement("input");
  Object.assign(input, { type: "file", multiple: true, name: JSON.stringify(paths) });
  channel.dispatchEvent(new FocusEvent(PICKED_FILES, { relatedTarget: input }));
  return input;
}

/**
 * Reports whether the browser would refuse a picker. That is checked here, out of the page's reach, because a frame of
 * another origin could otherwise pose as a picker and get the files that are meant for the page around it.
 */
function isRefusedPicker(kind: string): boolean {
  if (!/^(?:open|save)-/.test(kind)) return false;
  try {
    return !navigator.userActivation.isActive || top?.origin !== origin;
  } catch {
    return true;
  }
}

function onHookMessage(event: Event): void {
  const message = JSON.parse((event as CustomEvent<string>).detail) as HookMessage;
  if (message.event === "print") {
    askToPrint();
  } else if (message.event === "open") {
    const { id, kind, details } = message;
    const followsPaste = performance.now() - pastedAt < PASTE_WINDOW;
    if (isRefusedPicker(kind)) tellHooks(id, "browser");
    else
      report({
        notice: { event: "open", id, kind, details, followsPaste },
        deliver: (answer) => tellHooks(id, answer),
      });
  } else {
    if (message.event === "close") forget(message.id);
    tellHost({ event: message.event === "close" ? "close" : "expect", id: message.id });
  }
}

/** Holds a prompt that needs no hook. `proceed` has the browser show it. */
function holdOwn(request: PromptRequest, proceed: () => void): void {
  const id = --lastOwnId;
  const deliver = (answer: Answer): void => {
    tellHost({ event: "close", id });
    if (answer === "browser") proceed();
  };
  report({ notice: { event: "open", id, ...request }, deliver });
}

/** Tells the host of each click and key. The host knows which of them it has not sent: those are the person's. */
function onInput(event: Event): void {
  if (!event.isTrusted) return;
  tellHost({ event: "input" });
  if (event.type === "pointerdown") pastedAt = -Infinity;
  for (const prompt of held.values()) report(prompt);
  if (event instanceof KeyboardEvent) reportPrintShortcut(event);
}

function onPaste(): void {
  pastedAt = performance.now();
}

export function listenForPrompts(): void {
  channel.dispatchEvent(new Event(NEW_RELAY));
  const replaced = new AbortController();
  const { signal } = replaced;
  channel.addEventListener(NEW_RELAY, () => replaced.abort());
  channel.addEventListener(TO_RELAY, onHookMessage, { signal });
  listenForAppLinks(holdOwn, signal);

  // document.open() drops the window's listeners, and replaces the document's children.
  const rewriting = new MutationObserver(listenForInput);
  function listenForInput(): void {
    for (const type of ["pointerdown", "keydown"]) {
      addEventListener(type, onInput, { capture: true, passive: true, signal });
    }
    addEventListener("paste", onPaste, { capture: true, passive: true, signal });
    rewriting.observe(document, { childList: true });
  }
  listenForInput();
  addEventListener("DOMContentLoaded", listenForInput);
}
