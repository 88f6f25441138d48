// The connection to the host: HTTP calls, and a WebSocket for live updates and the person's input.

import { formatSentence } from "./format";
import type { Failure, Frame, PointerSample, Popup, State, TimelineEvent } from "./types";

/**
 * The host's address and the bearer token for it. The HUD keeps these defaults, since the host serves it and
 * authenticates it by a cookie. The extension sets both from its pairing.
 */
export const endpoint = { host: location.host, token: "" };

/** Opens a WebSocket to the host. A WebSocket cannot have custom headers, so the credential goes as a subprotocol. */
export function openSocket(path: string, credential: string): WebSocket {
  const protocols = credential ? ["gateway", credential] : [];
  return new WebSocket(`ws://${endpoint.host}${path}`, protocols);
}

/** Sends a message as JSON, and reports whether it was sent. The message is dropped unless the socket is open. */
export function sendJSON(socket: WebSocket | undefined, message: object): boolean {
  if (socket?.readyState !== WebSocket.OPEN) return false;
  socket.send(JSON.stringify(message));
  return true;
}

/** An error that the host has returned for a call. */
export class CallError extends Error {
  readonly failure: Failure;

  constructor(failure: Failure) {
    super(failure.message);
    this.failure = failure;
  }
}

/** Words an error for the person. The hint is left out unless `withHint` is set, since many hints are for agents. */
export function explain(error: unknown, withHint = false): string {
  const hint = withHint && error instanceof CallError ? error.failure.hint : "";
  return [(error as Error).message, hint].filter(Boolean).map(formatSentence).join(" ");
}

const NOT_RUNNING = "Gateway is not running.";

/** Posts to the host, and returns its reply. */
export async function post<T>(path: string, body: BodyInit): Promise<T> {
  const headers: HeadersInit = endpoint.token ? { Authorization: `Bearer ${endpoint.token}` } : {};
  const response = await fetch(`http://${endpoint.host}${path}`, { method: "POST", body, headers }).catch(() => null);
  if (!response) throw new Error(NOT_RUNNING);
  if (response.status === 401 && endpoint.token) throw new Error("Gateway does not know this pairing.");
  const reply = (await response.json()) as T & { error?: Failure };
  if (reply.error) throw new CallError(reply.error);
  return reply;
}

/** Calls a tool or a HUD command, and returns its reply. `scope` is from `scopeOf`, or "" if no session is needed. */
export function call<T = object>(name: string, scope = "", args: object = {}): Promise<T> {
  return post<T>(`/api/${name}?${scope}`, JSON.stringify(args));
}

const RECONNECT_MS = 1000;

// A binary message is a frame: a header of three 4-byte numbers at these offsets, and then the image.
const SERIAL_OFFSET = 0;
const WIDTH_OFFSET = 4;
const HEIGHT_OFFSET = 8;
const IMAGE_OFFSET = 12;

/** A text message from the host. It has only the parts that have changed. */
interface Update {
  state?: State;
  events?: TimelineEvent[];
  points?: PointerSample[];
  /** Null when the pop-up has ended. */
  popup?: Popup | null;
  reply?: { id: number; text: string; error?: Failure };
}

/** The WebSocket on which the host pushes state, timeline events and frames. Set the callbacks, and then connect. */
class LiveConnection {
  /** Receives each new state, and null when the connection is lost. */
  onState: (state: State | null) => void = () => {};
  /** Receives new and changed timeline events. */
  onEvents: (events: TimelineEvent[]) => void = () => {};
  /** Receives the pointer's latest positions in the watched tab. */
  onPoints: (points: PointerSample[]) => void = () => {};
  /** Receives each frame of the watched tab, and must close the frame's bitmap when done with it. */
  onFrame: (frame: Frame) => void = () => {};
  /** Receives each pop-up that the person's input opens in the watched tab, and null when it has ended. */
  onPopup: (popup: Popup | null) => void = () => {};
  /** Runs when the connection is lost. The default reconnects after a delay. */
  onClose: () => void = () => void setTimeout(() => this.connect(), RECONNECT_MS);
  #socket: WebSocket | undefined;
  /** The latest watch message, which is sent again after reconnecting. The host puts its serial in every frame. */
  #watchMessage = { type: "watch", query: "", serial: 0 };
  #lastRequestID = 0;
  #unanswered = new Map<number, PromiseWithResolvers<string>>();

  connect(): void {
    const socket = openSocket("/live", endpoint.token);
    this.#socket = socket;
    socket.binaryType = "arraybuffer";
    socket.addEventListener("open", () => this.send(this.#watchMessage));
    socket.addEventListener("message", ({ data }: MessageEvent<string | ArrayBuffer>) => {
      if (typeof data === "string") this.#receiveUpdate(JSON.parse(data) as Update);
      else void this.#receiveFrame(data);
    });
    socket.addEventListener("close", () => {
      for (const request of this.#unanswered.values()) request.reject(new Error(NOT_RUNNING));
      this.#unanswered.clear();
      this.onPopup(null);
      this.onState(null);
      this.onClose();
    });
  }

  /** Sends a message to the host, or drops the message if there is no connection. */
  send(message: object): void {
    sendJSON(this.#socket, message);
  }

  /** Asks the host something about the watched tab. The host handles it after all the input that was sent before. */
  request(type: "flush" | "copy" | "choose" | "cancel" | "files", text = ""): Promise<string> {
    const id = ++this.#lastRequestID;
    if (!sendJSON(this.#socket, { type, id, text })) return Promise.reject(new Error(NOT_RUNNING));
    const reply = Promise.withResolvers<string>();
    this.#unanswered.set(id, reply);
    return reply.promise;
  }

  /** Waits until the host has handled all input. Input that arrived after a hand-back would take the session again. */
  async flush(): Promise<void> {
    // Without a connection, no input is on its way.
    await this.request("flush").catch(() => {});
  }

  /** Asks for the frames of the tab in `scope`, in place of the previous tab's. An empty scope stops the frames. */
  watch(scope: string): void {
    this.#watchMessage = { type: "watch", query: scope, serial: this.#watchMessage.serial + 1 };
    this.send(this.#watchMessage);
  }

  #receiveUpdate({ state, events, points, popup, reply }: Update): void {
    if (state) this.onState(state);
    if (events) this.onEvents(events);
    if (points) this.onPoints(points);
    if (popup !== undefined) this.onPopup(popup);
    if (!reply) return;
    const request = this.#unanswered.get(reply.id);
    this.#unanswered.delete(reply.id);
    if (reply.error) request?.reject(new CallError(reply.error));
    else request?.resolve(reply.text);
  }

  async #receiveFrame(data: ArrayBuffer): Promise<void> {
    const header = new DataView(data);
    const image = new Blob([data.slice(IMAGE_OFFSET)]);
    const picture = await createImageBitmap(image).catch(() => null);
    const isFromEarlierWatch = header.getUint32(SERIAL_OFFSET) !== this.#watchMessage.serial;
    if (isFromEarlierWatch) return;
    if (picture) {
      this.onFrame({ picture, width: header.getFloat32(WIDTH_OFFSET), height: header.getFloat32(HEIGHT_OFFSET) });
    }
    // The host sends one frame per request. A hidden page gets no animation frames, and so requests none.
    requestAnimationFrame(() => this.send({ type: "next" }));
  }
}

/** The page's only live connection. */
export const live = new LiveConnection();
