// The session's calls, newest first.

import type { VNode } from "preact";
import { clock, duration, Empty } from "./parts";
import type { TimelineEvent } from "./types";

const EVENTS_KEPT = 200;

export function merged(old: TimelineEvent[], fresh: TimelineEvent[]): TimelineEvent[] {
  return [...new Map([...old, ...fresh].map((event) => [event.id, event])).values()].slice(-EVENTS_KEPT);
}

/** A call's arguments, one on each line. */
function listed(json: string): string {
  const given = Object.entries(JSON.parse(json || "{}") ?? {});
  return given
    .map(([name, value]) => `${name}: ${typeof value === "string" ? value : JSON.stringify(value)}`)
    .join("\n");
}

function Entry({ event }: { event: TimelineEvent }): VNode {
  const running = event.kind === "call" && event.millis === null;
  const asked = event.kind === "call" ? listed(event.asked) : event.asked;
  const outcome = event.error ? `${event.error.code}: ${event.error.message}` : event.text;
  const [first = "", ...rest] = (outcome || asked).split("\n");
  const changes = event.read ? [] : rest.filter((line) => /^[-+~] /.test(line));
  return (
    <li class={event.error ? "entry failed" : "entry"}>
      <details>
        <summary>
          <span class="words">
            <span class="head">
              <strong>{event.name}</strong>
              <span class="quiet">
                {clock(event.at)}
                {event.tab && ` · ${event.tab}`}
                {event.millis !== null && ` · ${duration(event.millis)}`}
              </span>
              {running && <span class="pill busy">Running</span>}
            </span>
            <span class="first">{first}</span>
            {changes.slice(0, 3).map((line, i) => (
              <span key={i} class={`change ${line[0] === "+" ? "came" : line[0] === "-" ? "went" : ""}`}>
                {line}
              </span>
            ))}
            {changes.length > 3 && <span class="quiet">and {changes.length - 3} more</span>}
          </span>
          {event.thumbnail && <img src={`data:image/jpeg;base64,${event.thumbnail}`} alt="" />}
        </summary>
        <dl>
          <dt>Asked</dt>
          <dd class="mono">{asked || "with no arguments"}</dd>
          {!running && <dt>Answer</dt>}
          {!running && (
            <dd class="mono">
              {[event.text, event.error && `${outcome}\nhint: ${event.error.hint}`].filter(Boolean).join("\n") ||
                "none"}
            </dd>
          )}
        </dl>
      </details>
    </li>
  );
}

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
