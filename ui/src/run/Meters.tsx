import { Meter } from "@base-ui/react/meter";
import { useEffect, useState } from "react";
import { dollars, duration } from "../format";
import { useRun } from "./useRun";

const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });

/** What the run has spent of its budget. */
export function Meters() {
  const { budget, state, updated_at, capabilities } = useRun().summary;
  const cost = budget.cost_usd;
  const now = useNow(state === "RUNNING");
  // The record's clock moves only with its events.
  const since = state === "RUNNING" ? Math.max(0, (now - Date.parse(updated_at)) / 1000) : 0;
  return (
    <div className="meters">
      <Spent label="Steps" {...budget.steps} />
      <Spent
        label="Time"
        used={budget.seconds.used + since}
        limit={budget.seconds.limit}
        print={duration}
      />
      {capabilities.some((it) => it.access_role === "trusted_evaluator") && (
        <Spent label="Evaluations" {...budget.evaluations} />
      )}
      {budget.tokens && <Spent label="Tokens" {...budget.tokens} print={COMPACT.format} />}
      {cost?.limit != null && (
        <Spent label="Cost" used={cost.used} limit={cost.limit} print={dollars} />
      )}
      {cost && cost.limit == null && cost.used > 0 && (
        <p className="meter unlimited">
          <span className="soft">Cost</span> <span>{dollars(cost.used)}</span>
        </p>
      )}
    </div>
  );
}

interface Props {
  label: string;
  used: number;
  limit: number;
  print?: (amount: number) => string;
}

function Spent({ label, used, limit, print = (it) => it.toLocaleString("en") }: Props) {
  const text = `${print(used)} of ${print(limit)}`;
  return (
    <Meter.Root className="meter" value={Math.min(used, limit)} max={limit} aria-valuetext={text}>
      <Meter.Label className="soft">{label}</Meter.Label>
      <span>{text}</span>
      <Meter.Track className="track">
        <Meter.Indicator className="fill" />
      </Meter.Track>
    </Meter.Root>
  );
}

function useNow(isTicking: boolean): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    if (!isTicking) return;
    const timer = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, [isTicking]);
  return now;
}
