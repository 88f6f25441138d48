// Lists what a page has instead of a target that was not found. The host first gets the names alone, scores them, and
// then asks for the controls that have the best ones.

import { tidy } from "../dom/text";
import { frameIds } from "../dom/tree";
import { latestInput } from "../marks/inputs";
import { shortMarkOf, withRefs } from "../marks/refs";
import type { Item } from "../semantics/items";
import { namesOf } from "../semantics/naming";
import { CONTROLS, FIELDS, TOGGLES } from "../semantics/roles";
import { collectItems } from "./collect";
import { hiddenControls } from "./hidden";
import { isBlocked, popupAround } from "./layers";
import { formOf } from "./prefer";
import { latestStep, revealerOf } from "./revealed";
import { inScope } from "./scope";
import { inOtherNumber, mayMatchName, shownHintOf, suitsVerb } from "./search";
import { describeWithPlace, type PlacedDescription } from "./whereabouts";

export interface NearestQuery {
  plainName: string;
  within: string;
  verb: string;
  /** The names whose controls are to be described. */
  names?: string[];
}

/** What a control is called, and how likely it is to be the next target whatever its name. */
interface Naming {
  name: string;
  /** Its other names: the accessible name, a placeholder, and for a field or an icon its names in the page's code. */
  aliases: string[];
  suited: boolean;
  /** Whether the last step has revealed it or opened its popup, or has edited the form that it submits. */
  atHand: boolean;
}

interface HiddenMatch {
  name: string;
  role: string;
  suited: boolean;
  inDialog: boolean;
  /** The mark of the control that would reveal it, or "". */
  opener: string;
}

const MAX_HIDDEN = 30;
const MAX_DESCRIBED = 200;

function isAtHand({ el }: Item): boolean {
  const step = latestStep();
  const input = latestInput();
  const submits = el.matches("[type=submit],button:not([type])");
  if (submits && input?.kind === "edit" && formOf(el) && formOf(el) === formOf(input.target)) return true;
  if (!step) return false;
  const revealer = revealerOf(el);
  return revealer === step || (revealer !== undefined && step.path.some((each) => each === popupAround(el)));
}

function namingOf(item: Item, verb: string): Naming {
  const { el, role, name } = item;
  const isField = FIELDS.has(role) || TOGGLES.has(role);
  const attributes = isField ? ["placeholder", "name", "id", "type"] : ["title"];
  const aliases = [...namesOf(item).slice(1), ...attributes.map((attribute) => tidy(el.getAttribute(attribute)))];
  aliases.push(shownHintOf(item));
  return { name, aliases: aliases.filter(Boolean), suited: suitsVerb(item, verb), atHand: isAtHand(item) };
}

/** Returns the items that an action may be meant for, and the ids of the visible frames. */
function targetsFor(verb: string): { items: Item[]; frames: string[] } {
  const all = collectItems();
  const takesContainers = ["drop", "upload", "scroll", "select", "read"].includes(verb);
  const isTarget = ({ holder, role }: Item): boolean =>
    holder ? takesContainers || role === "clickable" : CONTROLS.has(role) || role !== "img";
  return { items: all.filter(isTarget), frames: all.flatMap((item) => frameIds.get(item.el) ?? []) };
}

/** Returns the names of the visible controls, and the hidden controls that may have the wanted name. */
export function namesOnPage(query: NearestQuery): { shown: Naming[]; hidden: HiddenMatch[]; frames: string[] } {
  const { plainName, verb } = query;
  const { items, frames } = targetsFor(verb);
  const distinct = new Map(items.map((item) => namingOf(item, verb)).map((each) => [JSON.stringify(each), each]));
  const mayMatch = (name: string): boolean =>
    mayMatchName(name, plainName) || mayMatchName(name, inOtherNumber(plainName));
  const matches = plainName ? hiddenControls(mayMatch, MAX_HIDDEN) : [];
  const hidden = withRefs(() =>
    matches.map(({ item, opener, inDialog }) => ({
      name: item.name,
      role: item.role,
      suited: suitsVerb(item, verb),
      inDialog,
      opener: opener ? shortMarkOf(opener) : "",
    })),
  );
  return { shown: [...distinct.values()], hidden, frames };
}

interface NearControl extends PlacedDescription {
  naming: Naming;
  behind: boolean;
  /** The texts around it that matched NearestQuery.within. */
  scopes: string[];
}

/** Describes the controls that have one of the query's names. Those within the query's scope come first. */
export function controlsNamed(query: NearestQuery): { found: NearControl[]; frames: string[] } {
  const { names = [], within, verb } = query;
  const { items, frames } = targetsFor(verb);
  const named = names.flatMap((name) => items.filter((item) => item.name === name));
  const scopes = within ? inScope(named, within) : new Map<Item, string[]>();
  const likeliest = [...new Set([...scopes.keys(), ...named])].slice(0, MAX_DESCRIBED);
  const found = withRefs(() =>
    likeliest.map((item) => ({
      ...describeWithPlace(item),
      naming: namingOf(item, verb),
      behind: isBlocked(item.surface),
      scopes: scopes.get(item) ?? [],
    })),
  );
  return { found, frames };
}
