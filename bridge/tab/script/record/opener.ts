// Finds the control that opened a menu. The menu's items act on that control's record.

import { closest, referenced } from "../dom/tree";
import { recentInputs } from "../marks/inputs";
import { type Item, itemAt } from "../semantics/items";
import { roleRowAt } from "./detect";

const MENU = "[role=menu]";

function isFloating(menu: Element): boolean {
  const wrappers = [menu, menu.parentElement, menu.parentElement?.parentElement];
  return wrappers.some((el) => el && /absolute|fixed/.test(getComputedStyle(el).position));
}

/**
 * Returns the control that was pressed last outside a menu, if it has a popup or is in a row. One floating menu often
 * serves all rows of a list, and then only the latest press shows which row the menu is open for.
 */
function latestPressedOpener(): Element | undefined {
  const pressed = recentInputs().findLast(({ kind, target }) => kind === "press" && !target.closest(MENU))?.target;
  if (!pressed?.isConnected) return undefined;
  return closest(pressed, (el) => el.hasAttribute("aria-haspopup")) ?? (roleRowAt(pressed) ? pressed : undefined);
}

/** Returns the control that opened an item's menu, or null if the item is in no menu or the opener is unknown. */
export function openerOf({ el, role }: Item): Item | null {
  const menu = role.startsWith("menuitem") ? el.closest(MENU) : null;
  if (!menu) return null;
  const expanded = [...document.querySelectorAll("[aria-haspopup][aria-expanded=true]")];
  const [only, ...others] = expanded.filter((button) => !button.closest(MENU));
  const declared = only && others.length === 0 ? only : referenced(menu, "aria-labelledby")[0];
  const opener = declared ?? (isFloating(menu) ? latestPressedOpener() : undefined);
  return opener && !opener.closest(MENU) ? itemAt(opener) : null;
}
