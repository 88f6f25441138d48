// Draws secrets as dots, so that no screenshot, PDF or video has them. This is the one place that styles the page.
// What a tool has entered is always drawn so. What the person or the page has entered is, while a picture is taken.

import { isShown } from "../dom/look";
import { beginPass } from "../dom/pass";
import { contains, focused, onRoot, parentOf, seenRoots } from "../dom/tree";
import { allInputs, dotted, isSecret, keepSecret } from "../semantics/secrecy";

const PROPERTY = "-webkit-text-security";
/** A shorter secret would also be found in ordinary text. */
const SHORTEST_SOUGHT = 6;

/** A secret field that has been typed in. A "show password" switch may put another element in its place. */
interface Filled {
  value: string;
  parent: Element | null;
  /** The fields that were shown beside it, which may hold the same text by chance. */
  neighbours: Set<Element>;
}

const filled = new Map<HTMLInputElement, Filled>();
const enteredByTool = new Set<HTMLElement>();
const storedSecrets = new Set<string>();
let wasGivenStoredSecret = false;
/** Text nodes that have been seen to show a stored secret. */
const echoes = new Set<Text>();
/** Whoever is taking pictures just now. */
const cameras = new Set<string>();

const observer = new MutationObserver((records) => {
  for (const record of records) {
    if (record.type === "characterData") findEchoes(record.target);
    for (const node of record.addedNodes) findEchoes(node);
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
  return [...storedSecrets].some((secret) => secret.length >= SHORTEST_SOUGHT && text?.includes(secret));
}

function findEchoes(node: Node): void {
  if (storedSecrets.size === 0 || !showsStoredSecret(node.textContent)) return;
  if (node instanceof Text) echoes.add(node);
  node.childNodes.forEach(findEchoes);
}

function standsInFor(input: HTMLInputElement, original: HTMLInputElement, was: Filled): boolean {
  if (input === original || was.value === "" || input.value !== was.value || was.neighbours.has(input)) return false;
  const isNamesake =
    (input.name !== "" && input.name === original.name) || (input.id !== "" && input.id === original.id);
  return isNamesake || (was.parent !== null && contains(was.parent, input));
}

function adoptStandIns(inputs: HTMLInputElement[]): void {
  for (const [original, was] of filled) {
    for (const input of inputs.filter((each) => standsInFor(each, original, was))) {
      keepSecret(input);
      if (enteredByTool.has(original)) enteredByTool.add(input);
    }
  }
}

function elementsToConceal(): Set<HTMLElement> {
  const inputs = allInputs();
  adoptStandIns(inputs);
  const isPictured = (input: HTMLInputElement): boolean => cameras.size > 0 && input.value !== "" && isSecret(input);
  const fields = inputs.filter((input) => isPictured(input) || showsStoredSecret(input.value));
  const holders = [...echoes].flatMap((text) => (showsStoredSecret(text.data) && text.parentElement) || []);
  const isReadable = (el: HTMLElement): boolean =>
    el.isConnected && !el.matches("input[type=password i],input[type=hidden i]");
  return new Set([...enteredByTool, ...fields, ...holders].filter(isReadable));
}

function redraw(): void {
  const wanted = elementsToConceal();
  for (const [el, pagesValue] of dotted) {
    if (wanted.has(el)) continue;
    el.style.setProperty(PROPERTY, pagesValue);
    if (el.getAttribute("style") === "") el.removeAttribute("style");
    dotted.delete(el);
  }
  for (const el of wanted) {
    if (!dotted.has(el)) dotted.set(el, el.style.getPropertyValue(PROPERTY));
    if (el.style.getPropertyPriority(PROPERTY) === "" || el.style.getPropertyValue(PROPERTY) !== "disc") {
      el.style.setProperty(PROPERTY, "disc", "important");
    }
  }
  observer.takeRecords();
}

function noteTyping(): void {
  const el = focused();
  if (!(el instanceof HTMLInputElement) || !isSecret(el)) return;
  if (!filled.has(el)) beginPass();
  const neighbours = filled.get(el)?.neighbours ?? new Set(allInputs().filter(isShown));
  filled.set(el, { value: el.value, parent: parentOf(el), neighbours });
  startObserving();
}

export function listenForSecrets(): void {
  addEventListener("input", noteTyping, true);
}

/** Keeps the browser from putting a stored secret back into a text field when the page is returned to. */
function keepFromHistory(): void {
  for (const el of dotted.keys()) if (el instanceof HTMLInputElement) el.setAttribute("autocomplete", "off");
}

/** Called before a tool enters a secret in some fields. `stored` is its text if it is a stored secret, or else "". */
export function concealEntry(fields: Element[], stored: string): void {
  for (const field of fields) {
    keepSecret(field);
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

/** Says that a camera takes pictures from now on. `sought` are the stored secrets that this site has been given. */
export function startCamera(name: string, sought: string[]): void {
  cameras.add(name);
  const fresh = sought.filter((secret) => !storedSecrets.has(secret));
  for (const secret of fresh) storedSecrets.add(secret);
  if (fresh.length > 0) for (const root of seenRoots()) root.childNodes.forEach(findEchoes);
  if (sought.length > 0 || allInputs().some(isSecret)) startObserving();
  redraw();
}

export function stopCamera(name: string): void {
  cameras.delete(name);
  redraw();
}

export function holdsStoredSecret(): boolean {
  return wasGivenStoredSecret;
}
