// The messages that report the browser's own prompts, such as a request for a permission or for a passkey.
//
// The DevTools protocol has no event for these prompts, and no command that answers them. So the hooks (hooks/main.ts)
// run in the page's own world, and hold back each call that would open one. They talk to the relay (relay.ts), which
// runs in Gateway's isolated world and talks to the host (page/prompts.go).
//
// The page can tamper with the hooks. The host therefore takes their messages only as notices of what the page wants.

/**
 * The event target on which the two worlds talk. The window would not do, because document.open() drops its listeners.
 * Nor would a node, because a popup keeps its window and its scripts when its first page replaces the blank document.
 */
export const channel: EventTarget = performance;

/** The events that carry messages. Their detail is JSON, because the two worlds share no objects. */
export const TO_RELAY = "gateway-to-relay";
export const TO_HOOKS = "gateway-to-hooks";
/** The event that brings a picker's files. Its related target is a file input, whose name lists the files' paths. */
export const PICKED_FILES = "gateway-picked-files";
/** A page gets both scripts again if a host attaches to its tab again. These events find the earlier copies. */
export const NEW_HOOKS = "gateway-new-hooks";
export const NEW_RELAY = "gateway-new-relay";

/** What a page asks for. page/prompts_kinds.go lists the kinds, and what each does with `details`. */
export interface PromptRequest {
  kind: string;
  details?: string[];
}

/** A step in the life of a prompt. "expect" says that the hooks are finding out whether the browser would ask. */
export type PromptNotice = { event: "expect" | "close"; id: number } | ({ event: "open"; id: number } & PromptRequest);

export type HookMessage = PromptNotice | { event: "print" };

/** "browser" lets the page's call through, so that the browser shows the person its own prompt. */
export type Answer = "accept" | "dismiss" | "browser";

export interface RelayMessage {
  id: number;
  answer: Answer;
}

/** The page script asks for the page's timers with the first event, and the hooks answer at once with the second. */
export const ASK_TIMERS = "gateway-ask-timers";
export const TELL_TIMERS = "gateway-tell-timers";

/** The page script asks with this event whether the page observes layout. The hooks cancel it if the page never has. */
export const ASK_OBSERVERS = "gateway-ask-observers";

/** A timer that the page has set and not cleared. Times are those of performance.now(). */
export interface PageTimer {
  setAt: number;
  delay: number;
  isInterval: boolean;
  /** When it first fired. It is undefined until then. */
  firedAt?: number;
  /** For how long timeouts of this delay have been following one another, as those of a clock or a poll do. */
  repeatedFor: number;
}
