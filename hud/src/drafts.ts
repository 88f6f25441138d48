// Keeps what the person has typed and not yet sent, also while its form is not on the screen.

import { useState } from "preact/hooks";

const drafts = new Map<string, unknown>();

/** Is like `useState`, but the value outlives the component, under `key`. It is never written to disk. */
export function useDraft<T>(key: string, empty: T): [draft: T, change: (update: (draft: T) => T) => void] {
  const [, setChangeCount] = useState(0);
  const read = (): T => (drafts.get(key) as T | undefined) ?? empty;
  const change = (update: (draft: T) => T): void => {
    drafts.set(key, update(read()));
    setChangeCount((count) => count + 1);
  };
  return [read(), change];
}
