// Following a run's events. EventSource cannot send the token, so the stream comes by fetch.

import { createParser } from "eventsource-parser";

const RETRY_MS = 1000;

export interface Following {
  open: (after: number) => Promise<ReadableStream<Uint8Array> | null | undefined>;
  after: number;
  /** Called for every event, when the state or the progress changes, and when the stream drops. */
  onChange: () => void;
  signal: AbortSignal;
}

/** Goes on until it is aborted. A dropped stream is opened again where it stopped. */
export async function follow({ open, after, onChange, signal }: Following): Promise<void> {
  let seq = after;
  while (!signal.aborted) {
    const parser = createParser({
      onEvent({ id }) {
        if (id) seq = Number(id);
        onChange();
      },
    });
    const decoder = new TextDecoder();
    try {
      const reader = (await open(seq))?.getReader();
      for (let chunk = await reader?.read(); chunk?.value; chunk = await reader?.read()) {
        parser.feed(decoder.decode(chunk.value, { stream: true }));
      }
    } catch {
      // Reading the run again tells whether the API is gone, or only this connection.
      if (!signal.aborted) onChange();
    }
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

/** Turns a burst of calls into one run of `work` now, and one more for those that came meanwhile. */
export function coalesced(work: () => Promise<void>, pauseMs: number): () => void {
  let busy = false;
  let wanted = false;
  return async () => {
    wanted = true;
    if (busy) return;
    busy = true;
    while (wanted) {
      wanted = false;
      await work();
      await new Promise((resolve) => setTimeout(resolve, pauseMs));
    }
    busy = false;
  };
}
