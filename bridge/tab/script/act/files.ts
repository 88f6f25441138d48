// Follows a file input while the host gives it files. The browser lists a folder in its own time.

const arrivals = new WeakMap<HTMLInputElement, Promise<number>>();

/** Resolves with the number of files that the input is given next. It counts them before the page can clear them. */
function nextFiles(input: HTMLInputElement): Promise<number> {
  const { promise, resolve } = Promise.withResolvers<number>();
  const listening = new AbortController();
  const count = (event: Event): void => {
    if (event.composedPath()[0] !== input) return;
    listening.abort();
    resolve(input.files?.length ?? 0);
  };
  // The window hears first, but not of an input that is outside the document or in a closed root.
  for (const target of [window, input]) {
    // "cancel" comes when the input holds the same files already.
    for (const type of ["input", "cancel"])
      target.addEventListener(type, count, { capture: true, signal: listening.signal });
  }
  return promise;
}

/** Says what an input takes, and begins to wait for its files if that is a folder. */
export function expectFiles(input: HTMLInputElement): { takesFolder: boolean; multiple: boolean } {
  if (input.webkitdirectory) arrivals.set(input, nextFiles(input));
  return { takesFolder: input.webkitdirectory, multiple: input.multiple };
}

export async function filesTaken(input: HTMLInputElement): Promise<number> {
  return (await arrivals.get(input)) ?? 0;
}
