import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { coalesced, follow } from "./stream";

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

test("a dropped stream goes on after its last whole event", async () => {
  const stop = new AbortController();
  const cut = 'id: 4\ndata: {}\n\nevent: status\ndata: {}\n\nid: 5\ndata: {"se';
  const open = vi
    .fn()
    .mockResolvedValueOnce(new Response(cut).body)
    .mockRejectedValueOnce(new Error("refused"))
    .mockImplementation(async () => stop.abort());
  const onChange = vi.fn();
  follow({ open, after: 3, onChange, signal: stop.signal });
  await vi.runAllTimersAsync();
  expect(open.mock.calls).toEqual([[3], [4], [4]]);
  expect(onChange).toHaveBeenCalledTimes(3);
});

test("a burst of changes causes one refresh at once and one after it", async () => {
  const work = vi.fn(async () => {});
  const request = coalesced(work, 100);
  for (let n = 0; n < 1000; n++) request();
  expect(work).toHaveBeenCalledTimes(1);
  await vi.runAllTimersAsync();
  expect(work).toHaveBeenCalledTimes(2);
});
