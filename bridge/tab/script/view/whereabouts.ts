// Says where a control is, so that an error can tell it from others with the same name.

import { tidy, truncate } from "../dom/text";
import { roleRowAt } from "../record/detect";
import { sectionsOf } from "../record/surroundings";
import { type Item, itemAt } from "../semantics/items";
import { labelOfNodeAround } from "../semantics/shapes";
import { shownValueOf } from "../semantics/states";
import { describe, type Description } from "./describe";

export interface PlacedDescription extends Description {
  /** The nearest heading or named group above it. */
  section: string;
}

const MAX_PLACE_LENGTH = 40;

/** Returns the value of the first other field in an item's row. It stands for the text of a row that has only fields. */
function valueInRowOf({ el }: Item): string {
  const fields = [...(roleRowAt(el)?.querySelectorAll("input,select") ?? [])].filter((field) => field !== el);
  const values = fields.flatMap((field) => itemAt(field) ?? []).map(shownValueOf);
  return truncate(values.find(Boolean) ?? "", MAX_PLACE_LENGTH);
}

/** Describes an item together with its row and section, and gives it a ref. */
export function describeWithPlace(item: Item): PlacedDescription {
  const description = describe(item, true);
  const [section = ""] = sectionsOf(item);
  // The page's title is above every control, and so tells none from another.
  const isPageTitle = description.within === tidy(document.querySelector("h1")?.textContent) && !section;
  const context = isPageTitle ? "" : description.within;
  return {
    ...description,
    within: labelOfNodeAround(item.el) || context || valueInRowOf(item),
    section: truncate(section, MAX_PLACE_LENGTH),
  };
}
