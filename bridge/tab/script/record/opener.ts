// The control that has opened a menu. The menu's items are for that control's record.

import { closest, referenced } from "../dom/tree";
import { recentInputs } from "../marks/inputs";
import { type Item, itemAt } from "../semantics/items";
import { roleRowAt } from "./detect";

const MENU = "[role=menu]";

function floats(menu: Element): boolean {
  const wrappers = [menu, menu.parentElement, menu.parentElement?.parentElement];
  return wrappers.some((el) => el && /absolute|fixed/.test(getComputedStyle(el).position));
}

/** One floating menu often serves all the rows of a list, and then only the latest press says which row it is open for. */
function latestPressedOpener(): Element | undefined {
  const pressed = recentInputs().findLast(({ kind, target }) => kind === "press" && !target.closest(MENU))?.target;
  if (!pressed?.isConnected) return undefined;
  return closest(pressed, (el) => el.hasAttribute("aria-haspopup")) ?? (roleRowAt(pressed) ? pressed : undefined);
}

/** Returns the control that has opened the menu which an item is in, or null if the item is in none or nothing tells. */
export function openerOf({ el, role }: Item): Item | null {
  const menu = role.startsWith("menuitem") ? el.closest(MENU) : null;
  if (!menu) return null;
  const expanded = [...document.querySelectorAll("[aria-haspopup][aria-expanded=true]")];
  const [only, ...others] = expanded.filter((button) => !button.closest(MENU));
  const declared = only && others.length === 0 ? only : referenced(menu, "aria-labelledby")[0];
  const opener = declared ?? (floats(menu) ? latestPressedOpener() : undefined);
  return opener && !opener.closest(MENU) ? itemAt(opener) : null;
}
