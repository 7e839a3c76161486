// Files and folders dropped on the app's window. A webview hides a folder from the page, so the
// shell takes every drop, and the page's own drop events never come.

import { useEffect, useEffectEvent, useState } from "react";
import type { Attached } from "../api/schema";
import { shell } from "../host";

/** Attaches what is dropped while the caller is mounted, one by one. */
export function useNativeDrop(
  onAttached: (attached: Attached, isFolder: boolean) => void,
  onProblem: (problem: unknown) => void,
) {
  const [isOver, setOver] = useState(false);
  const [pending, setPending] = useState(0);
  const take = useEffectEvent(async (dropped: { id: number; is_folder: boolean }[]) => {
    setPending((it) => it + 1);
    for (const { id, is_folder } of dropped) {
      await shell?.attachDropped(id).then((it) => onAttached(it, is_folder), onProblem);
    }
    setPending((it) => it - 1);
  });
  useEffect(
    () =>
      shell?.listen((signal) => {
        if (signal.kind === "drag") setOver(signal.is_over);
        if (signal.kind === "drop") take(signal.dropped);
      }),
    [],
  );
  return { isOver, isPending: pending > 0 };
}
