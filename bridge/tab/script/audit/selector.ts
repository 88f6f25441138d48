// Writes short selectors, by which a developer can find an element in the source.

import { perPass } from "../dom/pass";

const MAX_NAME_LENGTH = 40;
const MAX_CLASSES = 2;
/** Matches the IDs and classes that can be written without escapes, and that no framework has generated. */
const WRITTEN_NAME = /^(?!css-|sc-|svelte-|jsx-|ng-|_r_|.*\d{4})[a-z_][\w-]*$/i;

function isWritten(name: string | null): name is string {
  return name !== null && name.length <= MAX_NAME_LENGTH && WRITTEN_NAME.test(name);
}

/** Returns an element's tag with its ID, or else with its name or its first classes. */
function ownSelector(el: Element): string {
  const tag = CSS.escape(el.localName);
  const id = el.getAttribute("id");
  if (isWritten(id)) return `${tag}#${id}`;
  const name = el.getAttribute("name");
  if (isWritten(name)) return `${tag}[name=${name}]`;
  return [tag, ...[...el.classList].filter(isWritten).slice(0, MAX_CLASSES)].join(".");
}

/** Returns a selector that matches none of an element's siblings. */
const stepTo = perPass((el: Element): string => {
  const own = ownSelector(el);
  const siblings = [...(el.parentNode?.children ?? [])];
  const hasTwin = siblings.some((sibling) => sibling !== el && sibling.matches(own));
  return hasTwin ? `${own}:nth-child(${siblings.indexOf(el) + 1})` : own;
});

/** Returns a selector that matches only this element in its document or shadow root. */
const selectorOf = perPass((el: Element): string => {
  const root = el.getRootNode() as ParentNode;
  const isUnique = (selector: string): boolean => root.querySelectorAll(selector).length <= 1;
  let selector = stepTo(el);
  // A position alone, such as "p:nth-child(7)", says nothing of where to look.
  const isTelling = (): boolean => /[#.[>]/.test(selector) || !selector.includes(":");
  for (let above = el.parentElement; above && !(isTelling() && isUnique(selector)); above = above.parentElement) {
    const shortcut = `${ownSelector(above)} ${stepTo(el)}`;
    if (above !== el.parentElement && /[#.]/.test(ownSelector(above)) && isUnique(shortcut)) return shortcut;
    selector = `${stepTo(above)} > ${selector}`;
  }
  return selector;
});

/** Returns an element's selector, followed by those of the shadow hosts around it. */
export function pathOf(el: Element): string[] {
  const root = el.getRootNode();
  return [selectorOf(el), ...(root instanceof ShadowRoot ? pathOf(root.host) : [])];
}
