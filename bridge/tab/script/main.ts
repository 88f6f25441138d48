// Gateway's script in every frame. It runs in an isolated world, which the page's scripts can neither see nor patch,
// and writes nothing into the DOM but the style that hides a secret (act/conceal.ts).
// The host calls `gateway.call([[method, ...args], ...])`.

import { beginAction, endAction, nextFrame, pulse, startWatching, stopTimers } from "./act/activity";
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
  chooseNative,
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
import { sending } from "./act/sending";
import { beginSuspecting, hasSuspects, takeSuspects } from "./dom/closed";
import { setListeners } from "./dom/listeners";
import { beginPass } from "./dom/pass";
import { Refusal } from "./dom/refusal";
import { adoptRoot, frameIds, frameOwners } from "./dom/tree";
import { flatten, flattenedRefs, hold } from "./extract/flatten";
import { glean, parting } from "./extract/glean";
import { rowPlaces, scrollState, stride } from "./extract/traverse";
import { entryOf } from "./marks/refs";
import { elementOf, resolve } from "./marks/resolve";
import { listenForHand } from "./recipe/hand";
import { candidateNames, candidates, frameLabels, sightOf } from "./recipe/sketch";
import { itemAt } from "./semantics/items";
import { watchPasswordSwitches } from "./semantics/secrecy";
import { bannerText } from "./site/banner";
import { isGated } from "./site/gate";
import { identity } from "./site/identity";
import { clearStorage, clipboard, readStorage, writeStorage } from "./site/storage";
import { hasUnsentText, listenForEdits } from "./site/unsent";
import { describe } from "./view/describe";
import { choices } from "./view/choices";
import { details, pageHTML } from "./view/markup";
import { facts, linesWith, measure, passage, shownFrames, validate } from "./view/measure";
import { search } from "./view/search";
import { situation } from "./view/situation";
import { snapshot } from "./view/snapshot";
import { pin, view } from "./view/view";

/** A reading that may show a message first tells the host of it, which would otherwise take it for one that was missed. */
function afterMessages<Request, Reply>(reading: (request: Request) => Reply): (request: Request) => Reply {
  return (request) => {
    reportMessages();
    return reading(request);
  };
}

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
    return { ...about, sight: item && sightOf(item) };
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

interface Answer {
  value?: unknown;
  refusal?: { code: string; message: string; hint: string; passing: boolean };
  /** Whether the host should look for closed shadow roots among `suspects()`. */
  suspects: boolean;
  /** Whether the last call was skipped, and the browser's time. See expiry.go. */
  expired?: boolean;
  clock?: number;
}

/** What the host says of a node that it hands over: its listeners, the frame that it holds, or that it is a closed root. */
type Fact = number | string | null;

const gateway = {
  /** Runs the calls in order, and answers with the last one's value. After `expiresAt` the last one is skipped. */
  async call(calls: [keyof typeof methods, ...unknown[]][], expiresAt = Infinity): Promise<Answer> {
    const expired = Date.now() > expiresAt;
    if (expired) calls.pop();
    beginPass();
    beginSuspecting();
    try {
      const value: unknown = await calls
        .map(([method, ...args]) => (methods[method] as (...args: unknown[]) => unknown)(...args))
        .at(-1);
      return { value: expired ? undefined : value, suspects: hasSuspects(), expired, clock: Date.now() };
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const { code, message, hint, passing } = error;
      return { refusal: { code, message, hint, passing }, suspects: hasSuspects() };
    }
  },

  learn(facts: Fact[], ...nodes: Node[]): void {
    for (const [i, node] of nodes.entries()) {
      const fact = facts[i];
      if (typeof fact === "number") {
        setListeners(node, fact);
      } else if (typeof fact === "string") {
        setListeners(node, 0);
        frameIds.set(node as Element, fact);
        frameOwners.set(fact, new WeakRef(node as Element));
      } else if (node instanceof ShadowRoot) {
        adoptRoot(node);
      }
    }
  },

  // The host calls these beside whatever else is going on, which they must not disturb.
  glean: (args: Parameters<typeof glean>) => ({ value: glean(...args) }),
  parting: async (args: Parameters<typeof parting>) => ({ value: await parting(...args) }),
  startCamera: (args: Parameters<typeof startCamera>) => ({ value: startCamera(...args) }),
  stopCamera: (args: Parameters<typeof stopCamera>) => ({ value: stopCamera(...args) }),
  holdsStoredSecret: () => ({ value: holdsStoredSecret() }),
  hasUnsentText: () => ({ value: hasUnsentText() }),

  // The host hands these a file input, which need not be in the document.
  expectFiles,
  filesTaken,

  document: () => document,
  suspects: takeSuspects,
  element: elementOf,
};

if (!Object.hasOwn(globalThis, "gateway")) {
  // Defined rather than assigned, because an element with this id would otherwise hold the name.
  Object.defineProperty(globalThis, "gateway", { value: gateway });
  listenForInput();
  listenForHand();
  listenForSecrets();
  watchPasswordSwitches();
  listenForEdits();
  startWatching();
}
