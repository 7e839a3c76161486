import { plainMessage } from "../../api/problem";
import { ModelMark } from "../../parts/ModelMark";
import { Prose } from "../../parts/Prose";
import { useHasAuthor, useRun } from "../useRun";

export function Decisions() {
  const { decisions } = useRun();
  const hasAuthor = useHasAuthor();
  return (
    <section className="card">
      <header className="row">
        <h2>Latest decisions</h2>
        {hasAuthor && <ModelMark />}
      </header>
      <ol className="decisions">
        {decisions.map(({ reason, calls, problems, swept }, place) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: decisions have no id, and their rows no state
          <li key={place}>
            <p>{reason}</p>
            <code className="soft">
              {[...new Set(calls.map((it) => it.capability))].join(", ")}
            </code>
            {swept.length > 0 && <small> over {swept.join(", ")}</small>}
            {[...new Set(problems.map(plainMessage))].map((message) => (
              <p className="toned" data-tone="bad" key={message}>
                <Prose text={message} />
              </p>
            ))}
          </li>
        ))}
      </ol>
    </section>
  );
}
