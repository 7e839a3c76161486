import type { Limits } from "../api/schema";
import { NumberField } from "./fields";

interface Props {
  /** A limit with no label has no field. */
  labels: Record<keyof Limits, string | false>;
  placeholder: (limit: keyof Limits) => string | undefined;
  value?: Limits;
  onChange: (limits: Limits) => void;
}

const LIMITS = ["steps", "seconds", "evaluations", "tokens", "cost_usd"] as const;

/** The limits of a budget, or of its extension. */
export function LimitFields({ labels, placeholder, value, onChange }: Props) {
  return LIMITS.map(
    (limit) =>
      labels[limit] && (
        <NumberField
          key={limit}
          label={labels[limit]}
          whole={limit !== "seconds" && limit !== "cost_usd"}
          placeholder={placeholder(limit)}
          value={value?.[limit]}
          onChange={(it) => onChange({ ...value, [limit]: it })}
        />
      ),
  );
}
