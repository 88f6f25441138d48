// Notices the controls that an action has moved from one list to another. The changed lines alone would not say where
// such a control is now.

import { quote, tidy, truncate } from "../dom/text";
import { refOf, shortMarkOf } from "../marks/refs";
import type { Item } from "../semantics/items";
import { shownText } from "./collect";
import type { Visit } from "./walk";

const MAX_HEADING_LENGTH = 60;
const MAX_MOVES = 40;

/** Says something about a mark that its line does not show. */
export interface Remark {
  ref: number;
  text: string;
}

/** A container with a mark, or a heading. */
interface Place {
  el: Element;
  item: Item | null;
}

/** Records which place each control of a walk is in: the container around it, or else the heading before it. */
export class Places {
  /** The controls by role and name. A page may rebuild a control that it moves. Null stands for several controls. */
  readonly #controls = new Map<string, { item: Item; place: Place | undefined } | null>();
  readonly #places = new Set<Element>();
  /** The open containers, each with the place that was current before it. */
  readonly #open: { el: Element; outer: Place | undefined }[] = [];
  #current: Place | undefined;

  open({ look, role, item }: Visit): void {
    const { el } = look;
    if (item) {
      const key = `${item.role} ${item.name}`;
      this.#controls.set(key, this.#controls.has(key) ? null : { item, place: this.#current });
    }
    const isList = item?.holder && item.role !== "row" && item.role !== "img";
    if (isList) this.#open.push({ el, outer: this.#current });
    // A named container says more than the heading inside it.
    const isInNamedList = this.#current?.item?.name && this.#current.item.role !== "dialog";
    if (!isList && (role !== "heading" || isInNamedList)) return;
    const isUnderHeading = isList && !item.name && this.#current?.item === null;
    this.#current = isUnderHeading ? this.#current : { el, item: isList ? item : null };
    this.#places.add(el);
  }

  close({ look }: Visit): void {
    if (this.#open.at(-1)?.el === look.el) this.#current = this.#open.pop()?.outer;
  }

  /** Returns a remark for each control whose place differs from an earlier walk's, while both places were in both. */
  movesSince(before: Places): Remark[] {
    const remarks: Remark[] = [];
    for (const [key, now] of this.#controls) {
      const from = before.#controls.get(key)?.place?.el;
      const to = now?.place;
      if (!now || !from || !to || from === to.el || !this.#places.has(from) || !before.#places.has(to.el)) continue;
      remarks.push({ ref: refOf(now.item), text: `now in ${describePlace(to)}` });
      if (remarks.length === MAX_MOVES) break;
    }
    return remarks;
  }
}

function describePlace({ el, item }: Place): string {
  return item ? shortMarkOf(item) : quote(truncate(tidy(shownText(el, MAX_HEADING_LENGTH)), MAX_HEADING_LENGTH));
}
