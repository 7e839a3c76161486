import type { Check } from "../../api/schema";
import { metric } from "../../format";

export interface Reading {
  value: number;
  interval?: [number, number];
  baseline?: number;
}

/** A measured value on a line, with the stretch that passes. The legend says the same in words. */
export function Gauge({ check, value, interval, baseline }: Reading & { check: Check }) {
  const bounds = [check.at_least, check.at_most].filter((it) => it != null);
  const marks = [0, value, ...bounds, ...(interval ?? []), baseline ?? 0];
  const isFraction = /^r2$|accuracy$/.test(check.metric);
  // R² has no floor, and one far below zero would squeeze out the part that matters.
  const from = Math.max(Math.min(...marks), isFraction ? Math.min(-1, ...bounds) : -Infinity);
  const to = isFraction ? 1 : Math.max(...marks) * 1.1 || 1;
  const share = (it: number) => Math.min(Math.max((it - from) / (to - from), 0), 1) * 100;
  const at = (it: number) => ({ left: `${share(it)}%` });
  const span = (low: number, high: number) => ({ ...at(low), right: `${100 - share(high)}%` });
  return (
    <div className="gauge" aria-hidden="true">
      <i className="passing" style={span(check.at_least ?? from, check.at_most ?? to)} />
      {interval && <i className="interval" style={span(...interval)} />}
      {bounds.map((bound) => (
        <i key={bound} className="bound" style={at(bound)} />
      ))}
      {baseline !== undefined && <i className="baseline" style={at(baseline)} />}
      <i className="value" style={at(value)} />
      {[...new Set([0, ...(isFraction ? [1] : [])])].map((tick) => (
        <small key={tick} style={at(tick)}>
          {metric(tick)}
        </small>
      ))}
    </div>
  );
}
