// How the person likes the HUD to look. The host stores it, because each host serves the HUD from a new origin.

import { tryCall } from "./calls";
import { call } from "./host";

/** The Go type is in bridge/host/tools/hudtools/preferences.go. */
interface Preferences {
  /** Without a theme, the system's applies. */
  theme?: "light" | "dark";
  /** The share of the Live page, in percent, that the person has given to each pane. */
  sizes?: Record<string, number>;
}

const sizes: Record<string, number> = {};

/** Fetches the preferences and applies the theme. If the host does not answer, the defaults apply. */
export async function loadPreferences(): Promise<void> {
  const reply = await call<{ preferences: Preferences }>("preferences").catch(() => undefined);
  document.documentElement.dataset["theme"] = reply?.preferences.theme ?? "";
  Object.assign(sizes, reply?.preferences.sizes);
}

export function toggleTheme(): void {
  const { dataset } = document.documentElement;
  const isDark = dataset["theme"] ? dataset["theme"] === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  const theme = isDark ? "light" : "dark";
  dataset["theme"] = theme;
  void tryCall("preferences", "", { theme });
}

/** Returns the sizes that the person has given to panes, by the panes' names. */
export function savedSizes(): Record<string, number> {
  return { ...sizes };
}

export function saveSize(pane: string, percent: number): void {
  sizes[pane] = percent;
  void tryCall("preferences", "", { sizes: { [pane]: percent } });
}
