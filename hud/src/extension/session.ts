// One DevTools session as the host knows it. It outlives Chrome's own session, which ends whenever Chrome detaches the
// debugger, and it can give Chrome's next session the same setup.

export type Params = Record<string, unknown>;

/** Sends an event of a session to the host. */
export type Emit = (method: string, params: object, sessionId: string) => void;

interface ExecutionContext {
  uniqueId: string;
  /** The name of the context's isolated world, or "" for the page's own world. */
  name: string;
}

/** The commands whose effects add up, so that all of them must be sent again. */
const CUMULATIVE = /^(?:Page\.(?:add|remove)ScriptToEvaluateOnNewDocument|Runtime\.(?:add|remove)Binding)$/;

/** The commands that change a setting of the session, of which only the latest counts. */
const SETTINGS = [
  /^Emulation\.(?:set|clear)/,
  /^Network\.(?:emulate|override|set(?!Cookie))/,
  /^Page\.(?:setIntercept|setPrerendering|setBypass|startScreencast|stopScreencast)/,
  /^(?:Target\.setAutoAttach|Input\.setInterceptDrags)$/,
];

/** The events that a new session gets again for the whole life of the page. */
const REPEATED_EVENTS = new Set(["Runtime.consoleAPICalled", "Runtime.exceptionThrown"]);

/** Returns the key under which a command that sets a session up is kept, or undefined for any other command. */
function setupKey(method: string): string | undefined {
  if (CUMULATIVE.test(method)) return crypto.randomUUID();
  if (SETTINGS.some((pattern) => pattern.test(method))) return method;
  return /^(\w+)\.(?:enable|disable)$/.exec(method)?.[1];
}

export class Session {
  /** The commands that have set the session up, oldest first. */
  readonly #setup = new Map<string, { method: string; params: Params }>();
  /** The unique IDs of the execution contexts that the host has been told of. */
  #contexts = new Set<string>();
  /** While the session is being restored, the known contexts that Chrome has not reported again yet. */
  #unconfirmedContexts = new Set<string>();
  #detachedAt = 0;
  #isRestoring = false;

  /**
   * @param id The host's ID for the session.
   * @param debuggee Chrome's current session, or undefined while there is none.
   */
  constructor(
    readonly id: string,
    readonly target: { targetId: string; type: string },
    public debuggee: chrome.debugger.DebuggerSession | undefined,
    readonly parent?: Session,
  ) {}

  /** Keeps a command if it is part of the session's setup, and reports whether it is. */
  remember(method: string, params: Params): boolean {
    const key = setupKey(method);
    if (key === undefined) return false;
    this.#setup.delete(key);
    this.#setup.set(key, { method, params });
    return true;
  }

  noteDetached(): void {
    if (this.debuggee) this.#detachedAt = Date.now();
    this.debuggee = undefined;
  }

  /** Tracks an event of Chrome's session, and reports whether it is news to the host. */
  noteEvent(method: string, params: Params): boolean {
    if (method === "Runtime.executionContextCreated") {
      const context = params.context as ExecutionContext;
      const { uniqueId } = context;
      this.#unconfirmedContexts.delete(uniqueId);
      if (this.#contexts.has(uniqueId)) return false;
      this.#contexts.add(uniqueId);
      if (this.#isRestoring) this.#runMissedScripts(context);
    }
    if (method === "Runtime.executionContextDestroyed")
      this.#contexts.delete(params.executionContextUniqueId as string);
    if (method === "Runtime.executionContextsCleared") this.#contexts.clear();
    return !REPEATED_EVENTS.has(method) || (params.timestamp as number) > this.#detachedAt;
  }

  /** Gives a context that began while the debugger was detached the scripts that can join a running page. */
  #runMissedScripts({ uniqueId, name }: ExecutionContext): void {
    for (const { params } of this.#setup.values()) {
      if (!this.debuggee || !params.runImmediately || (params.worldName ?? "") !== name) continue;
      const script = { expression: params.source, uniqueContextId: uniqueId };
      // This fails only if the context has gone again.
      chrome.debugger.sendCommand(this.debuggee, "Runtime.evaluate", script).catch(() => {});
    }
  }

  /** Moves to a new session of Chrome's, sets that up, and tells the host how the page has changed meanwhile. */
  async restore(debuggee: chrome.debugger.DebuggerSession, emit: Emit): Promise<void> {
    this.debuggee = debuggee;
    this.#unconfirmedContexts = new Set(this.#contexts);
    const send = (method: string, params?: Params) => chrome.debugger.sendCommand(debuggee, method, params);
    // A script that ran at once would replace the copy that is still running in a document that has stayed.
    const forLater = (params: Params) => ("runImmediately" in params ? { ...params, runImmediately: false } : params);
    this.#isRestoring = true;
    // A command that Chrome refused the first time fails again.
    await Promise.allSettled([...this.#setup.values()].map(({ method, params }) => send(method, forLater(params))));
    this.#isRestoring = false;
    if (this.target.type !== "page" && this.target.type !== "iframe") return;

    const state = await send("Runtime.evaluate", { expression: "document.readyState" });
    const tree = await send("Page.getFrameTree");
    for (const uniqueId of this.#unconfirmedContexts) {
      this.#contexts.delete(uniqueId);
      emit("Runtime.executionContextDestroyed", { executionContextUniqueId: uniqueId }, this.id);
    }
    const readyState = (state as { result: { value?: string } }).result.value;
    // bridge/tab/page/reattach.go handles this event.
    emit("Gateway.reattached", { ...tree, readyState }, this.id);
  }
}
