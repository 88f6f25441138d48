// Writes the view forms that have one node on each line: ax (everything, as a tree), components (marks under their
// landmarks) and som (marks alone).

import type { Look } from "../dom/look";
import { quote } from "../dom/text";
import { frameIds, isFrame } from "../dom/tree";
import { markOf } from "../marks/refs";
import { nameOf } from "../semantics/names";
import { headingLevel, LANDMARKS } from "../semantics/roles";
import { actionsOf } from "./describe";
import { separateDigits, withStrike } from "./inline";
import type { Lines } from "./lines";
import type { Sink, Visit } from "./walk";

export class OutlineWriter implements Sink {
  /** The tree nodes that are open, outermost first. */
  readonly #ancestors: Element[] = [];

  /** `depth` is the indentation level of the frame that holds this document. */
  constructor(
    private readonly lines: Lines,
    private readonly form: string,
    private readonly depth: number,
  ) {}

  get done(): boolean {
    return this.lines.full;
  }

  get #indent(): string {
    return "  ".repeat(this.depth + this.#ancestors.length);
  }

  /** Reports whether an element is a node of the tree, with its content indented under it. */
  #isTreeNode({ role, item }: Visit): boolean {
    if (this.form === "ax") return item !== null || (role !== "" && role !== "img" && role !== "paragraph");
    return this.form === "components" && LANDMARKS.has(role);
  }

  open(visit: Visit): void {
    const { look, item, resumed } = visit;
    const { el } = look;
    const { lines } = this;
    const isTreeNode = this.#isTreeNode(visit) && (item !== null || look.reachable);
    if (isTreeNode || item || look.block || el.localName === "br") lines.end();
    if (look.tag === "sup" || look.tag === "sub") separateDigits(lines, look);
    if (!resumed) {
      lines.noteStart(el);
      const line = item || isTreeNode ? this.#indent + this.#label(visit) : "";
      const frame = item && isFrame(el) && frameIds.get(el);
      if (frame) lines.addFrame(el, frame, this.form === "som" ? 0 : this.depth + this.#ancestors.length + 1, line);
      else if (line) lines.push(line);
    }
    if (isTreeNode) this.#ancestors.push(el);
  }

  #label({ look, role, item }: Visit): string {
    if (item) return markOf(item) + (this.form === "components" ? ` {${actionsOf(item).join()}}` : "");
    if (role === "heading") return `heading level=${headingLevel(look.el)}`;
    const name = look.el.matches("[aria-label],[aria-labelledby]") ? nameOf(look.el, "region") : "";
    return name ? `${role} ${quote(name)}` : role;
  }

  close({ look }: Visit): void {
    const isTreeNode = this.#ancestors.at(-1) === look.el;
    if (isTreeNode || look.block) this.lines.end();
    if (isTreeNode) this.#ancestors.pop();
  }

  text(text: string, look: Look, from: Node): void {
    if (this.form !== "ax" || (this.lines.empty && !text.trim())) return;
    this.lines.noteStart(from);
    if (this.lines.empty) this.lines.prefix = `${this.#indent}text: `;
    this.lines.addText(withStrike(text, look));
  }

  image(name: string, from: Node): void {
    if (this.form !== "ax") return;
    this.lines.end();
    this.lines.noteStart(from);
    this.lines.prefix = `${this.#indent}img: `;
    this.lines.addText(name);
    this.lines.end();
  }
}
