// The actions that ask or tell something first.

import { useMutation, useQuery } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { ShieldCheck } from "lucide-react";
import { useState } from "react";
import { answer, api } from "../../api/client";
import { refreshRun } from "../../api/queries";
import type { Limits } from "../../api/schema";
import { count, size } from "../../format";
import { Confirm, Notice } from "../../parts/Confirm";
import { Facts } from "../../parts/Facts";
import { DigestField } from "../../parts/fields";
import { LimitFields } from "../../parts/LimitFields";
import { Loading } from "../../parts/Loaded";
import { ProblemNote } from "../../parts/ProblemNote";
import { StateMark } from "../../parts/StateMark";
import { useIntervention, useRun } from "../useRun";

interface Props {
  onClose: () => void;
}

export function CancelDialog({ onClose }: Props) {
  const intervene = useIntervention();
  return (
    <Confirm
      danger
      title="Cancel this run?"
      verb="Cancel the run"
      refusal="Keep the run"
      request={intervene}
      onConfirm={() => intervene.mutate({ kind: "cancel" }, { onSuccess: onClose })}
      onClose={onClose}
    >
      <p>
        It ends for good and cannot be resumed. Its record is kept, with a report of what it had.
      </p>
    </Confirm>
  );
}

export function ExtendDialog({ onClose }: Props) {
  const intervene = useIntervention();
  const { budget } = useRun().summary;
  const [by, setBy] = useState<Limits>({});
  const given = Object.fromEntries(Object.entries(by).filter(([, it]) => it));
  const labels = {
    steps: "More steps",
    seconds: "More seconds",
    evaluations: "More evaluations",
    tokens: Boolean(budget.tokens) && "More tokens",
    cost_usd: budget.cost_usd?.limit != null && "More US$",
  };
  return (
    <Confirm
      title="Extend the budget"
      verb="Extend"
      request={intervene}
      onConfirm={() => intervene.mutate({ kind: "extend", by: given }, { onSuccess: onClose })}
      onClose={onClose}
    >
      <p>The contract stays as it is. The extension joins the record.</p>
      <div className="fields">
        <LimitFields labels={labels} placeholder={() => "0"} value={by} onChange={setBy} />
      </div>
    </Confirm>
  );
}

export function ReproduceDialog({ onClose }: Props) {
  const { id, summary } = useRun();
  const navigate = useNavigate();
  const reproduce = useMutation({
    mutationFn: () => answer(api.POST("/api/v1/runs/{id}/reproduce", { params: { path: { id } } })),
    onSuccess: ({ run_id }) => navigate({ to: "/runs/$runId", params: { runId: run_id } }),
  });
  return (
    <Confirm
      title="Reproduce this run?"
      verb="Reproduce"
      request={reproduce}
      onConfirm={reproduce.mutate}
      onClose={onClose}
    >
      <p>
        A new run repeats its {count(summary.budget.steps.used, "step")} on the same data and
        providers, with no model, and says of each artifact and metric whether it came out the same.
        This run stays as it is.
      </p>
    </Confirm>
  );
}

export function VerifyDialog({ onClose }: Props) {
  const { id } = useRun();
  const [digest, setDigest] = useState<string>();
  const params = { path: { id }, query: { digest } };
  const verify = () => answer(api.POST("/api/v1/runs/{id}/verify", { params }));
  const { data, error, isFetching } = useQuery({
    queryKey: ["verification", id, digest],
    queryFn: () => verify().finally(() => refreshRun(id)),
    gcTime: 0,
    refetchOnWindowFocus: false,
  });
  return (
    <Notice title="Verify the record" onClose={onClose}>
      {isFetching ? <Loading /> : <ProblemNote error={error} />}
      {data && !isFetching && !error && (
        <div className="stack" role="status">
          <StateMark look={{ icon: ShieldCheck, tone: "good", word: "The record is whole" }} />
          <Facts
            of={[
              [
                "Checked",
                `${count(data.events, "event")} and ${count(data.artifacts, "artifact")}`,
              ],
              [
                "Unfinished write",
                data.torn_bytes > 0 && `${size(data.torn_bytes)}, to be set aside`,
              ],
              ["Log digest", <code key="digest">{data.log_digest}</code>],
            ]}
          />
          <p className="soft">
            {digest
              ? "The log passes through your digest: nothing up to there has changed."
              : "Keep or publish the digest to show later that nothing was changed."}
          </p>
        </div>
      )}
      <DigestField value={digest} onChange={setDigest} />
    </Notice>
  );
}
