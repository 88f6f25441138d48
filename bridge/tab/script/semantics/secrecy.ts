// Decides which fields hold a secret: a password, a card's details or a one-time code.

import { onRoot, seenRoots } from "../dom/tree";

/** A field stays secret once it has been, so that a "show password" switch does not put its value in the view. */
const secrets = new WeakSet<Element>();

/** The autofill tokens that only secret fields have. See https://html.spec.whatwg.org/#autofill-field. */
const SECRET_TOKEN = /(?:^|\s)(?:current-password|one-time-code|cc-[a-z-]+)(?:\s|$)/i;
const NEW_PASSWORD_TOKEN = /(?:^|\s)new-password(?:\s|$)/i;
const PASSWORD_WORD =
  /pass|pwd?\b|secret|kennwort|contrase|senha|wachtwoord|hasło|пароль|密码|密碼|パスワード|비밀번호/i;

/** Makes an element count as secret from now on. */
export function markAsSecret(el: Element): void {
  secrets.add(el);
}

/**
 * Reports whether a text input is for a new password. Pages put "new-password" on ordinary fields to keep autofill out,
 * so the field's name or label must mention a password too.
 */
function asksForNewPassword(input: HTMLInputElement): boolean {
  if (!NEW_PASSWORD_TOKEN.test(input.getAttribute("autocomplete") ?? "")) return false;
  if (input.matches("[role=combobox],[aria-autocomplete],[list]")) return false;
  const labels = [...(input.labels ?? [])].map((label) => label.textContent);
  const words = [input.name, input.id, input.placeholder, input.getAttribute("aria-label"), ...labels];
  return PASSWORD_WORD.test(words.join(" "));
}

function isDrawnAsDots(el: Element): boolean {
  return /^(?:disc|circle|square)$/.test(getComputedStyle(el).getPropertyValue("-webkit-text-security"));
}

/** Reports whether a field's value must be left out of everything that the caller sees. */
export function isSecret(el: Element): boolean {
  if (el instanceof HTMLInputElement && !secrets.has(el)) {
    const isDeclared = el.type === "password" || SECRET_TOKEN.test(el.getAttribute("autocomplete") ?? "");
    if (isDeclared || asksForNewPassword(el) || (!maskedElements.has(el) && isDrawnAsDots(el))) secrets.add(el);
  }
  return secrets.has(el);
}

/** The elements that Gateway itself draws as dots (see act/conceal.ts), each with the page's original inline value. */
export const maskedElements = new Map<HTMLElement | SVGElement, string>();

/** Returns the <input> elements of the document and of the known shadow roots. */
export function allInputs(): HTMLInputElement[] {
  return seenRoots().flatMap((root) => [...root.querySelectorAll("input")]);
}

/** Marks as secret the password fields that are switched to plain text before any reading has seen them. */
export function watchPasswordSwitches(): void {
  const observer = new MutationObserver((records) => {
    for (const { target, oldValue } of records) {
      if (target instanceof HTMLInputElement && oldValue?.toLowerCase() === "password") secrets.add(target);
    }
  });
  const observe = (root: Node): void =>
    observer.observe(root, { subtree: true, attributeFilter: ["type"], attributeOldValue: true });
  observe(document);
  onRoot(observe);
}
