// Measures one document with the web-vitals library. This is a bundle of its own, which runs in the page script's world
// of each frame while a measurement lasts. It sends each change to the host, because the document may go at any time.

import { onCLS, onINP, onLCP } from "web-vitals/attribution";
import type { CLSMetric, INPMetricWithAttribution, LCPMetricWithAttribution } from "web-vitals/attribution";
import { coversLoad, disconnectObservers, flushObservers, startTime } from "./observer";
import { currentVitals, type Marker, type Vitals, world } from "./protocol";

/** The binding that the host has added. */
declare const gatewayReportVitals: (report: string) => void;
/** The page script's global object, whose members the host can call. */
declare const gateway: object;

const MAX_MOVED = 3;
const MAX_TEXT_LENGTH = 1000;
/** The lowest threshold that the browser takes for an event's duration. */
const MIN_EVENT_MS = 16;
/** How long to wait for a frame that is not drawn, or for a page that is never idle. */
const SETTLE_TIMEOUT_MS = 500;

const documentId = `${performance.timeOrigin}/${Math.random()}`;
let paint: LCPMetricWithAttribution | undefined;
let shifts: CLSMetric | undefined;
let interaction: INPMetricWithAttribution | undefined;
let lastInput: object | undefined;
const listening = new AbortController();

/** The elements that the library has named, by their index. It would forget those that leave the document. */
const targets: Element[] = [];

function elementOf(node: Node | null | undefined): Element | undefined {
  return node instanceof Element ? node : (node?.parentElement ?? undefined);
}

function rememberTarget(node: Node | null): string {
  const el = elementOf(node);
  return el ? String(targets.push(el) - 1) : "none";
}

function selectorOf(el: Element): string {
  const id = el.getAttribute("id");
  if (id) return `${el.localName}#${CSS.escape(id)}`;
  return [el.localName, ...[...el.classList].slice(0, 2).map((name) => CSS.escape(name))].join(".");
}

/** Describes an element. Its text and mark need layout, so they are read only at the end, when there is a marker. */
function describe(el: Element | undefined, markOf?: Marker): object | undefined {
  if (!el) return undefined;
  const selector = selectorOf(el);
  if (!markOf || !el.isConnected || !el.checkVisibility()) return { selector };
  const text = el instanceof HTMLElement ? el.innerText.slice(0, MAX_TEXT_LENGTH) : "";
  return { selector, text, mark: markOf(el) };
}

function describePaint({ value, rating, attribution }: LCPMetricWithAttribution, markOf?: Marker): object {
  const ms = Math.round(value);
  const firstByteMs = Math.round(attribution.timeToFirstByte);
  const loadDelayMs = Math.round(attribution.resourceLoadDelay);
  const loadMs = Math.round(attribution.resourceLoadDuration);
  return {
    ms,
    rating,
    element: describe(targets[Number(attribution.target)], markOf),
    url: attribution.url?.startsWith("data:") ? "data:" : attribution.url,
    firstByteMs,
    loadDelayMs,
    loadMs,
    renderDelayMs: Math.max(0, ms - firstByteMs - loadDelayMs - loadMs),
  };
}

const areaOf = (rect: DOMRectReadOnly): number => rect.width * rect.height;

function describeShifts({ value, rating, entries }: CLSMetric, markOf?: Marker): object {
  const moves = entries.flatMap((entry) =>
    entry.sources.map((source) => {
      const area = Math.max(areaOf(source.previousRect), areaOf(source.currentRect));
      return { entry, source, area, el: elementOf(source.node) };
    }),
  );
  moves.sort((a, b) => b.entry.value - a.entry.value || b.area - a.area);
  const largest = moves.filter((move, i) => moves.findIndex(({ el }) => el === move.el) === i).slice(0, MAX_MOVED);
  const moved = largest.map(({ entry, source: { previousRect: before, currentRect: after }, el }) => {
    const about = { element: describe(el, markOf), atMs: Math.round(entry.startTime - startTime) };
    if (areaOf(before) === 0) return { ...about, visibility: "in" };
    if (areaOf(after) === 0) return { ...about, visibility: "out" };
    return { ...about, right: Math.round(after.x - before.x), down: Math.round(after.y - before.y) };
  });
  return { score: value, rating, moved };
}

function describeInteraction({ attribution }: INPMetricWithAttribution, markOf?: Marker): object {
  return {
    kind: attribution.interactionType,
    element: describe(targets[Number(attribution.interactionTarget)], markOf),
    inputDelayMs: Math.round(attribution.inputDelay),
    processingMs: Math.round(attribution.processingDuration),
    presentationMs: Math.round(attribution.presentationDelay),
    startTime: attribution.interactionTime,
  };
}

function renderBlockingURLs(): string[] {
  const resources = performance.getEntriesByType("resource") as { name: string; renderBlockingStatus?: string }[];
  return resources.filter((resource) => resource.renderBlockingStatus === "blocking").map(({ name }) => name);
}

function report(markOf?: Marker): object {
  return {
    documentId,
    url: location.href,
    isTop: window === top,
    coversLoad,
    lcp: paint && describePaint(paint, markOf),
    cls: shifts && describeShifts(shifts, markOf),
    inp: interaction && describeInteraction(interaction, markOf),
    lastInput,
    renderBlocking: coversLoad ? renderBlockingURLs() : [],
  };
}

function send(): void {
  if (!listening.signal.aborted) gatewayReportVitals(JSON.stringify(report()));
}

/** Reports an input at once. If it makes the page leave, the library never hears of it, and the host needs the trace. */
function noteInput(event: Event): void {
  if (!event.isTrusted) return;
  lastInput = {
    kind: event.type === "click" ? "pointer" : "keyboard",
    element: describe(elementOf(event.composedPath()[0] as Node), () => ""),
    startTime: event.timeStamp,
  };
  send();
}

/** Waits for a callback, but no longer than SETTLE_TIMEOUT_MS. */
function awaitCallback(request: (done: () => void) => void): Promise<void> {
  return new Promise((resolve) => {
    request(() => resolve());
    setTimeout(resolve, SETTLE_TIMEOUT_MS);
  });
}

/** Waits until the browser has reported what has happened so far. */
async function settleVitals(): Promise<object> {
  // An event or a paint is reported once its frame has reached the screen, and the library reads it when idle.
  await awaitCallback((done) => requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(done, 50))));
  flushObservers();
  await Promise.resolve();
  await new Promise((resolve) => requestIdleCallback(resolve, { timeout: 3 * SETTLE_TIMEOUT_MS }));
  return {};
}

const vitals: Vitals = {
  report,
  stop() {
    listening.abort();
    disconnectObservers();
    targets.length = 0;
    delete world.gatewayVitals;
  },
};

currentVitals()?.stop();
Object.defineProperty(world, "gatewayVitals", { value: vitals, configurable: true });
Object.assign(gateway, { settleVitals, stopVitals: vitals.stop });

for (const type of ["click", "keydown"]) addEventListener(type, noteInput, { capture: true, signal: listening.signal });

const options = { reportAllChanges: true, generateTarget: rememberTarget };
onINP(
  (metric) => {
    interaction = { ...metric };
    send();
  },
  { ...options, durationThreshold: MIN_EVENT_MS },
);
if (window === top) {
  onCLS(
    (metric) => {
      shifts = { ...metric, entries: [...metric.entries] };
      send();
    },
    { reportAllChanges: true },
  );
}
if (window === top && coversLoad) {
  onLCP((metric) => {
    paint = { ...metric };
    send();
  }, options);
}
send();
