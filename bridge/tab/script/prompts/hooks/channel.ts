// The hooks' side of the channel to the relay, and the means to hold back a call of the page.

import { channel, NEW_HOOKS, TO_HOOKS, TO_RELAY } from "../protocol";
import type { Answer, HookMessage, PromptRequest, RelayMessage } from "../protocol";

// These are taken before the page's scripts run, because frameworks replace them.
const dispatch = channel.dispatchEvent.bind(channel);
const { CustomEvent, Promise } = globalThis;
const { parse, stringify } = JSON;

const listeners = new Map<number, (answer: Answer) => void>();
let lastId = 0;

/** Starts to listen for answers. It reports false, and does nothing, if the document has hooks already. */
export function connect(): boolean {
  if (!dispatch(new Event(NEW_HOOKS, { cancelable: true }))) return false;
  channel.addEventListener(NEW_HOOKS, (event) => event.preventDefault());
  channel.addEventListener(TO_HOOKS, (event) => {
    const { id, answer } = parse((event as CustomEvent<string>).detail) as RelayMessage;
    listeners.get(id)?.(answer);
  });
  return true;
}

export function send(message: HookMessage): void {
  dispatch(new CustomEvent(TO_RELAY, { detail: stringify(message) }));
}

/** Calls the browser's own method, with the page's arguments unless others are given. */
export type Native<Args extends unknown[], Result> = (...args: Args | []) => Result;

/** Replaces a method, if the browser has it. The method keeps its name, its length and its place. */
export function hook<Args extends unknown[], Result>(
  owner: object | undefined,
  name: string,
  replacement: (native: Native<Args, Result>, ...args: Args) => Result,
): void {
  const original: unknown = owner && Reflect.get(owner, name);
  if (!owner || typeof original !== "function") return;
  const apply = (target: typeof original, receiver: unknown, args: Args): Result =>
    replacement((...others) => Reflect.apply(target, receiver, others.length > 0 ? others : args) as Result, ...args);
  Reflect.set(owner, name, new Proxy(original, { apply }));
}

/** Returns the prototype of one of the browser's interfaces, or undefined if this document lacks the interface. */
export function prototypeOf(name: string): object | undefined {
  return (Reflect.get(globalThis, name) as { prototype: object } | undefined)?.prototype;
}

/** A call that is held back, and how each answer ends it. Each function gives the call's result, or throws. */
export interface HeldCall<Result> {
  /** A promise gives null if the browser would not prompt after all. */
  request: PromptRequest | Promise<PromptRequest | null>;
  native: () => Promise<Result>;
  dismiss: () => Result;
  /** By default, an accepted call goes to the browser. */
  accept?: () => Promise<Result>;
  /** Withdraws the prompt, and rejects the call with the signal's reason. */
  signal?: AbortSignal;
}

/** Reports a prompt to the host, and ends the call as the host answers. */
export async function hold<Result>(call: HeldCall<Result>): Promise<Result> {
  const id = ++lastId;
  send({ event: "expect", id });
  try {
    const request = await call.request;
    if (!request) return call.native();
    return await new Promise<Result>((resolve, reject) => {
      const endings = { browser: call.native, accept: call.accept ?? call.native, dismiss: call.dismiss };
      // A prompt that has gone to the browser can still be dismissed, so there may be a second answer.
      listeners.set(id, (answer) => void (async () => endings[answer]())().then(resolve, reject));
      call.signal?.addEventListener("abort", () => reject(call.signal?.reason));
      call.signal?.throwIfAborted();
      send({ event: "open", id, ...request });
    });
  } finally {
    listeners.delete(id);
    send({ event: "close", id });
  }
}

/** Returns a `dismiss` function that fails as the browser does. */
export function failWith(name: string, message: string): () => never {
  return () => {
    throw new DOMException(message, name);
  };
}

/** Reports whether the page has just had a click or a key. Without one, the browser refuses to open a chooser. */
export function hasGesture(): boolean {
  return navigator.userActivation.isActive;
}

/** Reports whether the document's permissions policy allows a feature. It is true for a feature that is unknown. */
export function policyAllows(feature: string): boolean {
  type Policy = { features(): string[]; allowsFeature(feature: string): boolean };
  const policy = (document as { featurePolicy?: Policy }).featurePolicy;
  return !policy?.features().includes(feature) || policy.allowsFeature(feature);
}
