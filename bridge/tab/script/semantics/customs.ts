// What pages make plain to the eye, and declare nowhere.

import { Hears, heardAbove } from "../dom/listeners";
import type { Look } from "../dom/look";
import { tidy } from "../dom/text";

const PART_NAME = /^(?:(?:close|remove|delete|dismiss|expand|collapse)\b|[+−-]$)/i;
const WITH_PARTS = "[role=tab],[role=treeitem]";

/** A tab's cross or a tree item's expander, whose clicks a listener further up takes. */
export function isPart(el: Element): boolean {
  const name = el.getAttribute("title") ?? el.getAttribute("aria-label") ?? el.getAttribute("alt");
  if (!name || !PART_NAME.test(name) || tidy(el.textContent).length > 1) return false;
  const whole = el.parentElement?.closest(`${WITH_PARTS},button,a[href],[role=button]`);
  return Boolean(whole?.matches(WITH_PARTS)) && tidy(whole?.textContent).length > 1 && heardAbove(el, Hears.press);
}

function fillsWindow({ position, el }: Look): boolean {
  return position === "fixed" && el.clientWidth >= innerWidth * 0.95 && el.clientHeight >= innerHeight * 0.95;
}

/** A veil over the whole page, with a dialog on it that does not say that it is one. */
export function isBackdrop(look: Look): boolean {
  if (
    !fillsWindow(look) ||
    look.css.get("pointer-events") === "none" ||
    !/(?:rgba\(.*,|\/) 0\.\d+\)$/.test(look.css.get("background-color"))
  )
    return false;
  return (
    look.el.querySelector("button,a,input,[role=button]") !== null &&
    !look.el.querySelector("dialog,[role=dialog],[role=alertdialog]")
  );
}
