// Drives DuckDuckGo's autoconsent library, in an isolated world of its own. The host runs this script and then the
// library's published CommonJS build. It then calls `consent.start` once, and `consent.answer` until there is an
// outcome.

import type * as Library from "@duckduckgo/autoconsent";

interface Outcome {
  /** The name of the rule that matched, or "" if no banner was found. */
  framework: string;
  /** Whether the rule succeeded. */
  done: boolean;
  /** Set if the rule only hides the banner. */
  cosmetic: boolean;
  /** Set if the rule only opens the next stage, which may be in another frame. */
  intermediate: boolean;
  /** The text and the position of the element that the rule clicked last. */
  targetText: string;
  coordinates: { x: number; y: number } | null;
}

/** One reply to the host: functions for it to run in the page's own world, or else the final outcome. */
interface Turn {
  asks: { id: string; source: string }[];
  outcome: Outcome | null;
}

const MAX_WAIT_MS = 2000;

const NO_LOGS = {
  lifecycle: false,
  rulesteps: false,
  detectionsteps: false,
  evals: false,
  errors: false,
  messages: false,
  waits: false,
};

/** The `module` object that the library's CommonJS build assigns its exports to. */
const libraryModule = { exports: {} as typeof Library };
let instance: Library.default | undefined;
let turn: Turn = { asks: [], outcome: null };
let wake = (): void => {};
let stopped = false;

/** Waits until there is something to tell the host. */
async function nextTurn(): Promise<Turn> {
  if (turn.asks.length === 0 && !turn.outcome) {
    await new Promise<void>((resolve) => {
      wake = resolve;
    });
  }
  return { asks: turn.asks.splice(0), outcome: turn.outcome };
}

/** Receives the library's messages, and queues its requests to evaluate a snippet. */
async function send(message: Library.ContentScriptMessage): Promise<void> {
  if (message.type !== "eval" || !message.snippetId) return;
  turn.asks.push({ id: message.id, source: String(libraryModule.exports.evalSnippets[message.snippetId]) });
  wake();
}

/**
 * Caps the library's waits. A rule waits ten seconds for a button that this banner may lack, which would delay every
 * reading.
 */
function shortenWaits({ domActions }: Library.default): void {
  const forElement = domActions.waitForElement.bind(domActions);
  const forVisible = domActions.waitForVisible.bind(domActions);
  domActions.waitForElement = (selector, timeout) => forElement(selector, Math.min(timeout ?? Infinity, MAX_WAIT_MS));
  domActions.waitForVisible = (selector, timeout, check) =>
    forVisible(selector, Math.min(timeout ?? Infinity, MAX_WAIT_MS), check);
}

function createLibrary(rules: Library.IndexedCMPRuleset, mayHide: boolean, asPage: boolean): Library.default {
  const library = new libraryModule.exports.default(send);
  // By default the library would keep searching for ten seconds, even after the caller's first action.
  library.start = () => {};
  library.initialize(
    { enablePrehide: false, enableCosmeticRules: mayHide, heuristicMode: "reject", logs: { ...NO_LOGS } },
    {
      autoconsent: [],
      compact: libraryModule.exports.filterCompactRules(rules, { url: location.href, mainFrame: asPage }),
    },
  );
  shortenWaits(library);
  if (asPage) {
    for (const rule of library.rules) rule.checkFrameContext = rule.checkFrameContext.bind(rule, true);
  }
  return library;
}

/**
 * Returns the rules that fit the page, in the order to try them: specific ones, heuristic ones, and those that only
 * hide.
 */
async function findRules(library: Library.default): Promise<Library.default["rules"]> {
  const specific = await library.findCmp(0);
  // The argument of findCmp is a number of retries. The library offers its heuristic rules only on even attempts and if
  // no other rule fits, so remove the other rules briefly.
  const all = library.rules.splice(0);
  const heuristic = await library.findCmp(0);
  library.rules.push(...all);
  return [...specific.filter((rule) => !rule.isCosmetic), ...heuristic, ...specific.filter((rule) => rule.isCosmetic)];
}

/**
 * Refuses consent. `mayHide` allows rules that only hide the banner. `asPage` applies the rules for top-level pages,
 * which also fit a frame that is a whole page with its own banner.
 */
async function optOut(rules: Library.IndexedCMPRuleset, mayHide: boolean, asPage: boolean): Promise<Outcome> {
  const outcome: Outcome = {
    framework: "",
    done: false,
    cosmetic: false,
    intermediate: false,
    targetText: "",
    coordinates: null,
  };
  const library = createLibrary(rules, mayHide, asPage);
  instance = library;
  const noteClick = (event: Event): void => {
    const [el] = event.composedPath();
    if (event.isTrusted || !(el instanceof HTMLElement)) return;
    const { x, y, width, height } = el.getBoundingClientRect();
    outcome.targetText = el.innerText.trim().slice(0, 100);
    outcome.coordinates = { x: Math.round(x + width / 2), y: Math.round(y + height / 2) };
  };
  for (const rule of await findRules(library)) {
    if (stopped) break;
    const hasPopup = await rule.detectPopup().catch(() => false);
    if (!hasPopup) continue;
    Object.assign(outcome, { framework: rule.name, cosmetic: rule.isCosmetic, intermediate: rule.isIntermediate });
    library.foundCmp = rule;
    addEventListener("click", noteClick, true);
    outcome.done = await library.doOptOut().catch(() => false);
    removeEventListener("click", noteClick, true);
    if (outcome.done) break;
  }
  return outcome;
}

/** Refuses consent, and stores the outcome in `result`. In a frame, it tries the rules for frames first. */
async function run(result: Turn, rules: Library.IndexedCMPRuleset, mayHide: boolean): Promise<void> {
  const isTop = window === top;
  const first = await optOut(rules, mayHide, isTop);
  result.outcome = first.framework || isTop ? first : await optOut(rules, mayHide, true);
  wake();
}

const consent = {
  start(rules: Library.IndexedCMPRuleset, mayHide: boolean): Promise<Turn> {
    turn = { asks: [], outcome: null };
    stopped = false;
    void run(turn, rules, mayHide);
    return nextTurn();
  },

  /** Passes the results of the previous turn's functions to the library, by id. */
  answer(results: Record<string, boolean>): Promise<Turn> {
    for (const [id, result] of Object.entries(results)) {
      void instance?.receiveMessageCallback({ type: "evalResp", id, result });
    }
    return nextTurn();
  },

  /** Stops a rule that has run out of time, so that it does not click later, in the middle of the caller's actions. */
  stop(): void {
    stopped = true;
    if (!instance) return;
    instance.domActions.click = async () => false;
    instance.domActions.clickElement = async () => false;
  },
};

Object.assign(globalThis, { module: libraryModule, consent });
