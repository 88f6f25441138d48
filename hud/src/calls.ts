// Calls to the host from components: actions that report their own errors, and a hook that loads data.

import { useEffect, useState } from "preact/hooks";
import { call, explain } from "./host";
import { showError } from "./toast";

/** Calls the host, and reports whether the call succeeded. An error is shown in the toast. */
export async function tryCall(name: string, scope: string, args: object = {}): Promise<boolean> {
  try {
    await call(name, scope, args);
    return true;
  } catch (error) {
    showError(explain(error));
    return false;
  }
}

/** The result of `useCall`. */
export interface CallState<T> {
  /** The latest reply. It is undefined before the first reply and after an error. */
  reply: T | undefined;
  /** The error message of the latest call, or "". */
  error: string;
  /** Repeats the call now. */
  reload: () => void;
}

/** Calls the host when the component mounts and when an argument changes. If `refreshMs` is set, it also polls. */
export function useCall<T>(name: string, scope: string, args: object, refreshMs = 0): CallState<T> {
  const [result, setResult] = useState<{ name: string; reply?: T; error: string }>({ name, error: "" });
  const [reloadCount, setReloadCount] = useState(0);
  useEffect(() => {
    let cancelled = false;
    let timer = 0;
    const load = async (): Promise<void> => {
      const next = await call<T>(name, scope, args).then(
        (reply) => ({ name, reply, error: "" }),
        (error: unknown) => ({ name, error: explain(error) }),
      );
      if (cancelled) return;
      setResult(next);
      // A hidden page gets no animation frames, so polling pauses while the HUD is in the background.
      if (refreshMs) timer = setTimeout(() => requestAnimationFrame(() => void load()), refreshMs);
    };
    void load();
    return () => {
      cancelled = true;
      clearTimeout(timer);
    };
  }, [name, scope, JSON.stringify(args), reloadCount]);
  return {
    // If `name` has changed, the stored reply is from another tool and has another shape.
    reply: result.name === name ? result.reply : undefined,
    error: result.error,
    reload: () => setReloadCount((count) => count + 1),
  };
}

/**
 * Has the host perform a browser action, such as "back" or "close", on the tab in `scope`, and reports success.
 * `text` is the address to open or the answer to a prompt.
 */
export function steer(scope: string, action: string, text?: string): Promise<boolean> {
  return tryCall("steer", scope, { action, text });
}
