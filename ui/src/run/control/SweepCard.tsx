import { useQuery } from "@tanstack/react-query";
import { artifactsQuery } from "../../api/queries";
import type { Decision } from "../../api/schema";
import { Names } from "../../parts/Names";
import { LazyPreview } from "../detail/LazyPreview";
import { SaveButton } from "../SaveButton";
import { useRun } from "../useRun";

/** A sweep's results, a row for each point. */
export function SweepCard({ of: { swept, gathered } }: { of: Decision }) {
  const table = useQuery(artifactsQuery(useRun().id)).data?.find((it) => it.id === gathered);
  if (!table) return null;
  return (
    <section className="card" aria-label="Sweep">
      <header className="row wrap">
        <h2>Sweep</h2>
        <span className="soft">
          over <Names of={swept} />
        </span>
        <SaveButton artifact={table} className="end" />
      </header>
      <LazyPreview artifact={table} />
    </section>
  );
}
