// Makes the copies that a page gets from a picker. A handle to the real file would let the page change it, and read
// whatever is put into a folder later. What the page saves into a copy is downloaded, so the rules for downloads apply.

import { MemoryFolder } from "./memory";

/** How long the browser keeps the copies of a page that has ended without deleting them, in milliseconds. */
const LIFETIME = 24 * 60 * 60 * 1000;
/** How long a download has to start reading its file, in milliseconds. */
const DOWNLOAD_TIMEOUT = 60_000;

// TypeScript's DOM library lacks these two APIs.
interface StorageBuckets {
  open(name: string, options: { expires: number }): Promise<{ getDirectory(): Promise<FileSystemDirectoryHandle> }>;
  delete(name: string): Promise<void>;
}
declare class FileSystemObserver {
  constructor(callback: (records: { type: string; changedHandle: FileSystemHandle | null }[]) => void);
  observe(handle: FileSystemHandle, options: { recursive: boolean }): Promise<void>;
}

/** An observer stops when it is garbage collected. */
const observers: FileSystemObserver[] = [];

async function download(handle: FileSystemFileHandle): Promise<void> {
  const file = await handle.getFile();
  // The file becomes unreadable when the page saves again, so its bytes are taken now.
  const bytes = new Blob([await file.arrayBuffer()], { type: "application/octet-stream" });
  const link = document.createElement("a");
  link.href = URL.createObjectURL(bytes);
  link.download = handle.name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), DOWNLOAD_TIMEOUT);
}

/**
 * Returns an empty folder in a storage bucket of its own, where it does not show among the site's own files. Its
 * handles are the browser's own, so the page can store them and pass them to workers.
 */
async function newBucketFolder(): Promise<FileSystemDirectoryHandle> {
  const buckets = Reflect.get(navigator, "storageBuckets") as StorageBuckets;
  const name = `gateway-${crypto.randomUUID()}`;
  // Date may be a fixed clock.
  const now = performance.timeOrigin + performance.now();
  const bucket = await buckets.open(name, { expires: Math.round(now) + LIFETIME });
  // Nothing would download what a later page saves through a stored handle. Such a save must fail instead.
  addEventListener("pagehide", () => void buckets.delete(name));
  return bucket.getDirectory();
}

async function write(root: FileSystemDirectoryHandle, path: string, content: Blob): Promise<void> {
  const names = path.split("/");
  const fileName = names.pop() ?? "";
  let folder = root;
  for (const name of names) folder = await folder.getDirectoryHandle(name, { create: true });
  const file = await folder.getFileHandle(fileName, { create: true });
  const stream = await file.createWritable();
  await stream.write(content);
  await stream.close();
}

async function fill(root: FileSystemDirectoryHandle, files: Map<string, Blob>): Promise<void> {
  await Promise.all([...files].map(([path, content]) => write(root, path, content)));
}

async function copyToBucket(files: Map<string, Blob>): Promise<FileSystemDirectoryHandle> {
  const observer = new FileSystemObserver((records) => {
    for (const { type, changedHandle } of records) {
      if (type === "modified" && changedHandle instanceof FileSystemFileHandle) void download(changedHandle);
    }
  });
  const root = await newBucketFolder();
  await fill(root, files);
  await observer.observe(root, { recursive: true });
  observers.push(observer);
  return root;
}

async function copyToMemory(files: Map<string, Blob>): Promise<FileSystemDirectoryHandle> {
  let isFilled = false;
  const root = new MemoryFolder("", async (file) => {
    if (isFilled) await download(file);
  }).asHandle();
  await fill(root, files);
  isFilled = true;
  return root;
}

/** Returns a new folder that has copies of the files, each at its path. */
export function copyToFolder(files: Map<string, Blob>): Promise<FileSystemDirectoryHandle> {
  // A page that is opened from a file has no buckets, and a site may be out of room.
  return copyToBucket(files).catch(() => copyToMemory(files));
}
