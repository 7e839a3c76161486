// Taking files that are dropped anywhere on the page.

import { useEffect, useState } from "react";
import type { Trouble } from "../api/problem";

const FOLDER: Trouble = {
  code: "invalid_input",
  message: "A folder cannot be attached.",
  hint: "Drop the files that are in it.",
};

/**
 * WebKitGTK shows a dragged file to scripts only as a link, and gives it only to a file input. So
 * while `isOver`, the caller spreads its input over the whole page.
 */
export function usePageDrop(take: (files: File[]) => void) {
  const [isOver, setOver] = useState(false);
  const [refusal, setRefusal] = useState<Trouble>();
  useEffect(() => {
    const listening = new AbortController();
    const on = (type: "dragenter" | "dragleave" | "drop", act: (event: DragEvent) => void) =>
      window.addEventListener(type, act, listening);
    on("dragenter", ({ dataTransfer }) => {
      if (dataTransfer?.types.some((it) => it === "Files" || it === "text/uri-list")) setOver(true);
    });
    on("dragleave", ({ target }) => {
      if (target instanceof HTMLInputElement && target.type === "file") setOver(false);
    });
    // The pointer is silent during a drag, so this is the end of one, however it ended.
    window.addEventListener("pointermove", () => setOver(false), listening);
    on("drop", ({ dataTransfer }) => {
      setOver(false);
      if (!dataTransfer?.files.length) return;
      const hasFolder = [...dataTransfer.items].some((it) => it.webkitGetAsEntry()?.isDirectory);
      setRefusal(hasFolder ? FOLDER : undefined);
      if (!hasFolder) take([...dataTransfer.files]);
    });
    return () => listening.abort();
  }, [take]);
  return { isOver, refusal };
}
