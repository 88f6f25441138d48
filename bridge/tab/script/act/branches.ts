// Tells the host how to open the branches of a dropdown: the collapsed rows of a tree, submenus, and the columns of a
// cascading list. options.ts finds and checks the options in them.

import { refOf } from "../marks/refs";
import { elementOf } from "../marks/resolve";
import { isDisabled } from "../semantics/states";
import { mayBeUndeclaredBranch, optionsBelow, refIfShown } from "./options";
import { branchStateOf, labelOf, type VisibleOption } from "./popup";
import { expanderOf, iconsOf, treeRowOf } from "./rows";

/** Returns the closed branches among the visible options, or among those below the option `parent` if that is not 0. */
export function closedBranches(ref: number, parent: number): { ref: number; label: string }[] {
  const isClosed = ({ item }: VisibleOption): boolean => branchStateOf(item.el) === "closed" && !isDisabled(item.el);
  return optionsBelow(elementOf(ref), parent)
    .filter(isClosed)
    .map((option) => ({ ref: refOf(option.item), label: labelOf(option) }));
}

/** How the options below an option can be brought into view without choosing that option. */
export interface Opening {
  isOpen: boolean;
  /** Whether resting the pointer on the option may open it. */
  byHover: boolean;
  /** Whether the option says that it is a branch. */
  declares: boolean;
  /** The ref to click, or 0 if a click might choose the option. */
  click: number;
  /** The ref of a tree row on which to press the right arrow key, or 0. */
  arrow: number;
}

/** Says how to open the branch below an option. */
export function howToOpen(option: number): Opening {
  const el = elementOf(option);
  const state = branchStateOf(el);
  const row = treeRowOf(el);
  if (row) {
    const expander = state === "closed" ? refIfShown(expanderOf(row)) : 0;
    const arrow = state === "closed" && row.hasAttribute("tabindex") ? refIfShown(row) : 0;
    // A tree with its arrows after the text is a cascading list, whose branches may open under the pointer.
    const byHover = state === "closed" && expander !== 0 && iconsOf(row).before.length === 0;
    return { isOpen: state === "open", byHover, declares: state !== "", click: expander, arrow };
  }
  const isBranch = state !== "" || mayBeUndeclaredBranch(el);
  return { isOpen: state === "open", byHover: true, declares: state !== "", click: isBranch ? option : 0, arrow: 0 };
}

/** Reports whether an option's branch is open, and shows options. */
export function showsBranch(ref: number, option: number): boolean {
  const el = elementOf(option);
  const saysClosed = (treeRowOf(el) ?? el).getAttribute("aria-expanded") === "false";
  return !saysClosed && optionsBelow(elementOf(ref), option).length > 0;
}
