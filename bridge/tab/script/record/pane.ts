// Finds the record of a control that is in no row. That is the pane around it: a form, a dialog or a box with content.
// On a page without panes, it is a flow: the run of sibling nodes next to the control.

import { perPass } from "../dom/pass";
import { childrenOf, closest, contains, isElement, isPageRoot, isText, parentOf } from "../dom/tree";
import type { Item } from "../semantics/items";
import { DIALOGS, FIELDS, roleOf, TOGGLES } from "../semantics/roles";
import { SELECTED } from "./collections";
import { hasLookAlike } from "./detect";
import { type Fact, type Facts, factsIn, factsOfNode, isOwnFact, joinFacts } from "./facts";
import { isStyledAsTitle } from "./headings";
import { leavesOf } from "./leaves";

const BUTTON = "button,[role=button],input:is([type=submit],[type=button])";
const FIELD =
  "input:not([type=hidden],[type=submit],[type=button],[type=checkbox],[type=radio]),select,textarea,[role=textbox]";
const LANDMARK = "main,nav,aside,[role=main],[role=navigation],[role=complementary]";
const SECTION = "section,article,aside,details,[role=region],[role=tabpanel],[role=complementary]";
/** The controls in these landmarks act on the site, whichever record the page shows. */
const SITE_ROLES = new Set(["navigation", "banner", "search"]);
const MAX_BOX_DEPTH = 3;
const MAX_SIBLINGS = 16;

export interface Pane {
  /** A pane is all of `root`. A flow is a run of its children. */
  kind: "pane" | "flow";
  root: Element;
}

/** Reports whether a fact is content, rather than the name of a control or a column. */
function isContent({ kind, el }: Fact): boolean {
  return kind !== "label" && kind !== "button" && kind !== "value" && el.localName !== "th";
}

/** Reports whether the page draws `el` as a box of its own, or declares it to be a section. */
const isBox = perPass((el: Element): boolean => {
  if (el.matches(SECTION)) return true;
  const style = getComputedStyle(el);
  const isOutlined = parseFloat(style.borderTopWidth) > 0 && parseFloat(style.borderLeftWidth) > 0;
  return isOutlined || style.boxShadow !== "none" || style.backgroundColor !== "rgba(0, 0, 0, 0)";
});

/** Reports whether `el` is too much of the page to be about one record. */
const isPageLike = perPass((el: Element): boolean => {
  return isPageRoot(el) || roleOf(el) === "main" || leavesOf(el).large || el.querySelector(`h1,${LANDMARK}`) !== null;
});

const isForm = perPass((el: Element): boolean => el.querySelectorAll(FIELD).length > 1);

function isInToolbar({ el }: Item): boolean {
  return closest(el, (ancestor) => roleOf(ancestor) === "toolbar") !== null;
}

/** Reports whether an element has enough content to show what a control in it acts on. */
function identifiesRecord(el: Element, item: Item): boolean {
  if (roleOf(el) === "toolbar") return false;
  const content = factsIn(el).list.filter((fact) => isContent(fact) && !isOwnFact(fact, item.el));
  if (content.length > 1 || content[0]?.kind === "heading") return true;
  const [only] = content;
  return isForm(el) || (only !== undefined && (isBox(el) || isStyledAsTitle(only)));
}

/** Widens a pane to the box that is drawn around it, which may hold the pane's title. */
function widenToBox(pane: Element, item: Item): Element {
  let el: Element | null = pane;
  for (let level = 0; el && level <= MAX_BOX_DEPTH && !isPageLike(el); level++, el = parentOf(el)) {
    if (isBox(el) || DIALOGS.has(roleOf(el))) return el;
    if (hasOtherPane(parentOf(el), el, item)) break;
  }
  return pane;
}

/** Reports whether a sibling of `branch` has the same control, so that `parent` holds several records. */
function hasOtherPane(parent: Element | null, branch: Element, item: Item): boolean {
  const siblings = [branch.previousElementSibling, branch.nextElementSibling];
  return parent !== null && siblings.some((sibling) => sibling && hasLookAlike(sibling, item));
}

/** Reports whether `el` holds several buttons with the item's name, and so several records. */
function repeatsAmongChildren(el: Element, item: Item): boolean {
  return (
    item.name !== "" && leavesOf(el).list.filter((leaf) => leaf.kind === "button" && leaf.text === item.name).length > 1
  );
}

/** Returns the pane or flow that holds a control's record, or null if the control has no record. */
export function paneOf(item: Item): Pane | null {
  for (let el = parentOf(item.el); el; el = parentOf(el)) {
    const role = roleOf(el);
    if (SITE_ROLES.has(role) && !isInToolbar(item)) return null;
    if (DIALOGS.has(role)) return { kind: "pane", root: el };
    const isFlow = isPageLike(el) || repeatsAmongChildren(el, item);
    if (!isFlow && identifiesRecord(el, item)) return { kind: "pane", root: widenToBox(el, item) };
    if (role === "complementary") return null;
    if (isFlow && (isPageRoot(el) || role === "main" || identifiesRecord(el, item))) return { kind: "flow", root: el };
  }
  return null;
}

const selectionIn = perPass((el: Element): Fact[] => (el.querySelector(SELECTED) ? factsOfNode(el).selected : []));

/** Returns the selected rows of a list that comes right before or after the toolbar that a control is in. */
export function selectionBeside(control: Element): Fact[] {
  let bar: Element | null = control;
  for (let level = 0; bar && level <= MAX_BOX_DEPTH && !isPageLike(bar); level++, bar = parentOf(bar)) {
    const selected = [bar.nextElementSibling, bar.previousElementSibling].flatMap((el) => (el ? selectionIn(el) : []));
    if (selected.length > 0) return selected;
  }
  return [];
}

/** Counts a selector's matches among a node and its descendants. */
function countOf(selector: string, node: Node): number {
  return isElement(node) ? Number(node.matches(selector)) + node.querySelectorAll(selector).length : 0;
}

function isBlank(node: Node): boolean {
  return isText(node) ? node.data.trim() === "" : !isElement(node) || node.matches("br,script,style,template");
}

/** Reports whether a node floats above the page, or is the site's header or footer. */
function isOutsideFlow(node: Node): boolean {
  if (!isElement(node)) return false;
  const role = roleOf(node);
  return role === "banner" || role === "contentinfo" || getComputedStyle(node).position === "fixed";
}

function isHeading(node: Node): boolean {
  return isElement(node) && roleOf(node) === "heading";
}

function isRule(node: Node): boolean {
  return isElement(node) && node.localName === "hr";
}

function isButton(node: Node | undefined): boolean {
  return node !== undefined && isElement(node) && node.matches(BUTTON);
}

const flowOf = perPass((root: Element) => {
  const nodes = childrenOf(root).filter((node) => !isBlank(node));
  return { nodes, indexes: new Map(nodes.map((node, index) => [node, index])) };
});

/**
 * Returns the siblings before a control's group, back to a heading, an <hr>, another record's buttons, or the start of
 * a form with several fields.
 */
function contentBefore(siblings: Node[], item: Item): Node[] {
  const taken: Node[] = [];
  let fields = 0;
  for (const node of siblings.toReversed()) {
    if (isOutsideFlow(node)) continue;
    const isAdjacent = taken.length === 0;
    const hasOwnButtons = countOf(BUTTON, node) > 0 && (!isAdjacent || hasLookAlike(node as Element, item));
    if (hasOwnButtons || (isRule(node) && !isAdjacent)) break;
    const nodeFields = countOf(FIELD, node);
    const isPastForm = fields > 1 && nodeFields === 0 && !isHeading(node);
    if (isPastForm && !(isElement(node) && node.localName === "label")) break;
    fields += nodeFields;
    if (!isRule(node)) taken.unshift(node);
    if (isHeading(node)) break;
  }
  return taken;
}

/** Returns the siblings after a control's group, up to a heading, an <hr>, or another record's buttons. */
function contentAfter(siblings: Node[], isToolbar: boolean): Node[] {
  const taken: Node[] = [];
  for (const node of siblings) {
    if (isOutsideFlow(node)) continue;
    const isAdjacent = taken.length === 0;
    if (!isAdjacent && (isHeading(node) || isRule(node))) break;
    // A toolbar acts on the content next to it even if that has buttons. A lone button does not.
    if (countOf(BUTTON, node) > 0 && !isToolbar) break;
    if (isButton(node)) break;
    if (!isRule(node) && factsOfNode(node).list.length > 0) taken.push(node);
  }
  return taken;
}

/**
 * Reads the flow that a control acts on: its group of buttons and the content before it. The content after it is added
 * if there is none before, if the control is in a declared toolbar, or if the group has several buttons and an article
 * follows.
 */
export function factsOfFlow(root: Element, item: Item): Facts {
  const { nodes, indexes } = flowOf(root);
  const branch = closest(item.el, (el) => indexes.has(el));
  let start = (branch && indexes.get(branch)) ?? 0;
  let end = start + 1;
  // Adjacent buttons form one group.
  if (branch && isButton(branch)) {
    while (isButton(nodes[start - 1]) && end - start < MAX_SIBLINGS) start--;
    while (isButton(nodes[end]) && end - start < MAX_SIBLINGS) end++;
  }
  const group = nodes.slice(start, end);
  const before = contentBefore(nodes.slice(Math.max(0, start - MAX_SIBLINGS), start), item);
  const following = nodes.slice(end, end + MAX_SIBLINGS);

  const isDeclaredToolbar = isInToolbar(item);
  const isToolbar = isDeclaredToolbar || group.reduce((count, node) => count + countOf(BUTTON, node), 0) > 1;
  const hasContentBefore = [...before, ...group].some((node) =>
    factsOfNode(node).list.some((fact) => isContent(fact) && fact.kind !== "heading"),
  );
  const leadsArticle = isToolbar && following[0] !== undefined && countOf("article", following[0]) > 0;
  const after = !hasContentBefore || isDeclaredToolbar || leadsArticle ? contentAfter(following, isToolbar) : [];
  return joinFacts([...before, ...group, ...after].map(factsOfNode));
}

/**
 * Reports whether the content after a control may be its output rather than its record, as search results are. That is
 * assumed for every field and toggle, and for a control right after a field.
 */
export function isFollowedByResults({ el, role }: Item, root: Element): boolean {
  if (FIELDS.has(role) || TOGGLES.has(role)) return true;
  const group = closest(parentOf(el), (ancestor) => ancestor === root || leavesOf(ancestor).list.length > 1) ?? root;
  const { list } = leavesOf(group);
  const at = list.findIndex((leaf) => contains(el, leaf.el));
  return at > 0 && list[at - 1]?.kind === "field" && list[at - 1]?.el.matches(FIELD) === true;
}
