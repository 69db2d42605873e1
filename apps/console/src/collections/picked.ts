/** A file that the user gave, with its path from the folder that they gave, whose own name comes first. */
export interface Picked {
  path: string;
  /** Late, so that a file which is left out is never opened. */
  open: () => Promise<File>;
}

export function fromPicker(files: FileList | null): Picked[] {
  return [...(files ?? [])].map((file) => ({
    path: file.webkitRelativePath || file.name,
    open: () => Promise.resolve(file),
  }));
}

async function entriesIn(folder: FileSystemDirectoryEntry): Promise<FileSystemEntry[]> {
  const reader = folder.createReader();
  const entries: FileSystemEntry[] = [];
  for (;;) {
    // Each read gives at most a hundred.
    const more = await new Promise<FileSystemEntry[]>((resolve, reject) =>
      reader.readEntries(resolve, reject),
    );
    if (more.length === 0) return entries;
    entries.push(...more);
  }
}

async function filesUnder(entry: FileSystemEntry): Promise<Picked[]> {
  const path = entry.fullPath.slice(1);
  if (entry.isFile) {
    const file = entry as FileSystemFileEntry;
    return [{ path, open: () => new Promise((resolve, reject) => file.file(resolve, reject)) }];
  }
  // Nothing in these is ever added, and they may hold more files than all the rest.
  if (/\/(?:\.git|node_modules)$/.test(path)) return [];
  const inside = await entriesIn(entry as FileSystemDirectoryEntry);
  return (await Promise.all(inside.map(filesUnder))).flat();
}

/** Call it within the drop event, after which the browser forgets what was dropped. */
export async function fromDrop({ items }: DataTransfer): Promise<Picked[]> {
  const found = [...items].map(async (item): Promise<Picked[]> => {
    const entry = item.webkitGetAsEntry();
    if (entry) return filesUnder(entry);
    // A mail's attachment is a file, but not one on a disk.
    const file = item.getAsFile();
    return file ? [{ path: file.name, open: () => Promise.resolve(file) }] : [];
  });
  return (await Promise.all(found)).flat();
}
