// The timeline: a session's calls and notices, newest first.

import type { VNode } from "preact";
import { formatDuration, formatTime } from "./format";
import { sessionScopeOf } from "./sessions";
import type { TimelineEvent } from "./types";
import { Empty } from "./widgets";

/** The host has the same limits, in bridge/person/handoff/timeline.go. */
const MAX_EVENTS_PER_LIST = 200;
const MAX_EVENTS = 2000;
/** How many of a reply's change lines a collapsed entry shows. */
const MAX_CHANGES_SHOWN = 3;
/** Matches a line in an action's reply that reports an added, removed or changed part of the page. */
const CHANGE_LINE = /^[-+~] /;
/** Matches the line of a reply that gives a page's title, address and tab. */
const PAGE_HEADING = / · tab_\d+/;
const CHANGE_CLASSES: Record<string, string> = { "+": "came", "-": "went" };

/**
 * Returns `events` with `updates` applied: an update replaces the event with its ID, or else is appended. Each session
 * keeps its own latest calls and decisions.
 */
export function mergeEvents(events: TimelineEvent[], updates: TimelineEvent[]): TimelineEvent[] {
  const byID = new Map([...events, ...updates].map((event) => [event.id, event]));
  const lists = Map.groupBy(byID.values(), (event) => `${sessionScopeOf(event)} ${event.kind === "decision"}`);
  const kept = [...lists.values()].flatMap((list) => list.slice(-MAX_EVENTS_PER_LIST));
  return kept.toSorted((a, b) => a.id - b.id).slice(-MAX_EVENTS);
}

/** Reports whether an event is a call that has not finished. */
export function isRunning(event: TimelineEvent): boolean {
  return event.kind === "call" && event.millis === null;
}

/** Formats a call's JSON arguments as one "name: value" line each. */
function formatArguments(json: string): string {
  const args = JSON.parse(json || "{}") ?? {};
  const lines = Object.entries(args).map(([name, value]) => {
    const text = typeof value === "string" ? value : JSON.stringify(value);
    return `${name}: ${text}`;
  });
  return lines.join("\n");
}

/** Returns the error if the event has one, or else the reply. */
function outcomeOf(event: TimelineEvent): string {
  return event.error ? `${event.error.code}: ${event.error.message}` : event.text;
}

/** Returns the reply, followed by the error and its hint if the call failed. */
function fullAnswerOf(event: TimelineEvent): string {
  const error = event.error && `${outcomeOf(event)}\nhint: ${event.error.hint}`;
  return [event.text, error].filter(Boolean).join("\n");
}

/** Returns the line that says what an event was, and the lines that say what it has led to. */
function summarize(event: TimelineEvent, request: string): { firstLine: string; changes: string[] } {
  const lines = (outcomeOf(event) || request).split("\n");
  if (!event.read)
    return { firstLine: lines[0] ?? "", changes: lines.slice(1).filter((line) => CHANGE_LINE.test(line)) };
  // What happened during a load, such as a page's error, comes before the line with the address. The page's own content
  // comes after it, and may have lines that only look like changes.
  const heading = Math.max(
    lines.findIndex((line) => PAGE_HEADING.test(line)),
    0,
  );
  return { firstLine: lines[heading] ?? "", changes: lines.slice(0, heading) };
}

/** One event. Collapsed, it shows the reply's first line and the page's changes; expanded, the whole call. */
function Entry({ event }: { event: TimelineEvent }): VNode {
  const running = isRunning(event);
  const request = event.kind === "call" ? formatArguments(event.asked) : event.asked;
  const { firstLine, changes } = summarize(event, request);
  const hiddenChanges = changes.length - MAX_CHANGES_SHOWN;
  return (
    <li class={event.error ? "entry failed" : "entry"}>
      <details>
        <summary>
          <span class="words">
            <span class="head">
              <strong>{event.name}</strong>
              <span class="quiet">
                {formatTime(event.at)}
                {event.tab && ` · ${event.tab}`}
                {event.millis !== null && ` · ${formatDuration(event.millis)}`}
              </span>
              {running && <span class="pill busy">Running</span>}
            </span>
            <span class="first">{firstLine}</span>
            {changes.slice(0, MAX_CHANGES_SHOWN).map((line, i) => (
              <span key={i} class={`change ${CHANGE_CLASSES[line.charAt(0)] ?? ""}`}>
                {line}
              </span>
            ))}
            {hiddenChanges > 0 && <span class="quiet">and {hiddenChanges} more</span>}
          </span>
          {event.thumbnail && <img src={`data:image/jpeg;base64,${event.thumbnail}`} alt="" />}
        </summary>
        <dl>
          <dt>Asked</dt>
          <dd class="mono">{request || "with no arguments"}</dd>
          {!running && <dt>Answer</dt>}
          {!running && <dd class="mono">{fullAnswerOf(event) || "none"}</dd>}
        </dl>
      </details>
    </li>
  );
}

/** The timeline card. `events` are in the order in which they happened. */
export function Timeline({ events }: { events: TimelineEvent[] }): VNode {
  return (
    <section class="card timeline" aria-labelledby="timeline">
      <h2 id="timeline">Timeline</h2>
      {events.length === 0 ? (
        <Empty title="No calls yet">Each step that an agent takes is listed here, with what it changed.</Empty>
      ) : (
        <ol>
          {events.toReversed().map((event) => (
            <Entry key={event.id} event={event} />
          ))}
        </ol>
      )}
    </section>
  );
}
