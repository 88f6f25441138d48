// Examines an element's content, to tell a single control from a container of several.

import { Events, hasListener } from "../dom/listeners";
import { type Look, keptLookUnder } from "../dom/look";
import { tidy } from "../dom/text";
import { isElement, isFrame, isText } from "../dom/tree";
import { isDrawing } from "./content";
import { isFieldLabel } from "./fieldlabels";
import { looksInteractive } from "./pointing";
import { CONTROLS, roleOf } from "./roles";
import { surfaceOf } from "./surfaces";

/** A clickable element with more text than this is a container, and not a single control. */
export const MAX_CLICKABLE_LENGTH = 160;
const MAX_SURVEYED = 200;

export interface Survey {
  /** Whether anything inside gets a mark of its own, or there are too many elements (MAX_SURVEYED) to tell. */
  controls: boolean;
  textLength: number;
  /** The first text node, if it comes before any control. */
  first?: Text;
}

/** Examines an element's content until it is clear whether the element is a single control. */
export function survey(root: Look): Survey {
  const found: Survey = { controls: false, textLength: 0 };
  let budget = MAX_SURVEYED;
  const visit = (look: Look): void => {
    for (const child of look.renderedChildren()) {
      if (found.controls || found.textLength > MAX_CLICKABLE_LENGTH) return;
      if (isText(child) && child.data.trim() && look.shows(child)) {
        found.first ??= child;
        found.textLength += tidy(child.data).length;
      } else if (isElement(child)) {
        const inner = keptLookUnder(look, child);
        if (!inner) continue;
        const control =
          CONTROLS.has(roleOf(child)) || isFrame(child) || looksInteractive(inner) || hasListener(child, Events.press);
        budget--;
        if (isFieldLabel(inner)) continue;
        if (budget <= 0 || (control && surfaceOf(child, inner)) || isDrawing(child)) found.controls = true;
        else visit(inner);
      }
    }
  };
  visit(root);
  return found;
}
