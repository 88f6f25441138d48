// The forms with a node a line: ax (everything, as a tree), components (marks under their landmarks) and som (marks alone).

import type { Look } from "../dom/look";
import { frameIds, isFrame } from "../dom/tree";
import { markOf } from "../marks/refs";
import { nameOf } from "../semantics/names";
import { headingLevel, LANDMARKS } from "../semantics/roles";
import { actionsOf } from "./describe";
import type { Lines } from "./lines";
import type { Sink, Visit } from "./walk";

export class OutlineWriter implements Sink {
  readonly #open: Element[] = [];

  /** `depth` is that of the frame that holds this document. */
  constructor(
    private readonly lines: Lines,
    private readonly form: string,
    private readonly depth: number,
  ) {}

  get done(): boolean {
    return this.lines.full;
  }

  get #indent(): string {
    return "  ".repeat(this.depth + this.#open.length);
  }

  #isNode({ role, item }: Visit): boolean {
    if (this.form === "ax") return item !== null || (role !== "" && role !== "img" && role !== "paragraph");
    return this.form === "components" && LANDMARKS.has(role);
  }

  open(visit: Visit): void {
    const { look, item, resumed } = visit;
    const { el } = look;
    const { lines } = this;
    const node = this.#isNode(visit) && (item !== null || look.reachable);
    if (node || item || look.block || el.localName === "br") lines.end();
    if (!resumed) {
      lines.reach(el);
      const line = item || node ? this.#indent + this.#label(visit) : "";
      const frame = item && isFrame(el) && frameIds.get(el);
      if (frame) lines.addFrame(el, frame, this.form === "som" ? 0 : this.depth + this.#open.length + 1, line);
      else if (line) lines.push(line);
    }
    if (node) this.#open.push(el);
  }

  #label({ look, role, item }: Visit): string {
    if (item) return markOf(item) + (this.form === "components" ? ` {${actionsOf(item).join()}}` : "");
    if (role === "heading") return `heading level=${headingLevel(look.el)}`;
    const name = look.el.matches("[aria-label],[aria-labelledby]") ? nameOf(look.el, "region") : "";
    return name ? `${role} ${JSON.stringify(name).replaceAll("[#", "\\[#")}` : role;
  }

  close({ look }: Visit): void {
    const node = this.#open.at(-1) === look.el;
    if (node || look.block) this.lines.end();
    if (node) this.#open.pop();
  }

  text(text: string, _: Look, from: Node): void {
    if (this.form !== "ax" || (this.lines.empty && !text.trim())) return;
    this.lines.reach(from);
    if (this.lines.empty) this.lines.prefix = `${this.#indent}text: `;
    this.lines.addText(text);
  }

  image(name: string, from: Node): void {
    if (this.form !== "ax") return;
    this.lines.end();
    this.lines.reach(from);
    this.lines.prefix = `${this.#indent}img: `;
    this.lines.addText(name);
    this.lines.end();
  }
}
