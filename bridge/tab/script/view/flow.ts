// Writes the markdown and text forms of a view.

import { hasTransparentText } from "../dom/contrast";
import type { Look } from "../dom/look";
import { perPass } from "../dom/pass";
import { frameIds } from "../dom/tree";
import { markOf } from "../marks/refs";
import type { Item } from "../semantics/items";
import { CELLS, CONTROLS, headingLevel, LIVE } from "../semantics/roles";
import { valueOf } from "../semantics/states";
import { takesText } from "../semantics/values";
import { separateDigits, withStrike } from "./inline";
import type { Lines } from "./lines";
import type { Parts } from "./parts";
import type { Sink, Visit } from "./walk";

const MAX_TABLE_ROW_HEIGHT = 240;
const MAX_FLEX_ROW_HEIGHT = 72;
/** A gap between two pieces of a text layer is a space if it is wider than this fraction of their height. */
const MIN_SPACE_IN_TEXT_LAYER = 0.12;

/** The number of each item of an ordered list. */
const ordinalsIn = perPass((list: Element) => {
  const ordinals = new Map<Element, number>();
  let next = Number(list.getAttribute("start") ?? 1);
  for (const item of list.querySelectorAll(":scope > li")) {
    next = Number(item.getAttribute("value") ?? next);
    ordinals.set(item, next);
    next++;
  }
  return ordinals;
});

const isRow = ({ look, role }: Visit) => role === "row" || look.display === "table-row";

/**
 * Reports whether a table row fits on one line: it holds no blocks, or it is low and holds no table, <pre> or list.
 * Tables are also used for layout, with whole articles in their cells.
 */
function isDataRow({ el }: Look): boolean {
  const blocks = el.querySelector("table,pre,li,div,p,br,dl");
  return !blocks || (el.getBoundingClientRect().height < MAX_TABLE_ROW_HEIGHT && !el.querySelector("table,pre,li"));
}

/**
 * Reports whether an element's content belongs on one line, because its blocks stand side by side or form one control.
 */
function isOneLine(visit: Visit): boolean {
  const { look, role, item } = visit;
  const { display } = look;
  if (role === "heading") return true;
  const isCompoundControl = item && !item.holder && look.el.firstElementChild;
  if (isCompoundControl && (look.css.inline || look.rect.height < MAX_TABLE_ROW_HEIGHT)) return true;
  if (isRow(visit)) return isDataRow(look);
  const isNormalFlow = display === "inline" || display === "block" || display === "list-item" || display === "contents";
  if (isNormalFlow || !look.el.firstElementChild) return false;
  if (!laysOutSideways(look) || look.rect.height >= MAX_FLEX_ROW_HEIGHT) return false;
  return !look.el.querySelector("h1,h2,h3,h4,h5,h6,[role=menu],[role=listbox],[role=treeitem]");
}

function laysOutSideways({ display, css }: Look): boolean {
  if (display.endsWith("flex")) return css.get("flex-direction").startsWith("row");
  return display.endsWith("grid") || display === "inline-block";
}

/** Reports whether an element is positioned outside the flow and is too tall to be part of a line. */
function isPopup(look: Look): boolean {
  return (look.position === "absolute" || look.position === "fixed") && look.rect.height > MAX_FLEX_ROW_HEIGHT;
}

/** Reports whether an element is one of the separately placed pieces into which a PDF viewer cuts a line of text. */
function isPieceOfTextLayer(look: Look): boolean {
  return look.position === "absolute" && look.tag === "span" && !look.el.firstElementChild && hasTransparentText(look);
}

/** A Sink that writes flowing text into Lines. */
export class FlowWriter implements Sink {
  readonly wantsAllText: boolean;
  /** The outermost element whose content is being kept on one line. */
  #oneLineRoot: Element | null = null;
  /** Whether #oneLineRoot is a control. Table cells inside a control are only layout. */
  #inControl = false;
  /** The open popups and child items inside #oneLineRoot, which get lines of their own. `outerRoot` is restored after each. */
  readonly #popups: { el: Element; outerRoot: Element }[] = [];
  /** The box of the latest piece of a text layer. */
  #lastPiece: DOMRect | null = null;
  #pre: Element | null = null;
  #listDepth = 0;
  #cellCount = 0;

  /** `plain` selects the text form, which has no marks and no Markdown syntax other than the bars between cells. */
  constructor(
    private readonly lines: Lines,
    private readonly plain: boolean,
    private readonly parts?: Parts,
  ) {
    this.wantsAllText = plain;
  }

  get done(): boolean {
    return this.lines.full;
  }

  /** Adds the line break or the space that sets an element apart on one side. */
  #separate(look: Look, margin: "margin-left" | "margin-right"): void {
    if (isPieceOfTextLayer(look)) {
      if (margin === "margin-left") this.#separatePiece(look.rect);
    } else if (look.block || look.tag === "br") {
      if (this.#pre) this.lines.gap("\n");
      else if (this.#oneLineRoot) this.lines.gap(" ");
      else this.lines.end();
    } else if (!this.#pre && (!look.css.inline || (!this.lines.empty && look.css.isApart(margin)))) {
      this.lines.gap(" ");
    }
  }

  /** Continues the line with a piece of a text layer if the piece follows the last one, and else ends the line. */
  #separatePiece(piece: DOMRect): void {
    const last = this.#lastPiece;
    this.#lastPiece = piece;
    const isOnSameLine = last && piece.left > last.left && Math.abs(piece.bottom - last.bottom) < piece.height / 2;
    if (!isOnSameLine) this.lines.end();
    else if (piece.left - last.right > piece.height * MIN_SPACE_IN_TEXT_LAYER) this.lines.gap(" ");
  }

  open(visit: Visit): void {
    const { look, role, item, resumed } = visit;
    const { el } = look;
    const holdsChildItems = role === "group" && this.#oneLineRoot?.getAttribute("role") === "treeitem";
    if (this.#oneLineRoot && (holdsChildItems || (this.#popups.length === 0 && isPopup(look)))) {
      this.#popups.push({ el, outerRoot: this.#oneLineRoot });
      this.#oneLineRoot = null;
    }
    this.#separate(look, "margin-left");
    this.parts?.open(visit);
    if (look.tag === "sup" || look.tag === "sub") separateDigits(this.lines, look);
    if (role === "list") this.#listDepth++;
    if (isRow(visit)) this.#cellCount = 0;
    if (!resumed) {
      this.lines.noteStart(el);
      if (this.#oneLineRoot && this.#isCell(visit)) this.#startCell();
      else if (!this.plain && !this.#pre && this.lines.empty) this.#setPrefix(visit);
      if (item) this.#writeItem(item, look);
    }
    if (this.#oneLineRoot || this.#pre) return;
    if (look.tag === "pre") {
      this.lines.end();
      if (!resumed) this.lines.noteStart(el);
      this.lines.prefix = "";
      this.#pre = el;
    } else if (isOneLine(visit)) {
      this.#oneLineRoot = el;
      this.#inControl = CONTROLS.has(role);
    }
  }

  #isCell({ look, role }: Visit): boolean {
    return CELLS.has(role) || (look.display === "table-cell" && !this.#inControl);
  }

  /** Writes the bar before a cell. An empty cell gets one too, so that the columns line up. */
  #startCell(): void {
    this.#cellCount++;
    if (this.#cellCount === 1) return;
    if (this.lines.empty) {
      this.lines.prefix += "| ";
    } else {
      this.lines.gap(" ");
      this.lines.add("|");
      this.lines.gap(" ");
    }
  }

  /** Sets the prefix for a line that starts a heading, a list item or a live region. */
  #setPrefix({ look, role }: Visit): void {
    const { el } = look;
    if (role === "heading") {
      this.lines.prefix = `${"#".repeat(headingLevel(el))} `;
    } else if (look.display === "list-item" && role === "listitem" && look.css.get("list-style-type") !== "none") {
      const list = el.parentElement;
      const bullet = list?.localName === "ol" ? `${ordinalsIn(list).get(el)}. ` : "- ";
      this.lines.prefix = "  ".repeat(Math.max(0, this.#listDepth - 1)) + bullet;
    } else if (LIVE.has(role) && role !== "log") {
      this.lines.prefix = `${role}: `;
    }
  }

  #writeItem(item: Item, look: Look): void {
    const { lines } = this;
    const frame = item.holder && frameIds.get(item.el);
    if (frame) {
      lines.addFrame(item.el, frame, 0, this.plain ? "" : markOf(item, look));
    } else if (!this.plain) {
      lines.addMark(markOf(item, item.el === look.el ? look : undefined));
      if (item.holder) lines.gap(this.#pre ? "" : " ");
    } else if (item.el.localName === "input" || item.el.localName === "select" || item.el.localName === "textarea") {
      const buttonLabel = item.role === "button" && !takesText(item.el) ? item.name : "";
      lines.addText(` ${valueOf(item) || buttonLabel} `);
    }
  }

  close(visit: Visit): void {
    const { look, role } = visit;
    const { el } = look;
    if (role === "list") this.#listDepth--;
    if (el === this.#oneLineRoot) this.#oneLineRoot = null;
    if (el === this.#pre) {
      this.#pre = null;
      this.lines.end(this.plain ? "" : "```");
    }
    if (look.tag !== "br") this.#separate(look, "margin-right");
    this.parts?.close(visit);
    if (el === this.#popups.at(-1)?.el) this.#oneLineRoot = this.#popups.pop()?.outerRoot ?? null;
    if (role === "heading" || role === "listitem" || isRow(visit) || LIVE.has(role)) this.lines.prefix = "";
  }

  text(text: string, look: Look, from: Node): void {
    const keepsSpace = this.#pre !== null || (/\n|\s\s|\t/.test(text) && look.keepsSpace);
    if (!keepsSpace && this.lines.empty && !text.trim()) return;
    this.lines.noteStart(from);
    if (keepsSpace) this.lines.addVerbatim(this.#oneLineRoot ? text.replaceAll("\n", " ") : text);
    else this.lines.addText(this.plain ? text : withStrike(text, look));
  }

  joins(look: Look): boolean {
    return this.#pre !== null || !look.keepsSpace;
  }

  image(name: string, from: Node): void {
    if (this.plain) return;
    this.lines.noteStart(from);
    this.lines.addText(` ![${name}] `);
  }
}
