// Lists the controls that a description in plain words may refer to. The host ranks them.

import { fold, tidy, truncate } from "../dom/text";
import { closest, frameIds } from "../dom/tree";
import { withRefs } from "../marks/refs";
import { type Item, itemAt } from "../semantics/items";
import { collectItems } from "./collect";
import { type MarkedControl, markedControlOf } from "./control";
import { isOnScreen } from "./describe";
import { holdersOf } from "./scope";

/** A description, and what the host has parsed from it. */
export interface ChoicesRequest {
  description: string;
  /** The description's words, used to pick the likeliest controls when there are too many. */
  clues: string[];
  /** The quoted texts in the description, which may refer to plain text rather than to a control. */
  quotations: string[];
  /** The maximum number of controls to list. */
  most: number;
}

export interface Choices {
  found: MarkedControl[];
  /** Set if there were too many controls to list. */
  partial: boolean;
  frames: string[];
  heading: string;
  title: string;
  /** Whether the browser's date fields put the month before the day. */
  monthFirst: boolean;
  /** Whether the page continues below the screen. */
  scrolls: boolean;
}

const MAX_ROW_LENGTH = 300;
const MAX_HEADING_LENGTH = 200;
const MAX_PLAIN = 5;

/**
 * Returns the `most` best controls, in reading order. Each clue scores 2 in the name or else 1 in the row, and being on
 * screen breaks ties.
 */
function likeliest(items: Item[], { clues, most: max }: ChoicesRequest): Item[] {
  const scoreOf = ({ el, name, surface }: Item): number => {
    const own = name.toLowerCase();
    const row = el.closest("tr,li,article,[role=row]") ?? el.parentElement;
    const around = row?.textContent.slice(0, MAX_ROW_LENGTH).toLowerCase() ?? "";
    const byClues = clues.reduce((sum, clue) => sum + (own.includes(clue) ? 2 : Number(around.includes(clue))), 0);
    return byClues + (isOnScreen(surface) ? 0.5 : 0);
  };
  const ranked = items.map((item) => ({ item, score: scoreOf(item) })).sort((a, b) => b.score - a.score);
  const best = new Set(ranked.slice(0, max).map(({ item }) => item));
  return items.filter((item) => best.has(item));
}

/** Returns the elements outside all controls whose text is exactly one of the quotations. */
function plainTexts(items: Item[], { description, quotations }: ChoicesRequest): Item[] {
  // A page may repeat the description, as a tutorial does.
  const repeatsDescription = (el: Element): boolean =>
    fold(el.parentElement?.textContent ?? "").startsWith(fold(description));
  const isControl = (el: Element): boolean => items.some((item) => item.el === el && !item.holder);
  const isPlainText = (el: Element): boolean => !closest(el, isControl) && !repeatsDescription(el);
  const holdersOfExactly = (text: string): Element[] =>
    holdersOf(text).filter((el) => fold(el.textContent) === fold(text) && isPlainText(el));
  return quotations
    .flatMap((text) => holdersOfExactly(text).slice(0, MAX_PLAIN))
    .flatMap((el) => itemAt(el) ?? [])
    .filter(({ el }) => !items.some((item) => item.el === el));
}

/** Lists this document's controls, and the plain texts that the description quotes. */
export function choices(request: ChoicesRequest): Choices {
  return withRefs(() => {
    const all = collectItems();
    const controls = all.filter(({ el }) => !(el instanceof HTMLOptionElement) && !frameIds.has(el));
    const partial = controls.length > request.most;
    const items = partial ? likeliest(controls, request) : controls;
    const dateParts = new Intl.DateTimeFormat().formatToParts(0).map((part) => part.type);
    const heading = [...document.querySelectorAll("h1")].find((el) => el.checkVisibility());
    return {
      found: [
        ...items.map((item) => markedControlOf(item, false)),
        ...plainTexts(items, request).map((item) => markedControlOf(item, true)),
      ],
      partial,
      frames: all.flatMap((item) => frameIds.get(item.el) ?? []),
      heading: truncate(tidy(heading?.textContent), MAX_HEADING_LENGTH),
      title: truncate(tidy(document.title), MAX_HEADING_LENGTH),
      monthFirst: dateParts.indexOf("month") < dateParts.indexOf("day"),
      scrolls: scrollY + innerHeight < document.documentElement.scrollHeight - 1,
    };
  });
}
