// Records which units of a view belong to which block of the page. With that, the host can put one line in place of a
// part that is no news: a header that the caller has read, a calendar that has opened, or a dialog that has gone.

import type { Look } from "../dom/look";
import { truncate } from "../dom/text";
import { markText, refOf, withRefs } from "../marks/refs";
import { itemAt } from "../semantics/items";
import { nameOf } from "../semantics/names";
import { GROUPS, LANDMARKS } from "../semantics/roles";
import type { Lines } from "./lines";
import type { Visit } from "./walk";

/** A block of the page that has whole units to itself. */
export interface Part {
  /** Identifies the element for as long as the document lives. */
  id: number;
  /** Its role if that is one of PART_ROLES, and else "". */
  role: string;
  name: string;
  /** The index of its first unit, and of the unit after its last. */
  start: number;
  end: number;
  /** Whether the walk covered only some of it. */
  cut: boolean;
  /** Whether it is positioned outside the flow, as a popup is. */
  floats: boolean;
  /** Whether it is a narrow column to one side of the page. Only views set this. */
  beside: boolean;
}

const PART_ROLES = new Set([...LANDMARKS, ...GROUPS, "alert", "article", "group", "table", "tabpanel"]);
/** Beyond this many parts, only those with a role are recorded. */
const MAX_PARTS = 600;
const MAX_NAME_LENGTH = 60;
/** A block of one line is a part only if the line is longer than this, as a row of links is. */
const MIN_SINGLE_LINE_LENGTH = 100;
/** A column beside the content is at most this fraction of the viewport wide. */
const MAX_COLUMN_WIDTH = 1 / 3;

const ids = new WeakMap<Element, number>();
let lastId = 0;
/** The elements of the latest walk's parts, by id. */
let latestElements = new Map<number, Element>();

function idOf(el: Element): number {
  const known = ids.get(el);
  if (known) return known;
  lastId++;
  ids.set(el, lastId);
  return lastId;
}

function isBeside({ rect }: Look): boolean {
  const centre = innerWidth / 2;
  return rect.width <= innerWidth * MAX_COLUMN_WIDTH && (rect.right < centre || rect.left > centre);
}

/** Collects the parts of the walks that write into one Lines. */
export class Parts {
  /** The parts in the order in which they end. */
  readonly list: Part[] = [];
  readonly #elements = new Map<number, Element>();
  /** The open blocks, and the index of the first unit of each. */
  readonly #open: Visit[] = [];
  readonly #starts: number[] = [];

  /** A view needs no parts inside the main content, which it never folds. A snapshot needs them everywhere. */
  constructor(
    private readonly lines: Lines,
    private readonly purpose: "view" | "snapshot",
  ) {
    latestElements = this.#elements;
  }

  /** Notes the start of an element, before any of its text is written. */
  open(visit: Visit): void {
    const startsLine = this.lines.empty && (visit.look.block || PART_ROLES.has(visit.role));
    if (!startsLine && visit.role !== "main") return;
    this.#open.push(visit);
    this.#starts.push(this.lines.units.length);
  }

  /** Notes the end of an element, after its last line has been ended. */
  close(visit: Visit): void {
    if (this.#open.at(-1) !== visit) return;
    this.#open.pop();
    const start = this.#starts.pop() ?? 0;
    const { units, empty } = this.lines;
    // The main content is recorded even if it shares a line, so that nothing around it is folded.
    if (visit.role === "main") this.#add(visit, start, units.length + (empty ? 0 : 1));
    else if (empty && this.#isWorthRecording(visit, start)) this.#add(visit, start, units.length);
  }

  #isWorthRecording({ look, role }: Visit, start: number): boolean {
    const { units } = this.lines;
    if (start === units.length) return false;
    if (!PART_ROLES.has(role)) {
      const isShort = units.length - start === 1 && (units[start]?.length ?? 0) <= MIN_SINGLE_LINE_LENGTH;
      if (isShort || this.list.length >= MAX_PARTS) return false;
    }
    return this.purpose === "snapshot" || !look.el.closest("main,[role=main]");
  }

  #add(visit: Visit, start: number, end: number): void {
    const { look, item, resumed } = visit;
    // A backdrop has no role of its own, but its mark calls it a dialog.
    const statedRole = item?.role === "dialog" ? item.role : visit.role;
    const role = PART_ROLES.has(statedRole) ? statedRole : "";
    const floats = look.position === "absolute" || look.position === "fixed";
    const inner = this.list.at(-1);
    const wrapsInner = inner?.start === start && inner.end === end;
    if (wrapsInner && !role) {
      inner.floats ||= floats;
      return;
    }
    if (wrapsInner && !inner.role) this.list.pop();
    const id = idOf(look.el);
    this.#elements.set(id, look.el);
    this.list.push({
      id,
      role,
      name: role ? truncate(item?.name ?? nameOf(look.el, "region"), MAX_NAME_LENGTH) : "",
      start,
      end,
      cut: resumed || this.lines.full,
      floats: floats || (wrapsInner && inner.floats),
      beside: this.purpose === "view" && isBeside(look),
    });
  }
}

/** Returns a mark for each of these parts of the latest walk, or "" for a part that cannot have one. */
export function partMarks(wanted: number[]): string[] {
  const markFor = (id: number): string => {
    const el = latestElements.get(id);
    const item = el?.isConnected ? itemAt(el) : null;
    if (!item) return "";
    const role = PART_ROLES.has(item.role) ? item.role : "region";
    // A block's first text, which stands in for a missing name, says little about a menu or a calendar.
    const name = item.caption ? "" : truncate(item.name, MAX_NAME_LENGTH);
    return markText(refOf(item), { role, name });
  };
  return withRefs(() => wanted.map(markFor));
}
