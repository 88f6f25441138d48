// The page script. Gateway runs it in every frame, in an isolated world that the page's own scripts can neither see nor
// patch. Apart from the actions that a caller requests, it changes the DOM only to hide secrets (act/conceal.ts).
//
// The host (Gateway's Go process) calls `gateway.call([[method, ...args], ...])`. The files in methods/ list them.
//
// Folders, from the most basic:
//
//   dom/        the flat tree, styles, visibility, event listeners and text helpers
//   semantics/  roles, names, states and values, and which elements get a mark
//   record/     the row, card or pane that a control belongs to
//   marks/      refs, and the check that a mark still means what the caller read
//   view/       the page as text, and searches for elements
//   act/        aiming, guarding and verifying input, and detecting when the page has settled
//   extract/    the page's content, for extraction and for memory
//   recipe/     recording the person's actions, and finding a recorded control again
//   site/       consent banners, CAPTCHAs and age gates, web storage
//   prompts/    the browser's own prompts: printing, permissions, passkeys and file pickers
//   person/     what the HUD's picture lacks: the browser's pickers, and copying
//   methods/    the lists of what the host can call
//
// Terms used throughout:
//
//   pass    one call from the host, during which results are cached (dom/pass.ts)
//   look    how an element is drawn, and whether a person can see it (dom/look.ts)
//   item    an element that gets a mark, with its role and name (semantics/items.ts)
//   ref     this document's number for an item, which the host turns into a mark (marks/refs.ts)
//   fact    one text or field value in a record (record/facts.ts)
//   press   a click or a key press
//
// audit/, consent.ts and encoder.ts are separate bundles. prompts/hooks, value.js and globals.js run in the page's own
// world.

import { startWatching } from "./act/activity";
import { announceCancel, disarmKeyRelease } from "./act/cancel";
import { holdsStoredSecret, listenForSecrets, startCamera, stopCamera } from "./act/conceal";
import { cancelFiles, expectFiles, filesTaken } from "./act/files";
import { listenForInput } from "./act/guard";
import { listenForLift } from "./act/lift";
import { hideCaret, restoreScrollbars, showCaret } from "./act/picture";
import { beginSuspectSearch, hasSuspects, takeSuspectedHosts, takeSuspects } from "./dom/closed";
import { learnSheet, missingSheets } from "./dom/foreignsheets";
import { setListeners } from "./dom/listeners";
import { beginPass } from "./dom/pass";
import { CalledOff, Refusal } from "./dom/refusal";
import { adoptRoot, frameIds, frameOwners } from "./dom/tree";
import { glean, parting } from "./extract/glean";
import { addPromisedEntries } from "./marks/refs";
import { elementOf } from "./marks/resolve";
import { auditMethods } from "./methods/audit";
import { fieldMethods } from "./methods/fields";
import { inputMethods } from "./methods/input";
import { readingMethods } from "./methods/reading";
import { siteMethods } from "./methods/site";
import { targetMethods } from "./methods/targets";
import { selectedText } from "./person/copy";
import { answerPicker, closePicker, hasOpenList, listenForPickers } from "./person/pickers";
import { askToPrint } from "./prompts/print";
import { answerPrompt, listenForPrompts, pickerInput } from "./prompts/relay";
import { listenForRecording } from "./recipe/recorder";
import { watchPasswordSwitches } from "./semantics/secrecy";
import { hasUnsentText, listenForEdits } from "./site/unsent";
import { hiddenMatch } from "./view/markup";

/** The methods that the host can run through `gateway.call`. The Go code refers to them by these names. */
const methods = {
  ...readingMethods,
  ...inputMethods,
  ...fieldMethods,
  ...siteMethods,
  ...targetMethods,
  ...auditMethods,
  hasOpenList,
  learnSheet,
  ping: () => true,
};

interface CallResult {
  value?: unknown;
  refusal?: { code: string; message: string; hint: string; passing: boolean };
  /** Whether `gateway.suspects()` has elements that the host should check for closed shadow roots. */
  suspects: boolean;
  /** The URLs of the style sheets whose text the host is to supply. */
  sheets?: string[];
  /** Whether the last call was skipped because its deadline had passed, or because it was called off. */
  expired?: boolean;
  /** The browser's time, from which the host works out later deadlines. */
  clock?: number;
}

/**
 * What the host knows about a node: its listeners (bits of Events), the id of the frame that it holds, or null for a
 * closed shadow root.
 */
type NodeInfo = number | string | null;

type MethodCall = [keyof typeof methods, ...unknown[]];

/** Runs the calls in order and returns the last call's value. After `expiresAt`, the last call is skipped. */
async function runCalls(calls: MethodCall[], expiresAt: number): Promise<CallResult> {
  const expired = Date.now() > expiresAt;
  if (expired) calls.pop();
  beginPass();
  beginSuspectSearch();
  try {
    const results = calls.map(([method, ...args]) => (methods[method] as (...args: unknown[]) => unknown)(...args));
    const value: unknown = await results.at(-1);
    const about = { suspects: hasSuspects(), sheets: missingSheets(), expired, clock: Date.now() };
    return { value: expired ? undefined : value, ...about };
  } catch (error) {
    if (error instanceof CalledOff) return { suspects: hasSuspects(), expired: true };
    if (!(error instanceof Refusal)) throw error;
    const { code, message, hint, retryable } = error;
    return { refusal: { code, message, hint, passing: retryable }, suspects: hasSuspects() };
  }
}

const MAX_RECENT_CALLS = 16;
const recentCalls = new Map<string, Promise<CallResult>>();

/** Runs a call, unless a recent call had the same id. In that case it returns the earlier call's result. */
function runOnce(id: string | undefined, run: () => Promise<CallResult>): Promise<CallResult> {
  if (id === undefined) return run();
  const result = recentCalls.get(id) ?? run();
  recentCalls.set(id, result);
  const [oldest = id] = recentCalls.keys();
  if (recentCalls.size > MAX_RECENT_CALLS) recentCalls.delete(oldest);
  return result;
}

/**
 * Sends a result to the host, and then does the work that the result does not need. The browser sends the result in the
 * microtask that `reply` queues. The rest follows in the next one, so none of the page's scripts can come between.
 */
function replyFirst<T>(result: Promise<T>): object {
  return {
    // oxlint-disable-next-line no-thenable
    then(reply: (value: T) => void, fail: (error: unknown) => void): void {
      void result.then(reply, fail).then(addPromisedEntries);
    },
  };
}

const gateway = {
  /** Only the extension gives an `id`. It sends a call again if Chrome has detached it before the reply. */
  call: (calls: MethodCall[], expiresAt = Infinity, id?: string) =>
    replyFirst(runOnce(id, () => runCalls(calls, expiresAt))),

  /**
   * Is `call` for a reading after which the page stays busy, so that the host cannot ask for the suspects in time. The
   * reply is a list of the result as JSON and then the suspects.
   */
  callWithSuspects(calls: MethodCall[]) {
    const withSuspects = (result: CallResult): unknown[] => {
      const hosts = takeSuspectedHosts();
      return [JSON.stringify({ ...result, suspects: hasSuspects() }), ...hosts];
    };
    return replyFirst(runCalls(calls, Infinity).then(withSuspects));
  },

  /** Stores what only the host can find out about nodes. `infos[i]` describes `nodes[i]`. */
  learn(infos: NodeInfo[], ...nodes: Node[]): void {
    for (const [i, node] of nodes.entries()) {
      const info = infos[i];
      if (typeof info === "number") {
        setListeners(node, info);
      } else if (typeof info === "string") {
        setListeners(node, 0);
        frameIds.set(node as Element, info);
        frameOwners.set(info, new WeakRef(node as Element));
      } else if (node instanceof ShadowRoot) {
        adoptRoot(node);
      }
    }
  },

  // These bypass `call`, because the host runs them concurrently with other calls, which they must not disturb.
  glean: (args: Parameters<typeof glean>) => ({ value: glean(...args) }),
  parting: async (args: Parameters<typeof parting>) => ({ value: await parting(...args) }),
  startCamera: (args: Parameters<typeof startCamera>) => ({ value: startCamera(...args) }),
  stopCamera: (args: Parameters<typeof stopCamera>) => ({ value: stopCamera(...args) }),
  hideCaret: () => ({ value: hideCaret() }),
  showCaret: () => ({ value: showCaret() }),
  restoreScrollbars: () => ({ value: restoreScrollbars() }),
  holdsStoredSecret: () => ({ value: holdsStoredSecret() }),
  announceCancel: () => ({ value: announceCancel() }),
  disarmKeyRelease: () => ({ value: disarmKeyRelease() }),
  hasUnsentText: () => ({ value: hasUnsentText() }),
  closePicker: () => ({ value: closePicker() }),
  answerPicker: (args: Parameters<typeof answerPicker>) => ({ value: answerPicker(...args) }),
  selectedText: () => ({ value: selectedText() }),

  // The host passes these a file input directly, since the input may not be in the document.
  expectFiles,
  filesTaken,
  cancelFiles,

  // The host calls these whenever a prompt needs them, even during another call.
  answerPrompt,
  pickerInput,
  askToPrint,

  document: () => document,
  suspects: takeSuspects,
  element: elementOf,
  hiddenElement: hiddenMatch,
};

if (!Object.hasOwn(globalThis, "gateway")) {
  // Defined rather than assigned, because an element with id="gateway" would otherwise hold the name.
  Object.defineProperty(globalThis, "gateway", { value: gateway });
  listenForInput();
  listenForLift();
  listenForRecording();
  listenForSecrets();
  watchPasswordSwitches();
  listenForEdits();
  listenForPrompts();
  listenForPickers();
  startWatching();
}
