// Finds the hidden controls that have a name, and the control that the page says would reveal each.

import { tidy } from "../dom/text";
import { closest, isPageRoot, parentOf, referenced, seenRoots } from "../dom/tree";
import { type Item, itemAt } from "../semantics/items";
import { labelsOf } from "../semantics/names";
import { CONTROLS, roleOf } from "../semantics/roles";

const CONTROL = "a,button,input:not([type=hidden]),select,textarea,summary,option,[role],[contenteditable]";
const OPENS = "[aria-expanded=false],[aria-haspopup]:not([aria-haspopup=false],[aria-expanded=true])";
const MAX_NAME_LENGTH = 80;

/** Returns a hidden control's name. The usual computation leaves hidden text out, and so would give none. */
function hiddenNameOf(el: Element): string {
  const labels = [...referenced(el, "aria-labelledby"), ...labelsOf(el)];
  const ownText = (label: Element): string =>
    [...label.childNodes].flatMap((node) => (node.contains(el) ? [] : [node.textContent])).join("");
  const isField = el.matches("input,select,textarea,[contenteditable]");
  const texts = [
    el.getAttribute("aria-label"),
    labels.map(ownText).join(" "),
    isField ? el.getAttribute(el.matches("[type=submit],[type=button]") ? "value" : "placeholder") : el.textContent,
    el.getAttribute("title"),
  ];
  return texts.map(tidy).find(Boolean) ?? "";
}

/** Yields the elements that the page declares to open a box. */
function* declaredOpenersOf(box: Element): Generator<Element | null> {
  if (box.matches("details:not([open])")) yield box.querySelector(":scope > summary");
  if (box.localName === "select") yield box;
  if (itemAt(box) && box.matches(OPENS)) yield box;
  if (box.checkVisibility({ visibilityProperty: true }) && itemAt(box)) return;
  if (box.id) {
    const id = CSS.escape(box.id);
    const links = ["aria-controls~", "aria-owns~", "popovertarget", "commandfor"].map((link) => `[${link}="${id}"]`);
    yield* (box.getRootNode() as ParentNode).querySelectorAll([...links, `a[href="#${id}"]`].join());
  }
  if (box.matches("[role=tabpanel],[role=menu],[role=region]")) yield* referenced(box, "aria-labelledby");
  // A menu or a section often follows its button without a link between the two.
  const before = box.previousElementSibling;
  const [only, second] = before?.matches(OPENS) ? [before] : (before?.querySelectorAll(OPENS) ?? []);
  if (only && !second && !only.hasAttribute("aria-controls")) yield only;
}

/** Returns the visible control that would reveal a hidden element, or null if the page does not say. */
function openerOf(el: Element): Item | null {
  for (let box = parentOf(el); box && !isPageRoot(box); box = parentOf(box)) {
    for (const opener of declaredOpenersOf(box)) {
      const item = opener && itemAt(opener);
      if (item && (CONTROLS.has(item.role) || item.role === "clickable" || item.role === "listbox")) return item;
    }
  }
  return null;
}

export interface HiddenControl {
  /** It serves only to ask which actions the control supports, since a hidden control gets no mark. */
  item: Item;
  opener: Item | null;
  inDialog: boolean;
}

/** Returns the hidden controls whose names pass a test, up to `limit` of them. */
export function hiddenControls(hasName: (name: string) => boolean, limit: number): HiddenControl[] {
  const found: HiddenControl[] = [];
  for (const el of seenRoots().flatMap((root) => [...root.querySelectorAll(CONTROL)])) {
    const role = roleOf(el);
    const name = CONTROLS.has(role) || role === "listbox" ? hiddenNameOf(el) : "";
    if (!name || name.length > MAX_NAME_LENGTH || !hasName(name) || itemAt(el)) continue;
    const inDialog = closest(el, (each) => roleOf(each).endsWith("dialog")) !== null;
    found.push({ item: { el, role, name, surface: el, holder: false }, opener: openerOf(el), inDialog });
    if (found.length === limit) break;
  }
  return found;
}
