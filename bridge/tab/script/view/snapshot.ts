// Takes the pair of views, before and after an action, that the host compares to report what changed. On a large page,
// a snapshot covers only the screen and the other places that the action changed.

import { changedNodes, hasRemoved } from "../act/activity";
import { lookOf } from "../dom/look";
import { closest, contains, isElement, isLarge, isPageRoot, parentOf } from "../dom/tree";
import { refOf, withRefs } from "../marks/refs";
import { takeUnhighlighted } from "../semantics/highlight";
import { itemAt } from "../semantics/items";
import { findGate } from "../site/gate";
import { FlowWriter } from "./flow";
import { Lines } from "./lines";
import { Parts } from "./parts";
import { Places, type Remark } from "./places";
import { findFloats, Screenful } from "./screen";
import { frameScrollDirections, joinUnits, type ViewReply } from "./view";
import { type Visit, walk } from "./walk";

export interface SnapshotRequest {
  /** Whether this is the second snapshot of a pair. */
  after: boolean;
  /** Whether to cover only the screen, whatever the page's size. */
  screen: boolean;
}

export interface SnapshotReply extends ViewReply {
  /** The units outside the screen that changed. */
  elsewhere: string;
  /** Whether a large page has scrolled by over half a screen, so that the two snapshots show different parts. */
  jumped: boolean;
  /** Whether text has been removed from a large page, perhaps outside the screen. */
  removed: boolean;
  /** What the action has done to some marks that their lines do not show. */
  remarks: Remark[];
}

const MAX_WHOLE_PAGE_ELEMENTS = 1500;
const MAX_ELSEWHERE = 40;
const ELSEWHERE_LIMIT = 4000;

/** The extent of the pair's first snapshot. A null `screenful` means the whole page. */
let baseline: { screenful: Screenful | null; scrollY: number } | undefined;
/** Where the controls were in the pair's first snapshot. */
let placesBefore: Places | undefined;

/** A FlowWriter that also records which elements it has visited, and where the controls are. */
class TrackingWriter extends FlowWriter {
  readonly visited = new Set<Element>();
  readonly places = new Places();

  override open(visit: Visit): void {
    this.visited.add(visit.look.el);
    this.places.open(visit);
    super.open(visit);
  }

  override close(visit: Visit): void {
    this.places.close(visit);
    super.close(visit);
  }
}

/** Returns the block that a changed node is part of, or the table row around it if that is under 240 px high. */
function lineOf(node: Node): Element | null {
  const block = closest(isElement(node) ? node : parentOf(node), (el) => lookOf(el)?.block);
  const row = block?.closest("tr,[role=row]");
  return row && row.clientHeight < 240 ? row : block;
}

/** Returns the units for the changed nodes that the snapshot's walk did not visit. */
function changedElsewhere(visited: Set<Element>): string[] {
  const roots: Element[] = [];
  for (const node of changedNodes()) {
    if (roots.length === MAX_ELSEWHERE) break;
    if (!node.isConnected || visited.has(node as Element)) continue;
    if (isElement(node) && !lookOf(node)) continue;
    const root = lineOf(node);
    if (root && !visited.has(root) && !isPageRoot(root) && !roots.some((other) => contains(other, root))) {
      roots.push(root);
    }
  }
  const lines = new Lines(ELSEWHERE_LIMIT);
  const outermost = roots.filter((el) => !roots.some((other) => other !== el && contains(other, el)));
  for (const root of outermost) {
    if (!lines.full) walk(root, new FlowWriter(lines, false));
    lines.end();
  }
  return lines.units;
}

/** Returns the remarks for a pair's second snapshot. */
function remarksAfter(places: Places): Remark[] {
  const remarks = placesBefore ? places.movesSince(placesBefore) : [];
  const unhighlighted = takeUnhighlighted();
  const item = unhighlighted?.isConnected ? itemAt(unhighlighted) : null;
  return item ? [...remarks, { ref: refOf(item), text: "no longer highlighted" }] : remarks;
}

function takeSnapshot({ after, screen }: SnapshotRequest): SnapshotReply {
  const large = screen || isLarge(MAX_WHOLE_PAGE_ELEMENTS);
  // The second snapshot covers what the first did, unless a small page has since grown to four times the limit.
  const hasOutgrown = (): boolean => large && !baseline?.screenful && isLarge(MAX_WHOLE_PAGE_ELEMENTS * 4);
  if (!after || screen || !baseline || hasOutgrown()) {
    baseline = { screenful: large ? new Screenful() : null, scrollY };
  }
  const { screenful } = baseline;
  const lines = new Lines(0);
  const parts = new Parts(lines, "snapshot");
  const writer = new TrackingWriter(lines, false, parts);
  const floats = findFloats();
  for (const el of floats) {
    walk(el, writer);
    lines.end();
  }
  walk(document.documentElement, writer, { narrow: screenful?.narrow, skip: new Set(floats) });
  lines.end();
  if (!after) placesBefore = writer.places;

  return {
    units: joinUnits(lines.units),
    partial: screenful !== null,
    rotated: false,
    more: frameScrollDirections(),
    gate: after ? findGate(floats) : "",
    parts: parts.list,
    elsewhere: after && screenful && !screen ? joinUnits(changedElsewhere(writer.visited)) : "",
    removed: after && screenful !== null && hasRemoved(),
    remarks: after ? remarksAfter(writer.places) : [],
    jumped: screenful !== null && Math.abs(scrollY - baseline.scrollY) > innerHeight / 2,
  };
}

/** Takes one snapshot of a pair. */
export function snapshot(request: SnapshotRequest): SnapshotReply {
  return withRefs(() => takeSnapshot(request));
}
