import type { Alternative } from "../../api/schema";
import { metric } from "../../format";
import { Formula } from "../../parts/Formula";
import { Scroller } from "../../parts/Scroller";
import { FrontChart } from "./FrontChart";

/** What a running search has found: its best formula at each complexity, the most accurate first. */
export function SearchFront({ found }: { found: Alternative[] }) {
  const front = unbeaten(found);
  return (
    <section className="card front" aria-label="Search so far">
      <header className="row">
        <h2>Accuracy against complexity</h2>
        <span className="soft">So far, and not yet scored on sealed rows</span>
      </header>
      <div className="views">
        <FrontChart front={front} />
        <Scroller className="formulas">
          <table>
            <thead>
              <tr>
                <th>Complexity</th>
                <th>R²</th>
                <th>Formula</th>
              </tr>
            </thead>
            <tbody>
              {front.toReversed().map((it) => (
                <tr key={it.formula}>
                  <td>{it.complexity}</td>
                  <td>
                    {it.working_r2 == null
                      ? "–"
                      : metric(Math.abs(it.working_r2) < 1e-4 ? 0 : it.working_r2)}
                  </td>
                  <td>
                    <Formula of={it} />
                  </td>
                </tr>
              ))}
            </tbody>
          </table>
        </Scroller>
      </div>
    </section>
  );
}

/** Simplest first, and without those that a formula as simple beats. */
function unbeaten(found: Alternative[]): Alternative[] {
  const r2 = (it: Alternative) => it.working_r2 ?? -Infinity;
  const sorted = found.toSorted((a, b) => a.complexity - b.complexity || r2(b) - r2(a));
  return sorted.filter((it, place) => sorted.slice(0, place).every((other) => r2(other) < r2(it)));
}
