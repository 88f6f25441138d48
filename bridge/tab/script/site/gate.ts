// Walls that only a person may pass. A page that merely speaks of one has none: it takes a widget, or a demand with little else around it.

import { isShown } from "../dom/look";
import { tidy } from "../dom/text";
import { closest, contains, findInside, frameOwners, isLarge, parentOf, seenRoots } from "../dom/tree";
import { resolve } from "../marks/resolve";
import { nameOf } from "../semantics/names";
import { roleOf } from "../semantics/roles";
import { isTextField } from "../semantics/values";
import { collectItems, shownText } from "../view/collect";

const CHALLENGE_URL =
  /\/recaptcha\/(?:api2|enterprise)\/(?:anchor|bframe)|^[^/]*\/\/[^/]*(?:captcha|challenges\.cloudflare\.com|arkoselabs|geetest|awswaf)|\/(?:re|h)?captcha(?:[/?.#]|$)/i;
const CHALLENGE_TITLE =
  /^(?:re|h)?captcha(?: (?:challenge|widget|verification).*)?$|^widget containing |^(?:human )?verification challenge$/i;
const WIDGETS =
  ".g-recaptcha,.h-captcha,.cf-turnstile,.frc-captcha,.geetest_holder,.smart-captcha,#px-captcha,altcha-widget";
const ANSWERS = "[name$='captcha-response'],[name='cf-turnstile-response']";
const HUMAN =
  /^(?:i(?:['’]m| am) (?:not a (?:ro)?bot|(?:a )?human)|(?:click to )?(?:verify|confirm|prove) (?:that )?(?:you|i)(?: are| am|['’]re|['’]m) (?:(?:a )?human|not a (?:ro)?bot)|ich bin kein roboter|je ne suis pas un robot|no soy un robot|não sou um robô|я не робот|我不是机器人|私はロボットではありません)\W*$/i;
const TRANSCRIBE =
  /(?:enter|type)\b.{0,30}\b(?:characters|letters|text|code|words|digits|numbers)\b.{0,30}\b(?:image|picture|see|shown|above|below)|captcha|验证码|画像認証/i;
const DEMAND =
  /(?:verify|verifying|confirm|prove|make sure) (?:that )?you(?: are|['’]re) (?:(?:a )?human|not a (?:ro)?bot)|are you (?:a )?(?:human|robot)\?|checking (?:if the site connection is secure|your browser before)|press (?:&|and) hold.{0,40}(?:human|bot)|(?:select|click) (?:all|each) (?:the )?(?:images?|squares?|pictures?) (?:with|containing|that)|(?:slide|drag).{0,30}(?:complete the puzzle|to verify)|unusual traffic from your|(?:complete|solve) the (?:security check|captcha)/i;
const YEARS = String.raw`(?:1[689]|2[015])\b`;
const AGE = new RegExp(
  [
    String.raw`(?:are you|you(?: must| have to| need to) be|(?:confirm|certify|verify|affirm)\w* (?:that )?(?:you are|you['’]re|i am)) (?:over |at least |aged |older than |the age of )*(?:${YEARS}|of (?:legal|age)|old enough|an adult)`,
    String.raw`(?:verify|confirm) your age|age (?:verification|check|gate)|legal (?:drinking|smoking) age|(?:date|year) of birth to (?:enter|continue|view|access)`,
    String.raw`(?:bist du|sind sie) (?:schon |bereits |mindestens |über )*(?:${YEARS}|volljährig)|avez-vous (?:plus de |au moins )?(?:${YEARS}|l['’]âge légal)|(?:eres|es usted) mayor de|(?:tem mais de|hai (?:almeno|più di)) ${YEARS}|(?:18|20)歳以上ですか|年齢(?:確認|認証)|年满18`,
  ].join("|"),
  "i",
);
const AGE_ANSWER =
  /^(?:(?:yes|enter|i am|i['’]m|i agree|agree|confirm|verify|continue|proceed|submit|over|view page|ja|oui|sim)\b|s[íì](?![a-z])|\d\d|はい|是|我已)/i;
/** Cheap enough to try on all of a page's text, in which blocks run together. */
const HINT =
  /human|robot| bot|captcha|checking |(?:select|click) (?:all|each)|puzzle|to verify|unusual traffic|security check| age|age (?:veri|check|gate)|(?<!\d)(?:1[689]|2[015])(?!\d)|adult|old enough|of birth|volljährig|âge|mayor de|歳|年齢|年满/i;
const [LARGEST_WALL, LONGEST_DEMAND, LONGEST_AGE_TEXT, MOST_FIELDS, LARGEST_SEARCHED] = [1500, 600, 1500, 300, 20_000];

/** The elements of the gate that was last found. */
let parts: Element[] = [];

function hasSize(el: Element): boolean {
  const { width, height, bottom, right } = el.getBoundingClientRect();
  return width >= 100 && height >= 30 && bottom + scrollY > 0 && right + scrollX > 0 && isShown(el);
}

function isPassed(widget: Element): boolean {
  const around = widget.closest(`${WIDGETS},form`) ?? document;
  return [...around.querySelectorAll<HTMLInputElement>(ANSWERS)].some((answer) => answer.value !== "");
}

function isChallenge(frame: HTMLIFrameElement): boolean {
  const asksNothing =
    (/size=invisible/.test(frame.src) && !/frame=challenge/.test(frame.src)) || frame.closest(".grecaptcha-badge");
  return !asksNothing && (CHALLENGE_URL.test(frame.src) || CHALLENGE_TITLE.test(frame.title));
}

function isHomeMade(input: HTMLInputElement): boolean {
  const label = (): string => nameOf(input, roleOf(input));
  if (input.type === "checkbox")
    return !input.checked && HUMAN.test(label()) && [input, ...(input.labels ?? [])].some(isShown);
  if (!isTextField(input) || input.type === "search" || input.value) return false;
  let near: Element = input;
  for (let levels = 0; levels < 3 && parentOf(near) && !parentOf(near)?.getElementsByTagName("*")[40]; levels++)
    near = parentOf(near) ?? near;
  const picture = near.querySelector("img,canvas,svg");
  if (!picture || !TRANSCRIBE.test(`${input.name} ${input.id} ${input.placeholder} ${label()}`)) return false;
  return (
    isShown(input) &&
    findInside(near, 40, (el) => el.matches("img,canvas,svg") && el.getBoundingClientRect().width >= 60) !== null
  );
}

function widgets(): Element[] {
  const found: Element[] = [];
  for (const root of seenRoots()) {
    const all = <K extends "iframe" | "input">(tag: K): HTMLElementTagNameMap[K][] =>
      Array.prototype.slice.call(
        root instanceof Document ? root.getElementsByTagName(tag) : root.querySelectorAll(tag),
        0,
        MOST_FIELDS,
      );
    const boxes = isLarge(LARGEST_SEARCHED)
      ? []
      : [...root.querySelectorAll(WIDGETS)].filter((el) => !el.matches("button,input,[data-size=invisible]"));
    found.push(
      ...[...all("iframe").filter(isChallenge), ...boxes].filter((el) => hasSize(el) && !isPassed(el)),
      ...all("input").filter(isHomeMade),
    );
  }
  return found;
}

/** What a dialog, or a page that has little else, demands. */
function demandOf(wall: Element): [kind: string, parts: Element[]] | null {
  if (!HINT.test(wall.textContent) && seenRoots().length === 1) return null;
  const text = shownText(wall, LONGEST_AGE_TEXT);
  if (text.length > LONGEST_AGE_TEXT || !(DEMAND.test(text) || AGE.test(text) || /robot|human/i.test(text)))
    return null;
  const controls = collectItems(wall).filter((item) => !item.holder);
  const claims = controls.filter(
    (item) => item.role !== "link" && HUMAN.test(tidy(item.name)) && !item.el.matches(":checked,[aria-checked=true]"),
  );
  if (claims.length > 0) return ["captcha", claims.map((item) => item.el)];
  // A form that signs somebody up may well ask their age, and an article may quote a demand.
  if (
    wall.querySelector("article") ||
    controls.some((item) => item.el.matches("[type=email],[type=password],textarea"))
  )
    return null;
  if (DEMAND.test(text) && text.length <= LONGEST_DEMAND && !isPassed(wall))
    return ["captcha", controls.filter((item) => item.role !== "link").map((item) => item.el)];
  const answers = AGE.test(text) ? controls.filter((item) => AGE_ANSWER.test(tidy(item.name))) : [];
  return answers.length > 0 ? ["age", answers.map((item) => item.el)] : null;
}

/** Returns "captcha", "age" or "". */
export function findGate(floats: Element[]): string {
  let kind = (parts = widgets()).length > 0 ? "captcha" : "";
  for (const wall of kind ? [] : [...floats, ...(document.body && !isLarge(LARGEST_WALL) ? [document.body] : [])]) {
    const demand = demandOf(wall);
    if (demand) [kind, parts] = demand;
    if (demand) break;
  }
  return kind;
}

/** Whether a ref's element, or a frame's, is part of the gate. */
export function isGated(ref: number, frame: string): boolean {
  const el = frame ? frameOwners.get(frame)?.deref() : resolve(ref).el;
  return (
    el !== undefined &&
    parts.some(
      (part) =>
        contains(part, el) ||
        closest(el, (above) => above instanceof HTMLLabelElement && above.control === part) !== null,
    )
  );
}
