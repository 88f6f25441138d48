// Finds a control's record: the content that shows what the control acts on. A Delete button's record is its row, and a
// Save button's is its form. A record has a subject (a row, a pane or a flow) and the headings above that.

import { Events, hasListener } from "../dom/listeners";
import { perPass } from "../dom/pass";
import { hasLetter } from "../dom/text";
import { closest, contains, isInPlayer, parentOf } from "../dom/tree";
import type { Item } from "../semantics/items";
import { FIELDS, LINKS, roleOf } from "../semantics/roles";
import { isDeclaredRow, peersOf, repeatsControl, roleRowAt, rowsAround } from "./detect";
import { type Fact, type Facts, factsIn, factsOfNode, isOwnFact, joinFacts, NO_FACTS } from "./facts";
import { captionBefore, headingsOver, titleBefore } from "./headings";
import { leavesOf } from "./leaves";
import { openerOf } from "./opener";
import { factsOfFlow, isFollowedByResults, paneOf, selectionBeside } from "./pane";
import { placeOf } from "./place";
import { cellsLevelWith, partsBesideControls, partsOfRow } from "./split";

/** The part of the page that a control acts on, and its facts. */
export interface Subject extends Facts {
  /** A row is an item of a list. For a pane and a flow, see pane.ts. */
  kind: "row" | "pane" | "flow" | "none";
  /** The element that holds the control and all or part of the subject. */
  root: Element | null;
}

export interface ControlRecord {
  /** The control that the record was read for. For an item of a menu, that is the button that opened the menu. */
  control: Element;
  subject: Subject;
  /** The text above a control whose name and row are only numbers, such as a calendar's day or a time slot. */
  caption: Fact[];
  /** The headings above the subject, and the titles of the rows around it. */
  context: Fact[];
}

const NO_SUBJECT: Subject = { kind: "none", root: null, ...NO_FACTS };
const NONE: Fact[] = [];
/** A control with one of these roles is the record of a control inside it, as a tab is for its close button. */
const HOLDING_ROLES = new Set(["button", "tab", "link", "menuitem"]);
/** Controls with these roles select what the page shows, and change no data. */
const CHOOSING_ROLES = new Set(["tab", "option", "treeitem"]);
const TIME_OF_DAY = /\d ?[ap]\.?m\b/gi;

function subjectOf(kind: Subject["kind"], root: Element, { list, positions, selected }: Facts): Subject {
  return { kind, root, list, positions, selected };
}

const wholeRow = perPass((row: Element) => subjectOf("row", row, factsIn(row)));

function rowOfParts(parts: Element[], item: Item): Subject {
  const own = parts.find((part) => contains(part, item.el)) ?? item.el;
  return parts.length === 1 ? wholeRow(own) : subjectOf("row", own, joinFacts(parts.map(factsIn)));
}

/** Reports whether facts include more than button names and the control's own text. */
function identifiesRecord({ list }: Facts, item: Item): boolean {
  return list.some((fact) => fact.kind !== "button" && !isOwnFact(fact, item.el));
}

/** Reports whether a row is one of several records, rather than one line of a form or of a pane. */
function isListItem(row: Element, item: Item): boolean {
  if (isDeclaredRow(row) || repeatsControl(row, item)) return true;
  const hasButton = (peer: Element): boolean => leavesOf(peer).list.some((leaf) => leaf.kind === "button");
  return !FIELDS.has(item.role) && peersOf(row).some(hasButton);
}

/** Returns the chip, tab or button around a control as its row, if that has text of its own. */
function rowFromOuterControl(item: Item): Subject | undefined {
  const outer = closest(parentOf(item.el), (el) => HOLDING_ROLES.has(roleOf(el)));
  const hasText = outer && factsIn(outer).list.some((fact) => !isOwnFact(fact, item.el));
  return hasText ? wholeRow(outer) : undefined;
}

/** Returns a control's row if no single element holds it (see split.ts). */
function rowFromLayout(item: Item): Subject | undefined {
  const parent = parentOf(item.el);
  if (parent && roleRowAt(parent)) return undefined;
  const cells = cellsLevelWith(item);
  const parts = cells.length > 0 ? cells : partsBesideControls(item);
  if (parts.length === 0) return undefined;
  const root = parts.find((part) => contains(part, item.el)) ?? item.el;
  const row = subjectOf("row", root, joinFacts(parts.map(factsOfNode)));
  return identifiesRecord(row, item) ? row : undefined;
}

/** Returns the innermost list item around a control that identifies a record. */
function rowFromAncestors(item: Item): Subject | undefined {
  for (const el of rowsAround(item)) {
    if (!isListItem(el, item)) continue;
    const row = rowOfParts(partsOfRow(el, item), item);
    // A row of nothing but buttons also counts, if it has a text besides the control's and its neighbours repeat the
    // control. identifyingFacts in marks/compare.ts then uses the first other button as the row's name.
    const isNamedByButton = row.list.some((fact) => !isOwnFact(fact, item.el)) && repeatsControl(el, item);
    if (identifiesRecord(row, item) || isNamedByButton) return row;
  }
  return undefined;
}

function findRow(item: Item): Subject | undefined {
  return rowFromOuterControl(item) ?? rowFromLayout(item) ?? rowFromAncestors(item);
}

function readPane(kind: "pane" | "flow", root: Element, item: Item): Subject {
  const facts = kind === "pane" ? factsIn(root) : factsOfFlow(root, item);
  if (isFollowedByResults(item, root)) {
    const factsBefore = facts.list.slice(0, facts.positions.get(item.el));
    return { kind, root, list: factsBefore, positions: facts.positions, selected: NONE };
  }
  const selected = facts.selected.length > 0 ? facts.selected : selectionBeside(item.el);
  return { ...subjectOf(kind, root, facts), selected };
}

/** Reports whether a control only changes what is shown. Such a control may have a row, but never a pane. */
function onlyChangesView({ el, role, holder }: Item): boolean {
  if (CHOOSING_ROLES.has(role) || (holder && role !== "clickable")) return true;
  return el.localName === "summary" || el.hasAttribute("aria-expanded") || el.hasAttribute("aria-haspopup");
}

function findPane(item: Item): Subject {
  const pane = paneOf(item);
  // Loose text before a field is tied to the field only by position, which is too weak to make it the record.
  if (!pane || (pane.kind === "flow" && FIELDS.has(item.role))) return NO_SUBJECT;
  return readPane(pane.kind, pane.root, item);
}

/** Reads a known subject again from the same root, so that text which comes and goes cannot move its boundaries. */
function rereadSubject({ kind, root }: Subject, item: Item): Subject | undefined {
  if (kind === "none" || kind === "flow") return undefined;
  if (!root?.isConnected || root === item.el || !contains(root, item.el)) return undefined;
  if (kind === "pane") return readPane(kind, root, item);
  const row = findRow(item);
  return row?.root === root ? row : rowOfParts(partsOfRow(root, item), item);
}

/** Reports whether a link's href says where it goes. Any other link is in effect a button that a script handles. */
export function isPlainLink({ el, role }: Item): boolean {
  const address = LINKS.has(role) ? el.getAttribute("href") : null;
  if (!address || address.startsWith("javascript:") || hasListener(el, Events.press)) return false;
  return address[0] !== "#" || address.includes("/") || document.getElementById(address.slice(1)) !== null;
}

/** Returns a row's heading or else its first fact. Returns none if that fact is a field's value or lies in `inner`. */
function titleOfRow(row: Element, inner: Element): Fact[] {
  const { list } = factsIn(row);
  const title = list.find((fact) => fact.kind === "heading") ?? list[0];
  return title && title.kind !== "value" && !inner.contains(title.el) ? [title] : NONE;
}

/** The titles of the ancestors of a list that have a row's role, outermost first. */
const roleRowTitlesOver: (list: Element) => Fact[] = perPass((list: Element) => {
  const row = roleRowAt(list);
  const outerList = row && parentOf(row);
  return row && outerList && row !== list ? [...roleRowTitlesOver(outerList), ...titleOfRow(row, list)] : NONE;
});

/** Caches titlesOver by list and role. All rows of a list have the same rows around them. */
const titlesByList = perPass<Element, Map<string, Fact[]>>(() => new Map());

/** Returns the titles of the rows around a list, outermost first, and then the list's own caption. */
function titlesOver(list: Element, item: Item): Fact[] {
  let titles = titlesByList(list).get(item.role);
  if (!titles) {
    const outerRows = [...rowsAround(item, parentOf(list))].filter(
      (row) => isDeclaredRow(row) || repeatsControl(row, item),
    );
    titles = [...outerRows.toReversed().flatMap((row) => titleOfRow(row, list)), ...titleBefore(list)];
    titlesByList(list).set(item.role, titles);
  }
  return titles;
}

/** Whether a row has words that the adjacent rows lack, or any number of three or more digits. */
const hasOwnWords = perPass((row: Subject): boolean => {
  const siblings = [row.root?.previousElementSibling, row.root?.nextElementSibling];
  const shared = siblings.flatMap((sibling) => (sibling ? factsIn(sibling).list : []));
  const isOwnWords = ({ text, kind }: Fact): boolean =>
    kind !== "button" && hasWordsBesidesTime(text) && !shared.some((fact) => fact.text === text);
  return row.list.some((fact) => isOwnWords(fact) || /^#?\d{3,}$/.test(fact.text));
});

function hasWordsBesidesTime(text: string): boolean {
  return hasLetter(text.replace(TIME_OF_DAY, ""));
}

/** Returns the caption above a control or row that nothing but numbers identify. */
function captionOf(item: Item, subject: Subject): Fact[] {
  const isNumber = /\d/.test(item.name) && !hasWordsBesidesTime(item.name);
  const isRow = subject.kind === "row";
  const needsCaption = isRow ? !hasOwnWords(subject) : isNumber;
  if (!needsCaption) return NONE;
  const container = parentOf(isRow && subject.root ? subject.root : item.el);
  return container ? captionBefore(container) : NONE;
}

function concat(outer: Fact[], inner: Fact[]): Fact[] {
  return inner.length === 0 ? outer : [...outer, ...inner];
}

/** Returns a plain link's record. A page may have thousands of links, so only rows with a row's role count. */
function recordOfLink({ el }: Item): ControlRecord {
  const parent = parentOf(el);
  const row = parent && roleRowAt(parent);
  const list = row && parentOf(row);
  const context = concat(headingsOver(el), list ? roleRowTitlesOver(list) : NONE);
  return { control: el, subject: row ? wholeRow(row) : NO_SUBJECT, caption: NONE, context };
}

/** Reads a control's record. `known` is the record that was last read for the same control, if any. */
export function recordOf(item: Item, known?: ControlRecord): ControlRecord {
  if (isPlainLink(item)) return recordOfLink(item);
  // The only text around a player's controls is its clock.
  const isOfPlayer = item.el.localName === "input" && isInPlayer(item.el);
  if (isOfPlayer) return { control: item.el, subject: NO_SUBJECT, caption: NONE, context: NONE };
  const opener = openerOf(item);
  const anchor = opener ?? item;
  const hasPane = opener !== null || !onlyChangesView(item);
  const knownSubject = known && rereadSubject(known.subject, anchor);
  const subject = knownSubject ?? findRow(anchor) ?? (hasPane ? findPane(anchor) : NO_SUBJECT);
  const list = subject.kind === "row" && subject.root ? parentOf(subject.root) : null;
  const headings = concat(headingsOver(anchor.el), list ? titlesOver(list, anchor) : NONE);
  const context = hasPane ? concat(placeOf(anchor), headings) : headings;
  return { control: anchor.el, subject, caption: captionOf(anchor, subject), context };
}
