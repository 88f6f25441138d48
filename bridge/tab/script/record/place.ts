// Finds the texts that say where in an app a control is: the breadcrumbs and, for a button in the header, the page's
// title.

import { perPass } from "../dom/pass";
import { tidy } from "../dom/text";
import { closest, contains } from "../dom/tree";
import type { Item } from "../semantics/items";
import { roleOf } from "../semantics/roles";
import type { Fact } from "./facts";
import { REGIONS } from "./leaves";

const BREADCRUMBS = "[aria-label*=breadcrumb i],.breadcrumb,.breadcrumbs";
const PAGE_TITLE = ":is(main,[role=main]) :is(h1,h2)";

const headingFor = perPass((selector: string): Fact | null => {
  const el = document.querySelector(selector);
  return el?.checkVisibility() ? { text: tidy(el.textContent), el, kind: "heading", owner: null } : null;
});

/** Returns the header, navigation, side bar, footer or dialog that an element is in. */
export const regionAround: (el: Element) => Element | null = perPass((el: Element) => {
  return closest(el, (ancestor) => REGIONS.has(roleOf(ancestor)));
});

/** Returns the texts that say which part of an app a control acts on. */
export function placeOf({ el, role }: Item): Fact[] {
  const breadcrumbs = headingFor(BREADCRUMBS);
  const title = role === "button" ? headingFor(PAGE_TITLE) : null;
  if (!breadcrumbs && !title) return [];
  const region = regionAround(el);
  const isInHeader = region !== null && roleOf(region) === "banner";
  if (region && !isInHeader) return [];
  return [breadcrumbs, isInHeader ? title : null].flatMap((fact) => (fact && !contains(fact.el, el) ? [fact] : []));
}
