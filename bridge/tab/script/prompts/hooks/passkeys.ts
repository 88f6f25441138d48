// Holds back a request to use or to create a passkey. The browser's prompt for it would swallow all input to the tab.

import { hold, hook, policyAllows, prototypeOf } from "./channel";
import type { Native } from "./channel";

/** The browser does not let a request time out sooner than this, in milliseconds. */
const MIN_TIMEOUT = 10_000;
const IP_ADDRESS = /^(?:[\d.]+|\[.*\])$/;

interface Options {
  publicKey?: { challenge?: unknown; timeout?: number };
  mediation?: string;
  signal?: AbortSignal;
}

function notAllowed(): DOMException {
  return new DOMException("The operation either timed out or was not allowed.", "NotAllowedError");
}

/** Reports whether the browser would show a prompt. A conditional request only adds passkeys to autofill. */
function wouldPrompt(method: string, options: Options): boolean {
  const isSilent = options.mediation === "conditional" || options.mediation === "silent";
  const hasDomain = origin.startsWith("http") && !IP_ADDRESS.test(new URL(origin).hostname);
  const isAllowed = hasDomain && policyAllows(`publickey-credentials-${method}`);
  return Boolean(options.publicKey?.challenge) && !isSilent && isAllowed;
}

function holdRequest(method: string, native: Native<[Options?], Promise<unknown>>, options: Options): Promise<unknown> {
  // Aborting is the only way to close the browser's prompt once it shows.
  const ending = new AbortController();
  const signal = AbortSignal.any(options.signal ? [options.signal, ending.signal] : [ending.signal]);
  const timeout = options.publicKey?.timeout;
  const timer = timeout ? setTimeout(() => ending.abort(notAllowed()), Math.max(timeout, MIN_TIMEOUT)) : undefined;
  return hold({
    request: { kind: `passkey-${method}` },
    native: () => {
      clearTimeout(timer);
      return native({ ...options, signal });
    },
    dismiss: () => {
      ending.abort(notAllowed());
      throw ending.signal.reason;
    },
    signal,
  });
}

export function hookPasskeys(): void {
  for (const method of ["get", "create"]) {
    hook<[Options?], Promise<unknown>>(prototypeOf("CredentialsContainer"), method, (native, options) =>
      options && wouldPrompt(method, options) ? holdRequest(method, native, options) : native(),
    );
  }
}
