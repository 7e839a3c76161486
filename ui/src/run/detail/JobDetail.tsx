import { useQuery } from "@tanstack/react-query";
import { jobsQuery, logQuery } from "../../api/queries";
import type { Job } from "../../api/schema";
import { duration, metric } from "../../format";
import { RawJson } from "../../parts/Disclosure";
import { Facts } from "../../parts/Facts";
import { Loaded } from "../../parts/Loaded";
import { ProblemNote } from "../../parts/ProblemNote";
import { jobLook, StateMark } from "../../parts/StateMark";
import { useRun } from "../useRun";
import { ArtifactLinks } from "./item";
import { Values } from "./Values";

export function JobDetail({ place }: { place: number }) {
  const { id, summary } = useRun();
  return (
    <Loaded query={useQuery(jobsQuery(id, place - 1, 1))}>
      {([job]) => {
        if (!job) return <p>This run has no such job.</p>;
        const lease = summary.capabilities.find((it) => it.name === job.capability);
        const given = Object.values(job.artifact_inputs);
        return (
          <>
            <h2>{job.capability}</h2>
            <ProblemNote error={job.problem} />
            <Facts
              of={[
                ["State", <StateMark key="state" look={jobLook(job, summary.state)} />],
                ["Provider", lease && `${lease.provider} ${lease.version}`],
                [
                  "Slurm",
                  job.handle.kind === "slurm" && `Task ${job.handle.task} of ${job.handle.name}`,
                ],
                ["Started", `${duration(job.started)} into the run`],
                ["Took", job.seconds != null && duration(job.seconds)],
                ["Read", given.length > 0 && <ArtifactLinks key="read" ids={given} />],
                [
                  "Made",
                  job.artifacts.length > 0 && <ArtifactLinks key="made" ids={job.artifacts} />,
                ],
              ]}
            />
            <Values title="Inputs" of={job.inputs} />
            <Values title="Metrics" of={job.metrics} print={(it) => metric(Number(it))} />
            <Values title="Outputs" of={job.outputs} />
            <Log job={job} isPrivate={lease?.access_role === "trusted_evaluator"} />
            <RawJson of={job} />
          </>
        );
      }}
    </Loaded>
  );
}

function Log({ job, isPrivate }: { job: Job; isPrivate: boolean }) {
  const { id, summary } = useRun();
  // Printing makes no event, so nothing else would renew it.
  const isLive = job.state === "running" && summary.state === "RUNNING";
  const log = useQuery({ ...logQuery(id, job.id), refetchInterval: isLive && 1000 });
  const silence = job.state === "running" ? "Nothing yet." : "It printed nothing.";
  const nothing = isPrivate ? "An evaluator’s log is private." : silence;
  return (
    <div className="values">
      <h3>Log</h3>
      <Loaded query={log}>
        {({ text }) => (text ? <pre>{text}</pre> : <p className="soft">{nothing}</p>)}
      </Loaded>
    </div>
  );
}
