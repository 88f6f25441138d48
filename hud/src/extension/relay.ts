// One connection to the host. It passes a tab's commands to chrome.debugger, and stands in for the browser's own.

import { browserCommands, Unsupported } from "./browser";
import { grant, grants, revoke } from "./grants";

interface Command {
  id: number;
  method: string;
  params?: Record<string, unknown>;
  sessionId?: string;
}

/** See bridge/chromium/cdp/session.go. */
const NOT_RELAYED = -32099;
const FAILED = -32000;

export class Relay {
  readonly #socket: WebSocket;
  /** A tab's session has its target's id, and a frame's or a worker's the one that Chrome gave it. */
  readonly #sessions = new Map<string, chrome.debugger.DebuggerSession>();
  readonly #targets = new Map<number, string>();

  constructor(socket: WebSocket) {
    this.#socket = socket;
    socket.addEventListener(
      "message",
      ({ data }: MessageEvent<string>) => void this.#answer(JSON.parse(data) as Command),
    );
  }

  emit(method: string, params: object | undefined, sessionId?: string): void {
    this.#send({ method, params, sessionId });
  }

  #send(message: object): void {
    if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(message));
  }

  async #answer({ id, method, params = {}, sessionId }: Command): Promise<void> {
    try {
      this.#send({ id, sessionId, result: (await this.#run(method, params, sessionId)) ?? {} });
    } catch (thrown) {
      const { message } = thrown as Error;
      // Chrome gives the protocol's own errors as JSON.
      const error = message.startsWith("{")
        ? (JSON.parse(message) as { code: number; message: string })
        : { code: FAILED, message };
      if (thrown instanceof Unsupported || error.code === -32601 || error.message === "Not allowed")
        [error.code, error.message] = [NOT_RELAYED, `${method}: ${error.message}`];
      this.#send({ id, sessionId, error });
    }
  }

  #run(method: string, params: Record<string, unknown>, sessionId: string | undefined): Promise<object | void> {
    const [session, own] = [this.#sessions.get(sessionId ?? ""), browserCommands[method]];
    if (session) return chrome.debugger.sendCommand(session, method, params);
    if (sessionId) throw new Error("Session with given id not found.");
    if (!own) throw new Unsupported("it is a command for the whole browser");
    return own(params as never, this);
  }

  anyTab(): chrome.debugger.DebuggerSession | undefined {
    return this.#sessions.values().next().value;
  }

  async attach(tabId: number, openerId?: string): Promise<string> {
    await chrome.debugger.attach({ tabId }, "1.3");
    const { targetInfo } = (await chrome.debugger.sendCommand({ tabId }, "Target.getTargetInfo")) as {
      targetInfo: { targetId: string };
    };
    const sessionId = targetInfo.targetId;
    this.#sessions.set(sessionId, { tabId });
    this.#targets.set(tabId, sessionId);
    this.emit("Target.attachedToTarget", {
      sessionId,
      targetInfo: { ...targetInfo, openerId },
      waitingForDebugger: false,
    });
    return sessionId;
  }

  /** Tells the host that a tab is no longer its own. */
  async release(tabId: number): Promise<void> {
    const sessionId = this.#targets.get(tabId);
    this.#targets.delete(tabId);
    for (const [id, session] of this.#sessions) if (session.tabId === tabId) this.#sessions.delete(id);
    await Promise.all([revoke(tabId), chrome.debugger.detach({ tabId }).catch(() => {})]);
    if (sessionId) this.emit("Target.detachedFromTarget", { sessionId, targetId: sessionId });
  }

  async onPopup(source: number, tabId: number): Promise<void> {
    const opener = this.#targets.get(source);
    // One that closes at once, or shows one of Chrome's own pages, cannot be attached.
    if (opener) await Promise.all([this.attach(tabId, opener), grant(tabId, "own")]).catch(() => revoke(tabId));
  }

  onEvent(source: chrome.debugger.DebuggerSession, method: string, params: object | undefined): void {
    const [tab, child] = [
      this.#targets.get(source.tabId ?? -1),
      (params as { sessionId?: string } | undefined)?.sessionId,
    ];
    if (!tab) return;
    if (method === "Target.attachedToTarget" && child)
      this.#sessions.set(child, { tabId: source.tabId, sessionId: child });
    if (method === "Target.detachedFromTarget" && child) this.#sessions.delete(child);
    this.emit(method, params, source.sessionId ?? tab);
  }
}

/** Lets go of what an earlier connection, or an earlier worker, was attached to. The grants stay, so that the host can take them again. */
export async function detachAll(): Promise<void> {
  await Promise.allSettled([...(await grants()).keys()].map((tabId) => chrome.debugger.detach({ tabId })));
}
