// Files and folders in memory, with the methods of the File System Access API. They serve a page that has no storage.

type OnSave = (file: FileSystemFileHandle) => Promise<void>;

class MemoryEntry {
  constructor(
    readonly name: string,
    protected readonly onSave: OnSave,
  ) {}

  queryPermission = async (): Promise<PermissionState> => "granted";
  requestPermission = this.queryPermission;
  isSameEntry = async (other: unknown): Promise<boolean> => other === this;
}

/** Applies one write, seek or truncation to a file's draft. */
function applyChunk(draft: { content: Blob; position: number }, chunk: FileSystemWriteChunkType): void {
  const isCommand = typeof chunk === "object" && "type" in chunk && !(chunk instanceof Blob);
  const command: WriteParams = isCommand ? chunk : { type: "write", data: chunk };
  const { content } = draft;
  const resized = (size: number): Blob =>
    new Blob([content.slice(0, size), new Uint8Array(Math.max(0, size - content.size))]);
  if (command.type === "truncate") {
    draft.content = resized(command.size ?? 0);
    draft.position = Math.min(draft.position, draft.content.size);
    return;
  }
  draft.position = command.position ?? draft.position;
  if (command.type === "seek") return;
  const data = new Blob([command.data ?? ""]);
  draft.content = new Blob([resized(draft.position), data, content.slice(draft.position + data.size)]);
  draft.position += data.size;
}

class MemoryFile extends MemoryEntry {
  readonly kind = "file";
  #content = new Blob();

  getFile = async (): Promise<File> => new File([this.#content], this.name, { type: this.#content.type });

  createWritable = async (options?: FileSystemCreateWritableOptions): Promise<FileSystemWritableFileStream> => {
    const draft = { content: options?.keepExistingData ? this.#content : new Blob(), position: 0 };
    let type = this.#content.type;
    const stream = new WritableStream<FileSystemWriteChunkType>({
      write: (chunk) => {
        if (chunk instanceof Blob) type ||= chunk.type;
        applyChunk(draft, chunk);
      },
      close: () => {
        this.#content = new Blob([draft.content], { type });
        return this.onSave(this as unknown as FileSystemFileHandle);
      },
    });
    const write = (chunk: FileSystemWriteChunkType): Promise<void> => {
      const writer = stream.getWriter();
      const written = writer.write(chunk);
      writer.releaseLock();
      return written;
    };
    return Object.assign(stream, {
      write,
      seek: (position: number) => write({ type: "seek", position }),
      truncate: (size: number) => write({ type: "truncate", size }),
    });
  };

  /** Makes the object pass the page's `instanceof` tests. Its own members hide those of the interface. */
  asHandle(): FileSystemFileHandle {
    return Object.setPrototypeOf(this, FileSystemFileHandle.prototype) as FileSystemFileHandle;
  }
}

export class MemoryFolder extends MemoryEntry {
  readonly kind = "directory";
  readonly #children = new Map<string, FileSystemHandle>();

  #child(name: string, kind: FileSystemHandleKind, create: boolean | undefined): FileSystemHandle {
    if (create && !this.#children.has(name)) {
      const Entry = kind === "file" ? MemoryFile : MemoryFolder;
      this.#children.set(name, new Entry(name, this.onSave).asHandle());
    }
    const child = this.#children.get(name);
    if (!child) throw new DOMException(`${name} could not be found.`, "NotFoundError");
    if (child.kind !== kind) throw new DOMException(`${name} is not a ${kind}.`, "TypeMismatchError");
    return child;
  }

  getFileHandle = async (name: string, options?: { create?: boolean }) => this.#child(name, "file", options?.create);
  getDirectoryHandle = async (name: string, options?: { create?: boolean }) =>
    this.#child(name, "directory", options?.create);

  removeEntry = async (name: string): Promise<void> => {
    if (!this.#children.delete(name)) throw new DOMException(`${name} could not be found.`, "NotFoundError");
  };

  resolve = async (wanted: FileSystemHandle): Promise<string[] | null> => {
    if (await this.isSameEntry(wanted)) return [];
    for (const [name, child] of this.#children) {
      if (child === wanted) return [name];
      const rest = child instanceof FileSystemDirectoryHandle && (await child.resolve(wanted));
      if (rest) return [name, ...rest];
    }
    return null;
  };

  keys = () => asyncIterator(this.#children.keys());
  values = () => asyncIterator(this.#children.values());
  entries = () => asyncIterator(this.#children.entries());
  [Symbol.asyncIterator] = this.entries;

  /** See MemoryFile.asHandle. */
  asHandle(): FileSystemDirectoryHandle {
    return Object.setPrototypeOf(this, FileSystemDirectoryHandle.prototype) as FileSystemDirectoryHandle;
  }
}

async function* asyncIterator<Item>(items: Iterable<Item>): AsyncGenerator<Item> {
  yield* items;
}
