// Remembers which step made each control appear, so that a name can mean the control that the last step revealed.

import { closest, parentOf, seenRoots } from "../dom/tree";
import { latestInput } from "../marks/inputs";

/** One step's input to this document. */
export interface Step {
  beganAt: number;
  /** The element that got the input, and then its ancestors. It is empty until it is known. */
  path: Element[];
  /** The controls that were in the document before the step, but did not show. */
  hidden: WeakSet<Element>;
  /** The controls that were disabled before the step. */
  disabled: WeakSet<Element>;
  /** The step that had revealed that element, if one had. */
  targetRevealedBy?: Step | undefined;
}

const CONTROL = "a,button,input,select,textarea,summary,iframe,[role],[tabindex],[onclick],[contenteditable]";
/** A page with more controls than this is not followed, since listing them would slow every step. */
const MAX_CONTROLS = 3000;

/** The controls that show, each with the step that revealed it. */
type Shown = Map<Element, Step | undefined>;

/** What showed at the last look. Null if the page is not followed. */
let shown: Shown | null = null;
/** The value of `shown` just before the last step. */
let shownBeforeStep: Shown | null = null;
let lastStep: Step | undefined;
/** Whether the last step's tool call is still running. What appears later, the page has shown by itself. */
let isCallRunning = false;

function controlAround(el: Element | undefined): Element | null {
  return closest(el ?? null, (each) => each.matches(CONTROL));
}

/** Returns the last step, once its target is known. */
export function latestStep(): Step | undefined {
  if (!lastStep || lastStep.path.length > 0) return lastStep;
  const input = latestInput();
  if (input && input.at >= lastStep.beganAt) {
    lastStep.path = [...input.path];
  } else {
    // A hover is not in the log of inputs.
    const hovered = [...document.querySelectorAll(":hover")].at(-1) ?? null;
    for (let el = hovered; el; el = parentOf(el)) lastStep.path.push(el);
  }
  const target = lastStep.path.find((el) => shownBeforeStep?.has(el));
  lastStep.targetRevealedBy = target && shownBeforeStep?.get(target);
  return lastStep;
}

function revealerOfControl(control: Element): Step | undefined {
  if (!shown) return undefined;
  if (shown.has(control)) return shown.get(control);
  return isCallRunning ? latestStep() : undefined;
}

/** Brings `shown` up to date, and returns the controls that do not show. */
function look(): WeakSet<Element> {
  latestStep();
  const lists = seenRoots().map((root) => root.querySelectorAll(CONTROL));
  const isFollowed = lists.reduce((sum, list) => sum + list.length, 0) <= MAX_CONTROLS;
  const showing = new Map<Element, Step | undefined>();
  const hidden = new WeakSet<Element>();
  for (const el of isFollowed ? lists.flatMap((list) => [...list]) : []) {
    if (el.checkVisibility({ visibilityProperty: true })) showing.set(el, revealerOfControl(el));
    else hidden.add(el);
  }
  shown = isFollowed ? showing : null;
  return hidden;
}

/** Notes the controls that show before a step's input. */
export function noteStepBegun(): void {
  const hidden = look();
  shownBeforeStep = shown;
  const disabled = new WeakSet(shown ? document.querySelectorAll(":disabled,[aria-disabled=true]") : []);
  lastStep = { beganAt: performance.now(), path: [], hidden, disabled };
  isCallRunning = true;
}

/** Notes the controls that show when a tool call ends. */
export function noteStepsEnded(): void {
  if (isCallRunning) look();
  isCallRunning = false;
}

/** Returns the step that made an element appear, if one did. */
export function revealerOf(el: Element): Step | undefined {
  const control = controlAround(el);
  return control ? revealerOfControl(control) : undefined;
}

/** Reports whether an element has appeared or been enabled since the last step began, or no step has come here yet. */
export function isNew(el: Element): boolean {
  const control = controlAround(el);
  if (!lastStep) return true;
  return (
    control !== null && shownBeforeStep !== null && (!shownBeforeStep.has(control) || lastStep.disabled.has(control))
  );
}

function signatureOf(el: Element): string {
  const attributes = ["aria-label", "name", "placeholder"].map((name) => el.getAttribute(name));
  return [el.localName, el.textContent, ...attributes].join("|");
}

/** Reports whether a new element only stands in for a like one that the page has removed in rendering it again. */
export function isRenderedAgain(el: Element): boolean {
  const own = signatureOf(el);
  const wasRemoved = (old: Element): boolean => !old.isConnected && signatureOf(old) === own;
  return isNew(el) && [...(shownBeforeStep?.keys() ?? [])].some(wasRemoved);
}
