// What a plan's steps add up to, and what they still lack.

import type { CapabilitySpec, Step } from "../../api/schema";
import { isMap } from "../../json";
import { inputsOf, type Shape } from "./shape";

export function jobsOf({ ask, sweep = {} }: Step): number {
  return ask != null ? 0 : Object.values(sweep).reduce((points, it) => points * it.length, 1);
}

/** What the person must still give the step, if anything. */
export function lack(step: Step, offers: CapabilitySpec[]): string | undefined {
  const { ask, capability, inputs = {}, sweep = {} } = step;
  if (ask != null) return ask.trim() ? undefined : "its question";
  if (!capability) return "a capability";
  if (jobsOf(step) === 0) return "the values to sweep";
  const group = inputsOf(offers.find((it) => it.name === capability));
  const isSwept = (path: string) =>
    Object.keys(sweep).some((it) => `${it}.`.startsWith(`${path}.`));
  const path = absent({ kind: "group", ...group }, inputs).find((it) => !isSwept(it));
  return path && `a value for \`${path}\``;
}

/** The paths of the required values that are not given. */
function absent(shape: Shape | undefined, value: unknown): string[] {
  const within = (name: string | number, part: Shape | undefined, it: unknown) =>
    absent(part, it).map((path) => `${name}.${path}`);
  if (shape?.kind === "list" && Array.isArray(value)) {
    return value.flatMap((it, place) => within(place, shape.of, it));
  }
  if (shape?.kind !== "group" || !isMap(value)) return [];
  const deeper = Object.entries(value).flatMap(([name, it]) =>
    within(name, shape.fields.get(name), it),
  );
  return [...shape.required.filter((it) => value[it] === undefined), ...deeper];
}

/** Steps that are known to lack nothing. An edit makes a new one, and only that is looked at. */
const whole = new WeakSet<Step>();

/** Why the plan cannot be started yet, if it cannot. */
export function unfinished(steps: Step[], offers: CapabilitySpec[]): string | undefined {
  if (steps.length === 0) return "Add the plan’s first step.";
  for (const [place, step] of steps.entries()) {
    if (whole.has(step)) continue;
    const lacking = lack(step, offers);
    if (lacking) return `Step ${place + 1} needs ${lacking}.`;
    if (offers.length > 0) whole.add(step);
  }
}

/** The names of the artifacts that a step says it makes. */
export function made({ inputs = {} }: Step): string[] {
  return [inputs.name, inputs.outputs].flat().filter((it) => typeof it === "string");
}
