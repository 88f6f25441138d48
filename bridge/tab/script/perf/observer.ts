// The PerformanceObserver that web-vitals gets in place of the browser's (see scripts/bundle/vitals.go). The library
// measures a page's whole life, and never stops. This one limits it to the time of one measurement.

/** Whether the measurement was running before the document began. */
export const coversLoad = document.readyState === "loading" && document.documentElement === null;

/** When the measurement began, on the document's clock. */
export const startTime = coversLoad ? 0 : performance.now();

const flushes = new Map<globalThis.PerformanceObserver, () => void>();

class ScopedObserver extends globalThis.PerformanceObserver {
  constructor(callback: (list: Pick<PerformanceObserverEntryList, "getEntries">) => void) {
    const deliver = (entries: PerformanceEntry[]): void => {
      // The library reports layout shifts only once it has seen the first paint.
      const wanted = entries.filter((entry) => entry.startTime >= startTime || entry.entryType === "paint");
      if (wanted.length > 0) callback({ getEntries: () => wanted });
    };
    super((list) => deliver(list.getEntries()));
    flushes.set(this, () => deliver(this.takeRecords()));
  }
}

export { ScopedObserver as PerformanceObserver };

/** Delivers the entries that the browser has queued. */
export function flushObservers(): void {
  for (const flush of flushes.values()) flush();
}

export function disconnectObservers(): void {
  for (const observer of flushes.keys()) observer.disconnect();
  flushes.clear();
}
