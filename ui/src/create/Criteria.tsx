// What counts as success.

import { useQuery } from "@tanstack/react-query";
import { Plus, X } from "lucide-react";
import { capabilitiesQuery } from "../api/queries";
import type { Criterion, Goal, Preview, ProviderInfo, Study } from "../api/schema";
import { metric, metricTitle } from "../format";
import { NumberField, type Option, SelectField } from "../parts/fields";
import { IconButton } from "../parts/IconButton";
import { type Editing, isPlan, NO_TARGET } from "./draft";

const SCORES = ["r2", "balanced_accuracy", "accuracy"];
const ERRORS = ["rmse", "mae", "chi2_per_row"];
const OF_CLASSES = ["balanced_accuracy", "accuracy"];

const BOUNDS = { at_least: "At least", at_most: "At most" };

export function Criteria({ study, change, preview }: Editing & { preview?: Preview }) {
  const offers = useQuery(capabilitiesQuery).data ?? [];
  const goals = study.acceptance ?? [];
  const isSealed = Boolean(preview?.table) && study.target !== NO_TARGET;
  const planned = new Set(study.reasoner?.steps?.map((it) => it.capability));
  const leased = [
    ...(preview?.contract?.capabilities.map((it) => it.name) ?? planned),
    ...(study.capabilities ?? []),
  ];
  // With sealed rows only an evaluator's word counts. The built-in one's metrics are listed below.
  const counts = ({ access_role, provider }: ProviderInfo) =>
    !isSealed || (access_role === "trusted_evaluator" && provider !== "core.evaluation");
  const judges = offers.filter((it) => leased.includes(it.name) && counts(it));
  const table = preview?.contract?.table;
  const hasText = preview?.table?.columns.some(
    (it) => it.name === study.target && it.kind === "text",
  );
  const ofNumbers = ["r2", ...ERRORS, ...(table?.classes ? OF_CLASSES : [])];
  const ofTable = table?.classify || hasText ? OF_CLASSES : ofNumbers;
  const reported = judges.flatMap((it) => it.metric_outputs);
  const metrics = [...new Set([...(isSealed ? ofTable : []), ...reported])];
  const unused = metrics.filter((metric) => !goals.some((it) => it.metric === metric));
  const [next] = unused;
  const reporters = ({ metric }: Goal) => [
    ...new Set(judges.filter((it) => it.metric_outputs.includes(metric)).map((it) => it.name)),
  ];
  const replace = (goal: Goal, ...by: Goal[]) =>
    change({ acceptance: goals.flatMap((it) => (it === goal ? by : it)) });
  return (
    <fieldset className="criteria">
      <legend>Success</legend>
      <p className="soft">{rule(study, isSealed, preview?.contract?.acceptance[0])}</p>
      {goals.map((goal, place) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a row keeps its focus when its metric changes
        <div className="removable" key={place}>
          <div className="fields">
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
            {(goal.capability || reporters(goal).length > 1) && (
              <SelectField
                label="As measured by"
                placeholder="Choose one"
                options={reporters(goal).map((it): Option => [it, it])}
                value={goal.capability}
                onChange={(capability) => replace(goal, { ...goal, capability })}
              />
            )}
          </div>
          <IconButton
            icon={X}
            label={`Remove the criterion on ${metricTitle(goal.metric)}`}
            onClick={() => replace(goal)}
          />
        </div>
      ))}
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

function rule(study: Study, isSealed: boolean, usual?: Criterion): string {
  if (study.acceptance?.length)
    return isSealed ? "All must hold on the sealed rows." : "All must hold.";
  if (!usual && (!isSealed || isPlan(study))) return "With no criterion, the result is not scored.";
  if (!isSealed) return "The contract says what counts.";
  return `By default, ${metricTitle(usual?.metric ?? "r2")} ≥ ${metric(usual?.at_least ?? 0.5)} on the sealed rows.`;
}

/** The bounds that make sense for the metric, and any that a model has proposed besides. */
function boundsOf(goal: Goal) {
  const usual = SCORES.includes(goal.metric) ? "at_least" : "at_most";
  return (["at_least", "at_most"] as const).filter(
    (it) => it === usual || goal[it] != null || ![...SCORES, ...ERRORS].includes(goal.metric),
  );
}
