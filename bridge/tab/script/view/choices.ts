// Lists the controls that a description may mean. The host does the judging.

import { clip, fold, tidy } from "../dom/text";
import { closest, frameIds } from "../dom/tree";
import { withRefs } from "../marks/refs";
import { type Item, itemAt } from "../semantics/items";
import { collectItems } from "./collect";
import { type MarkedControl, markedControlOf } from "./control";
import { isOnScreen } from "./describe";
import { holdersOf } from "./search";

/** What the host has read in a description. */
export interface Sought {
  description: string;
  /** Its words, by which the likeliest of too many controls are kept. */
  clues: string[];
  /** The texts that may be meant although they are no controls. */
  quotations: string[];
  most: number;
}

export interface Choices {
  found: MarkedControl[];
  /** Set if there were too many controls to list. */
  partial: boolean;
  frames: string[];
  heading: string;
  title: string;
  /** Whether a date field here has the month before the day. */
  monthFirst: boolean;
  scrolls: boolean;
}

const LONGEST_ROW = 300;
const LONGEST_HEADING = 200;
const MOST_PLAIN = 5;

/** Keeps the controls that have a clue in their name or beside them, and then those on screen, in reading order. */
function likeliest(items: Item[], { clues, most }: Sought): Item[] {
  const worth = ({ el, name, surface }: Item): number => {
    const own = name.toLowerCase();
    const row = el.closest("tr,li,article,[role=row]") ?? el.parentElement;
    const around = row?.textContent.slice(0, LONGEST_ROW).toLowerCase() ?? "";
    const byClues = clues.reduce((sum, clue) => sum + (own.includes(clue) ? 2 : Number(around.includes(clue))), 0);
    return byClues + (isOnScreen(surface) ? 0.5 : 0);
  };
  const ranked = items.map((item) => ({ item, worth: worth(item) })).sort((a, b) => b.worth - a.worth);
  const kept = new Set(ranked.slice(0, most).map(({ item }) => item));
  return items.filter((item) => kept.has(item));
}

/** The texts outside all controls that are exactly one of the quotations. */
function plainTexts(items: Item[], { description, quotations }: Sought): Item[] {
  // A page may repeat the description, as a tutorial does.
  const isEcho = (el: Element): boolean => fold(el.parentElement?.textContent ?? "").startsWith(fold(description));
  const isControl = (el: Element): boolean => items.some((item) => item.el === el && !item.holder);
  const isLoose = (el: Element): boolean => !closest(el, isControl) && !isEcho(el);
  return quotations
    .flatMap((text) =>
      holdersOf(text)
        .filter((el) => fold(el.textContent) === fold(text) && isLoose(el))
        .slice(0, MOST_PLAIN),
    )
    .flatMap((el) => itemAt(el) ?? [])
    .filter(({ el }) => !items.some((item) => item.el === el));
}

export function choices(sought: Sought): Choices {
  return withRefs(() => {
    const all = collectItems();
    const controls = all.filter(({ el }) => !(el instanceof HTMLOptionElement) && !frameIds.has(el));
    const partial = controls.length > sought.most;
    const items = partial ? likeliest(controls, sought) : controls;
    const dateParts = new Intl.DateTimeFormat().formatToParts(0).map((part) => part.type);
    const heading = [...document.querySelectorAll("h1")].find((el) => el.checkVisibility());
    return {
      found: [
        ...items.map((item) => markedControlOf(item, false)),
        ...plainTexts(items, sought).map((item) => markedControlOf(item, true)),
      ],
      partial,
      frames: all.flatMap((item) => frameIds.get(item.el) ?? []),
      heading: clip(tidy(heading?.textContent), LONGEST_HEADING),
      title: clip(tidy(document.title), LONGEST_HEADING),
      monthFirst: dateParts.indexOf("month") < dateParts.indexOf("day"),
      scrolls: scrollY + innerHeight < document.documentElement.scrollHeight - 1,
    };
  });
}
