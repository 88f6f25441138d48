// Keeps the debugger attached to one tab.
//
// Chrome detaches the debugger as soon as a tab shows something that an extension may not debug: a frame of another
// extension, or one of Chrome's own pages. The tab is attached again when that has gone, and the host keeps its
// sessions. Another extension's frame is removed only while an agent is waiting for the tab, since the person may be
// using that frame.

import { hasForeignFrames, removeForeignFrames } from "./foreignframes";
import { type Emit, type Params, Session } from "./session";

/** Thrown for a command that Chrome has kept from the tab, or whose outcome is unknown for that reason. */
export class TabBlockedError extends Error {}

/** What a tab needs from the relay. */
interface Owner {
  emit: Emit;
  release(tabId: number): Promise<void>;
}

interface TargetInfo {
  targetId: string;
  type: string;
}

const PROTOCOL_VERSION = "1.3";

/** The pause between attempts to attach, while an agent is waiting and while none is. */
const EAGER_RETRY_MS = 20;
const IDLE_RETRY_MS = 250;
/** How long commands wait for the tab to be attached again, from the detachment or from the start of a call. */
const PATIENCE_MS = 2000;

/** Chrome's errors for a command that it has not passed on, and for one whose reply it has dropped. */
const NOT_SENT = /^(?:Cannot access|Cannot attach|Debugger is not attached)/;
const REPLY_LOST = /^Detached while handling command/;

const BLOCKED_MESSAGE =
  "Chrome lets no extension work in this tab while it shows one of Chrome's own pages, such as a certificate " +
  "warning, or a frame of another extension, such as a password manager's menu";

function sleep(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/** Reports whether a command does no harm if it runs twice. */
function isRepeatable(method: string, params: Params): boolean {
  if (method === "Runtime.callFunctionOn") return String(params.functionDeclaration).startsWith("gateway.");
  return /^\w+\.(?:get|describe|resolve|capture|release|print)/.test(method);
}

/** Gives a call of the page script an ID, with which the script runs it only once however often it is sent. */
function withCallId(params: Params): Params {
  if (params.functionDeclaration !== "gateway.call") return params;
  const [calls, expiresAt = {}] = params.arguments as object[];
  return { ...params, arguments: [calls, expiresAt, { value: crypto.randomUUID() }] };
}

async function attachDebugger(tabId: number): Promise<TargetInfo> {
  await chrome.debugger.attach({ tabId }, PROTOCOL_VERSION);
  const reply = await chrome.debugger.sendCommand({ tabId }, "Target.getTargetInfo");
  return (reply as { targetInfo: TargetInfo }).targetInfo;
}

export class DebuggedTab {
  /** The sessions of the tab, its frames and its workers, by the host's ID. The tab's own ID is its target ID. */
  readonly #sessions = new Map<string, Session>();
  readonly #main: Session;
  readonly #tabId: number;
  readonly #owner: Owner;
  #isAgentWaiting = false;
  #isClosed = false;
  /** Until when commands wait for the tab. After that they fail at once, so that the waits of a call do not add up. */
  #patientUntil = 0;
  /** Counts the detachments, so that an attempt to attach notices the next one. */
  #detachments = 0;
  /** Is set from a detachment until the tab has been attached again, or given up. */
  #recovery: Promise<void> | undefined;
  /** The sessions of frames and workers that are being restored. */
  #restoring: Promise<void>[] = [];
  /** Resolves when it is known whether the latest frame or worker to be detached has gone for good. */
  #lastChildCheck: Promise<void> | undefined;

  private constructor(
    tabId: number,
    readonly targetInfo: TargetInfo,
    owner: Owner,
  ) {
    this.#tabId = tabId;
    this.#owner = owner;
    this.#main = new Session(targetInfo.targetId, targetInfo, { tabId });
    this.#sessions.set(this.#main.id, this.#main);
  }

  /** Attaches the debugger to a tab that has just been given to the host. */
  static async attach(tabId: number, owner: Owner): Promise<DebuggedTab> {
    const info = await attachDebugger(tabId).catch(async (error: Error) => {
      if (!NOT_SENT.test(error.message)) throw error;
      await removeForeignFrames(tabId);
      return attachDebugger(tabId);
    });
    return new DebuggedTab(tabId, info, owner);
  }

  get targetId(): string {
    return this.targetInfo.targetId;
  }

  get isAttached(): boolean {
    return !this.#recovery;
  }

  hasSession(id: string): boolean {
    return this.#sessions.has(id);
  }

  /** Stops attaching again. */
  close(): void {
    this.#isClosed = true;
  }

  /** Runs a command of the host's. If the tab is detached, the command waits a while for it. */
  async send(sessionId: string, method: string, params: Params): Promise<object | void> {
    if (method === "Gateway.setAgentWaiting") {
      this.#isAgentWaiting = params.waiting === true;
      if (this.#isAgentWaiting) this.#patientUntil = Date.now() + PATIENCE_MS;
      return;
    }
    const session = this.#sessions.get(sessionId);
    const isSetup = session?.remember(method, params);
    const sentParams = withCallId(params);
    let deadline: number | undefined;
    for (;;) {
      // Restoring the session sends the command.
      if (isSetup && !session?.debuggee) return;
      if (!session?.debuggee) await this.#lastChildCheck;
      if (this.#recovery) {
        deadline ??= this.#patientUntil;
        await this.#awaitRecovery(method, deadline);
      }
      if (!session?.debuggee) throw new Error("Session with given id not found.");
      const detachments = this.#detachments;
      try {
        return await chrome.debugger.sendCommand(session.debuggee, method, sentParams);
      } catch (error) {
        const { message } = error as Error;
        const isReplyLost = REPLY_LOST.test(message);
        if (this.#isClosed || !(isReplyLost || NOT_SENT.test(message))) throw error;
        if (detachments === this.#detachments) this.onDetach();
        if (!isReplyLost) continue;
        // The page has had the input, and the host checks its effect.
        if (isSetup || method.startsWith("Input.")) return;
        if (isRepeatable(method, params)) continue;
        await Promise.race([this.#recovery, sleep(PATIENCE_MS)]);
        throw this.#isClosed ? error : new TabBlockedError(`the outcome is unknown, because ${BLOCKED_MESSAGE}`);
      }
    }
  }

  async #awaitRecovery(method: string, deadline: number): Promise<void> {
    await Promise.race([this.#recovery, sleep(deadline - Date.now())]);
    if (this.#recovery && method === "Page.navigate" && this.#isAgentWaiting) {
      // The page is about to be left anyway, and a blank page can be debugged.
      await chrome.tabs.update(this.#tabId, { url: "about:blank" });
      await Promise.race([this.#recovery, sleep(PATIENCE_MS)]);
    }
    if (this.#recovery) throw new TabBlockedError(BLOCKED_MESSAGE);
  }

  /** Starts to attach again, after Chrome has detached the debugger or has begun to refuse its commands. */
  onDetach(): void {
    this.#detachments++;
    for (const session of this.#sessions.values()) session.noteDetached();
    this.#recovery ??= this.#recover().finally(() => (this.#recovery = undefined));
  }

  async #recover(): Promise<void> {
    const tabId = this.#tabId;
    this.#patientUntil = Date.now() + PATIENCE_MS;
    while (!this.#isClosed) {
      const isOpen = await chrome.tabs.get(tabId).then(Boolean, () => false);
      if (!isOpen) return this.#owner.release(tabId);
      if (this.#isAgentWaiting && !this.#isClosed) await removeForeignFrames(tabId);
      if (await this.#attachAgain().catch(() => false)) return;
      await sleep(this.#isAgentWaiting ? EAGER_RETRY_MS : IDLE_RETRY_MS);
    }
  }

  /** Makes one attempt to attach and to restore all sessions. It reports whether no further attempt is needed. */
  async #attachAgain(): Promise<boolean> {
    const tabId = this.#tabId;
    // Chrome may refuse commands without having detached the debugger.
    await chrome.debugger.detach({ tabId }).catch(() => {});
    for (const session of this.#sessions.values()) session.noteDetached();
    // Attaching succeeds while a frame is still loading, but Chrome then refuses every command, even to detach.
    if (await hasForeignFrames(tabId)) return false;
    if (this.#isClosed) return true;
    const detachments = this.#detachments;
    const { targetId } = await attachDebugger(tabId);
    if (this.#isClosed || targetId !== this.targetId) {
      await this.#owner.release(tabId);
      return true;
    }
    this.#restoring = [];
    await this.#main.restore({ tabId }, this.#emit);
    // The list grows meanwhile, as frames report the frames inside them.
    for (const restored of this.#restoring) await restored;
    if (detachments !== this.#detachments) return false;
    for (const session of this.#sessions.values()) {
      if (!session.debuggee) this.#drop(session);
    }
    return true;
  }

  readonly #emit: Emit = (method, params, sessionId) => this.#owner.emit(method, params, sessionId);

  /** Tells the host of a frame or a worker that has gone while the tab was detached. */
  #drop(session: Session): void {
    const { target, parent = this.#main } = session;
    this.#forget(session);
    if (target.type === "iframe") {
      this.#emit("Page.frameDetached", { frameId: target.targetId, reason: "remove" }, parent.id);
    }
  }

  #forget({ id, target, parent = this.#main }: Session): void {
    this.#sessions.delete(id);
    this.#emit("Target.detachedFromTarget", { sessionId: id, targetId: target.targetId }, parent.id);
  }

  /** Returns the session that has an ID of Chrome's. The tab's own session has none. */
  #findByChromeId(chromeId: string | undefined): Session | undefined {
    return [...this.#sessions.values()].find(({ debuggee }) => debuggee && debuggee.sessionId === chromeId);
  }

  /** Forwards an event to the host, under the session IDs that the host knows. */
  onEvent(chromeId: string | undefined, method: string, event: object): void {
    const params = event as Params;
    const session = this.#findByChromeId(chromeId);
    // Chrome is holding a request for a debugger that it refuses to hear, so the page would wait for ever.
    if (!session && this.#recovery && method === "Fetch.requestPaused") void removeForeignFrames(this.#tabId);
    if (!session?.noteEvent(method, params)) return;
    if (method === "Target.attachedToTarget") {
      this.#onChildAttached(session, params);
    } else if (method === "Target.detachedFromTarget") {
      const child = this.#findByChromeId(params.sessionId as string);
      if (child) this.#lastChildCheck = this.#onChildDetached(child);
    } else {
      this.#emit(method, params, session.id);
    }
  }

  /** Chrome detaches from the frames and workers just before it detaches from their tab, so the tab is asked first. */
  async #onChildDetached(child: Session): Promise<void> {
    child.noteDetached();
    const detachments = this.#detachments;
    const probe = chrome.debugger.sendCommand({ tabId: this.#tabId }, "Target.getTargetInfo");
    const isTabAttached = await probe.then(Boolean, () => false);
    if (detachments !== this.#detachments) return;
    if (isTabAttached) this.#forget(child);
    else this.onDetach();
  }

  #onChildAttached(parent: Session, params: Params): void {
    const { sessionId, targetInfo } = params as { sessionId: string; targetInfo: TargetInfo };
    const debuggee = { tabId: this.#tabId, sessionId };
    const known = [...this.#sessions.values()].find(
      (session) => !session.debuggee && session.target.targetId === targetInfo.targetId,
    );
    if (known && this.#recovery) {
      // A frame can go while it is being restored, and Chrome then reports that.
      this.#restoring.push(known.restore(debuggee, this.#emit).catch(() => {}));
      return;
    }
    this.#sessions.set(sessionId, new Session(sessionId, targetInfo, debuggee, parent));
    this.#emit("Target.attachedToTarget", params, parent.id);
  }
}
