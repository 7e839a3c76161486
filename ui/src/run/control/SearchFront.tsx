import type { Alternative } from "../../api/schema";
import { metric } from "../../format";
import { Formula } from "../../parts/Formula";

/** What a running search has found: its best formula at each complexity. */
export function SearchFront({ front }: { front: Alternative[] }) {
  return (
    <section className="card">
      <h2>Best formulas so far, not yet scored</h2>
      <table>
        <thead>
          <tr>
            <th>Complexity</th>
            <th>Formula</th>
            <th>R² on working rows</th>
          </tr>
        </thead>
        <tbody>
          {front.map((it) => (
            <tr key={it.formula}>
              <td>{it.complexity}</td>
              <td>
                <Formula of={it} />
              </td>
              <td>{it.working_r2 == null ? "–" : metric(it.working_r2)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}
