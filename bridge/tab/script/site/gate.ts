// Detects gates: CAPTCHAs and age checks, which only a person may pass. A page that merely mentions one has no gate. It
// takes a CAPTCHA widget, or a demand with little else around it.

import { isShown } from "../dom/look";
import { tidy } from "../dom/text";
import { closest, contains, findInside, frameOwners, isLarge, parentOf, seenRoots } from "../dom/tree";
import { resolve } from "../marks/resolve";
import { nameOf } from "../semantics/names";
import { roleOf } from "../semantics/roles";
import { isTextField } from "../semantics/values";
import { collectItems, shownText } from "../view/collect";
import {
  AGE_ANSWER,
  AGE_DEMAND,
  CAPTCHA_DEMAND,
  CHALLENGE_TITLE,
  CHALLENGE_URL,
  HUMAN_CLAIM,
  QUICK_FILTER,
  TRANSCRIBE_PROMPT,
} from "./gatewords";

const WIDGETS =
  ".g-recaptcha,.h-captcha,.cf-turnstile,.frc-captcha,.geetest_holder,.smart-captcha,#px-captcha,altcha-widget";
const RESPONSE_FIELDS = "[name$='captcha-response'],[name='cf-turnstile-response']";

const MAX_GATE_PAGE_ELEMENTS = 1500;
const MAX_DEMAND_LENGTH = 600;
const MAX_AGE_TEXT_LENGTH = 1500;
const MAX_FIELDS = 300;
const MAX_SEARCHED_ELEMENTS = 20_000;

/** Elements of these kinds are searched for a CAPTCHA's picture. */
const PICTURE = "img,canvas,svg";

interface Gate {
  kind: "captcha" | "age";
  /** The controls that pass the gate. */
  elements: Element[];
}

/** The controls of the gate that findGate last found. */
let gateElements: Element[] = [];

/** Reports whether a widget is shown, is at least 100 by 30 px, and has not been moved off the page's top or left. */
function isVisibleWidget(el: Element): boolean {
  const { width, height, bottom, right } = el.getBoundingClientRect();
  return width >= 100 && height >= 30 && bottom + scrollY > 0 && right + scrollX > 0 && isShown(el);
}

function isSolved(widget: Element): boolean {
  const around = widget.closest(`${WIDGETS},form`) ?? document;
  return [...around.querySelectorAll<HTMLInputElement>(RESPONSE_FIELDS)].some((answer) => answer.value !== "");
}

function isChallenge(frame: HTMLIFrameElement): boolean {
  const isInvisible = /size=invisible/.test(frame.src) && !/frame=challenge/.test(frame.src);
  if (isInvisible || frame.closest(".grecaptcha-badge")) return false;
  return CHALLENGE_URL.test(frame.src) || CHALLENGE_TITLE.test(frame.title);
}

/**
 * Returns the outermost of an element's three nearest ancestors that has at most 40 descendants, or else the element.
 */
function smallGroupAround(el: Element): Element {
  let group = el;
  for (let level = 0; level < 3; level++) {
    const parent = parentOf(group);
    if (!parent || parent.getElementsByTagName("*")[40]) break;
    group = parent;
  }
  return group;
}

/** Reports whether an input is a site's own CAPTCHA: an "I am human" checkbox, or a field for a picture's text. */
function isCustomCaptcha(input: HTMLInputElement): boolean {
  const label = (): string => nameOf(input, roleOf(input));
  if (input.type === "checkbox") {
    return !input.checked && HUMAN_CLAIM.test(label()) && [input, ...(input.labels ?? [])].some(isShown);
  }
  if (!isTextField(input) || input.type === "search" || input.value) return false;
  const group = smallGroupAround(input);
  if (!group.querySelector(PICTURE)) return false;
  if (!TRANSCRIBE_PROMPT.test(`${input.name} ${input.id} ${input.placeholder} ${label()}`)) return false;
  // A picture under 60 px wide is taken for an icon.
  const isWidePicture = (el: Element): boolean => el.matches(PICTURE) && el.getBoundingClientRect().width >= 60;
  return isShown(input) && findInside(group, 40, isWidePicture) !== null;
}

function firstByTag<K extends "iframe" | "input">(root: Document | ShadowRoot, tag: K): HTMLElementTagNameMap[K][] {
  const all = root instanceof Document ? root.getElementsByTagName(tag) : root.querySelectorAll(tag);
  return Array.prototype.slice.call(all, 0, MAX_FIELDS);
}

/** Returns the visible, unsolved CAPTCHA widgets. */
function findCaptchaWidgets(): Element[] {
  return seenRoots().flatMap((root) => {
    const frames = firstByTag(root, "iframe").filter(isChallenge);
    const containers = isLarge(MAX_SEARCHED_ELEMENTS) ? [] : [...root.querySelectorAll(WIDGETS)];
    const boxes = containers.filter((el) => !el.matches("button,input,[data-size=invisible]"));
    const unsolved = [...frames, ...boxes].filter((el) => isVisibleWidget(el) && !isSolved(el));
    return [...unsolved, ...firstByTag(root, "input").filter(isCustomCaptcha)];
  });
}

/** Returns the gate that the text of a dialog, or of a nearly empty page, amounts to. */
function gateIn(container: Element): Gate | null {
  // The quick filter cannot see into shadow roots.
  if (!QUICK_FILTER.test(container.textContent) && seenRoots().length === 1) return null;
  const text = shownText(container, MAX_AGE_TEXT_LENGTH);
  if (text.length > MAX_AGE_TEXT_LENGTH) return null;
  if (!CAPTCHA_DEMAND.test(text) && !AGE_DEMAND.test(text) && !/robot|human/i.test(text)) return null;

  const controls = collectItems(container).filter((item) => !item.holder);
  const nonLinks = controls.filter((item) => item.role !== "link");
  const claims = nonLinks.filter(
    ({ el, name }) => HUMAN_CLAIM.test(tidy(name)) && !el.matches(":checked,[aria-checked=true]"),
  );
  if (claims.length > 0) return { kind: "captcha", elements: claims.map((item) => item.el) };

  // A sign-up form may well ask for an age, and an article may quote a demand.
  const isForm = controls.some((item) => item.el.matches("[type=email],[type=password],textarea"));
  if (isForm || container.querySelector("article")) return null;
  if (CAPTCHA_DEMAND.test(text) && text.length <= MAX_DEMAND_LENGTH && !isSolved(container)) {
    return { kind: "captcha", elements: nonLinks.map((item) => item.el) };
  }
  const answers = AGE_DEMAND.test(text) ? controls.filter((item) => AGE_ANSWER.test(tidy(item.name))) : [];
  return answers.length > 0 ? { kind: "age", elements: answers.map((item) => item.el) } : null;
}

/** Looks for a gate on the page and in `floats`, the elements on top of it. Returns "captcha", "age" or "". */
export function findGate(floats: Element[]): string {
  gateElements = findCaptchaWidgets();
  if (gateElements.length > 0) return "captcha";
  const isSmallPage = document.body && !isLarge(MAX_GATE_PAGE_ELEMENTS);
  for (const container of isSmallPage ? [...floats, document.body] : floats) {
    const gate = gateIn(container);
    if (!gate) continue;
    gateElements = gate.elements;
    return gate.kind;
  }
  return "";
}

/** Reports whether a frame's element, or else a ref's, is part of the gate that findGate last found. */
export function isGated(ref: number, frame: string): boolean {
  const el = frame ? frameOwners.get(frame)?.deref() : resolve(ref).el;
  if (!el) return false;
  const isInLabelOf = (control: Element): boolean =>
    closest(el, (ancestor) => ancestor instanceof HTMLLabelElement && ancestor.control === control) !== null;
  return gateElements.some((part) => contains(part, el) || isInLabelOf(part));
}
