import { useMutation } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { answer, api } from "../api/client";
import type { Study } from "../api/schema";

/** Starts the study that `prepare` gives, and goes to its Control Room. */
export function useStart<T>(prepare: (from: T) => Study | Promise<Study>, onStarted?: () => void) {
  const navigate = useNavigate();
  return useMutation({
    mutationFn: async (from: T) => answer(api.POST("/api/v1/runs", { body: await prepare(from) })),
    async onSuccess({ run_id }) {
      await navigate({ to: "/runs/$runId", params: { runId: run_id } });
      onStarted?.();
    },
  });
}
