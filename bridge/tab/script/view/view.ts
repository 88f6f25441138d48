// One document's share of a view, and the cursors into it.

import { Refusal } from "../dom/refusal";
import { childrenOf, isElement, parentOf } from "../dom/tree";
import { withRefs } from "../marks/refs";
import { resolve } from "../marks/resolve";
import { moreToScroll, valueOf } from "../semantics/states";
import { takesText } from "../semantics/values";
import { findGate } from "../site/gate";
import { FlowWriter } from "./flow";
import { Lines, WRAP } from "./lines";
import { OutlineWriter } from "./outline";
import { findFloats, firstOnScreen, Screenful } from "./screen";
import { type Bounds, walk } from "./walk";

export interface ViewRequest {
  form: string;
  /** About how many characters are wanted, or 0 for all. */
  limit: number;
  depth: number;
  /** The ref of the element to read alone, or 0. */
  region: number;
  /** A pin to go on from, or 0. */
  pin: number;
  fromScroll: boolean;
  onScreen: boolean;
}

export interface ViewReply {
  /** Joined by UNIT, since one string crosses to the host far faster than many. */
  units: string;
  /** Whether the units stop short of the end. */
  partial: boolean;
  /** Whether they begin below the top. */
  rotated: boolean;
  /** Where the document can be scrolled to. */
  more: string;
  /** The kind of gate that the document has, or "". */
  gate: string;
}

const UNIT = "\u0002";
const MOST_PINS = 200;

/** The order in which a view tells the page. It is fixed by the first cursor, so that scrolling meanwhile loses nothing. */
interface Plan {
  floats: Element[];
  root: Element | null;
  /** Where the page is told from, before going on from its top. */
  origin: Element | null;
}

interface Pin {
  plan: Plan;
  stage: number;
  start: Node;
  /** How many units a walk from start gives before the one meant. */
  skip: number;
  /** The way to start and the unit's text, to find the place again on a page that was rebuilt. */
  path: number[];
  text: string;
}

const pins = new Map<number, Pin>();
let lastPin = 0;
let latest: { plan: Plan; lines: Lines; stages: number[]; skipped: number } | undefined;

export function joinUnits(units: string[]): string {
  return units.join(UNIT);
}

function withoutRefs(unit = ""): string {
  return unit.replace(/\p{Cc}\d+\p{Cc}/gu, "");
}

function lostCursor(): Refusal {
  return new Refusal("STALE_REF", "the page has changed where the cursor points", "observe again without a cursor");
}

function planFor(request: ViewRequest): Plan {
  if (request.region) return { floats: [], root: resolve(request.region).surface, origin: null };
  return {
    floats: findFloats(),
    root: document.documentElement,
    origin: request.fromScroll && !request.onScreen ? firstOnScreen() : null,
  };
}

function stagesOf({ floats, root, origin }: Plan): [root: Element | null, bounds: Bounds][] {
  const skip = new Set(floats);
  const page: [Element | null, Bounds][] = [[root, { skip, from: origin }]];
  if (origin) page.push([null, {}], [root, { skip, until: origin }]);
  return [...floats.map((el): [Element, Bounds] => [el, {}]), ...page];
}

function pathTo(node: Node): number[] {
  const parent = parentOf(node);
  return parent ? [...pathTo(parent), childrenOf(parent).indexOf(node)] : [];
}

function nodeAt(path: number[]): Node | undefined {
  return path.reduce<Node | undefined>(
    (node, index) => (node && isElement(node) ? childrenOf(node)[index] : undefined),
    document.documentElement,
  );
}

/** An editor's or a text area's mark has only the start of a long value, so reading it alone gives all. */
function wholeValue(request: ViewRequest): string | null {
  const item = request.region ? resolve(request.region) : null;
  return item && takesText(item.el) && request.form === "text" ? valueOf(item) : null;
}

function read(request: ViewRequest): ViewReply {
  const pin = pins.get(request.pin);
  if (request.pin && (!pin || (pin.plan.origin && !pin.plan.origin.isConnected))) throw lostCursor();
  const plan = pin?.plan ?? planFor(request);
  const start = pin && (pin.start.isConnected ? pin.start : nodeAt(pin.path));
  if (pin && !start) throw lostCursor();
  const lines = new Lines(request.limit);
  const stages: number[] = [];
  const narrow = request.onScreen ? { narrow: new Screenful().narrow } : {};
  const value = wholeValue(request);
  for (const [stage, [root, bounds]] of stagesOf(plan).entries()) {
    if (lines.full || stage < (pin?.stage ?? 0)) continue;
    const flows = request.form === "markdown" || request.form === "text";
    const sink = flows
      ? new FlowWriter(lines, request.form === "text")
      : new OutlineWriter(lines, request.form, request.depth);
    if (value !== null) lines.addVerbatim(value);
    else if (root) walk(root, sink, { ...bounds, ...narrow, ...(stage === pin?.stage && { from: start }) });
    else if (plan.origin) lines.push(WRAP);
    lines.end();
    while (stages.length < lines.units.length) stages.push(stage);
  }
  const skipped = pin?.skip ?? 0;
  if (pin && start !== pin.start && withoutRefs(lines.units[skipped]) !== pin.text) throw lostCursor();
  latest = request.limit > 0 ? { plan, lines, stages, skipped } : undefined;
  const scroller = document.scrollingElement;
  return {
    units: joinUnits(lines.units.slice(skipped)),
    partial: lines.full,
    rotated: plan.origin !== null,
    more: scroller && window !== top ? moreToScroll(scroller).join() : "",
    gate: pin || request.region ? "" : findGate(plan.floats),
  };
}

export function view(request: ViewRequest): ViewReply {
  return withRefs(() => read(request));
}

function samePlan(a: Plan, b: Plan): boolean {
  return (
    a.root === b.root &&
    a.origin === b.origin &&
    a.floats.length === b.floats.length &&
    a.floats.every((el, i) => el === b.floats[i])
  );
}

/** Remembers where a unit of the latest view begins. The same place gets the same pin, so that an unchanged page gives the same cursor. */
export function pin(unit: number): number {
  if (!latest) throw lostCursor();
  const { plan, lines, stages } = latest;
  const index = unit + latest.skipped;
  const [start, stage] = [lines.starts[index], stages[index]];
  if (!start || stage === undefined) throw lostCursor();
  let skip = 0;
  while (lines.starts[index - skip - 1] === start && stages[index - skip - 1] === stage) skip++;
  for (const [id, old] of pins)
    if (old.start === start && old.stage === stage && old.skip === skip && samePlan(old.plan, plan)) return id;
  pins.set(++lastPin, { plan, stage, start, skip, path: pathTo(start), text: withoutRefs(lines.units[index]) });
  pins.delete(lastPin - MOST_PINS);
  return lastPin;
}
