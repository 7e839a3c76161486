import { LoaderCircle, Play } from "lucide-react";
import type { CapabilityDetail } from "../../api/schema";
import { useStart } from "../../create/useStart";
import { duration } from "../../format";
import { Facts } from "../../parts/Facts";
import { Names } from "../../parts/Names";
import { ProblemNote } from "../../parts/ProblemNote";
import { Prose } from "../../parts/Prose";

/** One capability's declaration. With a `provider`, its example can be run. */
export function Capability({ of, provider }: { of: CapabilityDetail; provider?: string }) {
  const { name, example = {} } = of;
  const start = useStart((id: string) => ({ capabilities: [name], providers: { [name]: id } }));
  const artifacts = Object.entries(of.artifact_inputs ?? {});
  const needsData = artifacts.some(([input, type]) => input !== "*" && !type.endsWith("?"));
  const costs = Object.entries(of.cost_hints ?? {}).map(([what, amount]) =>
    what === "seconds" ? `about ${duration(amount)}` : `${what}: ${amount}`,
  );
  const names = (all: string[] = []) => all.length > 0 && <Names of={all} />;
  return (
    <section className="capability" aria-label={name}>
      <div className="setting">
        <div>
          <h2>
            <code>{name}</code>{" "}
            {of.access_role === "trusted_evaluator" && (
              <span className="tag">Trusted evaluator</span>
            )}
          </h2>
          <p className="soft">
            <Prose text={of.description ?? ""} />
          </p>
        </div>
        {provider && !needsData && (
          <button type="button" disabled={start.isPending} onClick={() => start.mutate(provider)}>
            {start.isPending ? <LoaderCircle className="spin" /> : <Play />} Run the example
          </button>
        )}
      </div>
      <ProblemNote error={start.error} />
      <Facts
        of={[
          ["Required inputs", names(of.required_inputs)],
          ["Artifact inputs", artifacts.length > 0 && artifacts.map(artifactInput).join(", ")],
          ["Metrics", names(of.metric_outputs)],
          [
            "Example",
            Object.keys(example).length > 0 && <code key="example">{inputs(example)}</code>,
          ],
          ["Cost", costs.length > 0 && costs.join(", ")],
          ["Other providers", names(of.other_providers)],
        ]}
      />
      {provider && needsData && <small>It needs data, so try it in a new study.</small>}
    </section>
  );
}

function artifactInput([input, type]: [string, string]): string {
  return input === "*" ? "any files" : `${input} (${type.replace(/\?$/, ", optional")})`;
}

function inputs(example: object): string {
  const pairs = Object.entries(example).map(([name, it]) => `${name}: ${JSON.stringify(it)}`);
  return pairs.join(", ");
}
