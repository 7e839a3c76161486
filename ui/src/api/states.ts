// What a run's state says about its future.

import type { RunSummary, State } from "./schema";

const AGENT_PATIENCE_MS = 10 * 60_000;

export function hasEnded(state: State): boolean {
  return ["SUCCEEDED", "FAILED", "CANCELLED", "DAMAGED"].includes(state);
}

/** Whether a run may change by itself. An agent's does between its moves, until the agent is gone. */
export function isMoving({ state, by_agent, updated_at }: RunSummary): boolean {
  const isRecent = () => Date.now() - Date.parse(updated_at) < AGENT_PATIENCE_MS;
  return state === "RUNNING" || (Boolean(by_agent) && state === "WAITING" && isRecent());
}
