// The bar at the top of the HUD: page links, the session picker, the session's status, and the take-over buttons.

import type { VNode } from "preact";
import { tryCall } from "./calls";
import { ignoreDoubleClick, ignoreKeyRepeat } from "./clicks";
import { live } from "./host";
import { toggleTheme } from "./preferences";
import { isFrom, scopeOf } from "./sessions";
import { isRunning } from "./timeline";
import type { Session, State, TimelineEvent } from "./types";
import { Icon, IconButton } from "./widgets";

/** The name of each page, by its URL fragment. */
const PAGES = { "": "Live", "#settings": "Settings", "#manual": "Manual" };

interface TopBarProps {
  state: State | null | undefined;
  /** The displayed session. */
  session: Session;
  /** The displayed session's events. */
  events: TimelineEvent[];
  /** The URL fragment of the current page. */
  page: string;
  onSelectSession: (scope: string) => void;
}

/** Returns the CSS class and the text of the session's status pill. */
function statusOf(
  state: State | null | undefined,
  session: Session,
  events: TimelineEvent[],
): { tone: string; text: string } {
  if (!state) return { tone: "off", text: "Not connected" };
  if (session.held === "paused") return { tone: "person", text: "Paused" };
  if (session.held) return { tone: "person", text: "You have control" };
  const needsPerson = [...state.requests, ...state.confirmations].some((item) => isFrom(item, session));
  if (needsPerson) return { tone: "person", text: "Needs you" };
  if (events.some(isRunning)) return { tone: "busy", text: "Working" };
  return { tone: "idle", text: "Idle" };
}

function optionLabelOf(session: Session): string {
  let label = session.name;
  if (session.isolated) label += " (isolated)";
  if (session.held) label += " (yours)";
  return label;
}

/** The buttons that pause a session, take it over, and hand it back. */
function HoldButtons({ session }: { session: Session }): VNode {
  const hold = (mode: "paused" | "taken"): void => void tryCall("hold", scopeOf(session), { mode });
  const handBack = (): void => void live.flush().then(() => tryCall("hold", scopeOf(session), {}));
  return (
    <div class="controls" onClick={ignoreDoubleClick} onKeyDown={ignoreKeyRepeat}>
      {session.held !== "paused" && (
        <button type="button" onClick={() => hold("paused")}>
          <Icon name="pause" /> Pause
        </button>
      )}
      <button type="button" class="primary" onClick={session.held ? handBack : () => hold("taken")}>
        <Icon name={session.held ? "play" : "pointer"} /> {session.held ? "Hand back" : "Take over"}
      </button>
    </div>
  );
}

/** The HUD's header, shown on every page. */
export function TopBar({ state, session, events, page, onSelectSession }: TopBarProps): VNode {
  const listed = state?.sessions ?? [];
  const sessions = listed.some((other) => scopeOf(other) === scopeOf(session)) ? listed : [session, ...listed];
  const status = statusOf(state, session, events);
  return (
    <header class="top">
      <h1>
        <img src="/icon.svg" alt="" /> Gateway
      </h1>
      <nav aria-label="Pages">
        {Object.entries(PAGES).map(([hash, name]) => (
          <a key={hash} href={hash || "#"} aria-current={hash === page ? "page" : undefined}>
            {name}
          </a>
        ))}
      </nav>
      <div class="whose">
        <select
          aria-label="Session"
          value={scopeOf(session)}
          onChange={(event) => onSelectSession(event.currentTarget.value)}
        >
          {sessions.map((option) => (
            <option key={scopeOf(option)} value={scopeOf(option)}>
              {optionLabelOf(option)}
            </option>
          ))}
        </select>
        <span class={`pill ${status.tone}`}>{status.text}</span>
        {session.recording && <span class="pill off">Recording</span>}
      </div>
      <HoldButtons session={session} />
      <IconButton icon="theme" label="Switch between light and dark" onClick={toggleTheme} />
    </header>
  );
}
