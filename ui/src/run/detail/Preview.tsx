// The beginning of an artifact, as a plot, a table, facts or text.

import { useQuery } from "@tanstack/react-query";
import Papa from "papaparse";
import { textQuery } from "../../api/queries";
import type { Artifact } from "../../api/schema";
import { count, size } from "../../format";
import { RawJson } from "../../parts/Disclosure";
import { Loaded } from "../../parts/Loaded";
import { Scroller } from "../../parts/Scroller";
import { Plot } from "../Plot";
import { useRun } from "../useRun";
import { PackageFacts, PredictorFacts, SolverFacts } from "./tools";
import { useJson } from "./useJson";
import { Values } from "./Values";

const MOST_BYTES = 128 << 10;
/** Of what is of use only whole. */
const MOST_WHOLE_BYTES = 8 << 20;
const MOST_ROWS = 100;

interface Props {
  artifact: Artifact;
  /** How many of a table's last columns to show first. */
  lead?: number;
}

export default function Preview({ artifact, lead }: Props) {
  const { type, name } = artifact;
  if (type === "solver_bundle") return <SolverFacts artifact={artifact} />;
  if (type === "plugin_package") return <PackageFacts artifact={artifact} />;
  const beginning = <Beginning artifact={artifact} lead={lead} />;
  if (type === "table" || artifact.size > MOST_WHOLE_BYTES) return beginning;
  if (type === "plot" && name.endsWith(".svg")) return <Plot artifact={artifact} alt={name} />;
  if (type === "predictor") return <PredictorFacts artifact={artifact} />;
  const isJson = type === "json" || type === "formula" || name.endsWith(".json");
  return isJson ? <Json artifact={artifact} /> : beginning;
}

function Json({ artifact }: { artifact: Artifact }) {
  return (
    <Loaded query={useJson(artifact)}>
      {(value) =>
        value ? (
          <>
            <Values of={value} />
            <RawJson of={value} />
          </>
        ) : (
          <Beginning artifact={artifact} />
        )
      }
    </Loaded>
  );
}

function Beginning({ artifact, lead = 0 }: Props) {
  const isCut = artifact.size > MOST_BYTES;
  return (
    <Loaded query={useQuery(textQuery(useRun().id, artifact, MOST_BYTES))}>
      {(text) => {
        if (text.includes("\0"))
          return <p className="soft">This is not text, so it has no preview.</p>;
        const isCsv = artifact.type === "table" || (artifact.job && artifact.name.endsWith(".csv"));
        if (isCsv) return <Table csv={text} isCut={isCut} lead={lead} />;
        return (
          <>
            {isCut && <small>The first {size(MOST_BYTES)}.</small>}
            <pre>{text}</pre>
          </>
        );
      }}
    </Loaded>
  );
}

function Table({ csv, isCut, lead }: { csv: string; isCut: boolean; lead: number }) {
  const { data } = Papa.parse<string[]>(csv, { delimiter: ",", skipEmptyLines: true });
  const [header = [], ...whole] = isCut ? data.slice(0, -1) : data;
  const rows = whole.slice(0, MOST_ROWS).map((cells, place) => ({ cells, place }));
  const isAll = !isCut && rows.length === whole.length;
  const places = header.map((_, place) => place);
  const columns = [...places.splice(places.length - lead), ...places];
  const isText = header.map((_, it) => rows.some(({ cells }) => Number.isNaN(Number(cells[it]))));
  const align = (column: number) => (isText[column] ? undefined : "number");
  return (
    <>
      <small>{isAll ? count(rows.length, "row") : `The first ${count(rows.length, "row")}`}</small>
      <Scroller className="cells">
        <table>
          <thead>
            <tr>
              {columns.map((column) => (
                <th key={column} className={align(column)}>
                  {header[column]}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map(({ cells, place }) => (
              <tr key={place}>
                {columns.map((column) => (
                  <td key={column} className={align(column)} title={cells[column]}>
                    {isText[column] ? cells[column] : shortened(cells[column])}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </Scroller>
    </>
  );
}

/** A computed number has more digits than anyone reads. The file and the tooltip keep them all. */
function shortened(cell = ""): string {
  const isLong = cell.includes(".") && cell.replace(/^[-0.]*|\.|e.*/gi, "").length > 14;
  return isLong ? Number(cell).toPrecision(7) : cell;
}
