/** An expected failure, with one of the host's error codes. `retryable` means that waiting may resolve it. */
export class Refusal extends Error {
  constructor(
    readonly code: string,
    message: string,
    readonly hint: string,
    readonly retryable = false,
  ) {
    super(message);
  }
}

/** Compiles a caller's regular expression without the stateful flags g and y. Throws a Refusal if it is malformed. */
export function compilePattern(source: string, flags: string): RegExp {
  try {
    return new RegExp(source, flags.replace(/[gy]/g, ""));
  } catch (error) {
    const { message } = error as Error;
    throw new Refusal("BAD_REQUEST", message, "write a JavaScript regular expression without its slashes");
  }
}

/** Skips the rest of a call that the host has sent ahead of need (see page/ahead.go). */
export class CalledOff extends Error {}
