// Audits one document. The host loads axe-core and then this bundle into the page script's world, and calls the steps
// through methods/audit.ts: `check` in each document, `finish` in the top one, and then `describe` in each.

import type * as Axe from "axe-core";
import { beginPass } from "../dom/pass";
import { descendants, isFrame, isPageRoot } from "../dom/tree";
import { axeRules, finishAxe, runAxe } from "./axe";
import { clippedText } from "./clipped";
import { elementAt, forgetElements, idOf } from "./elements";
import { brokenImages } from "./images";
import { overflowCauses } from "./overflow";
import { overlappingControls } from "./overlap";
import { withRootsOpen } from "./roots";
import { pathOf } from "./selector";
import type { Auditor, LayoutFault, Services } from "./services";
import { hasTimers } from "./timers";

/** How long to wait for fonts and for transitions, during which colours and positions are not the final ones. */
const SETTLE_MS = 1500;

const layoutChecks: Record<string, (page: Services) => LayoutFault[] | Promise<LayoutFault[]>> = {
  "sideways-overflow": overflowCauses,
  "clipped-text": clippedText,
  "overlapping-controls": overlappingControls,
  "broken-image": brokenImages,
};

interface CheckRequest {
  /** The document's number in this audit. */
  doc: number;
  layoutRules: string[];
  axeRules: string[];
  /** What axe-core has said of this document's frame, in the parent document. */
  context: Axe.FrameContextObject | null;
  internals: Axe.ElementInternalsMap;
}

async function settle(page: Services): Promise<void> {
  if (!hasTimers()) return;
  const animations = page.roots().flatMap((root) => root.getAnimations());
  const ending = animations.filter(
    (each) => each.playState === "running" && Number(each.effect?.getComputedTiming().endTime) <= SETTLE_MS,
  );
  const settled = Promise.allSettled([document.fonts.ready, ...ending.map((each) => each.finished)]);
  await Promise.race([settled, new Promise((resolve) => setTimeout(resolve, SETTLE_MS))]);
}

async function layoutFindings(rules: string[], page: Services) {
  // All checks start at once, so that they measure the same state of the page.
  const faults = await Promise.all(rules.map(async (rule) => layoutChecks[rule]!(page)));
  return rules.flatMap((rule, i) =>
    faults[i]!.map(({ el, other, detail, url }) => ({
      rule,
      detail,
      url,
      element: idOf(el),
      other: other && idOf(other),
    })),
  );
}

async function checkDocument(request: CheckRequest, page: Services) {
  forgetElements(request.doc);
  beginPass();
  const shownFrames = new Set([...descendants(document)].filter((el) => isFrame(el) && page.isShown(el)));
  const findings = await layoutFindings(request.layoutRules, page);
  const run = request.axeRules.length > 0 ? await runAxe(request.axeRules, request.context, request.internals) : null;
  // axe-core's frames come first and in its order, in which `finish` needs their results.
  const frames = [...new Set([...(run?.frames.keys() ?? []), ...shownFrames])].map((el) => ({
    id: page.frameIdOf(el),
    element: idOf(el),
    context: run?.frames.get(el),
    shown: shownFrames.has(el),
    lazy: el.matches("[loading=lazy i][src]:not([src=''],[src='about:blank'])"),
  }));
  return { findings, frames, partial: run?.partial, width: document.documentElement.clientWidth };
}

/** The latest check. One whose caller has given up may still be running, and axe-core cannot run twice at once. */
let latestCheck: Promise<unknown> = Promise.resolve();

const auditor = {
  rules: axeRules,

  check(request: CheckRequest, page: Services) {
    const run = () => withRootsOpen(page.roots(), () => checkDocument(request, page));
    latestCheck = Promise.allSettled([latestCheck, settle(page)]).then(run);
    return latestCheck;
  },

  finish: finishAxe,

  /** Returns the selectors of elements, and the marks of those that are to have one. */
  describe(wanted: { index: number; marked: boolean }[], page: Services) {
    beginPass();
    const elements = wanted.map(({ index }) => elementAt(index));
    const marks = page.marksOf(elements.map((el, i) => (wanted[i]!.marked && !isPageRoot(el) ? el : null)));
    return elements.map((el, i) => ({ mark: marks[i], path: pathOf(el, wanted[i]!.marked || isFrame(el)) }));
  },
} satisfies Auditor;

Object.defineProperty(globalThis, "gatewayAudit", { value: auditor, configurable: true });
