// In a frame that is sandboxed without scripts, timers never fire, not even in an isolated world. Promises still work.

export function hasTimers(): boolean {
  return !matchMedia("(scripting: none)").matches;
}

/**
 * Runs `work`, which waits for timers without a delay. Where there are no timers, those run as microtasks meanwhile,
 * and timers with a delay still never fire.
 */
export async function withTimers<T>(work: () => Promise<T>): Promise<T> {
  if (hasTimers()) return work();
  const original = setTimeout;
  Reflect.set(globalThis, "setTimeout", (callback: () => void, delay = 0): number => {
    if (delay === 0) void Promise.resolve().then(callback);
    return 0;
  });
  try {
    return await work();
  } finally {
    Reflect.set(globalThis, "setTimeout", original);
  }
}
