// What a generated plugin says of its tool.

import { Link } from "@tanstack/react-router";
import type { CardColumn, ModelCard, Permissions, Tool } from "../api/schema";
import { count, metric, metricTitle } from "../format";
import { Facts } from "./Facts";
import { Names } from "./Names";

const MOST_VALUES = 12;

export function ToolFacts({ of: { card, run_id, ...tool } }: { of: Tool }) {
  return (
    <>
      {card && <CardColumns of={card} />}
      <Facts
        of={[
          ["Scored", card && scores(card)],
          ["Asked for by", card && <Names key="tags" of={card.tags} />],
          ["Permissions", needs(tool.permissions)],
          ["Code", tool.has_study_code ? "Written by its study" : "The app’s own templates"],
          ["Interface", <code key="interface">{tool.interface}</code>],
          [
            "Made by",
            <Link key="run" to="/runs/$runId" params={{ runId: run_id }}>
              Run {run_id}
            </Link>,
          ],
        ]}
      />
    </>
  );
}

/** What a predictor takes and gives, and where it holds. */
export function CardColumns({ of: { inputs, output } }: { of: ModelCard }) {
  return (
    <table className="lined">
      <thead>
        <tr>
          <th>Role</th>
          <th className="wide">Column</th>
          <th>Validity domain</th>
        </tr>
      </thead>
      <tbody>
        {[...inputs, output].map((column) => (
          <tr key={column.name}>
            <td className="soft">{column === output ? "Gives" : "Takes"}</td>
            <td>{column.label}</td>
            <td>{validity(column)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** What a study must permit to use a tool. */
export function needs({ network, read_paths = [] }: Permissions): string {
  const all = [network && "The network", ...read_paths.map((it) => `Reading ${it}`)];
  return all.filter(Boolean).join("; ") || "None";
}

function validity({ domain, may_be_missing }: CardColumn): string {
  const missing = may_be_missing ? "; or missing" : "";
  if (domain.type === "number") return `${metric(domain.min)} to ${metric(domain.max)}${missing}`;
  const more = domain.values.length - MOST_VALUES;
  const rest = more > 0 ? ` and ${more} more` : "";
  return domain.values.slice(0, MOST_VALUES).join(", ") + rest + missing;
}

function scores({ metrics: { sealed_rows, ...metrics }, provisional }: ModelCard): string {
  const main = Object.entries(metrics).filter(([name]) => !/^baseline_|_(low|high)$/.test(name));
  const listed = main.map(([name, value]) => `${metricTitle(name)} ${metric(value)}`).join(", ");
  const rows = sealed_rows ? `, on ${count(sealed_rows, "sealed row")}` : "";
  return `${listed}${rows}.${provisional ? " That is provisional: the rows were too few, or lacked a class." : ""}`;
}
