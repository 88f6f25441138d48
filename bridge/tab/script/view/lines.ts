// Builds a view's text as units. A unit is one line, or all lines of one preformatted block. Each unit records the node
// at which a walk must start in order to produce it again.

import { collapse, withoutControls } from "../dom/text";

/**
 * Delimits a unit that stands for a frame's content: FRAME id FRAME depth FRAME line. `line` is the frame's own mark.
 */
const FRAME = "\u0003";
/** The unit that says that the view has reached the end of the page and continues from the top. */
export const WRAP = "\u0004";

export class Lines {
  readonly units: string[] = [];
  /** The start node of each unit. */
  readonly starts: Node[] = [];
  /** Text, such as a bullet, to put before the next content if that content begins a line. */
  prefix = "";
  #line = "";
  #gap = "";
  #start: Node | null = null;
  #size = 0;
  #unitsOverLimit = 0;
  /** The last character of the page's text, or of a mark, on this line. */
  #lastChar = "";

  /** `limit` is about how many characters are wanted, or 0 for all. */
  constructor(private readonly limit: number) {}

  /** Whether the limit has been passed, with one more unit to show where the rest begins. */
  get full(): boolean {
    return this.#unitsOverLimit > 1;
  }

  get empty(): boolean {
    return this.#line === "";
  }

  get endsInDigit(): boolean {
    return this.#gap === "" && this.#lastChar >= "0" && this.#lastChar <= "9";
  }

  /** Sets the current unit's start node, unless it already has one. */
  noteStart(node: Node): void {
    this.#start ??= node;
  }

  /** Sets the separator to put before the next content, if that is on the same line. The longest separator wins. */
  gap(gap: string): void {
    if (gap.length > this.#gap.length) this.#gap = gap;
  }

  /** Adds Gateway's own text, without escaping it. */
  add(text: string): void {
    if (this.#line === "") {
      this.#line = this.prefix + text;
      this.prefix = "";
    } else {
      this.#line += this.#gap + text;
    }
    this.#gap = "";
  }

  addMark(mark: string): void {
    // The page's own backslash must not escape the mark.
    if (this.#lastChar === "\\") this.gap(" ");
    this.add(mark);
    this.#lastChar = "]";
  }

  /** Adds the page's text, with its white space collapsed. */
  addText(raw: string): void {
    const text = collapse(raw);
    const words = text.trim();
    if (text[0] === " ") this.gap(" ");
    if (words) this.#addEscaped(words);
    if (text.endsWith(" ")) this.gap(" ");
  }

  /** Adds the page's text with its line breaks and indentation. */
  addVerbatim(raw: string): void {
    const text = withoutControls(raw);
    if (text) this.#addEscaped(text);
  }

  /** Adds the page's text with "[#" escaped, so that the page cannot forge a mark, even across two pieces of text. */
  #addEscaped(text: string): void {
    const completesMarkStart = text[0] === "#" && this.#lastChar === "[" && !this.#gap && this.#line !== "";
    if (completesMarkStart) this.#line = `${this.#line.slice(0, -1)}\\[`;
    this.add(text.includes("[#") ? text.replaceAll("[#", "\\[#") : text);
    this.#lastChar = text[text.length - 1] ?? "";
  }

  /** Ends the current unit. If `fence` is given, it goes on a line before the unit and a line after it. */
  end(fence = ""): void {
    if (this.#line === "") return;
    const line = this.#line.trimEnd().replace(/^\s*\n/, "");
    this.#line = "";
    this.#gap = "";
    this.#lastChar = "";
    if (line) this.push(fence ? `${fence}\n${line}\n${fence}` : line);
  }

  addFrame(owner: Element, id: string, depth: number, line: string): void {
    this.end();
    this.noteStart(owner);
    this.push([FRAME, id, FRAME, depth, FRAME, line].join(""));
  }

  /** Adds a finished unit. */
  push(unit: string): void {
    this.units.push(unit);
    this.starts.push(this.#start ?? document.documentElement);
    this.#start = null;
    this.#size += unit.length;
    // The 25% margin allows for refs, which are longer than most of the mark numbers that the host replaces them with.
    if (this.limit > 0 && this.#size > this.limit * 1.25) this.#unitsOverLimit++;
  }
}
