// Doing what the menu asks, and keeping the list of runs current without polling.

import { useRouter } from "@tanstack/react-router";
import { useEffect } from "react";
import { refresh } from "../api/queries";
import { shell } from "../host";

/** Call once, inside the router. In a browser it does nothing. */
export function useShell(): void {
  const router = useRouter();
  useEffect(
    () =>
      shell?.listen((signal) => {
        if (signal.kind === "runs_changed") refresh("runs");
        if (signal.kind === "go") router.navigate({ to: signal.to });
        if (signal.kind === "step") router.history.go(signal.by);
        if (signal.kind === "search") {
          document.querySelector<HTMLElement>("nav input[type=search]")?.focus();
        }
      }),
    [router],
  );
}
