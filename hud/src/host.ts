// The two ways to the host: calls, and the live connection.

import type { Failure, Frame, Session, State, Tab, TimelineEvent, Trace } from "./types";

/** The query that says which session and tab something is about. */
export function scopeOf(session: Pick<Session, "name" | "isolated">, tab?: Tab): string {
  return new URLSearchParams({
    session: session.name,
    isolated: String(session.isolated),
    ...(tab && { tab: tab.id }),
  }).toString();
}

/** Where the host is. The HUD is served by it, and has a cookie; the extension's panel sets these. */
export const way = { host: location.host, token: "" };

export function socketTo(path: string, credential: string): WebSocket {
  return new WebSocket(`ws://${way.host}${path}`, credential ? ["gateway", credential] : []);
}

/** A failure that the host has answered with. */
export class CallError extends Error {
  readonly code: string;

  constructor(failure: Failure) {
    super(failure.message);
    this.code = failure.code;
  }
}

export async function call<T = object>(name: string, scope = "", args: object = {}): Promise<T> {
  const headers: HeadersInit = way.token ? { Authorization: `Bearer ${way.token}` } : {};
  const response = await fetch(`http://${way.host}/api/${name}?${scope}`, {
    method: "POST",
    body: JSON.stringify(args),
    headers,
  }).catch(() => {
    throw new Error("Gateway is not running.");
  });
  if (response.status === 401 && way.token) throw new Error("Gateway does not know this pairing.");
  const answer = (await response.json()) as T & { error?: Failure };
  if (answer.error) throw new CallError(answer.error);
  return answer;
}

const RETRY_MS = 1000;
const HEAD_BYTES = 12;

export class Live {
  onState: (state: State | null) => void = () => {};
  onEvents: (events: TimelineEvent[]) => void = () => {};
  onPoints: (points: Trace[]) => void = () => {};
  onFrame: (frame: Frame) => void = () => {};
  onClose: () => void = () => void setTimeout(() => this.connect(), RETRY_MS);
  #socket: WebSocket | undefined;
  #watched = { type: "watch", query: "", serial: 0 };

  connect(): void {
    const socket = (this.#socket = socketTo("/live", way.token));
    socket.binaryType = "arraybuffer";
    socket.addEventListener("open", () => this.send(this.#watched));
    socket.addEventListener("message", ({ data }: MessageEvent<string | ArrayBuffer>) => {
      if (typeof data !== "string") return void this.#draw(data);
      const message = JSON.parse(data) as { state?: State; events?: TimelineEvent[]; points?: Trace[] };
      if (message.state) this.onState(message.state);
      if (message.events) this.onEvents(message.events);
      if (message.points) this.onPoints(message.points);
    });
    socket.addEventListener("close", () => {
      this.onState(null);
      this.onClose();
    });
  }

  send(message: object): void {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(message));
  }

  watch(query: string): void {
    this.send((this.#watched = { type: "watch", query, serial: this.#watched.serial + 1 }));
  }

  async #draw(data: ArrayBuffer): Promise<void> {
    const head = new DataView(data);
    const picture = await createImageBitmap(new Blob([data.slice(HEAD_BYTES)])).catch(() => null);
    // A frame of the tab that was watched before must not be taken for this one's.
    if (head.getUint32(0) !== this.#watched.serial) return;
    if (picture) this.onFrame({ picture, width: head.getFloat32(4), height: head.getFloat32(8) });
    // A hidden page gets no animation frames, and so asks for no pictures.
    requestAnimationFrame(() => this.send({ type: "next" }));
  }
}

export const live = new Live();
