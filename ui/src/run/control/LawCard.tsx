import { useMutation } from "@tanstack/react-query";
import { Check, Copy } from "lucide-react";
import type { Law } from "../../api/schema";
import { count, metric, scientific } from "../../format";
import { Disclosure } from "../../parts/Disclosure";
import { Facts } from "../../parts/Facts";
import { Formula } from "../../parts/Formula";
import { ProblemNote } from "../../parts/ProblemNote";
import { useRun } from "../useRun";

export function LawCard({ law }: { law: Law }) {
  const { summary } = useRun();
  return (
    <section className="card law">
      <header className="row">
        <h2>{summary.state === "SUCCEEDED" ? "Formula" : "Best attempt"}</h2>
        {navigator.clipboard && (
          <span className="row end">
            <CopyButton label="Python" text={law.formula} />
            <CopyButton label="LaTeX" text={law.latex} />
          </span>
        )}
      </header>
      <div className="equation">
        <Formula of={law} />
      </div>
      <Facts
        of={[
          ["Form", law.template && <Formula key="form" of={law.template} />],
          ...law.parameters.map((it): [string, string] => [
            subscripted(it.name),
            scientific(it.text ?? metric(it.value)),
          ]),
          ["χ²/dof", law.chi2_per_dof != null && metric(law.chi2_per_dof)],
          [
            "Fitted over",
            law.domain.length > 0 &&
              law.domain.map(({ name, label, min, max }) => (
                <div key={name}>
                  {label} from {metric(min)} to {metric(max)}
                </div>
              )),
          ],
        ]}
      />
      {law.rivals.length > 0 && (
        <div className="rivals">
          <Disclosure
            title={`The data cannot tell it from ${count(law.rivals.length, "other formula")}`}
          >
            {law.rivals.map((rival) => (
              <Formula key={rival.formula} of={rival} />
            ))}
          </Disclosure>
        </div>
      )}
    </section>
  );
}

/** `c0` as the typeset formula shows it. */
function subscripted(name: string): string {
  return /^[a-z]\d+$/i.test(name)
    ? name.replace(/\d/g, (it) => "₀₁₂₃₄₅₆₇₈₉".charAt(Number(it)))
    : name;
}

function CopyButton({ label, text }: { label: string; text: string }) {
  const copy = useMutation({ mutationFn: () => navigator.clipboard.writeText(text) });
  return (
    <>
      <button
        type="button"
        className="quiet small"
        aria-label={`Copy as ${label}`}
        onClick={() => copy.mutate()}
        onBlur={copy.reset}
      >
        {copy.isSuccess ? <Check /> : <Copy />} {label}
      </button>
      <ProblemNote error={copy.error} />
    </>
  );
}
