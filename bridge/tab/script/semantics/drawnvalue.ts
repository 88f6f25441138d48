// Reads what a drawn dropdown shows. Its input only receives keys, and the choice is plain text in the box around it.

import { textStrength } from "../dom/contrast";
import { type Look, lookOf } from "../dom/look";
import { hasWord, tidy } from "../dom/text";
import { contains, parentOf, referenced } from "../dom/tree";
import { joinTexts, visibleTextNodes } from "../dom/visibletext";
import type { Item } from "./items";
import { GROUPS, LIVE, roleOf } from "./roles";
import { isTextField } from "./values";
import { boxAround, WIDGET_INPUT } from "./widget";

/** Text is a placeholder if it stands out less than this fraction as much as the field's own text would. */
const MAX_PLACEHOLDER_STRENGTH = 0.7;

/** The texts in a dropdown's box. */
export interface DrawnValue {
  /** The chosen option, or all of them with commas between. It is "" while the box shows a placeholder. */
  value: string;
  placeholder: string;
  /** The text nodes of the value or the placeholder. */
  nodes: Text[];
}

function isPlaceholder(text: Text, field: Element): boolean {
  const parent = parentOf(text);
  const look = parent && lookOf(parent);
  const own = lookOf(field);
  if (!parent || !look || !own) return false;
  // The attribute is a flag in some libraries, and the placeholder's own text in others.
  const declared = parent.closest("[data-placeholder]")?.getAttribute("data-placeholder");
  if (declared === "" || declared === "true" || tidy(declared) === tidy(text.data)) return true;
  if (referenced(field, "aria-describedby").some((description) => contains(description, text))) return true;
  const isDimmedAnyway = field.matches(":disabled,[aria-disabled=true]");
  return !isDimmedAnyway && textStrength(look) < textStrength(own) * MAX_PLACEHOLDER_STRENGTH;
}

/** Joins texts as a list. The texts in one element are one entry. */
function asList(texts: Text[]): string {
  return [...Map.groupBy(texts, parentOf).values()].map(joinTexts).join(", ");
}

/** Returns what a dropdown's box shows apart from its input and its label, or null for any other control. */
export function drawnValueOf({ el, role, labelNodes = [] }: Item): DrawnValue | null {
  const isInput = el.matches(WIDGET_INPUT);
  if (!isInput && (role !== "combobox" || isTextField(el) || el.localName === "select")) return null;
  const box = isInput ? boxAround(el) : el;
  if (!box) return null;
  const labels = referenced(el, "aria-labelledby").filter((label) => isInput && !label.contains(el));
  const isNoValue = (look: Look): boolean => {
    const innerRole = roleOf(look.el);
    const isLabel = look.tag === "label" || look.tag === "legend" || labels.includes(look.el);
    return isLabel || GROUPS.has(innerRole) || LIVE.has(innerRole) || (look.el === el && isInput);
  };
  const nodes = visibleTextNodes([box], isNoValue).filter((text) => hasWord(text.data) && !labelNodes.includes(text));
  const isEmpty = nodes.every((text) => isPlaceholder(text, el));
  return { value: isEmpty ? "" : asList(nodes), placeholder: isEmpty ? joinTexts(nodes) : "", nodes };
}
