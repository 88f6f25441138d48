// What the bundle of vitals.ts offers to the page script, in whose world it runs.

/** Returns an element's mark, or "". */
export type Marker = (el: Element) => string;

export interface Vitals {
  /** Returns the document's figures: documentReport in bridge/tab/perf. */
  report(markOf: Marker): object;
  stop(): void;
}

/** The global object, which has `gatewayVitals` during a measurement. An element's id may take the name otherwise. */
export const world = globalThis as { gatewayVitals?: Vitals };

export function currentVitals(): Vitals | undefined {
  return Object.hasOwn(world, "gatewayVitals") ? world.gatewayVitals : undefined;
}
