import "./compare.css";
import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { Columns2, TriangleAlert, X } from "lucide-react";
import { useState } from "react";
import { comparisonQuery } from "../api/queries";
import type { Comparison, ComparisonRow } from "../api/schema";
import { metricTitle, moment } from "../format";
import { Empty } from "../parts/Empty";
import { Formula } from "../parts/Formula";
import { CheckField } from "../parts/fields";
import { Loaded } from "../parts/Loaded";
import { Note } from "../parts/Note";
import { Prose } from "../parts/Prose";
import { Scroller } from "../parts/Scroller";
import { runLook, StateMark } from "../parts/StateMark";
import { useCompared } from "./useCompared";

export function ComparePage() {
  const { ids = [] } = useCompared() ?? {};
  const query = useQuery({ ...comparisonQuery(ids.join(",")), enabled: ids.length > 0 });
  const [onlyDifferences, setOnlyDifferences] = useState(false);
  return (
    <>
      <title>Compare runs · Scientific Agent</title>
      <header className="compare-header row">
        <h1>Compare runs</h1>
        {ids.length === 1 && <span className="soft">Tick another run in the list.</span>}
        {ids.length > 1 && (
          <CheckField
            label="Only what differs"
            value={onlyDifferences}
            onChange={setOnlyDifferences}
          />
        )}
      </header>
      {ids.length === 0 ? (
        <Empty icon={Columns2} title="Tick two or more runs in the list">
          Their results, metrics, spending and contracts appear here, side by side.
        </Empty>
      ) : (
        <Loaded query={query}>
          {(it) => <Table of={it} onlyDifferences={onlyDifferences && ids.length > 1} />}
        </Loaded>
      )}
    </>
  );
}

/** Puts each metric before its interval and its baseline. */
const byTitle = (a: ComparisonRow, b: ComparisonRow) =>
  metricTitle(a.label).localeCompare(metricTitle(b.label));

function Table({ of, onlyDifferences }: { of: Comparison; onlyDifferences: boolean }) {
  const { toggle } = useCompared() ?? {};
  const sections = of.sections
    .map((it) => (it.title === "Metrics" ? { ...it, rows: it.rows.toSorted(byTitle) } : it))
    .map((it) => ({ ...it, rows: it.rows.filter((row) => row.differs || !onlyDifferences) }))
    .filter((it) => it.rows.length > 0);
  return (
    <>
      {of.caution && (
        <div className="caution">
          <Note icon={TriangleAlert} tone="warn">
            <p>{of.caution}</p>
          </Note>
        </div>
      )}
      <Scroller className="comparison">
        <table style={{ minWidth: 170 + 170 * of.runs.length }}>
          <thead>
            <tr>
              <th>Run</th>
              {of.runs.map(({ run_id, created_at }) => (
                <th key={run_id}>
                  <div className="row">
                    <Link to="/runs/$runId" params={{ runId: run_id }}>
                      <code>{run_id}</code>
                    </Link>
                    <button
                      type="button"
                      className="quiet small"
                      aria-label={`Leave out ${run_id}`}
                      onClick={() => toggle?.(run_id)}
                    >
                      <X />
                    </button>
                  </div>
                  <time dateTime={created_at}>{moment(created_at)}</time>
                </th>
              ))}
            </tr>
          </thead>
          {sections.map(({ title, rows }) => (
            <tbody key={title}>
              <tr className="section">
                <th scope="rowgroup" colSpan={of.runs.length + 1}>
                  <span>{title}</span>
                </th>
              </tr>
              {rows.map((row) => (
                <Row key={row.label} row={row} runs={of.runs} />
              ))}
            </tbody>
          ))}
        </table>
      </Scroller>
    </>
  );
}

function Row({
  row: { label, cells, latex, differs },
  runs,
}: { row: ComparisonRow } & Pick<Comparison, "runs">) {
  return (
    <tr data-differs={differs}>
      <th scope="row">
        {metricTitle(label)}{" "}
        {differs && (
          <span role="img" aria-label="differs" title="Differs">
            ≠
          </span>
        )}
      </th>
      {runs.map((run, place) => {
        const text = cells[place] || "–";
        const typeset = latex[place] && <Formula of={{ text, latex: latex[place] }} />;
        const verdict = label === "Verdict" && <StateMark look={runLook(run)} />;
        return <td key={run.run_id}>{verdict || typeset || <Prose text={text} />}</td>;
      })}
    </tr>
  );
}
