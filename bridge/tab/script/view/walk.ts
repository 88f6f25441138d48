// Walks what a person can see, in reading order, and tells a sink.

import { Has } from "../dom/attributes";
import { suspectRoot } from "../dom/closed";
import { type Look, lookOf, lookUnder } from "../dom/look";
import { perPass } from "../dom/pass";
import { holdsProse, learnProse, proseOf } from "../dom/prose";
import { generatedText } from "../dom/sheets";
import { hasWord, tidy } from "../dom/text";
import { isFrame, parentOf, referenced } from "../dom/tree";
import { controlItem, type Item, itemFor } from "../semantics/items";
import { nameOf } from "../semantics/names";
import { CONTROLS, FIELDS, GROUPS, roleAs, roleOf, TOGGLES } from "../semantics/roles";
import { valueOf } from "../semantics/states";
import { isEditor } from "../semantics/surfaces";
import { inReadingOrder, takesText } from "../semantics/values";

export interface Visit {
  look: Look;
  role: string;
  item: Item | null;
  /** Set for the ancestors of where a walk starts, whose beginnings have been told before. */
  resumed: boolean;
}

export interface Sink {
  /** Set by the sink to end the walk. */
  readonly done: boolean;
  /** Set by a sink that wants text again that a mark's name already says. */
  readonly repeats?: boolean;
  open(visit: Visit): void;
  close?(visit: Visit): void;
  /** `from` is the text's node, or the element that generates it. */
  text?(text: string, look: Look, from: Node): void;
  /** Whether it takes the text of several of this element's children in one piece, without being told of their elements. */
  joins?(look: Look): boolean;
  image?(name: string, from: Node): void;
}

export interface Bounds {
  from?: Node | null;
  until?: Node | null;
  /** Elements that are told elsewhere. */
  skip?: ReadonlySet<Node>;
  /** Narrows an element's children to those worth visiting. */
  narrow?(look: Look, children: Node[]): Node[];
}

/** What the marks around a node have said of it. */
interface Context {
  said: string;
  caption?: Node | undefined;
  inControl: boolean;
  /** Inside an editor, whose text is its value. */
  silent: boolean;
}

const OUTSIDE: Context = { said: "", inControl: false, silent: false };
const OPAQUE = new Set([
  "input",
  "textarea",
  "img",
  "video",
  "audio",
  "canvas",
  "progress",
  "meter",
  "option",
  "br",
  "defs",
  "symbol",
  "title",
  "desc",
  "noscript",
  "iframe",
]);

/** The field that each element with an id is the only label of. */
const fieldsLabelledIn = perPass((root: Node) => {
  const fields = new Map<Element, Element>();
  for (const el of (root as ParentNode).querySelectorAll("[aria-labelledby]")) {
    const role = roleOf(el);
    const [label] = referenced(el, "aria-labelledby");
    if (label && label !== el && (FIELDS.has(role) || TOGGLES.has(role))) fields.set(label, el);
  }
  return fields;
});

/** The control that el is the label of, if that is listed. */
function labelled({ el, tag, has }: Look, role: string): Item | null {
  let control: Element | null | undefined = tag === "label" ? (el as HTMLLabelElement).control : null;
  if (!control && role !== "heading" && has & Has.id) control = fieldsLabelledIn(el.getRootNode()).get(el);
  return control ? controlItem(control, lookOf(control), roleOf(control) || "clickable") : null;
}

class Walker {
  /** The start and its ancestors, until the start is reached. */
  #path: Set<Node> | null = null;
  #ended = false;
  /** The code editors whose fields have been told, with their text as the value. */
  readonly #editors = new Set<Node | null>();

  constructor(
    private readonly sink: Sink,
    private readonly bounds: Bounds,
  ) {
    if (bounds.from) {
      this.#path = new Set();
      for (let node: Node | null = bounds.from; node; node = parentOf(node)) this.#path.add(node);
    }
  }

  element(look: Look, outer: Context): void {
    const { el, tag } = look;
    if (el === this.bounds.from) this.#path = null;
    const role = roleAs(look);
    learnProse(look);
    if (GROUPS.has(role)) outer = OUTSIDE;
    else if (this.#editors.size > 0 && this.#editors.has(look.parent?.el ?? null)) outer = { ...outer, silent: true };
    let item = outer.silent && !CONTROLS.has(role) ? null : itemFor(look, role, outer.inControl);
    // A control that its label stands for is told at the label.
    if (item && item.surface !== el && item.surface.localName === "label") item = null;
    const control = item && !item.holder ? null : labelled(look, role);
    if (control?.surface === el) item = control;
    const visit: Visit = { look, role, item, resumed: this.#path !== null };
    if (item?.allSaid && !this.sink.repeats && !visit.resumed) {
      this.sink.open(visit);
      this.sink.close?.(visit);
      return;
    }
    const inner = this.#inside(item, control, outer, el);
    suspectRoot(el, tag);
    this.sink.open(visit);
    if (!visit.resumed) this.#picture(look, role, inner);
    if (!OPAQUE.has(tag) && !(item && isFrame(el)) && !(tag === "select" && role === "combobox")) {
      if (!visit.resumed) this.#generated(look, "::before", inner);
      this.#children(look, inner);
      if (!this.#ended) this.#generated(look, "::after", inner);
    }
    this.sink.close?.(visit);
  }

  #inside(item: Item | null, control: Item | null, outer: Context, el: Element): Context {
    if (control) return { ...outer, said: control.name, inControl: true };
    if (!item) return outer;
    if (item.holder) return { ...outer, caption: item.caption };
    if (isEditor(item)) this.#editors.add(item.surface);
    const silent = item.role !== "link" && takesText(el);
    return {
      said: FIELDS.has(item.role) && !silent ? `${item.name} ${valueOf(item)}` : item.name,
      inControl: true,
      silent: silent || outer.silent,
    };
  }

  #children(look: Look, context: Context): void {
    const { skip, until, from } = this.bounds;
    const all = look.css.inline ? look.children() : inReadingOrder(look.children());
    const joining =
      !context.inControl &&
      !context.silent &&
      !context.caption &&
      this.#editors.size === 0 &&
      all.length > 1 &&
      this.sink.joins?.(look) &&
      holdsProse(look);
    let run = "";
    let runStart: Node | null = null;
    for (const child of this.bounds.narrow?.(look, all) ?? all) {
      if (this.#path && !this.#path.has(child)) continue;
      this.#ended ||= child === until || this.sink.done;
      if (this.#ended) break;
      if (child === from) this.#path = null;
      const type = child.nodeType;
      const prose =
        !joining || this.#path
          ? null
          : type === Node.TEXT_NODE
            ? (child as Text).data
            : type === Node.ELEMENT_NODE
              ? proseOf(look.css, child as Element)
              : "";
      if (prose !== null) {
        run += prose;
        runStart ??= child;
        continue;
      }
      if (runStart) this.sink.text?.(run, look, runStart);
      run = "";
      runStart = null;
      if (type === Node.TEXT_NODE) {
        this.#text((child as Text).data, look, child, context);
      } else if (type === Node.ELEMENT_NODE && !skip?.has(child)) {
        const inner = lookUnder(look, child as Element);
        if (inner) this.element(inner, context);
      }
      this.#path = null;
    }
    if (runStart) this.sink.text?.(run, look, runStart);
  }

  #isNew(text: string, from: Node, context: Context): boolean {
    if (this.sink.repeats) return true;
    if (context.silent || from === context.caption) return false;
    // A symbol inside a control is its icon.
    return (
      !context.inControl ||
      context.said === "" ||
      (text !== context.said && hasWord(text) && !context.said.includes(tidy(text)))
    );
  }

  #text(text: string, look: Look, from: Node, context: Context): void {
    if (!this.sink.text) return;
    if (!text.trim()) {
      if (!context.silent || this.sink.repeats) this.sink.text(text, look, from);
    } else if (this.#isNew(text, from, context) && look.shows(from)) {
      this.sink.text(text, look, from);
    }
  }

  #generated(look: Look, which: "::before" | "::after", context: Context): void {
    const text = this.sink.text && look.css.mayGenerate ? generatedText(look.el, which) : "";
    if (text) this.#text(text, look, look.el, context);
  }

  #picture(look: Look, role: string, context: Context): void {
    // A picture in a control is its icon.
    if (role !== "img" || !this.sink.image || (context.inControl && context.said)) return;
    const name = nameOf(look.el, role);
    if (name && this.#isNew(name, look.el, context) && look.shown) this.sink.image(name, look.el);
  }
}

export function walk(root: Element | null, sink: Sink, bounds: Bounds = {}): void {
  const look = root && lookOf(root);
  if (look) new Walker(sink, bounds).element(look, OUTSIDE);
}
