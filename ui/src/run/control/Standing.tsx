// The verdict, or what is going on, and what comes next.

import { Progress } from "@base-ui/react/progress";
import { Link } from "@tanstack/react-router";
import { plainHint, plainMessage } from "../../api/problem";
import type { Job, Overview } from "../../api/schema";
import { count, sentence } from "../../format";
import { ModelMark } from "../../parts/ModelMark";
import { isAboutModel, ModelsLink } from "../../parts/ModelsLink";
import { Logs } from "../../parts/ProblemNote";
import { Prose } from "../../parts/Prose";
import { runLook, StateIcon } from "../../parts/StateMark";
import { CopyButton } from "../CopyButton";
import { useHasAuthor, useRun } from "../useRun";

export function Standing() {
  const run = useRun();
  const { summary, activity } = run;
  const look = runLook(summary);
  const { problem } = summary;
  const words = reasonersWords(run);
  const quote = useHasAuthor() && words;
  const isSpent = summary.reason === "budget_exhausted";
  const cause = problem ? [plainMessage(problem), !isSpent && plainHint(problem)] : [];
  const [lead, ...rest] = [!quote && words, ...cause, ...account(run)].filter(
    (line): line is string => Boolean(line),
  );
  return (
    <section className="verdict" data-tone={look.tone} aria-label="Standing">
      <StateIcon look={look} />
      <div>
        <h2>{summary.awaits_decision ? "Waiting for an agent" : summary.headline}</h2>
        {quote && (
          <div className="quote">
            <ModelMark />
            <blockquote>{quote}</blockquote>
          </div>
        )}
        {lead && (
          <p>
            <Prose text={lead} />
          </p>
        )}
        {rest.map((line) => (
          <p className="soft" key={line}>
            <Prose text={line} />
          </p>
        ))}
        {problem && <Logs of={problem} />}
        {isAboutModel(problem) && (
          <p>
            <ModelsLink />
          </p>
        )}
        {summary.state === "DAMAGED" && (
          <p>
            <Link to="/settings/storage">Open Settings → Storage</Link>
          </p>
        )}
        {(summary.state === "FAILED" || summary.state === "CANCELLED") && <CopyButton />}
        {summary.state === "RUNNING" && activity && (
          <Progress.Root value={activity.fraction ?? null} max={1} className="progress">
            <Progress.Track className="track">
              <Progress.Indicator className="fill" />
            </Progress.Track>
            <Progress.Label className="soft">{activity.message || "Progress"}</Progress.Label>
          </Progress.Root>
        )}
      </div>
    </section>
  );
}

function reasonersWords({ summary, decisions }: Overview) {
  if (summary.state === "WAITING") return !summary.awaits_decision && summary.question;
  return summary.state === "RUNNING" && decisions.at(-1)?.reason;
}

/** The state in sentences, the most important first. */
function account({ summary, unfinished, decisions, finding, law, activity }: Overview) {
  const working = unfinished.length > 0 && listed(unfinished);
  const detail = summary.result.finding === "approximation" && law?.structure;
  const found = finding && sentence(detail ? `${finding} (${detail})` : finding);
  const kept = `${count(summary.jobs.succeeded, "finished job")} will not run again.`;
  const keeps = summary.jobs.succeeded > 0 ? ` ${kept}` : "";
  const sent = unfinished.filter((it) => it.handle.kind === "slurm").length;
  const remote = sent > 0 && `Slurm goes on with ${count(sent, "job")} meanwhile.`;
  switch (summary.state) {
    case "RUNNING":
      if (decisions.length > 0) return [working && `Now: ${working}.`];
      return [
        activity && !activity.job ? "Getting its plugins ready." : "Choosing the first step.",
      ];
    case "WAITING":
      if (!summary.awaits_decision) return ["The run goes on once you answer."];
      return [
        "An outside agent makes this run’s decisions, and has the next move.",
        "Nothing is running meanwhile. The agent reads your notes, and Cancel ends the run.",
      ];
    case "PAUSED":
      if (remote)
        return [remote, `Resume collects the results, and submits nothing twice.${keeps}`];
      if (summary.problem) return [`Once that is put right, Resume goes on from here.${keeps}`];
      return [
        "Nothing is running, and the budget’s clock has stopped.",
        `Resume starts any unfinished job again.${keeps}`,
      ];
    case "INTERRUPTED":
      if (remote) {
        return [
          `The run was cut off. Nothing recorded is lost. ${remote}`,
          `Recover checks the record, collects the results, and submits nothing twice.${keeps}`,
        ];
      }
      return [
        `The run was cut off ${working ? `during ${working}` : "between two steps"}. Nothing recorded is lost.`,
        `Recover checks the record, starts unfinished work again, and goes on with the same contract and the remaining budget.${keeps}`,
      ];
    case "SUCCEEDED":
      if (summary.result.applied) {
        const { rows, outside_domain } = summary.result.applied;
        const all = outside_domain === 0 ? ", all within its validity domain" : "";
        return [`The predictor was applied to ${count(rows, "row")}${all}.`];
      }
      if (!summary.scored) {
        return [
          "Every step finished. The contract set no criterion, so nothing was accepted or rejected.",
          !law && summary.table_sha256 && "The Jobs tab has what each step gave.",
        ];
      }
      return [
        found ?? "Every criterion is met.",
        summary.provisional &&
          "The sealed rows are too few, or lack a class, so this is partly luck. More rows would settle it.",
      ];
    case "FAILED":
      return [
        found,
        summary.reason === "not_accepted" &&
          "No result met the criteria. More rows, other features or your own formula may do better.",
        summary.reason === "budget_exhausted" && "A copy can have more, under Advanced setup.",
      ];
    case "CANCELLED":
      return ["The run was stopped before it had finished. The report tells what it had."];
    case "DAMAGED":
      return ["No result is shown from a record that fails its checks."];
  }
}

function listed(jobs: Job[]): string {
  const names = [...new Set(jobs.map((it) => it.capability))];
  const each = names.map((name) => {
    const alike = jobs.filter((it) => it.capability === name);
    return `\`${name}\` (${alike.length > 1 ? count(alike.length, "job") : alike[0]?.id})`;
  });
  return each.join(", ");
}
