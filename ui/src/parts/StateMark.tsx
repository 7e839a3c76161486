// A state as a word, a shape and a colour.

import {
  Ban,
  CircleCheck,
  CircleDot,
  CirclePause,
  CircleQuestionMark,
  CircleX,
  LoaderCircle,
  type LucideIcon,
  ShieldAlert,
  TriangleAlert,
} from "lucide-react";
import type { JobState, RunSummary, State } from "../api/schema";

export interface Look {
  icon: LucideIcon;
  tone: "good" | "bad" | "warn" | "accent" | "plain";
  word: string;
}

const LOOKS: Record<State, Look> = {
  RUNNING: { icon: LoaderCircle, tone: "accent", word: "Running" },
  WAITING: { icon: CircleQuestionMark, tone: "warn", word: "Waiting" },
  PAUSED: { icon: CirclePause, tone: "plain", word: "Paused" },
  INTERRUPTED: { icon: TriangleAlert, tone: "warn", word: "Interrupted" },
  SUCCEEDED: { icon: CircleCheck, tone: "good", word: "Succeeded" },
  FAILED: { icon: CircleX, tone: "bad", word: "Failed" },
  CANCELLED: { icon: Ban, tone: "plain", word: "Cancelled" },
  DAMAGED: { icon: ShieldAlert, tone: "bad", word: "Damaged" },
};

export function runLook(run: RunSummary): Look {
  // Finishing is not acceptance, and must not look like it.
  if (run.state === "SUCCEEDED" && !run.scored) {
    return { icon: CircleDot, tone: "plain", word: "Finished" };
  }
  return { ...LOOKS[run.state], word: run.headline };
}

/** A job that is recorded as running was cut off, unless its run is still going. */
export function jobLook(job: JobState, run: State): Look {
  const isCutOff = job === "running" && run !== "RUNNING";
  return LOOKS[isCutOff ? "INTERRUPTED" : (job.toUpperCase() as Uppercase<JobState>)];
}

export function StateIcon({ look: { icon: Icon } }: { look: Look }) {
  return <Icon className={Icon === LoaderCircle ? "spin" : undefined} />;
}

export function StateMark({ look }: { look: Look }) {
  return (
    <span className="state" data-tone={look.tone}>
      <StateIcon look={look} />
      {look.word}
    </span>
  );
}
