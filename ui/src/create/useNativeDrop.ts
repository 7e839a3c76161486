// Files and folders dropped on the app's window. A webview hides a folder from the page, so the
// shell takes every drop, and the page's own drop events never come.

import { useEffect, useState } from "react";
import { shell } from "../host";
import type { Upload } from "./useUpload";

/** Gives whether something is being dragged over the window. */
export function useNativeDrop(take: (uploads: Upload[]) => void): boolean {
  const [isOver, setOver] = useState(false);
  useEffect(() => {
    if (!shell) return;
    const { listen, attachDropped } = shell;
    return listen((signal) => {
      if (signal.kind === "drag") setOver(signal.is_over);
      if (signal.kind === "drop") take(signal.ids.map((id) => () => attachDropped(id)));
    });
  }, [take]);
  return isOver;
}
