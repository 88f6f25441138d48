// A pass is one call from the host. The page cannot change during one, so what is worked out can be kept until the next.

let number = 0;
const caches: Map<unknown, unknown>[] = [];

export function beginPass(): void {
  number++;
  forget();
}

/** Drops what was worked out, after this script has itself scrolled, focused or waited. */
export function forget(): void {
  for (const cache of caches) if (cache.size > 0) cache.clear();
}

export function passNumber(): number {
  return number;
}

export function passCache<K, V>(): Map<K, V> {
  const cache = new Map<K, V>();
  caches.push(cache);
  return cache;
}

export function perPass<K, V extends {} | null>(compute: (key: K) => V): (key: K) => V {
  const cache = passCache<K, V>();
  return (key) => {
    let value = cache.get(key);
    if (value === undefined) cache.set(key, (value = compute(key)));
    return value;
  };
}
