// Drives axe-core. Each document is checked by itself with runPartial, and finishRun joins the results. Frames thus
// exchange no messages, which the page could read or forge.

import type * as Axe from "axe-core";
import { elementAt, type ElementId, idOf } from "./elements";
import { hasTimers, withTimers } from "./timers";

declare const axe: typeof Axe;

/** How long axe-core may wait for a player's metadata or for a style sheet. */
const PRELOAD_MS = 2000;

// This removes the listener for messages that axe-core has added to the window.
axe.frameMessenger({ open: () => {}, post: () => false });

// An element's ID stands in for its selector. That also spares axe-core the selector and the HTML of every element that
// passes a rule, and keeps the values of fields out of the results.
axe.utils.nodeSerializer.update<Axe.SerialDqElement>({
  toSpec: ({ element, ancestry, nodeIndexes }) => ({
    selector: [JSON.stringify(idOf(element))],
    ancestry,
    nodeIndexes,
    source: "",
    xpath: [],
  }),
  mergeSpecs: (node, frame) => axe.utils.DqElement.mergeSpecs(node, frame),
});

function idIn(selector: Axe.UnlabelledFrameSelector): ElementId {
  return JSON.parse(selector.at(-1) as string) as ElementId;
}

function optionsFor(rules: string[]): Axe.RunOptions {
  // Style sheets are fetched again to be preloaded, and only one rule needs them.
  const assets = rules.includes("css-orientation-lock") ? ["media", "cssom"] : ["media"];
  return {
    runOnly: { type: "rule", values: rules },
    resultTypes: ["violations", "incomplete"],
    preload: hasTimers() && { assets, timeout: PRELOAD_MS },
  };
}

export function axeRules() {
  return axe.getRules().map(({ ruleId, tags, enabled }) => ({ id: ruleId, tags, enabled }));
}

/** Checks this document. It returns the partial result as JSON, and the context for each frame to be checked. */
export async function runAxe(
  rules: string[],
  frame: Axe.FrameContextObject | null,
  internals: Axe.ElementInternalsMap,
) {
  axe.externalAPIs({ getElementInternals: () => Promise.resolve(internals) });
  const context = frame ?? document;
  const contexts = axe.utils.getFrameContexts(context);
  const partial = await withTimers(() => axe.runPartial(context, optionsFor(rules)));
  const frames = new Map(
    partial.frames.map(({ selector }, i) => [elementAt(idIn(selector).index), contexts[i]!.frameContext]),
  );
  return { partial: JSON.stringify(partial), frames };
}

function findingOf(rule: string, { target, any, all, none }: Axe.NodeResult) {
  const checks = [...all, ...none, ...any];
  // A message without data says no more than the rule's own help does.
  const detail = checks.length === 1 && checks[0]!.data ? checks[0]!.message : "";
  return { rule, element: idIn(target), detail, checks: checks.map((check) => check.message) };
}

/** Joins the documents' results, which are in depth-first order. "null" stands for a frame that was not checked. */
export async function finishAxe({ rules, partials }: { rules: string[]; partials: string[] }) {
  const parsed = partials.map((partial) => JSON.parse(partial) as Axe.PartialResult | null);
  const { violations, incomplete } = await axe.finishRun(parsed, optionsFor(rules));
  return {
    broken: violations.map(({ id, impact, help, helpUrl }) => ({ id, impact, help, help_url: helpUrl })),
    findings: violations.flatMap(({ id, nodes }) => nodes.map((node) => findingOf(id, node))),
    undecided: incomplete.map(({ id, nodes, error }) => ({ id, count: nodes.length, failed: Boolean(error) })),
  };
}
