// Reads the state of a toggle: a control that a press switches back and forth.

import { referenced } from "../dom/tree";
import { CONTROLS, roleOf } from "../semantics/roles";
import { checkedState } from "../semantics/values";

export type ToggleState = "expanded" | "collapsed" | "checked" | "unchecked" | "";

/** Returns the panel that carries aria-expanded for a button. Some pages put the attribute on the panel instead. */
function declaringPanel(el: Element): Element | undefined {
  if (roleOf(el) !== "button" || checkedState(el) !== null) return undefined;
  const panels = [...referenced(el, "aria-controls"), el.nextElementSibling].filter((panel) => panel !== null);
  return panels.find(
    (panel) => panel.hasAttribute("aria-expanded") && !CONTROLS.has(roleOf(panel)) && !panel.contains(el),
  );
}

/** Returns whether an element is expanded, or null if it has no such state. */
function isExpanded(el: Element): boolean | null {
  const declared = el.getAttribute("aria-expanded") ?? declaringPanel(el)?.getAttribute("aria-expanded");
  if (declared === "true" || declared === "false") return declared === "true";
  if (el.localName === "summary") return el.parentElement?.hasAttribute("open") ?? null;
  const togglesPopover = el instanceof HTMLButtonElement && el.popoverTargetAction === "toggle";
  const popover = togglesPopover ? el.popoverTargetElement : null;
  return popover ? popover.matches(":popover-open") : null;
}

/** Returns an element's state, or "" if it is not a toggle or if pressing it would also select something. */
export function toggleState(el: Element): ToggleState {
  if (el.getAttribute("aria-selected") === "false" || el.getAttribute("aria-activedescendant")) return "";
  const expanded = isExpanded(el);
  if (expanded !== null) return expanded ? "expanded" : "collapsed";
  const box = (el instanceof HTMLLabelElement && el.control) || el;
  const checked = roleOf(box).endsWith("radio") ? null : checkedState(box);
  if (checked === "true") return "checked";
  return checked === "false" ? "unchecked" : "";
}
