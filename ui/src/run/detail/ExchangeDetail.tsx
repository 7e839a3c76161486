import { useQuery } from "@tanstack/react-query";
import { artifactsQuery, exchangesQuery, textQuery } from "../../api/queries";
import type { Answer, Artifact, Exchange, State } from "../../api/schema";
import { count, dollars } from "../../format";
import { Disclosure } from "../../parts/Disclosure";
import { Facts } from "../../parts/Facts";
import { Loaded } from "../../parts/Loaded";
import { ModelMark } from "../../parts/ModelMark";
import { ProblemNote } from "../../parts/ProblemNote";
import { useRun } from "../useRun";

/** How an exchange ended, in the Runtime's words and not the model's. */
export function outcome({ answer }: Exchange, run: State): string {
  if (!answer) return run === "RUNNING" ? "Waiting for the reply" : "Cut off";
  if (answer.kind === "invalid") return "The reply was no decision";
  if (answer.kind === "failed") return "No usable reply";
  const { decision } = answer;
  if (decision.action === "ask") return "Asked a question";
  if (decision.action === "finish") return "Finished";
  return `Called ${[...new Set(decision.calls.map((it) => it.capability))].join(", ")}`;
}

export function ExchangeDetail({ place }: { place: number }) {
  const { id, summary } = useRun();
  const artifacts = useQuery(artifactsQuery(id)).data;
  const text = (wanted?: string | null) => {
    const artifact = artifacts?.find((it) => it.id === wanted);
    return artifact && <Text of={artifact} />;
  };
  return (
    <Loaded query={useQuery(exchangesQuery(id))}>
      {(all) => {
        const exchange = all[place - 1];
        if (!exchange) return <p>This run has no such exchange.</p>;
        const { answer, usage, request, reply } = exchange;
        const cost = usage.cost_usd > 0 ? `, ${dollars(usage.cost_usd)}` : "";
        return (
          <>
            <h2>Exchange {place}</h2>
            <Facts
              of={[
                ["Outcome", outcome(exchange, summary.state)],
                ["Flaw", answer?.kind === "invalid" && answer.flaw],
                [answer ? "Charged" : "Reserved", count(usage.tokens, "token") + cost],
              ]}
            />
            <ProblemNote error={answer?.kind === "failed" && answer.problem} />
            {reply && (
              <div className="values">
                <h3 className="row">Reply {answer?.kind !== "failed" && <ModelMark />}</h3>
                {words(answer) && <blockquote>{words(answer)}</blockquote>}
                {answer?.kind === "valid" ? (
                  <Disclosure title="The whole reply">{text(reply)}</Disclosure>
                ) : (
                  text(reply)
                )}
              </div>
            )}
            <Disclosure title="What was sent">{text(request)}</Disclosure>
          </>
        );
      }}
    </Loaded>
  );
}

function words(answer?: Answer | null): string {
  if (answer?.kind !== "valid") return "";
  return answer.decision.action === "ask" ? answer.decision.question : answer.decision.reason;
}

function Text({ of }: { of: Artifact }) {
  return <Loaded query={useQuery(textQuery(useRun().id, of))}>{(it) => <pre>{it}</pre>}</Loaded>;
}
