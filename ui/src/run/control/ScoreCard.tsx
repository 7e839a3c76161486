// Each criterion against its threshold.

import { CircleCheck, CircleDashed, CircleX } from "lucide-react";
import type { Check } from "../../api/schema";
import { count, metric, metricTitle } from "../../format";
import { Facts } from "../../parts/Facts";
import { type Look, StateMark } from "../../parts/StateMark";
import { useRun } from "../useRun";
import { Gauge, type Reading } from "./Gauge";

const MOST_METRICS = 20;

export function ScoreCard() {
  const { score, summary, decisions } = useRun();
  const { checks, metrics } = score;
  const { sealed_rows, rmse, baseline_rmse, accuracy } = metrics;
  const { looks, applied } = summary.result;
  if (applied) return null;
  if (checks.length === 0) {
    const reported = Object.entries(metrics).slice(0, MOST_METRICS);
    // One point of a sweep says little, and the sweep's table has them all.
    if (reported.length === 0 || decisions.at(-1)?.swept.length) return null;
    return (
      <section className="card">
        <h2>Metrics, as the last job reported them</h2>
        <Facts of={reported.map(([name, value]) => [name, metric(value)])} />
      </section>
    );
  }
  const against = baseline_rmse === undefined ? "" : ` (baseline ${metric(baseline_rmse)})`;
  return (
    <section className="card">
      <h2>{summary.table_sha256 ? "Score on sealed rows" : "Criteria"}</h2>
      {checks.map((check) => (
        <Criterion key={`${check.metric} ${demand(check)}`} check={check} metrics={metrics} />
      ))}
      {sealed_rows !== undefined && (
        <Facts
          of={[
            ["RMS error", rmse !== undefined && metric(rmse) + against],
            ["Accuracy", accuracy !== undefined && metric(accuracy)],
            [
              "Sealed",
              count(sealed_rows, "row") + (looks ? `, ${count(looks, "look")} so far` : ""),
            ],
          ]}
        />
      )}
    </section>
  );
}

function Criterion({ check, metrics }: { check: Check; metrics: Record<string, number> }) {
  const { metric: name, value, at_least, at_most } = check;
  const [low, high] = [metrics[`${name}_low`], metrics[`${name}_high`]];
  const reading: Reading | undefined =
    value == null
      ? undefined
      : {
          value,
          interval: low !== undefined && high !== undefined ? [low, high] : undefined,
          baseline: metrics[`baseline_${name}`],
        };
  return (
    <div className="check" data-tone={look(check).tone}>
      <div className="row">
        <span className="reading">
          {metricTitle(name)} {value != null && <strong>{metric(value, at_least, at_most)}</strong>}
        </span>
        <span className="end">
          <StateMark look={look(check)} />
        </span>
      </div>
      {reading && <Gauge check={check} {...reading} />}
      <ul className="legend">
        <li className={reading && "is-bound"}>Needs {demand(check)}</li>
        {reading?.interval && (
          <li className="is-interval">
            95% interval {reading.interval.map((it) => metric(it)).join(" to ")}
          </li>
        )}
        {reading?.baseline !== undefined && (
          <li className="is-baseline">Baseline {metric(reading.baseline)}</li>
        )}
      </ul>
    </div>
  );
}

function look({ value, met }: Check): Look {
  if (value == null) return { icon: CircleDashed, tone: "plain", word: "Not measured" };
  return met
    ? { icon: CircleCheck, tone: "good", word: "Met" }
    : { icon: CircleX, tone: "bad", word: "Not met" };
}

function demand({ at_least, at_most }: Check): string {
  const bounds = [at_least != null && `≥ ${at_least}`, at_most != null && `≤ ${at_most}`];
  return bounds.filter(Boolean).join(" and ");
}
