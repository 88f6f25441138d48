/** A failure with one of the host's error codes. `passing` marks one that waiting may cure. */
export class Refusal extends Error {
  constructor(
    readonly code: string,
    message: string,
    readonly hint: string,
    readonly passing = false,
  ) {
    super(message);
  }
}

export function pattern(source: string, flags: string): RegExp {
  try {
    return new RegExp(source, flags.replace(/[gy]/g, ""));
  } catch (error) {
    throw new Refusal(
      "BAD_REQUEST",
      (error as Error).message,
      "write a JavaScript regular expression without its slashes",
    );
  }
}
