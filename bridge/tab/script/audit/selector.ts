// Writes short selectors, by which a developer can find an element in the source.

import { perPass } from "../dom/pass";

const MAX_NAME_LENGTH = 40;
const MAX_CLASSES = 2;
/** Matches the IDs and classes that can be written without escapes, and that no framework has generated. */
const WRITTEN_NAME = /^(?!css-|sc-|svelte-|jsx-|ng-|_r_|.*\d{4}|.*\d[a-z]+\d)[a-z_][\w-]*$/i;
/** Matches a short address without a query or a user name, either of which may hold a credential. */
const PLAIN_ADDRESS = /^[\w./#:-]{2,50}$/;

function isWritten(name: string | null): name is string {
  return name !== null && name.length <= MAX_NAME_LENGTH && WRITTEN_NAME.test(name);
}

/** Returns an element's tag with its ID, or else with its name, its address or its first classes. */
function ownSelector(el: Element): string {
  const tag = CSS.escape(el.localName);
  const id = el.getAttribute("id");
  if (isWritten(id)) return `${tag}#${id}`;
  const name = el.getAttribute("name");
  if (isWritten(name)) return `${tag}[name=${name}]`;
  const href = tag === "a" ? (el.getAttribute("href") ?? "") : "";
  if (PLAIN_ADDRESS.test(href)) return `a[href="${href}"]`;
  return [tag, ...[...el.classList].filter(isWritten).slice(0, MAX_CLASSES)].join(".");
}

/** Returns a selector that matches none of an element's siblings. */
const stepTo = perPass((el: Element): string => {
  const own = ownSelector(el);
  const siblings = [...(el.parentNode?.children ?? [])];
  const hasTwin = siblings.some((sibling) => sibling !== el && sibling.matches(own));
  return hasTwin ? `${own}:nth-child(${siblings.indexOf(el) + 1})` : own;
});

/** Returns the steps from the root of an element's document or shadow root down to the element. */
function stepsTo(el: Element): string[] {
  return [...(el.parentElement ? stepsTo(el.parentElement) : []), stepTo(el)];
}

/** Joins the steps that are left of a path, in which null stands for a step that has been dropped. */
function joinSteps(steps: (string | null)[]): string {
  const parts = steps.map((step, i) => (step && steps[i - 1] ? `> ${step}` : step));
  return parts.filter(Boolean).join(" ");
}

/** Returns a selector that matches only this element in its document or shadow root, with as few steps as it needs. */
const shortSelectorOf = perPass((el: Element): string => {
  const root = el.getRootNode() as ParentNode;
  const steps: (string | null)[] = stepsTo(el);
  const ancestors = [...steps.keys()].slice(0, -1);
  // Steps with a name say where to look in the source, so the others are dropped first.
  const isNamed = (i: number): boolean => /[#.[]/.test(steps[i] ?? "");
  for (const i of [...ancestors.filter((each) => !isNamed(each)), ...ancestors.filter(isNamed)]) {
    const shorter = joinSteps(steps.with(i, null));
    const isOnlyPosition = /^[\w-]+:nth-child\(\d+\)$/.test(shorter);
    if (!isOnlyPosition && root.querySelectorAll(shorter).length <= 1) steps[i] = null;
  }
  return joinSteps(steps);
});

/**
 * Returns an element's selector, followed by those of the shadow hosts around it. Shortening takes a search of the
 * document for each step, and so is not for thousands of elements.
 */
export function pathOf(el: Element, shorten: boolean): string[] {
  const root = el.getRootNode();
  const selector = shorten ? shortSelectorOf(el) : joinSteps(stepsTo(el));
  return [selector, ...(root instanceof ShadowRoot ? pathOf(root.host, shorten) : [])];
}
