// The draft outlives its page, so that a look at a run loses nothing that was typed.

import { useSyncExternalStore } from "react";
import { BLANK, type Draft } from "./draft";

let draft = BLANK;
const listeners = new Set<() => void>();

export function updateDraft(update: (draft: Draft) => Draft): void {
  draft = update(draft);
  for (const listener of listeners) listener();
}

export function useDraft(): Draft {
  return useSyncExternalStore(subscribe, () => draft);
}

function subscribe(listener: () => void) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}
