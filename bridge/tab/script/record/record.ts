// A control's record is what the page shows that the control is for: its row, card or pane, under its headings.

import { Hears, hears } from "../dom/listeners";
import { perPass } from "../dom/pass";
import { hasLetter } from "../dom/text";
import { closest, contains, parentOf } from "../dom/tree";
import type { Item } from "../semantics/items";
import { FIELDS, LINKS, roleOf } from "../semantics/roles";
import { isDeclaredRow, peersOf, repeatsControl, roleRowAt, rowsAround } from "./detect";
import { type Fact, type Facts, factsIn, factsOfNode, isOwnFact, joinFacts, NO_FACTS } from "./facts";
import { captionBefore, headingsOver, titleBefore } from "./headings";
import { leavesOf } from "./leaves";
import { openerOf } from "./opener";
import { placeOf } from "./place";
import { factsOfFlow, isFollowedByResults, paneOf, selectionBeside } from "./pane";
import { cellsLevelWith, partsBesideControls, partsOfRow } from "./split";

/** The part of the page that says what a control is for. */
export interface Subject extends Facts {
  kind: "row" | "pane" | "flow" | "none";
  /** The element that holds the control and all or part of the subject. */
  root: Element | null;
}

export interface ControlRecord {
  /** The control that the record was read for. For an item of a menu, that is the button that opened the menu. */
  control: Element;
  subject: Subject;
  /** The text over a control whose name and row are only numbers, such as a calendar's day or a time slot. */
  caption: Fact[];
  /** The headings over the subject, and the titles of the rows around it. */
  context: Fact[];
}

const NO_SUBJECT: Subject = { kind: "none", root: null, ...NO_FACTS };
const NONE: Fact[] = [];
/** A chip or a tab is the record of the cross inside it. */
const HOLDING_ROLES = new Set(["button", "tab", "link", "menuitem"]);
/** These choose what the page shows, and do nothing to it. */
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

function namesARecord({ list }: Facts, item: Item): boolean {
  return list.some((fact) => fact.kind !== "button" && !isOwnFact(fact, item.el));
}

/** Reports whether a row is one of several records, rather than one line of a form or of a pane. */
function isListItem(row: Element, item: Item): boolean {
  if (isDeclaredRow(row) || repeatsControl(row, item)) return true;
  const hasButton = (peer: Element): boolean => leavesOf(peer).list.some((leaf) => leaf.kind === "button");
  return !FIELDS.has(item.role) && peersOf(row).some(hasButton);
}

function findRow(item: Item): Subject | undefined {
  const parent = parentOf(item.el);
  const holder = closest(parent, (el) => HOLDING_ROLES.has(roleOf(el)));
  if (
    holder &&
    namesARecord({ ...NO_FACTS, list: factsIn(holder).list.map((fact) => ({ ...fact, kind: "text" })) }, item)
  )
    return wholeRow(holder);
  if (!parent || !roleRowAt(parent)) {
    const cells = cellsLevelWith(item);
    const parts = cells.length > 0 ? cells : partsBesideControls(item);
    const row =
      parts[0] &&
      subjectOf("row", parts.find((part) => contains(part, item.el)) ?? item.el, joinFacts(parts.map(factsOfNode)));
    if (row && namesARecord(row, item)) return row;
  }
  for (const el of rowsAround(item)) {
    if (!isListItem(el, item)) continue;
    const row = rowOfParts(partsOfRow(el, item), item);
    // A row of nothing but buttons is named by its first one, if the others are the same in every row.
    const isNamedByButton = row.list.some((fact) => !isOwnFact(fact, item.el)) && repeatsControl(el, item);
    if (namesARecord(row, item) || isNamedByButton) return row;
  }
  return undefined;
}

function readPane(kind: "pane" | "flow", root: Element, item: Item): Subject {
  const facts = kind === "pane" ? factsIn(root) : factsOfFlow(root, item);
  if (isFollowedByResults(item, root)) {
    return {
      kind,
      root,
      list: facts.list.slice(0, facts.positions.get(item.el)),
      positions: facts.positions,
      selected: NONE,
    };
  }
  return {
    ...subjectOf(kind, root, facts),
    selected: facts.selected.length > 0 ? facts.selected : selectionBeside(item.el),
  };
}

/** Reports whether a control only changes what is shown, so that nothing but its row can make it another control. */
function onlyShows({ el, role, holder }: Item): boolean {
  if (CHOOSING_ROLES.has(role) || (holder && role !== "clickable")) return true;
  return el.localName === "summary" || el.hasAttribute("aria-expanded") || el.hasAttribute("aria-haspopup");
}

function findPane(item: Item): Subject {
  const pane = paneOf(item);
  // Nothing but its place ties a field to the loose text before it.
  if (!pane || (pane.kind === "flow" && FIELDS.has(item.role))) return NO_SUBJECT;
  return readPane(pane.kind, pane.root, item);
}

/** Reads the subject again from the same element, so that text which comes and goes cannot move its edges. */
function rereadSubject({ kind, root }: Subject, item: Item): Subject | undefined {
  if (!root?.isConnected || root === item.el || !contains(root, item.el) || kind === "none" || kind === "flow")
    return undefined;
  if (kind === "pane") return readPane(kind, root, item);
  const row = findRow(item);
  return row?.root === root ? row : rowOfParts(partsOfRow(root, item), item);
}

/** Reports whether a link says by its address where it goes. Other links are buttons that a script works. */
export function isPlainLink({ el, role }: Item): boolean {
  const address = LINKS.has(role) ? el.getAttribute("href") : null;
  if (!address || address.startsWith("javascript:") || hears(el, Hears.press)) return false;
  return address[0] !== "#" || address.includes("/") || document.getElementById(address.slice(1)) !== null;
}

function titleOfRow(row: Element, inner: Element): Fact[] {
  const { list } = factsIn(row);
  const title = list.find((fact) => fact.kind === "heading") ?? list[0];
  return title && title.kind !== "value" && !inner.contains(title.el) ? [title] : NONE;
}

/** The titles of the rows with a row's role around a list, the outermost first. */
const roleRowTitlesOver: (list: Element) => Fact[] = perPass((list: Element) => {
  const row = roleRowAt(list);
  const outerList = row && parentOf(row);
  return row && outerList && row !== list ? [...roleRowTitlesOver(outerList), ...titleOfRow(row, list)] : NONE;
});

/** Rows of one list have the same rows around them, so these are looked for once a list. */
const titlesByList = perPass<Element, Map<string, Fact[]>>(() => new Map());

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

/** Reports whether a row has words that its neighbours do not have too. */
const hasOwnWords = perPass((row: Subject): boolean => {
  const siblings = [row.root?.previousElementSibling, row.root?.nextElementSibling];
  const shared = siblings.flatMap((sibling) => (sibling ? factsIn(sibling).list : []));
  const isOwnWords = ({ text, kind }: Fact): boolean =>
    kind !== "button" && hasWords(text) && !shared.some((fact) => fact.text === text);
  return row.list.some((fact) => isOwnWords(fact) || /^#?\d{3,}$/.test(fact.text));
});

function hasWords(text: string): boolean {
  return hasLetter(text.replace(TIME_OF_DAY, ""));
}

function captionOf(item: Item, subject: Subject): Fact[] {
  const isNumber = /\d/.test(item.name) && !hasWords(item.name);
  const needsCaption = subject.kind === "row" ? !hasOwnWords(subject) : isNumber;
  const container = needsCaption && parentOf(subject.kind === "row" && subject.root ? subject.root : item.el);
  return container ? captionBefore(container) : NONE;
}

function joined(outer: Fact[], inner: Fact[]): Fact[] {
  return inner.length === 0 ? outer : [...outer, ...inner];
}

function recordOfLink({ el }: Item): ControlRecord {
  const parent = parentOf(el);
  const row = parent && roleRowAt(parent);
  const list = row && parentOf(row);
  const context = joined(headingsOver(el), list ? roleRowTitlesOver(list) : NONE);
  return { control: el, subject: row ? wholeRow(row) : NO_SUBJECT, caption: NONE, context };
}

/** Reads a control's record. `known` is the record that was last read for the same control, if any. */
export function recordOf(item: Item, known?: ControlRecord): ControlRecord {
  if (isPlainLink(item)) return recordOfLink(item);
  const opener = openerOf(item);
  const anchor = opener ?? item;
  const hasPane = opener !== null || !onlyShows(item);
  const subject =
    (known && rereadSubject(known.subject, anchor)) ?? findRow(anchor) ?? (hasPane ? findPane(anchor) : NO_SUBJECT);
  const list = subject.kind === "row" && subject.root ? parentOf(subject.root) : null;
  const headings = joined(headingsOver(anchor.el), list ? titlesOver(list, anchor) : NONE);
  const context = hasPane ? joined(placeOf(anchor), headings) : headings;
  return { control: anchor.el, subject, caption: captionOf(anchor, subject), context };
}
