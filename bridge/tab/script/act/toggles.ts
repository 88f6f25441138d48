// The state of a control that a press switches back and forth.

import { referenced } from "../dom/tree";
import { CONTROLS, roleOf } from "../semantics/roles";
import { checkedState } from "../semantics/values";

export type ToggleState = "expanded" | "collapsed" | "checked" | "unchecked" | "";

/** Some pages put aria-expanded on the panel, which its button names or stands just before. */
function declaringPanel(el: Element): Element | undefined {
  if (roleOf(el) !== "button" || checkedState(el) !== null) return undefined;
  const panels = [...referenced(el, "aria-controls"), el.nextElementSibling];
  return panels
    .filter((panel) => panel !== null)
    .find((panel) => {
      return panel.hasAttribute("aria-expanded") && !CONTROLS.has(roleOf(panel)) && !panel.contains(el);
    });
}

function isExpanded(el: Element): boolean | null {
  const declared = el.getAttribute("aria-expanded") ?? declaringPanel(el)?.getAttribute("aria-expanded");
  if (declared === "true" || declared === "false") return declared === "true";
  if (el.localName === "summary") return el.parentElement?.hasAttribute("open") ?? null;
  const popover =
    el instanceof HTMLButtonElement && el.popoverTargetAction === "toggle" ? el.popoverTargetElement : null;
  return popover ? popover.matches(":popover-open") : null;
}

/** It is "" for an element that is no toggle, or whose press would also choose something. */
export function toggleState(el: Element): ToggleState {
  if (el.getAttribute("aria-selected") === "false" || el.getAttribute("aria-activedescendant")) return "";
  const expanded = isExpanded(el);
  if (expanded !== null) return expanded ? "expanded" : "collapsed";
  const box = (el instanceof HTMLLabelElement && el.control) || el;
  const checked = roleOf(box).endsWith("radio") ? null : checkedState(box);
  if (checked === "true") return "checked";
  return checked === "false" ? "unchecked" : "";
}
