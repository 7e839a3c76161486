// What a plan's steps add up to, and what they still lack.

import type { CapabilitySpec, Step } from "../../api/schema";
import { inputsOf } from "./shape";

export function jobsOf({ ask, sweep = {} }: Step): number {
  return ask != null ? 0 : Object.values(sweep).reduce((points, it) => points * it.length, 1);
}

/** What the person must still give the step, if anything. */
export function lack(step: Step, offers: CapabilitySpec[]): string | undefined {
  const { ask, capability, inputs = {}, sweep = {} } = step;
  if (ask != null) return ask.trim() ? undefined : "its question";
  if (!capability) return "a capability";
  if (jobsOf(step) === 0) return "the values to sweep";
  const given = [...Object.keys(inputs), ...Object.keys(sweep).map((it) => it.split(".")[0])];
  const { required } = inputsOf(offers.find((it) => it.name === capability));
  const absent = required.find((it) => !given.includes(it));
  return absent && `a value for \`${absent}\``;
}

/** Why the plan cannot be started yet, if it cannot. */
export function unfinished(steps: Step[], offers: CapabilitySpec[]): string | undefined {
  if (steps.length === 0) return "Add the plan’s first step.";
  const place = steps.findIndex((it) => lack(it, offers));
  const step = steps[place];
  return step && `Step ${place + 1} needs ${lack(step, offers)}.`;
}

/** The names of the artifacts that a step says it makes. */
export function made({ inputs = {} }: Step): string[] {
  return [inputs.name, inputs.outputs].flat().filter((it) => typeof it === "string");
}
