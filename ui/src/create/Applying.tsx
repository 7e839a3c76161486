// Applying a published predictor to a table: the way here, and what the table must hold.

import { useQuery } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { Table2 } from "lucide-react";
import { capabilitiesQuery } from "../api/queries";
import { CardColumns } from "../parts/ToolFacts";
import { updateDraft } from "./useDraft";

/** The published predictors that are enabled. */
export function usePredictors() {
  const offers = useQuery(capabilitiesQuery).data ?? [];
  return offers.flatMap(({ provider: id, tool }) => (tool?.card ? [{ id, card: tool.card }] : []));
}

/** Opens New study with this predictor chosen. Nothing, unless it is enabled. */
export function ApplyButton({ plugin, className }: { plugin: string; className?: string }) {
  const navigate = useNavigate();
  const card = usePredictors().find((it) => it.id === plugin)?.card;
  if (!card) return null;
  function open(goal: string) {
    updateDraft(() => ({ files: {}, study: { goal, tool: plugin } }));
    navigate({ to: "/" });
  }
  return (
    <button
      type="button"
      className={className}
      onClick={() => open(`Predict ${card.output.label} for each row`)}
    >
      <Table2 /> Apply to a table
    </button>
  );
}

export function Applying({ plugin }: { plugin: string }) {
  const card = usePredictors().find((it) => it.id === plugin)?.card;
  if (!card) return null;
  return (
    <section className="card" aria-label="Predictor">
      <header>
        <h2>
          Applying <code>{plugin}</code>
        </h2>
        <p className="soft">
          Your table needs the columns that it takes. Others are kept as they are.
        </p>
      </header>
      <CardColumns of={card} />
    </section>
  );
}
