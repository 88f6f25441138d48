// A mark's details, for find, the som and components forms, and screenshots.

import { contentBox, isSliver, overlaps } from "../dom/box";
import { lookOf, portAround } from "../dom/look";
import { clip, tidy } from "../dom/text";
import { closest, isPageRoot, parentOf } from "../dom/tree";
import { briefOf, markText, refOf } from "../marks/refs";
import { recordOf } from "../record/record";
import { isDraggable, isDropZone, type Item } from "../semantics/items";
import { nameOf } from "../semantics/names";
import { LANDMARKS, roleOf, TOGGLES } from "../semantics/roles";
import { isDisabled, statesOf, valueOf } from "../semantics/states";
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
  region: string;
  regionName: string;
  within: string;
  rect: { x: number; y: number; width: number; height: number };
  line: string;
  /** Whether a part of it shows in this document's viewport, and whether an area around it is scrolled past it. */
  onScreen: boolean;
  scrolledOut: boolean;
}

const LONGEST_CONTEXT = 60;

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

/** The visible text of the row, or else the heading, that tells the item from its look-alikes. */
function contextOf(item: Item): string {
  const { subject, context } = recordOf(item);
  const row =
    subject.kind === "row"
      ? tidy(shownText(subject.root, LONGEST_CONTEXT + item.name.length).replace(item.name, ""))
      : "";
  return clip(row || (context.at(-1)?.text ?? ""), LONGEST_CONTEXT);
}

/** The item as a sentence names it, with where it is. */
export function located(item: Item): string {
  const context = contextOf(item);
  return briefOf(item) + (context ? ` in ${JSON.stringify(context).replaceAll("[#", "\\[#")}` : "");
}

export function boxOf(el: Element): DOMRect {
  const rect = el.getBoundingClientRect();
  return isSliver(rect) && el.firstChild ? contentBox(el) : rect;
}

export function isOnScreen(el: Element): boolean {
  return overlaps(boxOf(el), portAround(lookOf(el)));
}

export function describe(item: Item, withContext: boolean): Description {
  const { el, role, name } = item;
  const landmark = closest(parentOf(el), (above) => !isPageRoot(above) && LANDMARKS.has(roleOf(above)));
  const { x, y, width, height } = boxOf(item.surface);
  const [ref, state] = [refOf(item), statesOf(item)];
  return {
    ref,
    role,
    name,
    state,
    tag: el.localName,
    type: el instanceof HTMLInputElement ? el.type : "",
    value: clip(valueOf(item), 2000),
    href: el instanceof HTMLAnchorElement ? clip(el.href, 2000) : "",
    actions: actionsOf(item),
    region: landmark ? roleOf(landmark) : "",
    regionName: landmark ? nameOf(landmark, "region") : "",
    within: withContext ? contextOf(item) : "",
    rect: { x, y, width, height },
    line: markText(ref, item, state),
    onScreen: isOnScreen(item.surface),
    scrolledOut: !overlaps(boxOf(item.surface), portAround(lookOf(item.surface), boxOf(item.surface))),
  };
}
