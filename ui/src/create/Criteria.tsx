// What counts as success.

import { useQuery } from "@tanstack/react-query";
import { Plus, X } from "lucide-react";
import { capabilitiesQuery } from "../api/queries";
import type { Criterion, Goal, Preview } from "../api/schema";
import { metric, metricTitle } from "../format";
import { NumberField, type Option, SelectField } from "../parts/fields";
import { type Editing, NO_TARGET } from "./draft";

const SCORES = ["r2", "balanced_accuracy", "accuracy"];
const ERRORS = ["rmse", "mae", "chi2_per_row"];
const OF_CLASSES = ["balanced_accuracy", "accuracy"];

const BOUNDS = { at_least: "At least", at_most: "At most" };

export function Criteria({ study, change, preview }: Editing & { preview?: Preview }) {
  const offers = useQuery(capabilitiesQuery).data ?? [];
  const goals = study.acceptance ?? [];
  const isSealed = Boolean(preview?.table) && study.target !== NO_TARGET;
  const leased = preview?.contract?.capabilities.map((it) => it.name) ?? study.capabilities;
  const reported = offers.flatMap((it) => (leased?.includes(it.name) && it.metric_outputs) || []);
  const table = preview?.contract?.table;
  const hasText = preview?.table?.columns.some(
    (it) => it.name === study.target && it.kind === "text",
  );
  const ofNumbers = ["r2", ...ERRORS, ...(table?.classes ? OF_CLASSES : [])];
  const ofTable = table?.classify || hasText ? OF_CLASSES : ofNumbers;
  const metrics = isSealed ? ofTable : [...new Set(reported)];
  const unused = metrics.filter((metric) => !goals.some((it) => it.metric === metric));
  const [next] = unused;
  const replace = (goal: Goal, ...by: Goal[]) =>
    change({ acceptance: goals.flatMap((it) => (it === goal ? by : it)) });
  return (
    <fieldset className="criteria">
      <legend>Success</legend>
      <p className="soft">{rule(goals.length > 0, isSealed, preview?.contract?.acceptance[0])}</p>
      {goals.map((goal, place) => {
        return (
          // biome-ignore lint/suspicious/noArrayIndexKey: a row keeps its focus when its metric changes
          <div className="criterion" key={place}>
            <SelectField
              label="Metric"
              options={[goal.metric, ...unused].map((it): Option => [it, metricTitle(it)])}
              value={goal.metric}
              onChange={(metric = goal.metric) => replace(goal, { metric })}
            />
            {boundsOf(goal).map((bound) => (
              <NumberField
                key={bound}
                label={BOUNDS[bound]}
                value={goal[bound]}
                onChange={(it) => replace(goal, { ...goal, [bound]: it })}
              />
            ))}
            <button
              type="button"
              className="quiet icon"
              aria-label={`Remove the criterion on ${metricTitle(goal.metric)}`}
              onClick={() => replace(goal)}
            >
              <X />
            </button>
          </div>
        );
      })}
      {next && (
        <button
          type="button"
          onClick={() =>
            change({
              acceptance: [
                ...goals,
                { metric: next, at_least: SCORES.includes(next) ? 0.9 : undefined },
              ],
            })
          }
        >
          <Plus /> Add a criterion
        </button>
      )}
    </fieldset>
  );
}

function rule(hasGoals: boolean, isSealed: boolean, usual?: Criterion): string {
  if (hasGoals) return isSealed ? "All must hold on the sealed rows." : "All must hold.";
  if (!isSealed)
    return usual
      ? "The contract says what counts."
      : "With no criterion, the result is not scored.";
  return `By default, ${metricTitle(usual?.metric ?? "r2")} ≥ ${metric(usual?.at_least ?? 0.5)} on the sealed rows.`;
}

/** The bounds that make sense for the metric, and any that a model has proposed besides. */
function boundsOf(goal: Goal) {
  const usual = SCORES.includes(goal.metric) ? "at_least" : "at_most";
  return (["at_least", "at_most"] as const).filter(
    (it) => it === usual || goal[it] != null || ![...SCORES, ...ERRORS].includes(goal.metric),
  );
}
