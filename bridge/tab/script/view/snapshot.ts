// The view before and after an action. On a large page that is the screen and whatever else changed.

import { changedNodes, hasRemoved } from "../act/activity";
import { lookOf } from "../dom/look";
import { closest, contains, isElement, isLarge, isPageRoot, parentOf } from "../dom/tree";
import { withRefs } from "../marks/refs";
import { moreToScroll } from "../semantics/states";
import { findGate } from "../site/gate";
import { FlowWriter } from "./flow";
import { Lines } from "./lines";
import { findFloats, Screenful } from "./screen";
import { joinUnits, type ViewReply } from "./view";
import { type Visit, walk } from "./walk";

export interface SnapshotRequest {
  /** Whether this is the second of a pair. */
  after: boolean;
  /** Whether to keep to the screen whatever the page's size. */
  screen: boolean;
}

export interface SnapshotReply extends ViewReply {
  /** Units from outside the screen that changed. */
  elsewhere: string;
  /** Whether a large page has scrolled so far that the pair shows different parts. */
  jumped: boolean;
  /** Whether something has gone from a large page, perhaps outside the screen. */
  removed: boolean;
}

const LARGEST_WHOLE = 1500;
const MOST_ELSEWHERE = 40;
const ELSEWHERE_LIMIT = 4000;

let before: { screenful: Screenful | null; scrollY: number } | undefined;

class RecordingWriter extends FlowWriter {
  readonly visited = new Set<Element>();

  override open(visit: Visit): void {
    this.visited.add(visit.look.el);
    super.open(visit);
  }
}

/** The line or row that a changed node is part of. */
function lineOf(node: Node): Element | null {
  const block = closest(isElement(node) ? node : parentOf(node), (el) => lookOf(el)?.block);
  const row = block?.closest("tr,[role=row]");
  return row && row.clientHeight < 240 ? row : block;
}

function changedElsewhere(visited: Set<Element>): string[] {
  const roots: Element[] = [];
  for (const node of changedNodes()) {
    if (roots.length === MOST_ELSEWHERE) break;
    const root =
      node.isConnected && !visited.has(node as Element) && (!isElement(node) || lookOf(node)) ? lineOf(node) : null;
    if (root && !visited.has(root) && !isPageRoot(root) && !roots.some((other) => contains(other, root)))
      roots.push(root);
  }
  const lines = new Lines(ELSEWHERE_LIMIT);
  for (const root of roots.filter((el) => !roots.some((other) => other !== el && contains(other, el)))) {
    if (!lines.full) walk(root, new FlowWriter(lines, false));
    lines.end();
  }
  return lines.units;
}

function take({ after, screen }: SnapshotRequest): SnapshotReply {
  const large = screen || isLarge(LARGEST_WHOLE);
  if (!after || screen || !before || (large && !before.screenful && isLarge(LARGEST_WHOLE * 4))) {
    before = { screenful: large ? new Screenful() : null, scrollY };
  }
  const { screenful } = before;
  const lines = new Lines(0);
  const writer = new RecordingWriter(lines, false);
  const floats = findFloats();
  for (const el of floats) {
    walk(el, writer);
    lines.end();
  }
  walk(document.documentElement, writer, { narrow: screenful?.narrow, skip: new Set(floats) });
  lines.end();
  const scroller = document.scrollingElement;
  return {
    units: joinUnits(lines.units),
    partial: screenful !== null,
    rotated: false,
    more: scroller && window !== top ? moreToScroll(scroller).join() : "",
    gate: after ? findGate(floats) : "",
    elsewhere: after && screenful && !screen ? joinUnits(changedElsewhere(writer.visited)) : "",
    removed: after && screenful !== null && hasRemoved(),
    jumped: screenful !== null && Math.abs(scrollY - before.scrollY) > innerHeight / 2,
  };
}

export function snapshot(request: SnapshotRequest): SnapshotReply {
  return withRefs(() => take(request));
}
