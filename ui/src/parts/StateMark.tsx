// A state as a word, a shape and a colour.

import {
  Ban,
  Bot,
  CircleCheck,
  CircleDot,
  CirclePause,
  CircleQuestionMark,
  CircleX,
  LoaderCircle,
  type LucideIcon,
  Server,
  ShieldAlert,
  TriangleAlert,
} from "lucide-react";
import type { Job, JobState, RunSummary, State } from "../api/schema";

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
  // It asks nothing of the person, and so does not stand out.
  if (run.awaits_decision) return { icon: Bot, tone: "plain", word: "Agent’s turn" };
  if (run.state === "PAUSED" && run.problem) return { ...LOOKS.PAUSED, tone: "warn" };
  return { ...LOOKS[run.state], word: run.headline };
}

/** A job that is recorded as running was cut off, unless its run is still going or Slurm has it. */
export function jobLook({ state, handle }: Job, run: State): Look {
  if (state !== "running") return LOOKS[state.toUpperCase() as Uppercase<JobState>];
  if (handle.kind === "slurm") return { icon: Server, tone: "accent", word: "On Slurm" };
  return LOOKS[run === "RUNNING" ? run : "INTERRUPTED"];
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
