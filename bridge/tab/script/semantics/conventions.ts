// Recognises controls and dialogs that are obvious to the eye, but that the page's markup does not declare.

import { Events, hasListenerAbove } from "../dom/listeners";
import type { Look } from "../dom/look";
import { tidy } from "../dom/text";

const SUBCONTROL_NAME = /^(?:(?:close|remove|delete|dismiss|expand|collapse)\b|[+−-]$)/i;
const HAS_SUBCONTROLS = "[role=tab],[role=treeitem]";

/**
 * Reports whether an element is a tab's close button or a tree item's expander, whose clicks an ancestor's listener
 * handles.
 */
export function isSubcontrol(el: Element): boolean {
  const name = el.getAttribute("title") ?? el.getAttribute("aria-label") ?? el.getAttribute("alt");
  // The element shows an icon or a single character, such as "×", while its owner (below) has a longer text.
  if (!name || !SUBCONTROL_NAME.test(name) || tidy(el.textContent).length > 1) return false;
  const owner = el.parentElement?.closest(`${HAS_SUBCONTROLS},button,a[href],[role=button]`);
  return (
    Boolean(owner?.matches(HAS_SUBCONTROLS)) &&
    tidy(owner?.textContent).length > 1 &&
    hasListenerAbove(el, Events.press)
  );
}

const TRANSLUCENT_COLOUR = /(?:rgba\(.*,|\/) 0\.\d+\)$/;

/** Reports whether an element is fixed and spans at least 95% of the window's width and height. */
function fillsWindow({ position, el }: Look): boolean {
  return position === "fixed" && el.clientWidth >= innerWidth * 0.95 && el.clientHeight >= innerHeight * 0.95;
}

/** Reports whether an element is a translucent overlay on the whole page, holding a dialog that has no dialog role. */
export function isBackdrop(look: Look): boolean {
  if (!fillsWindow(look) || look.css.get("pointer-events") === "none") return false;
  if (!TRANSLUCENT_COLOUR.test(look.css.get("background-color"))) return false;
  const hasControl = look.el.querySelector("button,a,input,[role=button]") !== null;
  return hasControl && !look.el.querySelector("dialog,[role=dialog],[role=alertdialog]");
}
