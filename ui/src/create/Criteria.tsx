// What counts as success.

import { Plus, X } from "lucide-react";
import type { Goal } from "../api/schema";
import { metricTitle } from "../format";
import { NumberField, type Option, SelectField } from "../parts/fields";
import type { Editing } from "./draft";

const METRICS = ["r2", "rmse", "mae", "chi2_per_row"];

export function Criteria({ study, change }: Editing) {
  const goals = study.acceptance ?? [];
  const unused = METRICS.filter((metric) => !goals.some((it) => it.metric === metric));
  const [next] = unused;
  const replace = (goal: Goal, ...by: Goal[]) =>
    change({ acceptance: goals.flatMap((it) => (it === goal ? by : it)) });
  return (
    <fieldset className="criteria">
      <legend>Success</legend>
      <p className="soft">
        {goals.length
          ? "All must hold on the sealed rows."
          : "By default, R² ≥ 0.5 on the sealed rows."}
      </p>
      {goals.map((goal, place) => {
        const bound = goal.metric === "r2" ? "at_least" : "at_most";
        return (
          // biome-ignore lint/suspicious/noArrayIndexKey: a row keeps its focus when its metric changes
          <div className="criterion" key={place}>
            <SelectField
              label="Metric"
              options={[goal.metric, ...unused].map((it): Option => [it, metricTitle(it)])}
              value={goal.metric}
              onChange={(metric = goal.metric) => replace(goal, { metric })}
            />
            <NumberField
              label={bound === "at_least" ? "At least" : "At most"}
              value={goal[bound]}
              onChange={(it) => replace(goal, { ...goal, [bound]: it })}
            />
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
              acceptance: [...goals, { metric: next, at_least: next === "r2" ? 0.9 : undefined }],
            })
          }
        >
          <Plus /> Add a criterion
        </button>
      )}
    </fieldset>
  );
}
