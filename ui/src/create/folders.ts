// A folder as a browser gives it: chosen in a file input, or dropped.

import type { Trouble } from "../api/problem";

export interface Folder {
  name: string;
  files: [path: string, file: File][];
}

/** The Runtime's limits, known here so that a home folder is refused before it is read. */
const MOST_FILES = 512;
const MOST_BYTES = 50 << 20;

export function chosenFolder(chosen: File[]): Folder {
  const [name = ""] = chosen[0]?.webkitRelativePath.split("/") ?? [];
  const files: Folder["files"] = chosen.map((it) => [
    it.webkitRelativePath.slice(name.length + 1),
    it,
  ]);
  return checked({ name, files });
}

export async function droppedFolder(root: FileSystemDirectoryEntry): Promise<Folder> {
  const folder: Folder = { name: root.name, files: [] };
  const unread = [root];
  for (const directory of unread) {
    const reader = directory.createReader();
    const next = () => new Promise<FileSystemEntry[]>((ok, fail) => reader.readEntries(ok, fail));
    for (let entries = await next(); entries.length > 0; entries = await next()) {
      for (const entry of entries) {
        if (entry.isDirectory) unread.push(entry as FileSystemDirectoryEntry);
        else folder.files.push([entry.fullPath.slice(root.fullPath.length + 1), await read(entry)]);
      }
      checked(folder);
    }
  }
  return folder;
}

function read(entry: FileSystemEntry): Promise<File> {
  return new Promise((ok, fail) => (entry as FileSystemFileEntry).file(ok, fail));
}

function checked(folder: Folder): Folder {
  const bytes = folder.files.reduce((sum, [, file]) => sum + file.size, 0);
  if (folder.files.length <= MOST_FILES && bytes <= MOST_BYTES) return folder;
  const trouble: Trouble = {
    code: "too_large",
    message: `${folder.name} holds over ${bytes > MOST_BYTES ? "50 MiB" : `${MOST_FILES} files`}.`,
    hint: "A solver’s folder needs only its program and a README. Attach tables as files.",
  };
  throw trouble;
}
