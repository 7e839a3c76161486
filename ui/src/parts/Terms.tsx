import type { Term } from "../api/schema";
import { Prose } from "./Prose";

/** A contract in plain words. */
export function Terms({ terms }: { terms: Term[] }) {
  return (
    <dl className="terms">
      {terms.map(({ title, lines }) => (
        <div key={title}>
          <dt>{title}</dt>
          {[...new Set(lines)].map((line) => (
            <dd key={line}>
              <Prose text={line} />
            </dd>
          ))}
        </div>
      ))}
    </dl>
  );
}
