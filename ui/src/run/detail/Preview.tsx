// The beginning of an artifact, as a plot, a table or text.

import { useQuery } from "@tanstack/react-query";
import Papa from "papaparse";
import { textQuery } from "../../api/queries";
import type { Artifact } from "../../api/schema";
import { count, size } from "../../format";
import { Loaded } from "../../parts/Loaded";
import { Plot } from "../Plot";
import { useRun } from "../useRun";

const MOST_BYTES = 128 << 10;
const MOST_PLOT_BYTES = 8 << 20;
const MOST_ROWS = 100;

export default function Preview({ artifact }: { artifact: Artifact }) {
  const isPlot = artifact.type === "plot" && artifact.name.endsWith(".svg");
  if (isPlot && artifact.size <= MOST_PLOT_BYTES)
    return <Plot artifact={artifact} alt={artifact.name} />;
  return <Beginning artifact={artifact} />;
}

function Beginning({ artifact }: { artifact: Artifact }) {
  const isCut = artifact.size > MOST_BYTES;
  return (
    <Loaded query={useQuery(textQuery(useRun().id, artifact, MOST_BYTES))}>
      {(text) => {
        if (text.includes("\0"))
          return <p className="soft">This is not text, so it has no preview.</p>;
        if (artifact.type === "table") return <Table csv={text} isCut={isCut} />;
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

function Table({ csv, isCut }: { csv: string; isCut: boolean }) {
  const { data } = Papa.parse<string[]>(csv, { delimiter: ",", skipEmptyLines: true });
  const [header = [], ...whole] = isCut ? data.slice(0, -1) : data;
  const rows = whole.slice(0, MOST_ROWS).map((cells, place) => ({ cells, place }));
  const isAll = !isCut && rows.length === whole.length;
  return (
    <>
      <small>{isAll ? count(rows.length, "row") : `The first ${count(rows.length, "row")}`}</small>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <div className="cells" tabIndex={0}>
        <table>
          <thead>
            <tr>
              {header.map((name) => (
                <th key={name}>{name}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map(({ cells, place }) => (
              <tr key={place}>
                {header.map((name, column) => (
                  <td key={name}>{cells[column]}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </>
  );
}
