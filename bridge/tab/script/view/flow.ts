// The markdown and text forms.

import type { Look } from "../dom/look";
import { perPass } from "../dom/pass";
import { frameIds } from "../dom/tree";
import { markOf } from "../marks/refs";
import type { Item } from "../semantics/items";
import { CELLS, CONTROLS, headingLevel, LIVE } from "../semantics/roles";
import { valueOf } from "../semantics/states";
import { takesText } from "../semantics/values";
import type { Lines } from "./lines";
import type { Sink, Visit } from "./walk";

const TALLEST_TABLE_ROW = 240;
const TALLEST_FLEX_ROW = 72;

const ordinalsIn = perPass((list: Element) => {
  const ordinals = new Map<Element, number>();
  let next = Number(list.getAttribute("start") ?? 1);
  for (const item of list.querySelectorAll(":scope > li")) {
    next = Number(item.getAttribute("value") ?? next);
    ordinals.set(item, next++);
  }
  return ordinals;
});

const isRow = ({ look, role }: Visit) => role === "row" || look.display === "table-row";

/** Tables are also used for layout, with whole articles in their cells. */
function isLowRow({ el }: Look): boolean {
  const blocks = el.querySelector("table,pre,li,div,p,br,dl");
  return !blocks || (el.getBoundingClientRect().height < TALLEST_TABLE_ROW && !el.querySelector("table,pre,li"));
}

/** Whether an element's blocks stand side by side, and so belong on one line. */
function isOneLine(visit: Visit): boolean {
  const { look, role, item } = visit;
  const { display } = look;
  if (
    role === "heading" ||
    (item && !item.holder && look.el.firstElementChild && (look.css.inline || look.rect.height < TALLEST_TABLE_ROW))
  )
    return true;
  if (isRow(visit)) return isLowRow(look);
  if (
    display === "inline" ||
    display === "block" ||
    display === "list-item" ||
    display === "contents" ||
    !look.el.firstElementChild
  )
    return false;
  const sideways = display.endsWith("flex")
    ? look.css.get("flex-direction").startsWith("row")
    : display.endsWith("grid") || display === "inline-block";
  return (
    sideways &&
    look.rect.height < TALLEST_FLEX_ROW &&
    !look.el.querySelector("h1,h2,h3,h4,h5,h6,[role=menu],[role=listbox]")
  );
}

export class FlowWriter implements Sink {
  readonly repeats: boolean;
  /** The outermost element whose content is being kept on one line. */
  #joined: Element | null = null;
  /** Whether that is a control, whose cells are only layout. */
  #inControl = false;
  /** A menu that hangs from such a line, and has lines of its own. */
  #popup: { el: Element; interrupts: Element } | null = null;
  #pre: Element | null = null;
  #lists = 0;
  #cells = 0;

  /** `plain` leaves out marks and Markdown. */
  constructor(
    private readonly lines: Lines,
    private readonly plain: boolean,
  ) {
    this.repeats = plain;
  }

  get done(): boolean {
    return this.lines.full;
  }

  #edge(look: Look, margin: "margin-left" | "margin-right"): void {
    if (look.block || look.tag === "br") {
      if (this.#pre) this.lines.gap("\n");
      else if (this.#joined) this.lines.gap(" ");
      else this.lines.end();
    } else if (!this.#pre && (!look.css.inline || (!this.lines.empty && look.css.isApart(margin)))) {
      this.lines.gap(" ");
    }
  }

  open(visit: Visit): void {
    const { look, role, item, resumed } = visit;
    const { el } = look;
    const { lines } = this;
    if (
      this.#joined &&
      !this.#popup &&
      (look.position === "absolute" || look.position === "fixed") &&
      look.rect.height > TALLEST_FLEX_ROW
    ) {
      [this.#popup, this.#joined] = [{ el, interrupts: this.#joined }, null];
    }
    this.#edge(look, "margin-left");
    // 19 with a raised 99 is not 1999.
    if ((look.tag === "sup" || look.tag === "sub") && lines.endsInDigit && /^\d/.test(el.textContent))
      lines.gap(look.tag === "sup" ? "^" : "_");
    if (!resumed) lines.reach(el);
    if (role === "list") this.#lists++;
    if (isRow(visit)) this.#cells = 0;
    if (this.#joined && (CELLS.has(role) || (look.display === "table-cell" && !this.#inControl)) && !resumed)
      this.#cell();
    else if (!resumed && !this.plain && !this.#pre && lines.empty) this.#begin(visit);
    if (item && !resumed) this.#item(item, look);
    if (look.tag === "pre" && !this.#pre && !this.#joined) {
      lines.end();
      if (!resumed) lines.reach(el);
      lines.prefix = "";
      this.#pre = el;
    }
    if (!this.#joined && !this.#pre && isOneLine(visit)) [this.#joined, this.#inControl] = [el, CONTROLS.has(role)];
  }

  /** An empty cell keeps its place, so that the columns line up. */
  #cell(): void {
    if (this.#cells++ === 0) return;
    if (this.lines.empty) {
      this.lines.prefix += "| ";
    } else {
      this.lines.gap(" ");
      this.lines.add("|");
      this.lines.gap(" ");
    }
  }

  #begin({ look, role }: Visit): void {
    const { el } = look;
    if (role === "heading") {
      this.lines.prefix = `${"#".repeat(headingLevel(el))} `;
    } else if (look.display === "list-item" && role === "listitem" && look.css.get("list-style-type") !== "none") {
      const list = el.parentElement;
      const bullet = list?.localName === "ol" ? `${ordinalsIn(list).get(el)}. ` : "- ";
      this.lines.prefix = "  ".repeat(Math.max(0, this.#lists - 1)) + bullet;
    } else if (LIVE.has(role) && role !== "log") {
      this.lines.prefix = `${role}: `;
    }
  }

  #item(item: Item, look: Look): void {
    const { lines } = this;
    const frame = item.holder && frameIds.get(item.el);
    if (frame) {
      lines.addFrame(item.el, frame, 0, this.plain ? "" : markOf(item, look));
    } else if (!this.plain) {
      lines.addMark(markOf(item, item.el === look.el ? look : undefined));
      if (item.holder) lines.gap(this.#pre ? "" : " ");
    } else if (item.el.localName === "input" || item.el.localName === "select" || item.el.localName === "textarea") {
      lines.addText(` ${valueOf(item) || (item.role === "button" && !takesText(item.el) ? item.name : "")} `);
    }
  }

  close(visit: Visit): void {
    const { look, role } = visit;
    const { el } = look;
    if (role === "list") this.#lists--;
    if (el === this.#joined) this.#joined = null;
    if (el === this.#pre) {
      this.#pre = null;
      this.lines.end(this.plain ? "" : "```");
    }
    if (look.tag !== "br") this.#edge(look, "margin-right");
    if (el === this.#popup?.el) [this.#joined, this.#popup] = [this.#popup.interrupts, null];
    if (role === "heading" || role === "listitem" || isRow(visit) || LIVE.has(role)) this.lines.prefix = "";
  }

  text(text: string, look: Look, from: Node): void {
    const spaced = this.#pre !== null || (/\n|\s\s|\t/.test(text) && look.keepsSpace);
    if (!spaced && this.lines.empty && !text.trim()) return;
    this.lines.reach(from);
    if (spaced) this.lines.addVerbatim(this.#joined ? text.replaceAll("\n", " ") : text);
    else this.lines.addText(!this.plain && look.struck ? text.replace(/\S(?:.*\S)?/s, "~~$&~~") : text);
  }

  joins(look: Look): boolean {
    return this.#pre !== null || !look.keepsSpace;
  }

  image(name: string, from: Node): void {
    if (this.plain) return;
    this.lines.reach(from);
    this.lines.addText(` ![${name}] `);
  }
}
