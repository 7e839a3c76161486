// The run that a page is about: its overview, kept live, and the ways to act on it.

import { useMutation, useQuery } from "@tanstack/react-query";
import { createContext, use, useEffect } from "react";
import { answer, api } from "../api/client";
import { contractQuery, overviewQuery, queryClient, refresh, refreshRun } from "../api/queries";
import type { Intervention, Overview } from "../api/schema";
import { hasEnded } from "../api/states";
import { coalesced, follow } from "../api/stream";

const REFRESH_PAUSE_MS = 200;

export const RunContext = createContext<Overview | undefined>(undefined);

export function useRun(): Overview & { id: string; hasModel: boolean } {
  const overview = use(RunContext);
  if (!overview) throw new Error("A run's tab is shown outside its page.");
  const { run_id, budget } = overview.summary;
  return { ...overview, id: run_id, hasModel: Boolean(budget.tokens) };
}

/** Whether reasons and questions are a model's words: the run's own, or an outside agent's. */
export function useHasAuthor(): boolean {
  const { id, hasModel, summary } = useRun();
  // A plan's contract can be megabytes long, so it is read only where it may matter.
  const enabled = Boolean(summary.by_agent || summary.awaits_decision);
  const contract = useQuery({ ...contractQuery(id), enabled }).data;
  return hasModel || contract?.reasoner.provider === "external";
}

export function useLiveOverview(id: string) {
  const query = useQuery(overviewQuery(id));
  const state = query.data?.summary.state;
  const isLive = state !== undefined && !hasEnded(state);
  useEffect(() => {
    if (!isLive) return;
    const stop = new AbortController();
    const { signal } = stop;
    const open = (after: number) =>
      answer(
        api.GET("/api/v1/runs/{id}/events", {
          params: { path: { id }, query: { after } },
          headers: { Accept: "text/event-stream" },
          parseAs: "stream",
          signal,
        }),
      );
    const after = queryClient.getQueryData(overviewQuery(id).queryKey)?.summary.seq ?? 0;
    follow({ open, after, signal, onChange: coalesced(() => refreshRun(id), REFRESH_PAUSE_MS) });
    return () => {
      stop.abort();
      // The overview may have seen the end before the other read models did.
      refreshRun(id);
      // A run may install a plugin, or publish one.
      refresh("capabilities");
    };
  }, [id, isLive]);
  return query;
}

export function useIntervention() {
  const { id } = useRun();
  const params = { path: { id } };
  return useMutation({
    mutationFn: (body: Intervention | "resume") =>
      body === "resume"
        ? answer(api.POST("/api/v1/runs/{id}/resume", { params }))
        : answer(api.POST("/api/v1/runs/{id}/interventions", { params, body })),
    onSettled: () => refreshRun(id),
  });
}
