// Says what the page shows in the areas where two screenshots differ.

import { isShown } from "../dom/look";
import { queryAll } from "../dom/query";
import { truncate } from "../dom/text";
import { shownText } from "./collect";

const MAX_TEXT_LENGTH = 60;

interface Area {
  x: number;
  y: number;
  width: number;
  height: number;
}

function sharedSize(a: Area, b: Area): number {
  const width = Math.min(a.x + a.width, b.x + b.width) - Math.max(a.x, b.x);
  const height = Math.min(a.y + a.height, b.y + b.height) - Math.max(a.y, b.y);
  return Math.max(width, 0) * Math.max(height, 0);
}

/** Rates how well a box fits an area. Covering the area counts for more than being no larger than it. */
function fit(box: Area, area: Area): number {
  const shared = sharedSize(box, area);
  return shared === 0 ? 0 : shared ** 3 / (box.width * box.height);
}

/** Returns the visible element that best fits each area of the viewport, or null where there is none. */
export function elementsAt(areas: Area[]): ({ element: string; text: string } | null)[] {
  // In reverse, so that an element is preferred to an ancestor with the same box.
  const boxes = queryAll("*")
    .map((el) => ({ el, box: el.getBoundingClientRect() }))
    .toReversed();
  return areas.map((area) => {
    const overlapping = boxes.filter(({ box }) => sharedSize(box, area) > 0);
    const el = overlapping.toSorted((a, b) => fit(b.box, area) - fit(a.box, area)).find((each) => isShown(each.el))?.el;
    if (!el) return null;
    const suffix = el.id ? `#${el.id}` : el.classList.length > 0 ? `.${el.classList.item(0)}` : "";
    return {
      element: truncate(el.localName + suffix, MAX_TEXT_LENGTH),
      text: truncate(shownText(el), MAX_TEXT_LENGTH),
    };
  });
}
