// A pass is one call from the host. The page's scripts do not run during a pass, unless the call waits or acts on the
// page. So results can be cached until the pass ends, or until clearPassCaches is called.

let currentPass = 0;
const caches: Map<unknown, unknown>[] = [];

/** Starts a pass. An event handler that reads the page must call it too. */
export function beginPass(): void {
  currentPass++;
  clearPassCaches();
}

/** Clears all per-pass caches. Call it after scrolling, moving the focus or waiting, which can change the page. */
export function clearPassCaches(): void {
  for (const cache of caches) {
    if (cache.size > 0) cache.clear();
  }
}

export function passNumber(): number {
  return currentPass;
}

/** Returns a map that is cleared with each pass. */
export function passCache<K, V>(): Map<K, V> {
  const cache = new Map<K, V>();
  caches.push(cache);
  return cache;
}

/** Wraps a function of one argument so that its results are cached for the current pass. */
export function perPass<K, V extends {} | null>(compute: (key: K) => V): (key: K) => V {
  const cache = passCache<K, V>();
  return (key) => {
    let value = cache.get(key);
    if (value === undefined) {
      value = compute(key);
      cache.set(key, value);
    }
    return value;
  };
}
