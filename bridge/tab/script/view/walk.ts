// Walks the visible content of the page in reading order, and passes it to a Sink. Every view is built on this walk, so
// it is the hottest code in the script: avoid allocations and DOM reads per node.

import { Has } from "../dom/attributes";
import { suspectRoot } from "../dom/closed";
import { type Look, lookOf, lookUnder } from "../dom/look";
import { holdsProse, learnProse, proseOf } from "../dom/prose";
import { generatedText } from "../dom/sheets";
import { hasWord, tidy } from "../dom/text";
import { canHostShadow, isFrame, parentOf, shadowOf } from "../dom/tree";
import { fieldsLabelledIn } from "../semantics/fieldlabels";
import { controlItem, type Item, itemFor } from "../semantics/items";
import { nameOf } from "../semantics/names";
import { CONTROLS, FIELDS, GROUPS, roleOf, roleOfLook } from "../semantics/roles";
import { valueOf } from "../semantics/states";
import { isEditor } from "../semantics/surfaces";
import { inReadingOrder, takesText } from "../semantics/values";
import { type AbsorbedText, absorbedTextIn } from "./absorbed";

/** One element, as a sink sees it. */
export interface Visit {
  look: Look;
  role: string;
  /** Set if the element gets a mark. */
  item: Item | null;
  /** Set for the ancestors of the node at which the walk starts. An earlier walk has already opened them. */
  resumed: boolean;
}

/** Receives the elements and the text of a walk. */
export interface Sink {
  /** Set by the sink to end the walk. */
  readonly done: boolean;
  /** Set by a sink that also wants text that is already part of a mark's name or value. */
  readonly wantsAllText?: boolean;
  open(visit: Visit): void;
  close?(visit: Visit): void;
  /** `from` is the text's node, or the element that generates it. */
  text?(text: string, look: Look, from: Node): void;
  /**
   * Reports whether the sink accepts the text of several of this element's children in one piece, without visits to the
   * plain inline elements among them. That is much faster (see dom/prose.ts).
   */
  joins?(look: Look): boolean;
  image?(name: string, from: Node): void;
}

/** Limits a walk to a part of the tree. */
export interface Bounds {
  /** The node to start at, and the node to stop before. */
  from?: Node | null;
  until?: Node | null;
  /** Elements to leave out, because another walk covers them. */
  skip?: ReadonlySet<Node>;
  /** Returns those of an element's children that are worth visiting. */
  narrow?(look: Look, children: Node[]): Node[];
}

/** The marks around a node. The walk uses this to avoid repeating text that a mark already shows. */
interface Context {
  /** The name, and for a field the value, of the enclosing control. */
  markText: string;
  /** The text node that names the enclosing container. */
  caption?: Node | undefined;
  inControl: boolean;
  /** Set inside an editor, whose text is shown as its value. */
  inEditor: boolean;
}

const OUTSIDE_MARKS: Context = { markText: "", inControl: false, inEditor: false };
/** The tags whose children are not walked. */
const LEAF_TAGS = new Set("input textarea progress meter option br defs symbol title desc noscript iframe".split(" "));

/** Returns the control that an element labels, if that control gets a mark. */
function controlLabelledBy({ el, tag, has }: Look, role: string): Item | null {
  const linked = tag === "label" ? itemOfControl((el as HTMLLabelElement).control) : null;
  if (linked || role === "heading" || !(has & Has.id)) return linked;
  return itemOfControl(fieldsLabelledIn(el.getRootNode()).get(el));
}

function itemOfControl(control: Element | null | undefined): Item | null {
  return control ? controlItem(control, lookOf(control), roleOf(control) || "clickable") : null;
}

/** Returns a child's text if it can join a run of plain text, or null if the child must be visited. */
function joinableText(parent: Look, child: Node, nodeType: number): string | null {
  if (nodeType === Node.TEXT_NODE) return (child as Text).data;
  return nodeType === Node.ELEMENT_NODE ? proseOf(parent.css, child as Element) : "";
}

/** Reports whether a walk leaves out an element's children. */
function isLeaf({ look: { el, tag }, role, item }: Visit): boolean {
  return LEAF_TAGS.has(tag) || (item !== null && isFrame(el)) || (tag === "select" && role === "combobox");
}

class Walker {
  /** The start node and its ancestors. It is null once the walk has reached the start. */
  #path: Set<Node> | null = null;
  #ended = false;
  /** The surfaces of the code editors seen so far. Their text has already been shown as a field's value. */
  readonly #editors = new Set<Node | null>();
  /** The text that marks show, or null if the sink wants that text too, or no text at all. */
  readonly #absorbed: AbsorbedText | null;

  constructor(
    private readonly sink: Sink,
    private readonly bounds: Bounds,
    root: Element,
  ) {
    this.#absorbed = sink.text && !sink.wantsAllText ? absorbedTextIn(document) : null;
    this.#absorbed?.scanFields(root.getRootNode());
    if (bounds.from) {
      this.#path = new Set();
      for (let node: Node | null = bounds.from; node; node = parentOf(node)) this.#path.add(node);
    }
  }

  visit(look: Look, outer: Context): void {
    const { el, tag } = look;
    if (el === this.bounds.from) this.#path = null;
    const role = roleOfLook(look);
    learnProse(look);
    if (GROUPS.has(role)) outer = OUTSIDE_MARKS;
    else if (this.#editors.size > 0 && this.#editors.has(look.parent?.el ?? null)) outer = { ...outer, inEditor: true };
    let item = outer.inEditor && !CONTROLS.has(role) ? null : itemFor(look, role, outer.inControl);
    // A control whose surface is its label gets its mark at the label.
    if (item && item.surface !== el && item.surface.localName === "label") item = null;
    const control = item && !item.holder ? null : controlLabelledBy(look, role);
    if (control?.surface === el) item = control;
    const visit: Visit = { look, role, item, resumed: this.#path !== null };
    if (item?.onlyName && !this.sink.wantsAllText && !visit.resumed) {
      this.sink.open(visit);
      this.sink.close?.(visit);
      return;
    }
    const inner = this.#innerContext(item, control, outer, el);
    suspectRoot(el, tag);
    this.sink.open(visit);
    if (!visit.resumed) this.#emitImage(visit, inner);
    if (!isLeaf(visit)) {
      this.#scanForAbsorbedText(look);
      if (!visit.resumed) this.#emitGenerated(look, "::before", inner);
      this.#visitChildren(look, inner);
      if (!this.#ended) this.#emitGenerated(look, "::after", inner);
    }
    this.sink.close?.(visit);
  }

  #scanForAbsorbedText({ el, tag }: Look): void {
    if (!this.#absorbed) return;
    if (tag === "svg") this.#absorbed.scanShapes(el);
    const shadow = canHostShadow(tag) ? shadowOf(el) : undefined;
    if (shadow) this.#absorbed.scanFields(shadow);
  }

  /** Returns the context for an element's children. `control` is the control that the element labels, if any. */
  #innerContext(item: Item | null, control: Item | null, outer: Context, el: Element): Context {
    if (control) return { ...outer, markText: control.name, inControl: true };
    if (!item) return outer;
    if (item.holder) return { ...outer, caption: item.caption };
    if (isEditor(item)) this.#editors.add(item.surface);
    const inEditor = item.role !== "link" && takesText(el);
    return {
      markText: FIELDS.has(item.role) && !inEditor ? `${item.name} ${valueOf(item)}` : item.name,
      inControl: true,
      inEditor: inEditor || outer.inEditor,
    };
  }

  #visitChildren(look: Look, context: Context): void {
    const { skip, until, from } = this.bounds;
    const all = look.css.inline ? look.renderedChildren() : inReadingOrder(look.renderedChildren());
    const isOutsideMarks = !context.inControl && !context.inEditor && !context.caption && this.#editors.size === 0;
    const joining = isOutsideMarks && all.length > 1 && this.sink.joins?.(look) && holdsProse(look);
    let run = "";
    let runStart: Node | null = null;
    for (const child of this.bounds.narrow?.(look, all) ?? all) {
      if (this.#path && !this.#path.has(child)) continue;
      this.#ended ||= child === until || this.sink.done;
      if (this.#ended) break;
      if (child === from) this.#path = null;
      const type = child.nodeType;
      const prose = joining && !this.#path && !this.#absorbed?.has(child) ? joinableText(look, child, type) : null;
      if (prose !== null) {
        run += prose;
        runStart ??= child;
        continue;
      }
      if (runStart) this.sink.text?.(run, look, runStart);
      run = "";
      runStart = null;
      if (type === Node.TEXT_NODE) {
        this.#emitText((child as Text).data, look, child, context);
      } else if (type === Node.ELEMENT_NODE && !skip?.has(child)) {
        const inner = lookUnder(look, child as Element);
        if (inner) this.visit(inner, context);
      }
      this.#path = null;
    }
    if (runStart) this.sink.text?.(run, look, runStart);
  }

  /** Reports whether a text should go to the sink, which it should not if an enclosing mark already shows it. */
  #isNew(text: string, from: Node, context: Context): boolean {
    if (this.sink.wantsAllText) return true;
    if (context.inEditor || from === context.caption || this.#absorbed?.has(from)) return false;
    if (!context.inControl || context.markText === "") return true;
    // A text without letters or digits inside a control is its icon.
    return text !== context.markText && hasWord(text) && !context.markText.includes(tidy(text));
  }

  #emitText(text: string, look: Look, from: Node, context: Context): void {
    if (!this.sink.text) return;
    if (!text.trim()) {
      if (!context.inEditor || this.sink.wantsAllText) this.sink.text(text, look, from);
    } else if (this.#isNew(text, from, context) && look.shows(from)) {
      this.sink.text(text, look, from);
    }
  }

  #emitGenerated(look: Look, which: "::before" | "::after", context: Context): void {
    const text = this.sink.text && look.css.mayGenerate ? generatedText(look.el, which) : "";
    if (text) this.#emitText(text, look, look.el, context);
  }

  #emitImage({ look, role, item }: Visit, context: Context): void {
    // An image inside a named control is its icon.
    if (role !== "img" || item || !this.sink.image || (context.inControl && context.markText)) return;
    const name = nameOf(look.el, role);
    if (name && this.#isNew(name, look.el, context) && look.shown) this.sink.image(name, look.el);
  }
}

/** Walks the visible content of `root`. It does nothing if `root` is null or is not rendered. */
export function walk(root: Element | null, sink: Sink, bounds: Bounds = {}): void {
  const look = root && lookOf(root);
  if (look) new Walker(sink, bounds, look.el).visit(look, OUTSIDE_MARKS);
}
