/** @import { Locator } from "@playwright/test" */

/**
 * Keeps the elements that are in a place: in the row or card that has some whole texts, under some headings, beside a
 * text, in the smallest block around part of a text, or in a dialog.
 * @param {Locator} locator
 * @param {{ row?: string | string[], column?: string, section?: string | string[], near?: string, around?: string,
 *   dialog?: boolean }} place
 */
export function within(locator, place) {
  return locator.locator(`place=${JSON.stringify(place)}`);
}

/** Runs in the page. Its selector matches the element that it starts from, if that is in the place. */
export function placeEngine() {
  const RECORD = "tr, li, article, [role=row], [role=listitem], [role=article], [role=treeitem]";
  const HEADING = "h1, h2, h3, h4, h5, h6, [role=heading]";
  /** @type {(text?: string | null) => string} */
  const fold = (text) => (text?.toLowerCase().match(/[\p{L}\p{N}]+|[+#\p{Sc}]/gu) ?? [text?.trim()]).join(" ");
  /** @type {(element: Element) => string} */
  const textOf = (element) => (element instanceof HTMLElement ? element.innerText : element.textContent) ?? "";
  /** @type {(element: Element | null) => Element[]} */
  const ancestry = (element) => {
    if (!element) return [];
    const parent = element.parentNode;
    return [element, ...ancestry(parent instanceof ShadowRoot ? parent.host : element.parentElement)];
  };
  /** @type {(box: Element) => Element[]} */
  const inside = (box) => [box, ...box.querySelectorAll("*"), ...(box.shadowRoot?.querySelectorAll("*") ?? [])];
  /** @type {(element: Element) => string[]} */
  const labelsOf = (element) => {
    const ids = element.getAttribute("aria-labelledby")?.split(" ") ?? [];
    const labels = ids.map((id) => document.getElementById(id)?.textContent).join(" ");
    const caption = element.querySelector(":scope > :is(legend, caption, summary, figcaption)")?.textContent;
    return [labels, caption, element.getAttribute("aria-label"), element.getAttribute("title")].map(fold);
  };
  /** @type {(element: Element) => string[]} */
  const textsOf = (element) => {
    const own = [...element.childNodes].filter((node) => node instanceof Text).map((node) => node.data);
    const value = element instanceof HTMLInputElement ? element.value : element.getAttribute("alt");
    // A separator or an amount ends a text, as in "Oak shelf, 80.00".
    const pieces = own.flatMap((text) => text.split(/\s[·•|–—]\s|\p{Sc}\s?\d[\d.,]*|\d+[.,]\d\d\b/u));
    return [textOf(element), element.textContent, value, element.getAttribute("aria-label"), ...own, ...pieces].map(
      fold,
    );
  };
  /** @type {(a: Element, b: Element) => boolean} */
  const sameKind = (a, b) => a.localName === b.localName && a.classList[0] === b.classList[0];
  /** @type {(a: Element, b: Element) => boolean} */
  const lookAlike = (a, b) =>
    a !== b &&
    a.localName === b.localName &&
    a.textContent?.trim() === b.textContent?.trim() &&
    ["type", "role", "aria-label", "placeholder"].every((key) => a.getAttribute(key) === b.getAttribute(key)) &&
    b.checkVisibility();

  /**
   * Returns the element with a text that belongs to the control, and not to another row or to a look-alike.
   * @type {(control: Element, hasText: (element: Element) => boolean) => Element | undefined}
   */
  const holderFor = (control, hasText) => {
    const path = ancestry(control);
    for (const [depth, box] of path.entries()) {
      // A grid with pinned columns draws one row as several elements.
      const index = box.getAttribute("aria-rowindex");
      const rows = index ? [...(box.closest("[role$=grid]")?.querySelectorAll("[aria-rowindex]") ?? [])] : [];
      const parts = [box, ...rows.filter((row) => row.getAttribute("aria-rowindex") === index)];
      const holder = parts.flatMap(inside).findLast((each) => each.checkVisibility() && hasText(each));
      if (!holder) continue;
      const [ownPart, textPart] = [path[depth - 1], ancestry(holder).find((each) => each.parentNode === box)];
      if (!ownPart || !textPart) return holder;
      const isCard = !ownPart.matches("td, [role$=cell]") && fold(textOf(ownPart)) !== fold(textOf(control));
      const isOtherRow = ownPart.matches(RECORD) || (isCard && ownPart.className !== "" && ownPart.children.length > 1);
      if (isOtherRow && sameKind(ownPart, textPart)) return undefined;
      const record = path.slice(0, depth).find((each) => each.matches(RECORD));
      const rivals = inside(record ? box : textPart).filter((each) => lookAlike(control, each));
      const isCloser = (/** @type {Element} */ rival) =>
        textPart.contains(rival) ||
        !ancestry(rival).some((each) => each !== box && box.contains(each) && each.matches(RECORD));
      return rivals.some(isCloser) ? undefined : holder;
    }
  };
  /** @type {(control: Element, text: string) => Element | undefined} */
  const holderOf = (control, text) => holderFor(control, (each) => textsOf(each).includes(fold(text)));

  /** @type {(control: Element, text: string) => boolean} */
  const isUnder = (control, text) => {
    const path = ancestry(control);
    if (path.some((box) => labelsOf(box).includes(fold(text)))) return true;
    const isNamed = (/** @type {Element} */ heading) =>
      inside(heading).some((each) => textsOf(each).includes(fold(text)));
    const headings = [...document.querySelectorAll(HEADING)].filter((heading) => heading.checkVisibility());
    if (!headings.some(isNamed)) return Boolean(holderOf(control, text));
    // Going back from the control, a heading counts unless a later one of its rank, outside any box of its own, ends it.
    const outer = path.find((each) => each.getRootNode() === document) ?? control;
    let rank = Infinity;
    for (const heading of headings.toReversed()) {
      if (heading.compareDocumentPosition(outer) & Node.DOCUMENT_POSITION_PRECEDING && !outer.contains(heading))
        continue;
      const level = Number(heading.getAttribute("aria-level") ?? heading.localName.match(/^h(\d)/)?.[1] ?? 2);
      if (isNamed(heading) && level < rank) return true;
      if (heading.closest(`section, aside, nav, dialog, form, ${RECORD}`)?.contains(outer) !== false)
        rank = Math.min(rank, level);
    }
    return false;
  };

  /** @type {(holder: Element, header: string) => boolean} */
  const isInColumn = (holder, header) => {
    const cell = holder.closest("td, th");
    if (!(cell instanceof HTMLTableCellElement) || cell.cellIndex === 0) return true;
    const rows = [...(cell.closest("table")?.rows ?? [])];
    const headers = rows.flatMap((row) => [...row.cells]).filter((each) => fold(textOf(each)) === fold(header));
    return headers.length === 0 || headers.some((each) => each.cellIndex === cell.cellIndex);
  };

  /** @type {(control: Element, selector: string) => boolean} */
  const fits = (control, selector) => {
    const { row = [], column, section = [], near, around, dialog } = JSON.parse(selector);
    const holders = [row].flat().map((text) => holderOf(control, text));
    const hasPart = (/** @type {Element} */ each) =>
      [fold(textOf(each)), ...labelsOf(each)].some((text) => ` ${text} `.includes(` ${fold(around)} `));
    return (
      holders.every(Boolean) &&
      (!column || !holders[0] || isInColumn(holders[0], column)) &&
      [section].flat().every((text) => isUnder(control, text)) &&
      (!near || Boolean(holderOf(control, near))) &&
      (!around || Boolean(holderFor(control, hasPart))) &&
      (!dialog || ancestry(control).some((box) => box.matches("dialog, [role$=dialog], [aria-modal=true]")))
    );
  };
  /** @type {(root: Element, selector: string) => Element[]} */
  const queryAll = (root, selector) => (fits(root, selector) ? [root] : []);
  return { queryAll };
}
