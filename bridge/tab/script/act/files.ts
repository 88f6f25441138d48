// The file inputs that the host gives files to. The browser lists a folder's files asynchronously, so that is awaited.

const pendingCounts = new WeakMap<HTMLInputElement, Promise<number>>();

/** Resolves with the number of files that the input receives next, counted before the page can clear them. */
function nextFiles(input: HTMLInputElement): Promise<number> {
  const { promise, resolve } = Promise.withResolvers<number>();
  const listening = new AbortController();
  const count = (event: Event): void => {
    if (event.composedPath()[0] !== input) return;
    listening.abort();
    resolve(input.files?.length ?? 0);
  };
  // The window gets the event first, but not from an input outside the document or in a closed shadow root.
  for (const target of [window, input]) {
    // The browser fires "cancel" if the input already holds the same files.
    for (const type of ["input", "cancel"]) {
      target.addEventListener(type, count, { capture: true, signal: listening.signal });
    }
  }
  return promise;
}

/** Returns what an input accepts. If that is a folder, it starts the wait that filesTaken ends. */
export function expectFiles(input: HTMLInputElement): { takesFolder: boolean; multiple: boolean; accept: string } {
  if (input.webkitdirectory) pendingCounts.set(input, nextFiles(input));
  return { takesFolder: input.webkitdirectory, multiple: input.multiple, accept: input.accept };
}

/** Waits until the input has received a folder, and returns the number of files in it. */
export async function filesTaken(input: HTMLInputElement): Promise<number> {
  return (await pendingCounts.get(input)) ?? 0;
}

/** Tells the page that the input's chooser was closed without a choice. */
export function cancelFiles(input: HTMLInputElement): void {
  input.dispatchEvent(new Event("cancel", { bubbles: true }));
}
