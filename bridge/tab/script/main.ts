// The page script. Gateway runs it in every frame, in an isolated world that the page's own scripts can neither see nor
// patch. Apart from the actions that a caller requests, it changes the DOM only to hide secrets (act/conceal.ts).
//
// The host (Gateway's Go process) calls `gateway.call([[method, ...args], ...])`. `methods` below lists the methods.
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
// consent.ts and encoder.ts are separate bundles. value.js and globals.js run in the page's own world.

import { beginAction, endAction, pulse, startWatching } from "./act/activity";
import { aim, rememberScroll, restoreScroll, reveal } from "./act/aim";
import { alerts } from "./act/alerts";
import { holdsStoredSecret, listenForSecrets, startCamera, stopCamera } from "./act/conceal";
import { checkedNow, control, focusPlace, ownOrigin, pressed, toggledNow } from "./act/control";
import {
  breakLine,
  copySelection,
  enter,
  focus,
  moveCaretToEnd,
  paste,
  readField,
  resumeEntering,
} from "./act/entering";
import { assignedValue, pick, sliderValue } from "./act/fields";
import { expectFiles, filesTaken } from "./act/files";
import { aimThrough, outOf, ownerOf, probePoint } from "./act/frames";
import { guardPointer, hasMoved, listenForInput, report } from "./act/guard";
import { reportMessages } from "./act/messages";
import {
  beforeOpening,
  blur,
  enterSearch,
  findOption,
  holdsChoice,
  isOpen,
  leaveSearch,
  refuseOption,
  scrollOptions,
  tookOption,
} from "./act/options";
import { scroll, scrollPosition } from "./act/scroll";
import { chooseNative } from "./act/select";
import { sending } from "./act/sending";
import { nextFrame, stopTimers } from "./act/timers";
import { beginSuspectSearch, hasSuspects, takeSuspects } from "./dom/closed";
import { setListeners } from "./dom/listeners";
import { beginPass } from "./dom/pass";
import { Refusal } from "./dom/refusal";
import { adoptRoot, frameIds, frameOwners } from "./dom/tree";
import { flatten, flattenedRefs, hold } from "./extract/flatten";
import { glean, parting } from "./extract/glean";
import { rowPlaces, scrollState, stride } from "./extract/traverse";
import { entryOf } from "./marks/refs";
import { elementOf, resolve } from "./marks/resolve";
import { candidateNames, candidates, frameLabels, snapshotControl } from "./recipe/candidates";
import { listenForRecording } from "./recipe/recorder";
import { itemAt } from "./semantics/items";
import { watchPasswordSwitches } from "./semantics/secrecy";
import { bannerText } from "./site/banner";
import { isGated } from "./site/gate";
import { identity } from "./site/identity";
import { clearStorage, clipboard, readStorage, writeStorage } from "./site/storage";
import { hasUnsentText, listenForEdits } from "./site/unsent";
import { choices } from "./view/choices";
import { describe } from "./view/describe";
import { details, pageHTML } from "./view/markup";
import { facts, linesWith, measure, passage, shownFrames, validate } from "./view/measure";
import { search } from "./view/search";
import { situation } from "./view/situation";
import { snapshot } from "./view/snapshot";
import { pin, view } from "./view/view";

/**
 * Wraps a method that reads the page so that it first reports new messages. Otherwise the host would see a message in
 * the result before its report, and count it as missed.
 */
function afterMessages<Request, Reply>(read: (request: Request) => Reply): (request: Request) => Reply {
  return (request) => {
    reportMessages();
    return read(request);
  };
}

/** The methods that the host can run through `gateway.call`. The Go code refers to them by these names. */
const methods = {
  view: afterMessages(view),
  snapshot: afterMessages(snapshot),
  linesWith: afterMessages(linesWith),
  pin,
  search,
  measure,
  passage,
  validate,
  shownFrames,
  facts,
  beginAction,
  endAction,
  pulse,
  nextFrame,
  stopTimers,
  aim,
  aimThrough,
  outOf,
  probePoint,
  reveal,
  restoreScroll,
  guardPointer,
  report,
  hasMoved,
  control,
  checkedNow,
  focusPlace,
  ownOrigin,
  pressed,
  focus,
  enter,
  resumeEntering,
  moveCaretToEnd,
  breakLine,
  readField,
  paste,
  copySelection,
  pick,
  assignedValue,
  sliderValue,
  chooseNative,
  beforeOpening,
  blur,
  holdsChoice,
  findOption,
  scrollOptions,
  enterSearch,
  leaveSearch,
  refuseOption,
  isOpen,
  tookOption,
  sending,
  scroll,
  scrollPosition,
  situation,
  alerts,
  toggledNow,
  details,
  pageHTML,
  identity,
  bannerText,
  isGated,
  readStorage,
  writeStorage,
  clearStorage,
  clipboard,
  flatten,
  flattenedRefs,
  hold,
  rowPlaces,
  stride,
  scrollState,
  candidates,
  candidateNames,
  choices,
  frameLabels: (frame: string) => frameLabels(ownerOf(frame)),
  sightedControl: (ref: number) => {
    const about = control(ref);
    const item = itemAt(elementOf(ref));
    return { ...about, sight: item && snapshotControl(item) };
  },
  ping: () => true,
  rememberScrollAround: (frame: string) => rememberScroll(ownerOf(frame)),
  describeOne: (ref: number) => describe(resolve(ref), false),
  describeShown: (refs: number[]) =>
    refs.flatMap((ref) => {
      const el = entryOf(ref)?.el;
      const item = el && itemAt(el);
      return item ? [describe(item, false)] : [];
    }),
};

interface CallResult {
  value?: unknown;
  refusal?: { code: string; message: string; hint: string; passing: boolean };
  /** Whether `gateway.suspects()` has elements that the host should check for closed shadow roots. */
  suspects: boolean;
  /** Whether the last call was skipped because its deadline had passed. */
  expired?: boolean;
  /** The browser's time, from which the host works out later deadlines. */
  clock?: number;
}

/**
 * What the host knows about a node: its listeners (bits of Events), the id of the frame that it holds, or null for a
 * closed shadow root.
 */
type NodeInfo = number | string | null;

const gateway = {
  /** Runs the calls in order and returns the last call's value. After `expiresAt`, the last call is skipped. */
  async call(calls: [keyof typeof methods, ...unknown[]][], expiresAt = Infinity): Promise<CallResult> {
    const expired = Date.now() > expiresAt;
    if (expired) calls.pop();
    beginPass();
    beginSuspectSearch();
    try {
      const results = calls.map(([method, ...args]) => (methods[method] as (...args: unknown[]) => unknown)(...args));
      const value: unknown = await results.at(-1);
      return { value: expired ? undefined : value, suspects: hasSuspects(), expired, clock: Date.now() };
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const { code, message, hint, retryable } = error;
      return { refusal: { code, message, hint, passing: retryable }, suspects: hasSuspects() };
    }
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
  holdsStoredSecret: () => ({ value: holdsStoredSecret() }),
  hasUnsentText: () => ({ value: hasUnsentText() }),

  // The host passes these a file input directly, since the input may not be in the document.
  expectFiles,
  filesTaken,

  document: () => document,
  suspects: takeSuspects,
  element: elementOf,
};

if (!Object.hasOwn(globalThis, "gateway")) {
  // Defined rather than assigned, because an element with id="gateway" would otherwise hold the name.
  Object.defineProperty(globalThis, "gateway", { value: gateway });
  listenForInput();
  listenForRecording();
  listenForSecrets();
  watchPasswordSwitches();
  listenForEdits();
  startWatching();
}
