// How alike a run and the one that it repeats are.

import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { Equal, EqualApproximately, EqualNot } from "lucide-react";
import { reproductionQuery } from "../../api/queries";
import type { Compared, Likeness, Reproduction } from "../../api/schema";
import { hasEnded } from "../../api/states";
import { count, metricTitle } from "../../format";
import { Disclosure } from "../../parts/Disclosure";
import { Loaded } from "../../parts/Loaded";
import { Scroller } from "../../parts/Scroller";
import { type Look, StateMark } from "../../parts/StateMark";
import { useRun } from "../useRun";

const MOST_ROWS = 200;

const LOOKS: Record<Likeness, Look> = {
  different: { icon: EqualNot, tone: "bad", word: "Different" },
  close: { icon: EqualApproximately, tone: "accent", word: "Close" },
  identical: { icon: Equal, tone: "good", word: "Identical" },
};

export function ReproductionCard({ original }: { original: string }) {
  const { id, summary } = useRun();
  const isOver = hasEnded(summary.state);
  const query = useQuery({ ...reproductionQuery(id), enabled: isOver });
  return (
    <section className="card" aria-label="Reproduction">
      <header className="row wrap">
        <h2>
          Reproduction of{" "}
          <Link to="/runs/$runId" params={{ runId: original }}>
            run {original}
          </Link>
        </h2>
        <Link to="/compare" search={{ runs: `${original},${id}` }} className="end">
          Side by side
        </Link>
      </header>
      {isOver ? (
        <Loaded query={query}>{(it) => <Outcome of={it} id={id} />}</Loaded>
      ) : (
        <p className="soft">
          It repeats the recorded actions with no model, and is compared once it has ended.
        </p>
      )}
    </section>
  );
}

function Outcome({ of: { items, likeness, original }, id }: { of: Reproduction; id: string }) {
  const those = (wanted: Likeness) => items.filter((it) => it.likeness === wanted);
  const [different, close, identical] = [those("different"), those("close"), those("identical")];
  const tally = [
    different.length > 0 && `${different.length.toLocaleString("en")} different`,
    close.length > 0 && `${close.length.toLocaleString("en")} the same to a millionth`,
    identical.length > 0 && `${identical.length.toLocaleString("en")} identical`,
  ];
  return (
    <>
      <p className="row wrap">
        <span className="subject">
          <StateMark look={LOOKS[likeness]} />
        </span>
        <span className="soft">
          Artifacts, metrics and outputs: {tally.filter(Boolean).join(", ") || "none"}.
        </span>
      </p>
      {likeness !== "identical" && <Items of={[...different, ...close]} runs={[original, id]} />}
      {identical.length > 0 && (
        <Disclosure title={count(identical.length, "identical item")}>
          {() => <Items of={identical} runs={[original, id]} />}
        </Disclosure>
      )}
    </>
  );
}

function Items({ of, runs }: { of: Compared[]; runs: [string, string] }) {
  const side = ({ kind }: Compared, runId: string, value?: string | null) =>
    kind === "artifact" && value ? (
      <Link to="/runs/$runId/artifacts" params={{ runId }} search={{ item: value }}>
        {value}
      </Link>
    ) : (
      (value ?? "absent")
    );
  return (
    <Scroller className="cells alone">
      <table>
        <thead>
          <tr>
            <th>Job</th>
            <th>Item</th>
            <th>Likeness</th>
            <th>Original</th>
            <th>This run</th>
          </tr>
        </thead>
        <tbody>
          {of.slice(0, MOST_ROWS).map((it) => (
            <tr key={`${it.job} ${it.kind} ${it.name} ${it.original}`}>
              <td className="soft">{it.job}</td>
              <td>{it.kind === "outputs" ? `Outputs of ${it.name}` : metricTitle(it.name)}</td>
              <td>
                <StateMark look={LOOKS[it.likeness]} />
              </td>
              <td>{side(it, runs[0], it.original)}</td>
              <td>{side(it, runs[1], it.reproduced)}</td>
            </tr>
          ))}
          {of.length > MOST_ROWS && (
            <tr>
              <td colSpan={5} className="soft">
                And {(of.length - MOST_ROWS).toLocaleString("en")} more.
              </td>
            </tr>
          )}
        </tbody>
      </table>
    </Scroller>
  );
}
