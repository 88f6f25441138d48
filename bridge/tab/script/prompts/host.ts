// Sends notices about prompts to the host.

import type { PromptNotice } from "./protocol";

/** The fields are documented on promptNotice in page/prompts_events.go. */
type Notice =
  | PromptNotice
  | { event: "input" | "shortcut" | "printing" | "printed" }
  | { event: "copy"; html: string; origin: string; title: string };

/** The host defines this function in the isolated world. It does nothing once the host has let go of the tab. */
const binding = globalThis as { gatewayPrompts?: (notice: string) => void };

export function tellHost(notice: Notice): void {
  binding.gatewayPrompts?.(JSON.stringify(notice));
}
