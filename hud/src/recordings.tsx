import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { scopeOf } from "./host";
import { attempt, day, Empty, size, useCall } from "./parts";
import type { Session } from "./types";

export function Recordings({ session }: { session: Session }): VNode {
  const scope = scopeOf(session);
  const [got, , again] = useCall<{
    recordings: { filename: string; bytes: number; modified: number; active?: boolean }[];
  }>("list_recordings", scope, { limit: 100 }, 1000);
  const [playing, play] = useState("");
  const button = (label: string, tool: string, args: object = {}): VNode => (
    <button type="button" onClick={() => void attempt(tool, scope, args).then(again)}>
      {label}
    </button>
  );
  const address = (name: string): string => `/recordings/${encodeURIComponent(name)}?${scope}`;
  return (
    <div class="padded">
      <div class="row">
        {session.recording ? button("Stop recording", "record_stop") : button("Record a timelapse", "record_start")}
        {!session.recording && button("Record in real time", "record_start", { realtime: true })}
      </div>
      {got?.recordings.length === 0 && (
        <Empty title="No recordings">A timelapse turns an hour of an agent's work into four minutes.</Empty>
      )}
      <ul class="items">
        {got?.recordings.map(({ filename, bytes, modified, active }) => (
          <li key={filename}>
            <div>
              <strong>{filename}</strong>
              <span class="quiet">
                {size(bytes)} · {active ? "recording" : day(modified)}
              </span>
              {playing === filename && <video src={address(filename)} aria-label={filename} controls autoplay muted />}
            </div>
            <button
              type="button"
              aria-expanded={playing === filename}
              onClick={() => play(playing === filename ? "" : filename)}
            >
              {playing === filename ? "Close" : "Play"}
            </button>
            <a href={address(filename)} download={filename}>
              Save
            </a>
          </li>
        ))}
      </ul>
    </div>
  );
}
