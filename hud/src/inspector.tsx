// The tabbed panes below the live picture: the last read, console, network, downloads and more.

import type { ComponentChildren, VNode } from "preact";
import { useCall } from "./calls";
import { formatDuration, formatSize, formatTime } from "./format";
import { Memory } from "./memory";
import { Recordings } from "./recordings";
import { scopeOf } from "./sessions";
import type { Session, Tab, TimelineEvent } from "./types";
import { Empty } from "./widgets";

export const PANE_NAMES = [
  "Last read",
  "Console",
  "Network",
  "Downloads",
  "Memory",
  "Decisions",
  "Recordings",
] as const;
export type PaneName = (typeof PANE_NAMES)[number];

const REFRESH_MS = 1000;
const MAX_ROWS = 200;
const MAX_URL_CHARS = 300;

interface Row {
  failed: boolean;
  cells: ComponentChildren[];
}

interface TableProps {
  headings: string[];
  /** The index of the column that takes the remaining width. */
  wideColumn: number;
  /** The rows, oldest first, or undefined while they are loading. */
  rows: Row[] | undefined;
  /** Shown instead of a table without rows. */
  placeholder: VNode;
}

/** A table that shows its newest row first. */
function Table({ headings, wideColumn, rows, placeholder }: TableProps): VNode | null {
  if (!rows) return null;
  if (rows.length === 0) return placeholder;
  return (
    <table>
      <thead>
        <tr>
          {headings.map((heading) => (
            <th key={heading}>{heading}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.toReversed().map(({ failed, cells }, index) => (
          <tr key={rows.length - index} class={failed ? "failed" : undefined}>
            {cells.map((cell, column) => (
              <td key={column} class={column === wideColumn ? "wide" : undefined}>
                {cell}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

interface ConsoleLog {
  timestamp: number;
  level: string;
  message: string;
  stack?: string;
}

function Console({ scope }: { scope: string }): VNode {
  const { reply } = useCall<{ logs: ConsoleLog[] }>("get_console_logs", scope, { limit: MAX_ROWS }, REFRESH_MS);
  const rows = reply?.logs.map((log) => {
    const text = [log.message, log.stack].filter(Boolean).join("\n");
    return { failed: log.level === "error", cells: [formatTime(log.timestamp), log.level, text] };
  });
  return (
    <Table
      headings={["Time", "Level", "Message"]}
      wideColumn={2}
      rows={rows}
      placeholder={<Empty title="The console is empty">The page's messages and errors show here.</Empty>}
    />
  );
}

interface NetworkRequest {
  method: string;
  url: string;
  /** The HTTP status, or 0 if there is no response. */
  status: number;
  resourceType: string;
  responseDurationMs: number;
  bytes: number;
  error?: string;
}

function Network({ scope }: { scope: string }): VNode {
  const { reply } = useCall<{ traffic: NetworkRequest[] }>(
    "get_network_traffic",
    scope,
    { limit: MAX_ROWS },
    REFRESH_MS,
  );
  const rows = reply?.traffic.map((request) => ({
    failed: request.status >= 400 || Boolean(request.error),
    cells: [
      request.status || request.error || "pending",
      request.method,
      request.url.slice(0, MAX_URL_CHARS),
      request.resourceType,
      formatSize(request.bytes),
      formatDuration(request.responseDurationMs),
    ],
  }));
  return (
    <Table
      headings={["Status", "Method", "Address", "Kind", "Size", "Time"]}
      wideColumn={2}
      rows={rows}
      placeholder={<Empty title="No requests">What this tab fetches shows here.</Empty>}
    />
  );
}

interface Download {
  filename: string;
  path: string;
  state: string;
  receivedBytes: number;
}

function Downloads({ scope }: { scope: string }): VNode {
  const { reply } = useCall<{ downloads: Download[] }>("list_downloads", scope, {}, REFRESH_MS);
  const rows = reply?.downloads.map(({ filename, path, state, receivedBytes }) => ({
    failed: state === "failed",
    cells: [filename, path, formatSize(receivedBytes), state.replace("_", " ")],
  }));
  return (
    <Table
      headings={["Name", "Where", "Size", "State"]}
      wideColumn={1}
      rows={rows}
      placeholder={<Empty title="No downloads">Files that pages give are listed here.</Empty>}
    />
  );
}

function Decisions({ decisions }: { decisions: TimelineEvent[] }): VNode {
  const rows = decisions.map(({ at, name, asked }) => ({ failed: false, cells: [formatTime(at), name, asked] }));
  return (
    <Table
      headings={["Time", "Decision", "About"]}
      wideColumn={2}
      rows={rows}
      placeholder={
        <Empty title="No decisions">
          Models' choices, tasks, confirmations, hand-offs and changes of settings are listed here.
        </Empty>
      }
    />
  );
}

function LastRead({ event }: { event: TimelineEvent | undefined }): VNode {
  if (event) return <pre>{event.text}</pre>;
  return (
    <Empty title="Nothing has been read">
      This is where you see a page as the agent does: as text, with a number on each control.
    </Empty>
  );
}

interface InspectorProps {
  session: Session;
  tab: Tab | undefined;
  /** The session's latest call that returned a page's content. */
  lastRead: TimelineEvent | undefined;
  /** The decision events of all sessions. */
  decisions: TimelineEvent[];
  selected: PaneName;
  onSelect: (name: PaneName) => void;
}

/** The tab list and the selected pane. Only the selected pane is mounted, so the others do not poll the host. */
export function Inspector({ session, tab, lastRead, decisions, selected, onSelect }: InspectorProps): VNode {
  const scope = scopeOf(session, tab);
  const panes: Record<PaneName, VNode> = {
    "Last read": <LastRead event={lastRead} />,
    Console: <Console scope={scope} />,
    Network: <Network scope={scope} />,
    Downloads: <Downloads scope={scope} />,
    Memory: <Memory scope={scopeOf(session)} />,
    Decisions: <Decisions decisions={decisions} />,
    Recordings: <Recordings session={session} />,
  };
  const position = PANE_NAMES.indexOf(selected);
  const onKeyDown = (event: KeyboardEvent): void => {
    const count = PANE_NAMES.length;
    const positionByKey: Record<string, number> = {
      ArrowRight: (position + 1) % count,
      ArrowLeft: (position + count - 1) % count,
      Home: 0,
      End: count - 1,
    };
    const next = positionByKey[event.key];
    if (next === undefined) return;
    event.preventDefault();
    onSelect(PANE_NAMES[next] ?? selected);
    document.getElementById(`pane-${next}`)?.focus();
  };
  return (
    <section class="card inspector" aria-label="Details">
      <div role="tablist" aria-label="Details" onKeyDown={onKeyDown}>
        {PANE_NAMES.map((name, i) => (
          <button
            key={name}
            id={`pane-${i}`}
            type="button"
            role="tab"
            aria-selected={name === selected}
            aria-controls="pane"
            tabindex={name === selected ? 0 : -1}
            onClick={() => onSelect(name)}
          >
            {name}
          </button>
        ))}
      </div>
      <div id="pane" role="tabpanel" tabindex={0} aria-labelledby={`pane-${position}`}>
        {panes[selected]}
      </div>
    </section>
  );
}
