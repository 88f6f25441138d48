// The Recordings pane: buttons that start and stop a video of the session, and the list of videos.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { tryCall, useCall } from "./calls";
import { formatDateTime, formatSize } from "./format";
import { scopeOf } from "./sessions";
import type { Session } from "./types";
import { Empty, Modal } from "./widgets";

const MAX_RECORDINGS = 100;
const REFRESH_MS = 1000;

interface Recording {
  filename: string;
  bytes: number;
  modified: number;
  /** True while the video is still being recorded. */
  active?: boolean;
}

/** The Recordings pane. A video plays in a dialog, which is as large as the window allows. */
export function Recordings({ session }: { session: Session }): VNode {
  const scope = scopeOf(session);
  const listArgs = { limit: MAX_RECORDINGS };
  const { reply, reload } = useCall<{ recordings: Recording[] }>("list_recordings", scope, listArgs, REFRESH_MS);
  const [playing, setPlaying] = useState("");
  const callButton = (label: string, tool: string, args: object = {}): VNode => (
    <button type="button" onClick={() => void tryCall(tool, scope, args).then(reload)}>
      {label}
    </button>
  );
  const urlOf = (filename: string): string => `/recordings/${encodeURIComponent(filename)}?${scope}`;
  return (
    <div class="padded">
      <div class="row">
        {session.recording
          ? callButton("Stop recording", "record_stop")
          : callButton("Record a timelapse", "record_start")}
        {!session.recording && callButton("Record in real time", "record_start", { realtime: true })}
      </div>
      {reply?.recordings.length === 0 && (
        <Empty title="No recordings">A timelapse turns an hour of an agent's work into four minutes.</Empty>
      )}
      <ul class="items">
        {reply?.recordings.map(({ filename, bytes, modified, active }) => (
          <li key={filename}>
            <div>
              <strong>{filename}</strong>
              <span class="quiet">
                {formatSize(bytes)} · {active ? "recording" : formatDateTime(modified)}
              </span>
            </div>
            <button type="button" onClick={() => setPlaying(filename)}>
              Play
            </button>
            <a href={urlOf(filename)} download={filename}>
              Save
            </a>
          </li>
        ))}
      </ul>
      {playing && (
        <Modal title={playing} onClose={() => setPlaying("")}>
          <video src={urlOf(playing)} aria-label={playing} controls autoplay muted />
        </Modal>
      )}
    </div>
  );
}
