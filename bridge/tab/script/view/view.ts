// Renders this document's part of a view, as units of text (see lines.ts). A long view is read in pages, and a pin
// records where the next page begins. The host joins the parts of all frames and turns pins into cursors.

import { Refusal } from "../dom/refusal";
import { childrenOf, isElement, parentOf } from "../dom/tree";
import { withPromisedRefs } from "../marks/refs";
import { resolve } from "../marks/resolve";
import { moreToScroll, valueOf } from "../semantics/states";
import { takesText } from "../semantics/values";
import { findGate } from "../site/gate";
import { FlowWriter } from "./flow";
import { Lines, WRAP } from "./lines";
import { OutlineWriter } from "./outline";
import { type Part, Parts } from "./parts";
import { findFloats, firstOnScreen, Screenful } from "./screen";
import { type Bounds, type Sink, walk } from "./walk";

export interface ViewRequest {
  /** One of markdown, text, ax, components and som. */
  form: string;
  /** About how many characters are wanted, or 0 for all. */
  limit: number;
  /** The indentation level of the frame that holds this document. */
  depth: number;
  /** The ref of the only element to read, or 0 for the whole document. */
  region: number;
  /** The pin to continue from, or 0. */
  pin: number;
  /** Whether to start at the scroll position, rather than at the top. */
  fromScroll: boolean;
  /** Whether to read only what is on screen. */
  onScreen: boolean;
}

export interface ViewReply {
  /** The units joined by UNIT_SEPARATOR, since one string reaches the host far faster than many. */
  units: string;
  /** Whether the units stop before the end of the document. */
  partial: boolean;
  /** Whether the units start below the top of the document. */
  rotated: boolean;
  /** For a frame, the directions in which it can be scrolled. */
  more: string;
  /** The kind of gate on the page (see site/gate.ts), or "". */
  gate: string;
  /** The blocks that the units belong to. Only the first page of a whole markdown view has them. */
  parts: Part[];
}

const UNIT_SEPARATOR = "\u0002";
const MAX_PINS = 200;

/**
 * The order in which a view lists the page. The first page of a view fixes it, so that scrolling between pages loses
 * nothing.
 */
interface Plan {
  /** The dialogs and banners on top of the page, which come first. */
  floats: Element[];
  root: Element | null;
  /** The element at which the view starts. After the page's end, it continues from the top down to this element. */
  origin: Element | null;
}

/** The position of a unit in a view. */
interface Pin {
  plan: Plan;
  /** An index into stagesOf(plan). */
  stage: number;
  start: Node;
  /** How many units a walk from `start` produces before the pinned one. */
  skip: number;
  /** The child indexes that lead to `start`, and the unit's text, for finding the position on a re-rendered page. */
  path: number[];
  text: string;
}

const pins = new Map<number, Pin>();
let lastPin = 0;
/** The latest paginated view, which `pin` refers to. `stages` holds the stage of each unit. */
let latestView: { plan: Plan; lines: Lines; stages: number[]; skipped: number } | undefined;

/** Joins units for ViewReply.units. */
export function joinUnits(units: string[]): string {
  return units.join(UNIT_SEPARATOR);
}

function withoutRefs(unit = ""): string {
  return unit.replace(/\p{Cc}\d+\p{Cc}/gu, "");
}

function staleCursorRefusal(): Refusal {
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

/** Returns the walks that make up a view, in order. A null root marks where the view wraps round to the top. */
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
  let node: Node | undefined = document.documentElement;
  for (const index of path) node = node && isElement(node) ? childrenOf(node)[index] : undefined;
  return node;
}

/** Returns the full value if the request is for the text of one editor or text area. Its mark shows only the start. */
function wholeValue(request: ViewRequest): string | null {
  const item = request.region ? resolve(request.region) : null;
  return item && takesText(item.el) && request.form === "text" ? valueOf(item) : null;
}

/** Returns the node at which to continue from a pin. Throws a Refusal if that place no longer exists. */
function startOf({ plan, start, path }: Pin): Node {
  if (plan.origin && !plan.origin.isConnected) throw staleCursorRefusal();
  const node = start.isConnected ? start : nodeAt(path);
  if (!node) throw staleCursorRefusal();
  return node;
}

function writerFor({ form, depth }: ViewRequest, lines: Lines, parts?: Parts): Sink {
  if (form === "markdown" || form === "text") return new FlowWriter(lines, form === "text", parts);
  return new OutlineWriter(lines, form, depth);
}

function read(request: ViewRequest): ViewReply {
  const pin = pins.get(request.pin);
  if (request.pin && !pin) throw staleCursorRefusal();
  const start = pin && startOf(pin);
  const plan = pin?.plan ?? planFor(request);
  const lines = new Lines(request.limit);
  const stages: number[] = [];
  const narrow = request.onScreen ? new Screenful().narrow : undefined;
  const value = wholeValue(request);
  const isDefaultView = request.form === "markdown" && !pin && !request.region && !request.onScreen;
  const parts = isDefaultView ? new Parts(lines, "view") : undefined;
  for (const [stage, [root, bounds]] of stagesOf(plan).entries()) {
    if (lines.full || stage < (pin?.stage ?? 0)) continue;
    const from = stage === pin?.stage ? start : bounds.from;
    if (value !== null) lines.addVerbatim(value);
    else if (root) walk(root, writerFor(request, lines, parts), { ...bounds, narrow, from });
    else if (plan.origin) lines.push(WRAP);
    lines.end();
    while (stages.length < lines.units.length) stages.push(stage);
  }
  const skipped = pin?.skip ?? 0;
  // A node that was found by its path is the right one only if it still has the pinned text.
  if (pin && start !== pin.start && withoutRefs(lines.units[skipped]) !== pin.text) throw staleCursorRefusal();
  latestView = request.limit > 0 ? { plan, lines, stages, skipped } : undefined;
  return {
    units: joinUnits(lines.units.slice(skipped)),
    partial: lines.full,
    rotated: plan.origin !== null,
    more: frameScrollDirections(),
    gate: pin || request.region ? "" : findGate(plan.floats),
    parts: parts?.list ?? [],
  };
}

/** Returns the directions in which this document can be scrolled if it is a frame's, or else "". */
export function frameScrollDirections(): string {
  const scroller = document.scrollingElement;
  return scroller && window !== top ? moreToScroll(scroller).join() : "";
}

/** Renders a view of this document, or one page of it. */
export function view(request: ViewRequest): ViewReply {
  return withPromisedRefs(() => read(request));
}

function samePlan(a: Plan, b: Plan): boolean {
  return (
    a.root === b.root &&
    a.origin === b.origin &&
    a.floats.length === b.floats.length &&
    a.floats.every((el, i) => el === b.floats[i])
  );
}

/**
 * Returns a pin for the start of a unit of the latest view. The same position gets the same pin, so that an unchanged
 * page gives the same cursor.
 */
export function pin(unit: number): number {
  if (!latestView) throw staleCursorRefusal();
  const { plan, lines, stages } = latestView;
  const index = unit + latestView.skipped;
  const start = lines.starts[index];
  const stage = stages[index];
  if (!start || stage === undefined) throw staleCursorRefusal();
  let skip = 0;
  while (lines.starts[index - skip - 1] === start && stages[index - skip - 1] === stage) skip++;
  for (const [id, old] of pins) {
    if (old.start === start && old.stage === stage && old.skip === skip && samePlan(old.plan, plan)) return id;
  }
  lastPin++;
  pins.set(lastPin, { plan, stage, start, skip, path: pathTo(start), text: withoutRefs(lines.units[index]) });
  pins.delete(lastPin - MAX_PINS);
  return lastPin;
}
