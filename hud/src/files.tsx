// Lets the person choose files of their own machine for the page. The host gets copies, and gives them to the browser.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { formatSize } from "./format";
import { explain, live, post } from "./host";
import type { FileNeed } from "./types";

/** The host has the same limit, in bridge/host/hudserver/files.go. */
const MAX_BYTES = 2 * 2 ** 30;

async function giveToPage(files: File[]): Promise<void> {
  const bytes = files.reduce((sum, file) => sum + file.size, 0);
  if (bytes > MAX_BYTES) throw new Error(`The files have ${formatSize(bytes)}, which is over the limit of 2 GiB.`);
  const form = new FormData();
  for (const [i, file] of files.entries()) {
    // Single files can have the same name, so each gets a numbered folder.
    form.append(encodeURIComponent(file.webkitRelativePath || `${i}/${file.name}`), file);
  }
  const { message: id } = await post<{ message: string }>("/files", form);
  await live.request("files", id);
}

/** Names what the page asks for, as in "Choose a file". */
export function describeNeed({ takesFolder, multiple }: FileNeed): string {
  if (takesFolder) return "a folder";
  return multiple ? "files" : "a file";
}

/** A file input whose choice goes to the page at once. */
export function FileField({ takes }: { takes: FileNeed }): VNode {
  const [isSending, setIsSending] = useState(false);
  const [error, setError] = useState("");
  const send = async (input: HTMLInputElement): Promise<void> => {
    const files = [...(input.files ?? [])];
    if (files.length === 0) return;
    setIsSending(true);
    setError("");
    await giveToPage(files).catch((failure: unknown) => setError(explain(failure)));
    setIsSending(false);
    // The same files can then be chosen again.
    input.value = "";
  };
  return (
    <>
      <input
        type="file"
        aria-label={`Choose ${describeNeed(takes)}`}
        accept={takes.accept}
        multiple={takes.multiple}
        {...{ webkitdirectory: takes.takesFolder }}
        onChange={(event) => void send(event.currentTarget)}
      />
      <p role="status" class={error ? "failed" : "quiet"}>
        {isSending ? "Sending…" : error}
      </p>
    </>
  );
}
