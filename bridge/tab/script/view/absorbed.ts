// Finds the text that a mark shows as its name or value although it is outside the mark's element, so that a view can
// say it once. Such text may come before its control, and so must be known before the walk reaches it.

import { lookOf } from "../dom/look";
import { perPass } from "../dom/pass";
import { parentOf } from "../dom/tree";
import { drawnValueOf } from "../semantics/drawnvalue";
import { possibleFieldsIn } from "../semantics/fieldlabels";
import { itemFor } from "../semantics/items";
import { labelsOf } from "../semantics/names";
import { roleOf } from "../semantics/roles";
import { textsOnShapesIn } from "../semantics/shapes";
import { WIDGET_INPUT } from "../semantics/widget";

/** Further fields are named all the same, but the view then repeats their labels. */
const MAX_FIELDS = 200;

/** The absorbed text in the parts of a page that have been scanned. */
export class AbsorbedText {
  /** The absorbed text nodes and all their ancestors. */
  readonly #nodes = new Set<Node>();
  readonly #scanned = new Set<Node>();

  /** Reports whether a text node is absorbed, or whether an element has such a node in it. */
  has(node: Node): boolean {
    return this.#nodes.size > 0 && this.#nodes.has(node);
  }

  /** Scans the fields of a document or a shadow root. */
  scanFields(root: Node): void {
    if (!this.#isNew(root)) return;
    const mayAbsorb = (el: Element): boolean =>
      el.matches(`${WIDGET_INPUT},[role=combobox]`) || (!el.hasAttribute("aria-label") && labelsOf(el).length === 0);
    const fields = possibleFieldsIn(root).filter(mayAbsorb);
    for (const el of fields.slice(0, MAX_FIELDS)) this.#addFor(el);
  }

  /** Scans the shapes of an <svg>. */
  scanShapes(drawing: Element): void {
    if (!this.#isNew(drawing)) return;
    for (const shape of textsOnShapesIn(drawing).keys()) this.#addFor(shape);
  }

  #isNew(root: Node): boolean {
    const isNew = !this.#scanned.has(root);
    this.#scanned.add(root);
    return isNew;
  }

  #addFor(el: Element): void {
    const look = lookOf(el);
    const item = look && itemFor(look, roleOf(el), false);
    if (!item) return;
    const drawn = drawnValueOf(item)?.nodes ?? [];
    // Each of several choices stays beside its own button for removing it.
    for (const text of [...(item.labelNodes ?? []), ...(drawn.length === 1 ? drawn : [])]) {
      for (let node: Node | null = text; node && !this.#nodes.has(node); node = parentOf(node)) this.#nodes.add(node);
    }
  }
}

/** The absorbed text of the current pass. */
export const absorbedTextIn = perPass<Document, AbsorbedText>(() => new AbsorbedText());
