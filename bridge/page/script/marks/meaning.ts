// A mark's meaning: its role, its name, and the rows and sections that it belongs to.

import { perPass } from "../dom/pass";
import { hasLetter, tidy } from "../dom/text";
import { childrenOf, contains, isElement, isText, parentOf } from "../dom/tree";
import type { Item } from "../semantics/items";
import { DIALOGS, headingLevel, LIVE, roleOf } from "../semantics/roles";

/** A row, card or dialog, with its first few pieces of text. */
export interface Row {
  el: Element;
  pieces: string[];
  outer: Row | null;
}

export interface Meaning {
  role: string;
  name: string;
  /** The headings that it stands under. */
  section: string;
  row: Row | null;
}

const MOST_PIECES = 8;
const MOST_NODES = 80;
const SMALL_DIALOG = 6;
const ROW_ROLES = new Set(["row", "listitem", "article", "treeitem", "option", "group", ...DIALOGS]);
const NEVER_ROWS = new Set(["html", "body", "tbody", "thead", "code", "em", "strong", "b", "i"]);
const NOT_IDENTIFYING = new Set(["textbox", "combobox", "listbox", "timer", "progressbar", "menu", "tooltip", ...LIVE]);
const NESTED = new Set(["list", "table", "group"]);
const HEADING = "h1,h2,h3,h4,h5,h6,[role=heading]";
/** No heading outside these says anything about what is inside. */
const SELF_CONTAINED = new Set(["navigation", "complementary", "banner", "contentinfo", ...DIALOGS]);
const WITHOUT_HEADINGS = new Set(["ul", "ol", "dl", "table", "tbody", "tr", "select", "p", "pre", "a", "dt", "span", "code"]);
const HEADING_WRAPPERS = new Set(["header", "hgroup", "div"]);

/** Times, prices, percentages and counts: what changes while a thing stays itself. */
const PASSING = new RegExp(
  [
    String.raw`\d{1,2}:\d\d(?::\d\d)?(?:\.\d+)?(?: ?[ap]m\b)?`,
    String.raw`(?:\b\d+ ?|\ban? )(?:ms|s|m|h|d|(?:sec|second|min|minute|hr|hour|day|week|month|year)s?)\b(?: ago)?|\bjust now\b`,
    String.raw`[-+]?\p{Sc} ?\d[\d.,]*|[-+]?\d[\d.,]* ?(?:\p{Sc}|%|(?:usd|eur|gbp)\b)|[-+]?(?<![\w.])\d[\d,]*[.,]\d\d(?![\w.])`,
    String.raw`\(\d{1,3}\)|(?<=: ?)\d{1,2}$|\b\d{1,3} (?:item|result|comment|message|vote|point|like|view|unread|left|new)s?\b`,
  ].join("|"),
  "giu",
);

function steady(text: string): string {
  return /\d|ago|now/.test(text) ? text.replace(PASSING, "…") : text;
}

/** A row's texts in order, but for its heading, which comes first, and its buttons, which come last. */
function piecesOf(row: Element): string[] {
  const [headings, texts, buttons]: [string[], string[], string[]] = [[], [], []];
  let budget = MOST_NODES;
  const visit = (el: Element, into: string[]): void => {
    for (const child of childrenOf(el)) {
      if (--budget < 0 || texts.length >= MOST_PIECES) return;
      if (isText(child)) {
        const text = tidy(child.data);
        if (text) into.push(text);
      } else if (isElement(child) && child.localName !== "script" && child.localName !== "style") {
        const role = roleOf(child);
        if (role === "heading" && headings.length === 0) headings.push(tidy(child.textContent));
        else if (role === "img") into.push(tidy(child.getAttribute("alt")));
        else if (!NOT_IDENTIFYING.has(role) && !(NESTED.has(role) && texts.length > 0)) visit(child, role === "button" ? buttons : into);
      }
    }
  };
  visit(row, texts);
  const pieces = [...headings, ...texts].filter(Boolean);
  return buttons.length === 0 || (pieces.length > 0 && DIALOGS.has(roleOf(row))) ? pieces : [...pieces, ...buttons];
}

const currentPieces = perPass(piecesOf);

function alike(a: Element, b: Element | null): boolean {
  if (!b || a.localName !== b.localName || a.classList[0] !== b.classList[0]) return false;
  return a.firstElementChild?.localName === b.firstElementChild?.localName && Math.abs(a.childElementCount - b.childElementCount) <= 1;
}

export function isRow(el: Element): boolean {
  const role = roleOf(el);
  if (ROW_ROLES.has(role)) return true;
  if (NEVER_ROWS.has(el.localName)) return false;
  if ((role && role !== "paragraph" && role !== "form" && role !== "region")) return false;
  const repeated = alike(el, el.previousElementSibling) || alike(el, el.nextElementSibling);
  return (repeated || /(?:^|[\s_-])(?:card|tile|item|entry)(?:\s|$)/i.test(el.getAttribute("class") ?? "")) && hasOwnWords(el);
}

/** A bare number beside a button is its counter, not its subject. */
function hasOwnWords(el: Element): boolean {
  const first = currentPieces(el).find(hasLetter);
  return first !== undefined && !tidy(el.querySelector("button,[role=button]")?.textContent).includes(first);
}

/** The innermost row among el and its ancestors. */
const rowAt: (el: Element) => Row | null = perPass((el: Element) => {
  const parent = parentOf(el);
  const outer = parent && !DIALOGS.has(roleOf(el)) ? rowAt(parent) : null;
  return isRow(el) ? { el, pieces: currentPieces(el), outer } : outer;
});

/** The heading that el is, or is only a wrapper for. */
function headingIn(el: Element): Element | null {
  if (roleOf(el) === "heading") return el.checkVisibility() && !el.hasAttribute("aria-live") ? el : null;
  if (!HEADING_WRAPPERS.has(el.localName) || el.childElementCount > 4) return null;
  const heading = el.querySelector(`:scope > :is(${HEADING})`);
  const wrapped = heading && (el.localName !== "div" || (!alike(el, el.nextElementSibling) && el.childElementCount <= 2 && el.clientHeight < 120));
  return wrapped ? headingIn(heading) : null;
}

interface Outline {
  level: number;
  text: string;
  above: Outline | null;
}

function below(above: Outline | null, level: number, heading: string): Outline {
  return { level, text: `${above?.text ?? ""}\n${heading}`, above };
}

/** For each child of an element, the headings among the children before it. */
const outlinesIn = perPass((parent: Element) => {
  const outlines = new Map<Node, Outline>();
  let outline: Outline | null = null;
  for (const child of childrenOf(parent)) {
    if (!isElement(child)) continue;
    const heading = headingIn(child);
    const level = heading ? headingLevel(heading) : Infinity;
    while (outline && outline.level >= level) outline = outline.above;
    if (outline) outlines.set(child, outline);
    const text = heading ? steady(tidy(heading.textContent)) : "";
    if (hasLetter(text) || /\d{3}/.test(text)) outline = below(outline, level, text);
  }
  return outlines;
});

function sectionOf(el: Element, parent: Element | null): string {
  if (!parent) return "";
  const first = el.previousElementSibling === null && el.parentNode === parent;
  return sectionIn(parent) + (first || WITHOUT_HEADINGS.has(parent.localName) ? "" : (outlinesIn(parent).get(el)?.text ?? ""));
}

/** The headings that all of an element's content stands under. */
const sectionIn: (el: Element) => string = perPass((el: Element) => (SELF_CONTAINED.has(roleOf(el)) ? "" : sectionOf(el, parentOf(el))));

export function meaningOf({ el, role, name }: Item): Meaning {
  const parent = parentOf(el);
  return { role, name, section: SELF_CONTAINED.has(role) ? "" : sectionOf(el, parent), row: parent && rowAt(parent) };
}

/** Equal for meanings that may be the same. */
export function keyOf({ role, name, section, row }: Meaning): string {
  return `${role}\n${name}\n${section}\n${row ? steady(row.pieces.join("\n")) : ""}`;
}

function samePieces(a: string[], b: string[]): boolean {
  return a === b || (a.length === b.length && a.every((piece, i) => piece === b[i]));
}

function leading(pieces: string[], count: number): string {
  return pieces.slice(0, count).map(steady).join("\n");
}

/** Whether a row that had these pieces and the row `now` are about the same thing. */
function sameSubject(before: string[], now: Element): boolean {
  const pieces = currentPieces(now);
  if (samePieces(before, pieces)) return true;
  if (DIALOGS.has(roleOf(now))) {
    // A short question is all subject; a form's messages come and go.
    const question = before.length <= SMALL_DIALOG && !now.querySelector("input,select,textarea");
    const present = pieces.map(steady);
    return before.slice(0, question ? SMALL_DIALOG : 1).every((piece) => present.includes(steady(piece)));
  }
  // What identifies a row is its shortest start that has a word in it and that no neighbour shares.
  const parent = parentOf(now);
  let rivals = (parent ? childrenOf(parent) : []).filter((node): node is Element => node !== now && isElement(node) && node.localName === now.localName);
  const firstWord = pieces.findIndex((piece) => hasLetter(steady(piece)));
  for (let count = firstWord < 0 ? pieces.length : firstWord + 1; count > 0 && count <= pieces.length; count++) {
    const start = leading(pieces, count);
    if (start !== leading(before, count)) return false;
    rivals = rivals.filter((rival) => leading(currentPieces(rival), count) === start);
    if (rivals.length === 0) return true;
  }
  return false;
}

function sameRows(before: Row | null, now: Row | null): boolean {
  if (!before || !now) return before === now;
  return sameSubject(before.pieces, now.el) && sameRows(before.outer, now.outer);
}

/** Whether el, which now has the meaning `now`, means what `before` did. */
export function sameMeaning(before: Meaning, now: Meaning, el: Element): boolean {
  if (before.role !== now.role || before.name !== now.name || before.section !== now.section) return false;
  // Rows that are still around el are judged themselves: a card is no less one for being the last.
  for (let row = before.row; row; row = row.outer) {
    if (!contains(row.el, el)) return sameRows(before.row, now.row);
    if (!sameSubject(row.pieces, row.el)) return false;
  }
  return true;
}

/** Whether nothing at all tells two meanings apart. */
export function indistinguishable(a: Meaning, b: Meaning): boolean {
  const sameRow = (x: Row | null, y: Row | null): boolean => (x && y ? samePieces(x.pieces, y.pieces) && sameRow(x.outer, y.outer) : x === y);
  return a.role === b.role && a.name === b.name && a.section === b.section && sameRow(a.row, b.row);
}
