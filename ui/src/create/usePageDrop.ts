// Taking files and folders that are dropped anywhere on a browser's page.

import { useEffect, useState } from "react";

export type Dropped = File | FileSystemDirectoryEntry;

/** Gives whether something is being dragged over the page. */
export function usePageDrop(take: (dropped: Dropped[]) => void): boolean {
  const [depth, setDepth] = useState(0);
  useEffect(() => {
    const listening = new AbortController();
    const on = (type: "dragenter" | "dragleave" | "drop", act: (data: DataTransfer) => void) =>
      window.addEventListener(
        type,
        ({ dataTransfer }) => dataTransfer?.types.includes("Files") && act(dataTransfer),
        listening,
      );
    on("dragenter", () => setDepth((it) => it + 1));
    on("dragleave", () => setDepth((it) => Math.max(it - 1, 0)));
    on("drop", ({ items }) => {
      setDepth(0);
      take([...items].flatMap((it) => folderOf(it) ?? it.getAsFile() ?? []));
    });
    // The pointer is silent during a drag, so this is the end of one, however it ended.
    window.addEventListener("pointermove", () => setDepth(0), listening);
    return () => listening.abort();
  }, [take]);
  return depth > 0;
}

function folderOf(item: DataTransferItem) {
  const entry = item.webkitGetAsEntry();
  return entry?.isDirectory ? (entry as FileSystemDirectoryEntry) : undefined;
}
