// Drives DuckDuckGo's autoconsent, in an isolated world of its own. The host runs this, then the library's CommonJS
// build as it is published, and then calls `consent.start` and `consent.answer` until there is an outcome.

import type * as Library from "@duckduckgo/autoconsent";

interface Outcome {
  framework: string;
  /** Whether the rule went through, and whether all that it does is hide the banner. */
  done: boolean;
  cosmetic: boolean;
  /** Set if the rule only opens the next stage, as in another frame. */
  intermediate: boolean;
  targetText: string;
  coordinates: { x: number; y: number } | null;
}

/** Either functions for the host to run in the page's own world, or how it ended. An outcome without a framework found nothing. */
interface Turn {
  asks: { id: string; source: string }[];
  outcome: Outcome | null;
}

const LONGEST_WAIT = 2000;

const holder = { exports: {} as typeof Library };
let instance: Library.default | undefined;
let turn: Turn = { asks: [], outcome: null };
let wake = (): void => {};
let stopped = false;

async function nextTurn(): Promise<Turn> {
  if (turn.asks.length === 0 && !turn.outcome) await new Promise<void>((resolve) => (wake = resolve));
  return { asks: turn.asks.splice(0), outcome: turn.outcome };
}

async function send(message: Library.ContentScriptMessage): Promise<void> {
  if (message.type !== "eval" || !message.snippetId) return;
  turn.asks.push({ id: message.id, source: String(holder.exports.evalSnippets[message.snippetId]) });
  wake();
}

/** A rule waits ten seconds for a button that this banner may not have, and every reading would wait with it. */
function shortenWaits({ domActions }: Library.default): void {
  const [forElement, forVisible] = [
    domActions.waitForElement.bind(domActions),
    domActions.waitForVisible.bind(domActions),
  ];
  domActions.waitForElement = (selector, timeout) => forElement(selector, Math.min(timeout ?? Infinity, LONGEST_WAIT));
  domActions.waitForVisible = (selector, timeout, check) =>
    forVisible(selector, Math.min(timeout ?? Infinity, LONGEST_WAIT), check);
}

/** `asPage` is for a frame that is a page with a banner of its own, where the rules for top pages fit. */
async function refuse(rules: Library.IndexedCMPRuleset, mayHide: boolean, asPage: boolean): Promise<Outcome> {
  const outcome: Outcome = {
    framework: "",
    done: false,
    cosmetic: false,
    intermediate: false,
    targetText: "",
    coordinates: null,
  };
  const library = (instance = new holder.exports.default(send));
  // Left to itself, it would go on looking for ten seconds, also after the first action.
  library.start = () => {};
  const logs = {
    lifecycle: false,
    rulesteps: false,
    detectionsteps: false,
    evals: false,
    errors: false,
    messages: false,
    waits: false,
  };
  library.initialize(
    { enablePrehide: false, enableCosmeticRules: mayHide, heuristicMode: "reject", logs },
    { autoconsent: [], compact: holder.exports.filterCompactRules(rules, { url: location.href, mainFrame: asPage }) },
  );
  shortenWaits(library);
  if (asPage) for (const rule of library.rules) rule.checkFrameContext = rule.checkFrameContext.bind(rule, true);
  const noteClick = (event: Event): void => {
    const [el] = event.composedPath();
    if (event.isTrusted || !(el instanceof HTMLElement)) return;
    const { x, y, width, height } = el.getBoundingClientRect();
    outcome.targetText = el.innerText.trim().slice(0, 100);
    outcome.coordinates = { x: Math.round(x + width / 2), y: Math.round(y + height / 2) };
  };
  // Its rules for banners that it has never seen run on even attempts, and only if no other rule fits.
  const known = await library.findCmp(0);
  const others = library.rules.splice(0);
  const unknown = await library.findCmp(0);
  library.rules.push(...others);
  for (const rule of [
    ...known.filter((each) => !each.isCosmetic),
    ...unknown,
    ...known.filter((each) => each.isCosmetic),
  ]) {
    if (stopped || !(await rule.detectPopup().catch(() => false))) continue;
    Object.assign(outcome, { framework: rule.name, cosmetic: rule.isCosmetic, intermediate: rule.isIntermediate });
    library.foundCmp = rule;
    addEventListener("click", noteClick, true);
    outcome.done = await library.doOptOut().catch(() => false);
    removeEventListener("click", noteClick, true);
    if (outcome.done) break;
  }
  return outcome;
}

const consent = {
  start(rules: Library.IndexedCMPRuleset, mayHide: boolean): Promise<Turn> {
    const own: Turn = (turn = { asks: [], outcome: null });
    stopped = false;
    void (async () => {
      const first = await refuse(rules, mayHide, window === top);
      own.outcome = first.framework || window === top ? first : await refuse(rules, mayHide, true);
      wake();
    })();
    return nextTurn();
  },

  answer(results: Record<string, boolean>): Promise<Turn> {
    for (const [id, result] of Object.entries(results))
      void instance?.receiveMessageCallback({ type: "evalResp", id, result });
    return nextTurn();
  },

  /** A rule that has run out of time must not click later, among the agent's own actions. */
  stop(): void {
    stopped = true;
    if (instance) instance.domActions.click = instance.domActions.clickElement = async () => false;
  },
};

Object.assign(globalThis, { module: holder, consent });
