// Notices what a page makes of a text that does not stay in its field as it was typed. An editor formats it or spreads
// it over new blocks, and a tag field turns it into chips.

import { tidy } from "../dom/text";
import { closest, contains, isElement, parentOf } from "../dom/tree";
import { visibleTextNodes } from "../dom/visibletext";
import { rawValue } from "../semantics/values";

/** What has appeared around a field since the entry began. */
export interface Conversion {
  /** The text of an editor together with that of its new blocks, a line for each. */
  blocks: string;
  /** Whether the editor has gained a heading, a list, bold text or the like. */
  formatted: boolean;
  /** The new pieces of text beside the field, apart from suggestions and messages. */
  chips: string[];
}

const FORMATTING = "h1,h2,h3,h4,h5,h6,ul,ol,li,blockquote,pre,hr,strong,b,em,i,code,s,del";
const NO_CHIP = "[role=listbox],[role=option],[role=menu],[role=tooltip],[role=alert],[role=status]";
/** How many ancestors up the field's chips or neighbouring blocks may be. */
const SCOPE_DEPTH = 3;
/** After this many new nodes the watch ends, so that a page that keeps changing costs nothing. */
const MAX_ADDED = 500;

let watch: { field: Element; scope: Element; added: Set<Node> } | undefined;

function noteAdded(records: MutationRecord[]): void {
  for (const node of records.flatMap(({ addedNodes }) => [...addedNodes])) watch?.added.add(node);
  if (watch && watch.added.size > MAX_ADDED) observer.disconnect();
}

const observer = new MutationObserver(noteAdded);

/** Starts to watch around a field, before text is entered there. */
export function watchConversion(field: Element): void {
  observer.disconnect();
  let scope = field;
  for (let depth = 0; depth < SCOPE_DEPTH; depth++) scope = scope.parentElement ?? scope;
  watch = { field, scope, added: new Set() };
  observer.observe(scope, { childList: true, subtree: true });
}

function isEditable(el: Element | null): boolean {
  return el instanceof HTMLElement && el.isContentEditable;
}

/** Returns what has appeared around the watched field, or null if nothing has. */
export function conversion(): Conversion | null {
  noteAdded(observer.takeRecords());
  if (!watch || watch.added.size === 0) return null;
  const { field, scope, added } = watch;
  const present = [...added].filter((node) => node.isConnected);
  const isNew = (el: Element): boolean => closest(el, (each) => added.has(each)) !== null;
  const editors = [...scope.querySelectorAll("[contenteditable]")].filter(
    (el) => isEditable(el) && !isEditable(parentOf(el)) && (el === field || isNew(el)),
  );
  const isFormatting = (el: Element): boolean =>
    isNew(el) && editors.some((editor) => contains(editor, el) || contains(el, editor));
  const outermost = present.filter((node) => !isNew(parentOf(node) ?? scope));
  const texts = visibleTextNodes(outermost.filter(isElement)).filter((text) => !parentOf(text)?.closest(NO_CHIP));
  return {
    blocks: editors.map(rawValue).join("\n"),
    formatted: [...scope.querySelectorAll(FORMATTING)].some(isFormatting),
    chips: texts.map((text) => tidy(text.data)).filter(Boolean),
  };
}
