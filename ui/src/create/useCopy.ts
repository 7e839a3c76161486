import { useMutation } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { answer, api } from "../api/client";
import { contractQuery, queryClient } from "../api/queries";
import { draftOf } from "./draft";
import { updateDraft } from "./useDraft";

/** Opens New study on a run's study, with its files attached. */
export function useCopy(id: string) {
  const navigate = useNavigate();
  return useMutation({
    async mutationFn() {
      const [study, contract] = await Promise.all([
        answer(api.GET("/api/v1/runs/{id}/study", { params: { path: { id } } })),
        queryClient.fetchQuery(contractQuery(id)),
      ]);
      updateDraft(() => draftOf(study, contract.inputs));
      await navigate({ to: "/" });
    },
  });
}
