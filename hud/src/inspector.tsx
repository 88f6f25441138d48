// The panes below the picture.

import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { scopeOf } from "./host";
import { Memory } from "./memory";
import { clock, duration, Empty, size, useCall } from "./parts";
import { Recordings } from "./recordings";
import type { Session, Tab, TimelineEvent } from "./types";

const REFRESH_MS = 1000;

/** The column `wide` takes the room that is left. */
function Table({
  heads,
  wide,
  rows,
  none,
}: {
  heads: string[];
  wide: number;
  rows: [failed: boolean, ...cells: ComponentChildren[]][] | undefined;
  none: VNode;
}): VNode | null {
  if (!rows?.length) return rows ? none : null;
  return (
    <table>
      <thead>
        <tr>
          {heads.map((head) => (
            <th key={head}>{head}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.toReversed().map(([failed, ...cells], row) => (
          <tr key={rows.length - row} class={failed ? "failed" : undefined}>
            {cells.map((cell, i) => (
              <td key={i} class={i === wide ? "wide" : undefined}>
                {cell}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Console({ scope }: { scope: string }): VNode {
  const [got] = useCall<{ logs: { timestamp: number; level: string; message: string; stack?: string }[] }>(
    "get_console_logs",
    scope,
    { limit: 200 },
    REFRESH_MS,
  );
  return (
    <Table
      heads={["Time", "Level", "Message"]}
      wide={2}
      rows={got?.logs.map((log) => [
        log.level === "error",
        clock(log.timestamp),
        log.level,
        [log.message, log.stack].filter(Boolean).join("\n"),
      ])}
      none={<Empty title="The console is empty">The page's messages and errors show here.</Empty>}
    />
  );
}

function Network({ scope }: { scope: string }): VNode {
  type Request = {
    method: string;
    url: string;
    status: number;
    resourceType: string;
    responseDurationMs: number;
    bytes: number;
    error?: string;
  };
  const [got] = useCall<{ traffic: Request[] }>("get_network_traffic", scope, { limit: 200 }, REFRESH_MS);
  return (
    <Table
      heads={["Status", "Method", "Address", "Kind", "Size", "Time"]}
      wide={2}
      rows={got?.traffic.map((one) => [
        one.status >= 400 || Boolean(one.error),
        one.status || one.error || "pending",
        one.method,
        one.url.slice(0, 300),
        one.resourceType,
        size(one.bytes),
        duration(one.responseDurationMs),
      ])}
      none={<Empty title="No requests">What this tab fetches shows here.</Empty>}
    />
  );
}

function Downloads({ scope }: { scope: string }): VNode {
  const [got] = useCall<{ downloads: { filename: string; path: string; state: string; receivedBytes: number }[] }>(
    "list_downloads",
    scope,
    {},
    REFRESH_MS,
  );
  return (
    <Table
      heads={["Name", "Where", "Size", "State"]}
      wide={1}
      rows={got?.downloads.map((one) => [
        one.state === "failed",
        one.filename,
        one.path,
        size(one.receivedBytes),
        one.state.replace("_", " "),
      ])}
      none={<Empty title="No downloads">Files that pages give are listed here.</Empty>}
    />
  );
}

interface Props {
  session: Session;
  tab: Tab | undefined;
  read: TimelineEvent | undefined;
  decisions: TimelineEvent[];
}

export function Inspector({ session, tab, read, decisions }: Props): VNode {
  const scope = scopeOf(session, tab);
  const panes: Record<string, VNode> = {
    "Last read": read ? (
      <pre>{read.text}</pre>
    ) : (
      <Empty title="Nothing has been read">
        This is where you see a page as the agent does: as text, with a number on each control.
      </Empty>
    ),
    Console: <Console scope={scope} />,
    Network: <Network scope={scope} />,
    Downloads: <Downloads scope={scope} />,
    Memory: <Memory />,
    Decisions: (
      <Table
        heads={["Time", "Decision", "About"]}
        wide={2}
        rows={decisions.map((one) => [false, clock(one.at), one.name, one.asked])}
        none={
          <Empty title="No decisions">
            Models' choices, tasks, confirmations, hand-offs and changes of settings are listed here.
          </Empty>
        }
      />
    ),
    Recordings: <Recordings session={session} />,
  };
  const names = Object.keys(panes);
  const [shown, show] = useState(0);
  const onKeyDown = (event: KeyboardEvent): void => {
    const next = { ArrowRight: shown + 1, ArrowLeft: shown - 1, Home: 0, End: -1 }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    show((next + names.length) % names.length);
    document.getElementById(`pane-${(next + names.length) % names.length}`)?.focus();
  };
  return (
    <section class="card inspector" aria-label="Details">
      <div role="tablist" aria-label="Details" onKeyDown={onKeyDown}>
        {names.map((name, i) => (
          <button
            key={name}
            id={`pane-${i}`}
            type="button"
            role="tab"
            aria-selected={i === shown}
            aria-controls="pane"
            tabindex={i === shown ? 0 : -1}
            onClick={() => show(i)}
          >
            {name}
          </button>
        ))}
      </div>
      <div id="pane" role="tabpanel" tabindex={0} aria-labelledby={`pane-${shown}`}>
        {panes[names[shown] ?? ""]}
      </div>
    </section>
  );
}
