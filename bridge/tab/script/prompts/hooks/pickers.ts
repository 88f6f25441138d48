// Holds back the pickers of the File System Access API, and answers them with copies of the caller's files.

import { channel, PICKED_FILES } from "../protocol";
import { failWith, hold, hook } from "./channel";
import type { Native } from "./channel";
import { copyToFolder } from "./copies";

interface Options {
  multiple?: boolean;
  suggestedName?: string;
  types?: { accept?: Record<string, string | string[]> }[];
}

let picked: HTMLInputElement | undefined;

/** Takes the files that the host has given, each under its path. */
function takeFiles(): Map<string, Blob> {
  const files = [...(picked?.files ?? [])];
  const paths = JSON.parse(picked?.name ?? "[]") as string[];
  picked = undefined;
  return new Map(files.map((file, i) => [paths[i] ?? file.name, file]));
}

async function openFiles(): Promise<FileSystemFileHandle[]> {
  const files = takeFiles();
  const root = await copyToFolder(files);
  // Files from different folders can have the same name, so each is in a folder of its own.
  const open = async (path: string): Promise<FileSystemFileHandle> => {
    const [folder = "", name = ""] = path.split("/");
    return (await root.getDirectoryHandle(folder)).getFileHandle(name);
  };
  return Promise.all([...files.keys()].map(open));
}

/** Returns the folder that the host has given, or else an empty one for the page to save into. */
async function openFolder(): Promise<FileSystemDirectoryHandle> {
  const files = takeFiles();
  const [firstPath = "downloads"] = files.keys();
  const [name = ""] = firstPath.split("/");
  const parent = await copyToFolder(files);
  return parent.getDirectoryHandle(name, { create: true });
}

async function createFile(name: string): Promise<FileSystemFileHandle> {
  const folder = await copyToFolder(new Map([[name, new Blob()]]));
  return folder.getFileHandle(name);
}

/** Returns the name that a save picker would offer. */
function nameToSave(options: Options | undefined): string {
  const [extension = ""] = Object.values(options?.types?.[0]?.accept ?? {}).flat();
  const name = String(options?.suggestedName || "untitled").replaceAll(/[/\\]|^\.+$/g, "_");
  return name.includes(".") ? name : name + extension;
}

type Picker = Native<[Options?], Promise<unknown>>;

function holdPicker(native: Picker, accept: () => Promise<unknown>, kind: string, ...details: string[]) {
  const dismiss = failWith("AbortError", "The user aborted a request.");
  return hold({ request: { kind, details }, native, accept, dismiss });
}

export function hookPickers(): void {
  channel.addEventListener(PICKED_FILES, (event) => {
    picked = (event as FocusEvent).relatedTarget as HTMLInputElement;
  });
  hook<[Options?], Promise<unknown>>(globalThis, "showOpenFilePicker", (native, options) =>
    holdPicker(native, openFiles, options?.multiple ? "open-files" : "open-file"),
  );
  hook<[Options?], Promise<unknown>>(globalThis, "showDirectoryPicker", (native) =>
    holdPicker(native, openFolder, "open-folder"),
  );
  hook<[Options?], Promise<unknown>>(globalThis, "showSaveFilePicker", (native, options) => {
    const name = nameToSave(options);
    return holdPicker(native, () => createFile(name), "save-file", name);
  });
}
