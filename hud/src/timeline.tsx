// The timeline: a session's calls and notices, newest first.

import type { VNode } from "preact";
import { formatDuration, formatTime } from "./format";
import type { TimelineEvent } from "./types";
import { Empty } from "./widgets";

const MAX_EVENTS = 200;
/** How many of a reply's change lines a collapsed entry shows. */
const MAX_CHANGES_SHOWN = 3;
/** Matches a line in an action's reply that reports an added, removed or changed part of the page. */
const CHANGE_LINE = /^[-+~] /;
const CHANGE_CLASSES: Record<string, string> = { "+": "came", "-": "went" };

/** Returns `events` with `updates` applied: an update replaces the event with its ID, or else is appended. */
export function mergeEvents(events: TimelineEvent[], updates: TimelineEvent[]): TimelineEvent[] {
  const byID = new Map([...events, ...updates].map((event) => [event.id, event]));
  return [...byID.values()].slice(-MAX_EVENTS);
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

/** One event. Collapsed, it shows the reply's first line and the page's changes; expanded, the whole call. */
function Entry({ event }: { event: TimelineEvent }): VNode {
  const running = isRunning(event);
  const request = event.kind === "call" ? formatArguments(event.asked) : event.asked;
  const [firstLine = "", ...otherLines] = (outcomeOf(event) || request).split("\n");
  // A page's own content may have lines that only look like changes.
  const changes = event.read ? [] : otherLines.filter((line) => CHANGE_LINE.test(line));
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
