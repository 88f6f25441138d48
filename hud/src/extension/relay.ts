// Makes the extension look to the host like a browser's DevTools endpoint. Commands for a tab go to chrome.debugger,
// and commands for the whole browser are emulated in commands.ts.

import { sendJSON } from "../host";
import { browserCommands, UnsupportedError } from "./commands";
import { grant, loadGrants, revoke } from "./grants";
import { DebuggedTab, TabBlockedError } from "./tab";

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

// The standard error codes of the DevTools protocol.
const SERVER_ERROR = -32000;
const METHOD_NOT_FOUND = -32601;
/** Gateway's error code for a command that an extension cannot perform. See bridge/chromium/cdp/session.go. */
const NOT_RELAYED = -32099;
/** Gateway's error code for a command to a tab that Chrome keeps the extension from debugging for now. */
const TAB_BLOCKED = -32098;

/** Converts the exception of a failed command to the error in its reply. */
function toProtocolError(method: string, thrown: Error): ProtocolError {
  if (thrown instanceof TabBlockedError) return { code: TAB_BLOCKED, message: thrown.message };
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
  /** The tabs that the host has, by tab ID. */
  readonly #tabs = new Map<number, DebuggedTab>();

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
      const tab = [...this.#tabs.values()].find((candidate) => candidate.hasSession(sessionId));
      if (!tab) throw new Error("Session with given id not found.");
      return tab.send(sessionId, method, params);
    }
    const emulate = browserCommands[method];
    if (!emulate) throw new UnsupportedError("it is a command for the whole browser");
    return emulate(params as never, this);
  }

  /** Returns an attached tab, for a command that gives the same result in every tab. */
  anyAttachedTabId(): number | undefined {
    return [...this.#tabs].find(([, tab]) => tab.isAttached)?.[0];
  }

  /** Attaches the debugger to a tab, announces the tab to the host, and returns its session ID. */
  async attach(tabId: number, openerId?: string): Promise<string> {
    const tab = await DebuggedTab.attach(tabId, this);
    this.#tabs.set(tabId, tab);
    this.emit("Target.attachedToTarget", {
      sessionId: tab.targetId,
      targetInfo: { ...tab.targetInfo, openerId },
      waitingForDebugger: false,
    });
    return tab.targetId;
  }

  /** Detaches from a tab, revokes its grant, and tells the host that the tab is gone. */
  async release(tabId: number): Promise<void> {
    const tab = this.#tabs.get(tabId);
    this.#tabs.delete(tabId);
    tab?.close();
    // Detaching fails if the tab has closed or is already detached.
    await Promise.all([revoke(tabId), chrome.debugger.detach({ tabId }).catch(() => {})]);
    if (tab) this.emit("Target.detachedFromTarget", { sessionId: tab.targetId, targetId: tab.targetId });
  }

  async releaseAll(): Promise<void> {
    await Promise.all([...this.#tabs.keys()].map((tabId) => this.release(tabId)));
  }

  /** Stops attaching to tabs again, when the connection has closed. */
  close(): void {
    for (const tab of this.#tabs.values()) tab.close();
  }

  /** Handles a detachment that the person has not asked for. */
  onDetach(tabId: number): void {
    this.#tabs.get(tabId)?.onDetach();
  }

  /** Gives a new tab to the host if one of the host's tabs has opened it. */
  async onPopup(openerTabId: number, tabId: number): Promise<void> {
    const openerId = this.#tabs.get(openerTabId)?.targetId;
    if (!openerId) return;
    // Attaching fails if the popup closes at once, or shows one of Chrome's own pages.
    await Promise.all([this.attach(tabId, openerId), grant(tabId, "own")]).catch(() => revoke(tabId));
  }

  /** Forwards an attached tab's DevTools event to the host. */
  onEvent(source: chrome.debugger.DebuggerSession, method: string, params: object | undefined): void {
    this.#tabs.get(source.tabId ?? chrome.tabs.TAB_ID_NONE)?.onEvent(source.sessionId, method, params ?? {});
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
