// Describes a mark in detail, for find, for screenshots, and for the view forms that list marks (see outline.ts).

import { contentBox, isSliver, overlaps } from "../dom/box";
import { lookOf, visibleAreaAround } from "../dom/look";
import { rectOf } from "../dom/rect";
import { quote, tidy, truncate } from "../dom/text";
import { closest, isPageRoot, parentOf } from "../dom/tree";
import { markText, refOf, shortMarkOf } from "../marks/refs";
import { recordOf } from "../record/record";
import type { Item } from "../semantics/items";
import { isDraggable, isDropZone } from "../semantics/pointing";
import { nameOf } from "../semantics/names";
import { LANDMARKS, roleOf, TOGGLES } from "../semantics/roles";
import { isDisabled, shownValueOf, statesOf } from "../semantics/states";
import { takesText } from "../semantics/values";
import { shownText } from "./collect";

export interface Description {
  ref: number;
  role: string;
  name: string;
  tag: string;
  type: string;
  value: string;
  href: string;
  state: string[];
  actions: string[];
  /** The role and the name of the landmark around it. */
  region: string;
  regionName: string;
  /** The text of its row or heading, which tells it from similar controls. */
  within: string;
  rect: { x: number; y: number; width: number; height: number };
  /** Its mark, as the view shows it. */
  line: string;
  /** Whether any part of it is in this document's viewport. */
  onScreen: boolean;
  /** Whether a scrolling area around it hides it. */
  scrolledOut: boolean;
}

const MAX_CONTEXT_LENGTH = 60;

/** Returns the actions that an item supports. */
export function actionsOf(item: Item): string[] {
  const { el, role } = item;
  if (isDisabled(el)) return [];
  const look = lookOf(el);
  const offered = {
    click: !item.holder || role === "clickable",
    type: takesText(el),
    fill: takesText(el) || role === "slider",
    select: role === "combobox" || role === "listbox",
    check: TOGGLES.has(role),
    upload: el.matches("input[type=file]") || isDropZone(el),
    drag: look !== null && isDraggable(look),
    scroll: look?.scrolls ?? false,
  };
  const actions = Object.entries(offered).flatMap(([action, applies]) => (applies ? [action] : []));
  return actions.length > 0 ? actions : ["hover"];
}

/** Returns the visible text of the item's row, or else its nearest heading, to tell it from similar controls. */
function contextOf(item: Item): string {
  const { subject, context } = recordOf(item);
  const rowText = subject.kind === "row" ? shownText(subject.root, MAX_CONTEXT_LENGTH + item.name.length) : "";
  const otherText = tidy(rowText.replace(item.name, ""));
  return truncate(otherText || (context.at(-1)?.text ?? ""), MAX_CONTEXT_LENGTH);
}

/** Formats an item's mark for a sentence, followed by its row or heading. */
export function markWithContext(item: Item): string {
  const context = contextOf(item);
  return context ? `${shortMarkOf(item)} in ${quote(context)}` : shortMarkOf(item);
}

/** Returns an element's bounding box. For an element without a size, that is its canvas's or its content's box. */
export function boxOf(el: Element): DOMRect {
  const rect = rectOf(el);
  if (!isSliver(rect)) return rect;
  return el.closest("canvas")?.getBoundingClientRect() ?? (el.firstChild ? contentBox(el) : rect);
}

/** Reports whether any part of an element is in view, without scrolling. */
export function isOnScreen(el: Element): boolean {
  return overlaps(boxOf(el), visibleAreaAround(lookOf(el)));
}

/** Describes an item and gives it a ref. `withContext` fills in `within`, which takes reading the item's record. */
export function describe(item: Item, withContext: boolean): Description {
  const { el, role, name } = item;
  const landmark = closest(parentOf(el), (ancestor) => !isPageRoot(ancestor) && LANDMARKS.has(roleOf(ancestor)));
  const { x, y, width, height } = boxOf(item.surface);
  const ref = refOf(item);
  const state = statesOf(item);
  return {
    ref,
    role,
    name,
    state,
    tag: el.localName,
    type: el instanceof HTMLInputElement ? el.type : "",
    value: truncate(shownValueOf(item), 2000),
    href: el instanceof HTMLAnchorElement ? truncate(el.href, 2000) : "",
    actions: actionsOf(item),
    region: landmark ? roleOf(landmark) : "",
    regionName: landmark ? nameOf(landmark, "region") : "",
    within: withContext ? contextOf(item) : "",
    rect: { x, y, width, height },
    line: markText(ref, item, state),
    onScreen: isOnScreen(item.surface),
    scrolledOut: !overlaps(boxOf(item.surface), visibleAreaAround(lookOf(item.surface), boxOf(item.surface))),
  };
}
