// Makes the extension look to the host like a browser's DevTools endpoint. Commands for a tab go to chrome.debugger,
// and commands for the whole browser are emulated in commands.ts.

import { sendJSON } from "../host";
import { browserCommands, UnsupportedError } from "./commands";
import { grant, loadGrants, revoke } from "./grants";

/** A DevTools command from the host. Without a session ID it is for the whole browser. */
interface Command {
  id: number;
  method: string;
  params?: Record<string, unknown>;
  sessionId?: string;
}

interface ProtocolError {
  code: number;
  message: string;
}

const PROTOCOL_VERSION = "1.3";

// The standard error codes of the DevTools protocol.
const SERVER_ERROR = -32000;
const METHOD_NOT_FOUND = -32601;
/** Gateway's error code for a command that an extension cannot perform. See bridge/chromium/cdp/session.go. */
const NOT_RELAYED = -32099;

/** Converts the exception of a failed command to the error in its reply. */
function toProtocolError(method: string, thrown: Error): ProtocolError {
  // chrome.debugger puts the protocol's own errors in the message, as JSON.
  const isJSON = thrown.message.startsWith("{");
  const error: ProtocolError = isJSON ? JSON.parse(thrown.message) : { code: SERVER_ERROR, message: thrown.message };
  const isUnavailable =
    thrown instanceof UnsupportedError || error.code === METHOD_NOT_FOUND || error.message === "Not allowed";
  if (!isUnavailable) return error;
  return { ...error, code: NOT_RELAYED, message: `${method}: ${error.message}` };
}

/** Serves one WebSocket connection to the host. */
export class Relay {
  readonly #socket: WebSocket;
  /** The DevTools sessions by ID. A tab's session ID is its target ID; Chrome assigns those of frames and workers. */
  readonly #sessions = new Map<string, chrome.debugger.DebuggerSession>();
  /** The target ID of each attached tab, by tab ID. */
  readonly #targetIds = new Map<number, string>();

  constructor(socket: WebSocket) {
    this.#socket = socket;
    socket.addEventListener("message", ({ data }: MessageEvent<string>) => {
      void this.#handleCommand(JSON.parse(data) as Command);
    });
  }

  /** Sends a DevTools event to the host. Without a session ID, the event comes from the whole browser. */
  emit(method: string, params: object | undefined, sessionId?: string): void {
    sendJSON(this.#socket, { method, params, sessionId });
  }

  async #handleCommand(command: Command): Promise<void> {
    const { id, method, sessionId } = command;
    try {
      const result = await this.#run(command);
      sendJSON(this.#socket, { id, sessionId, result: result ?? {} });
    } catch (thrown) {
      sendJSON(this.#socket, { id, sessionId, error: toProtocolError(method, thrown as Error) });
    }
  }

  #run({ method, params = {}, sessionId }: Command): Promise<object | void> {
    if (sessionId) {
      const session = this.#sessions.get(sessionId);
      if (!session) throw new Error("Session with given id not found.");
      return chrome.debugger.sendCommand(session, method, params);
    }
    const emulate = browserCommands[method];
    if (!emulate) throw new UnsupportedError("it is a command for the whole browser");
    return emulate(params as never, this);
  }

  /** Returns an attached session, for a command that gives the same result in every tab. */
  anySession(): chrome.debugger.DebuggerSession | undefined {
    return this.#sessions.values().next().value;
  }

  /** Attaches the debugger to a tab, announces the tab to the host, and returns its session ID. */
  async attach(tabId: number, openerId?: string): Promise<string> {
    await chrome.debugger.attach({ tabId }, PROTOCOL_VERSION);
    const reply = await chrome.debugger.sendCommand({ tabId }, "Target.getTargetInfo");
    const { targetInfo } = reply as { targetInfo: { targetId: string } };
    const sessionId = targetInfo.targetId;
    this.#sessions.set(sessionId, { tabId });
    this.#targetIds.set(tabId, sessionId);
    this.emit("Target.attachedToTarget", {
      sessionId,
      targetInfo: { ...targetInfo, openerId },
      waitingForDebugger: false,
    });
    return sessionId;
  }

  /** Detaches from a tab, revokes its grant, and tells the host that the tab is gone. */
  async release(tabId: number): Promise<void> {
    const targetId = this.#targetIds.get(tabId);
    this.#targetIds.delete(tabId);
    for (const [id, session] of this.#sessions) {
      if (session.tabId === tabId) this.#sessions.delete(id);
    }
    // Detaching fails if the tab has closed or is already detached.
    await Promise.all([revoke(tabId), chrome.debugger.detach({ tabId }).catch(() => {})]);
    if (targetId) this.emit("Target.detachedFromTarget", { sessionId: targetId, targetId });
  }

  /** Gives a new tab to the host if one of the host's tabs has opened it. */
  async onPopup(openerTabId: number, tabId: number): Promise<void> {
    const openerId = this.#targetIds.get(openerTabId);
    if (!openerId) return;
    // Attaching fails if the popup closes at once, or shows one of Chrome's own pages.
    await Promise.all([this.attach(tabId, openerId), grant(tabId, "own")]).catch(() => revoke(tabId));
  }

  /** Forwards an attached tab's DevTools event to the host, and tracks the sessions of the tab's frames and workers. */
  onEvent(source: chrome.debugger.DebuggerSession, method: string, params: object | undefined): void {
    const targetId = this.#targetIds.get(source.tabId ?? chrome.tabs.TAB_ID_NONE);
    if (!targetId) return;
    const childId = (params as { sessionId?: string } | undefined)?.sessionId;
    if (childId && method === "Target.attachedToTarget") {
      this.#sessions.set(childId, { tabId: source.tabId, sessionId: childId });
    }
    if (childId && method === "Target.detachedFromTarget") this.#sessions.delete(childId);
    this.emit(method, params, source.sessionId ?? targetId);
  }
}

/**
 * Detaches from every tab that an earlier connection or an earlier service worker may have left attached. The grants
 * stay, so that the host can attach again.
 */
export async function detachAll(): Promise<void> {
  const grants = await loadGrants();
  await Promise.allSettled([...grants.keys()].map((tabId) => chrome.debugger.detach({ tabId })));
}
