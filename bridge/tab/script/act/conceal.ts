// Draws secrets as dots, so that they appear in no screenshot, PDF or video. This is the only code that styles the
// page. A secret that a tool entered is always hidden. A secret field that the person or the page filled is hidden only
// during a capture.

import { isShown } from "../dom/look";
import { beginPass } from "../dom/pass";
import { contains, focused, onRoot, parentOf, seenRoots } from "../dom/tree";
import { allInputs, isSecret, markAsSecret, maskedElements } from "../semantics/secrecy";

const PROPERTY = "-webkit-text-security";
/** Shorter secrets are not searched for in the page, since they would also match ordinary text. */
const MIN_SECRET_LENGTH = 6;

/** A secret field that has been typed into. A "show password" switch may replace it with another element. */
interface FilledField {
  value: string;
  parent: Element | null;
  /** The fields that were visible at the same time. They may hold the same text by chance, and are no replacements. */
  neighbours: Set<Element>;
}

const filled = new Map<HTMLInputElement, FilledField>();
const enteredByTool = new Set<HTMLElement>();
/** The secrets from the vault that this document has been told about. */
const storedSecrets = new Set<string>();
let wasGivenStoredSecret = false;
/** Text nodes that have been seen to show a stored secret. */
const secretTexts = new Set<Text>();
/** The names of the screenshots and recordings in progress. */
const captures = new Set<string>();

/** The elements that hideTexts has chosen. */
let hiddenForNow: (HTMLElement | SVGElement)[] = [];

const observer = new MutationObserver((records) => {
  for (const record of records) {
    if (record.type === "characterData") findSecretTexts(record.target);
    for (const node of record.addedNodes) findSecretTexts(node);
  }
  redraw();
});
let isObserving = false;

function startObserving(): void {
  if (isObserving) return;
  isObserving = true;
  const observe = (root: Node): void =>
    observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
  seenRoots().forEach(observe);
  onRoot(observe);
}

function showsStoredSecret(text: string | null): boolean {
  return [...storedSecrets].some((secret) => secret.length >= MIN_SECRET_LENGTH && text?.includes(secret));
}

function findSecretTexts(node: Node): void {
  if (storedSecrets.size === 0 || !showsStoredSecret(node.textContent)) return;
  if (node instanceof Text) secretTexts.add(node);
  node.childNodes.forEach(findSecretTexts);
}

function isReplacementFor(input: HTMLInputElement, original: HTMLInputElement, was: FilledField): boolean {
  if (input === original || was.value === "" || input.value !== was.value || was.neighbours.has(input)) return false;
  const hasSameName =
    (input.name !== "" && input.name === original.name) || (input.id !== "" && input.id === original.id);
  return hasSameName || (was.parent !== null && contains(was.parent, input));
}

/** Marks as secret the inputs that have replaced a secret field. */
function adoptReplacements(inputs: HTMLInputElement[]): void {
  for (const [original, was] of filled) {
    for (const input of inputs.filter((each) => isReplacementFor(each, original, was))) {
      markAsSecret(input);
      if (enteredByTool.has(original)) enteredByTool.add(input);
    }
  }
}

function elementsToConceal(): Set<HTMLElement | SVGElement> {
  const inputs = allInputs();
  adoptReplacements(inputs);
  const isCaptured = (input: HTMLInputElement): boolean => captures.size > 0 && input.value !== "" && isSecret(input);
  const fields = inputs.filter((input) => isCaptured(input) || showsStoredSecret(input.value));
  const holders = [...secretTexts].flatMap((text) => (showsStoredSecret(text.data) && text.parentElement) || []);
  const isReadable = (el: Element): boolean =>
    el.isConnected && !el.matches("input[type=password i],input[type=hidden i]");
  return new Set([...enteredByTool, ...fields, ...holders, ...hiddenForNow].filter(isReadable));
}

/** Applies the dots to the elements that need them, and restores the page's own style on the others. */
function redraw(): void {
  const wanted = elementsToConceal();
  for (const [el, originalValue] of maskedElements) {
    if (wanted.has(el)) continue;
    el.style.setProperty(PROPERTY, originalValue);
    if (el.getAttribute("style") === "") el.removeAttribute("style");
    maskedElements.delete(el);
  }
  for (const el of wanted) {
    if (!maskedElements.has(el)) maskedElements.set(el, el.style.getPropertyValue(PROPERTY));
    if (el.style.getPropertyPriority(PROPERTY) === "" || el.style.getPropertyValue(PROPERTY) !== "disc") {
      el.style.setProperty(PROPERTY, "disc", "important");
    }
  }
  // Discard the mutations made here, so that they do not cause another redraw.
  observer.takeRecords();
}

function noteTyping(): void {
  const el = focused();
  if (!(el instanceof HTMLInputElement) || !isSecret(el)) return;
  if (!filled.has(el)) beginPass();
  const siblingsAround = filled.get(el)?.neighbours ?? new Set(allInputs().filter(isShown));
  filled.set(el, { value: el.value, parent: parentOf(el), neighbours: siblingsAround });
  startObserving();
}

/** Starts tracking the secret fields that are typed into. */
export function listenForSecrets(): void {
  addEventListener("input", noteTyping, true);
}

/** Stops the browser from restoring the concealed inputs' values when the person goes back to this page. */
function keepFromHistory(): void {
  for (const el of maskedElements.keys()) {
    if (el instanceof HTMLInputElement) el.setAttribute("autocomplete", "off");
  }
}

/** Hides fields before a tool enters a secret in them. `stored` is the secret if it is from the vault, or else "". */
export function concealEntry(fields: Element[], stored: string): void {
  for (const field of fields) {
    markAsSecret(field);
    if (field instanceof HTMLElement) enteredByTool.add(field);
  }
  if (stored !== "") {
    storedSecrets.add(stored);
    wasGivenStoredSecret = true;
    addEventListener("beforeunload", keepFromHistory);
  }
  startObserving();
  redraw();
}

/**
 * Hides all secrets until stopCamera is called with the same name. `secrets` are the stored secrets that this site has
 * been given.
 */
export function startCamera(name: string, secrets: string[]): void {
  captures.add(name);
  const fresh = secrets.filter((secret) => !storedSecrets.has(secret));
  for (const secret of fresh) storedSecrets.add(secret);
  if (fresh.length > 0) {
    for (const root of seenRoots()) root.childNodes.forEach(findSecretTexts);
  }
  if (secrets.length > 0 || allInputs().some(isSecret)) startObserving();
  redraw();
}

/** Ends the capture that startCamera began with this name. */
export function stopCamera(name: string): void {
  captures.delete(name);
  redraw();
}

/** Returns the fields whose values a capture could show. */
function textFields(): (HTMLInputElement | HTMLTextAreaElement)[] {
  return [...allInputs(), ...seenRoots().flatMap((root) => [...root.querySelectorAll("textarea")])];
}

/** Returns the innermost elements under a root whose text has a given text, even if it is split over several nodes. */
function innermostWith(root: ParentNode, text: string): Element[] {
  return [...root.children]
    .filter((child) => child.textContent.includes(text))
    .flatMap((child) => {
      const inner = innermostWith(child, text);
      const ownText = [...child.childNodes].map((node) => (node instanceof Text ? node.data : "")).join("");
      return inner.length === 0 || ownText.includes(text) ? [child, ...inner] : inner;
    });
}

/** Draws as dots the elements that show one of the texts, and no longer those of the previous call. */
export function hideTexts(texts: string[]): void {
  const holders = texts.flatMap((text) => seenRoots().flatMap((root) => innermostWith(root, text)));
  const fields = textFields().filter((field) => texts.some((text) => field.value.includes(text)));
  hiddenForNow = [...holders, ...fields]
    .filter((el) => !el.matches("head *,script,style"))
    .filter((el) => el instanceof HTMLElement || el instanceof SVGElement);
  redraw();
}

/** Returns all the text that a capture could show, in which the host looks for secrets. */
export function writtenText(): string {
  const texts = seenRoots().flatMap((root) => [...root.children].map((child) => child.textContent));
  return [...texts, ...textFields().map((field) => field.value)].join("\n").toWellFormed();
}

/** Reports whether a secret from the vault has been entered in this document. */
export function holdsStoredSecret(): boolean {
  return wasGivenStoredSecret;
}
