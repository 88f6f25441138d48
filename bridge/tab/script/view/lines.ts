// Builds a view's text as units. A unit is a line, or the lines of one preformatted block,
// and remembers the node at which a walk must start to give it again.

import { collapse, withoutControls } from "../dom/text";

/** Begins a unit that stands for a frame's content: FRAME id FRAME depth FRAME the frame's own line. */
const FRAME = "\u0003";
/** A unit that says that the view has reached the page's end and goes on from its top. */
export const WRAP = "\u0004";

export class Lines {
  readonly units: string[] = [];
  readonly starts: Node[] = [];
  /** Goes before the next content if that begins a line. */
  prefix = "";
  #line = "";
  #gap = "";
  #start: Node | null = null;
  #size = 0;
  #spare = 0;

  /** `limit` is about how many characters are wanted, or 0 for all. */
  constructor(private readonly limit: number) {}

  /** Whether there is enough, and a unit more to say where the rest begins. */
  get full(): boolean {
    return this.#spare > 1;
  }

  get empty(): boolean {
    return this.#line === "";
  }

  get endsInDigit(): boolean {
    return this.#gap === "" && this.#last >= "0" && this.#last <= "9";
  }

  reach(node: Node): void {
    this.#start ??= node;
  }

  /** Sets what separates the next content from the last, if both are on one line. */
  gap(gap: string): void {
    if (gap.length > this.#gap.length) this.#gap = gap;
  }

  /** Adds text that is Gateway's own. */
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
    if (this.#last === "\\") this.gap(" ");
    this.add(mark);
    this.#last = "]";
  }

  #last = "";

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

  #addEscaped(text: string): void {
    if (text[0] === "#" && this.#last === "[" && !this.#gap && this.#line) this.#line = `${this.#line.slice(0, -1)}\\[`;
    this.add(text.includes("[#") ? text.replaceAll("[#", "\\[#") : text);
    this.#last = text[text.length - 1] ?? "";
  }

  /** Ends the unit, between a fence's lines if one is given. */
  end(fence = ""): void {
    if (this.#line === "") return;
    const line = this.#line.trimEnd().replace(/^\s*\n/, "");
    this.#line = this.#gap = this.#last = "";
    if (line) this.push(fence ? `${fence}\n${line}\n${fence}` : line);
  }

  addFrame(owner: Element, id: string, depth: number, line: string): void {
    this.end();
    this.reach(owner);
    this.push([FRAME, id, FRAME, depth, FRAME, line].join(""));
  }

  push(unit: string): void {
    this.units.push(unit);
    this.starts.push(this.#start ?? document.documentElement);
    this.#start = null;
    // Refs are longer than most of the numbers that replace them, so this allows for more than it needs to.
    this.#size += unit.length;
    if (this.limit > 0 && this.#size > this.limit * 1.25) this.#spare++;
  }
}
