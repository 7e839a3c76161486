// A result that is a predictor, what became of the study's tool, and a predictor's predictions.

import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { PackageCheck, PackageX } from "lucide-react";
import { plainHint } from "../../api/problem";
import { artifactsQuery } from "../../api/queries";
import type { Application, Publication } from "../../api/schema";
import { ApplyButton } from "../../create/Applying";
import { count } from "../../format";
import { Facts } from "../../parts/Facts";
import { Prose } from "../../parts/Prose";
import { CopyButton } from "../CopyButton";
import { ArtifactLinks } from "../detail/item";
import { LazyPreview } from "../detail/LazyPreview";
import { PredictorFacts } from "../detail/tools";
import { SaveButton } from "../SaveButton";
import { useRun } from "../useRun";

/** The prediction, `in_domain` and `why_outside`. */
const ADDED_COLUMNS = 3;

export function PredictorCard({ candidate }: { candidate: string }) {
  const { id, summary } = useRun();
  const artifact = useQuery(artifactsQuery(id)).data?.find((it) => it.id === candidate);
  if (artifact?.type !== "predictor") return null;
  const { target, variables } = summary.result;
  const kind = "accuracy" in summary.metrics ? "Classifier" : "Predictor";
  return (
    <section className="card" aria-label={kind}>
      <h2>{summary.state === "SUCCEEDED" ? kind : "Best attempt"}</h2>
      <p className="subject">{target}</p>
      <PredictorFacts brief artifact={artifact} />
      <Facts
        of={[
          ["From", Object.values(variables).join(", ")],
          ["Frozen as", <ArtifactLinks key="frozen" ids={[candidate]} />],
        ]}
      />
    </section>
  );
}

export function PublicationCard({ of }: { of: Publication }) {
  const isPublished = of.status === "published";
  return (
    <section
      className="card publication"
      data-tone={isPublished ? "accent" : "warn"}
      aria-label="Tool"
    >
      {isPublished ? <PackageCheck /> : <PackageX />}
      {isPublished ? (
        <>
          <div>
            <h2>
              Published as{" "}
              <Link to="/settings/plugins" search={{ open: of.plugin }}>
                {of.plugin}
              </Link>
            </h2>
            <p className="soft">
              {of.interface === "file-predictor-v1"
                ? "Later studies can apply it. It runs confined, and flags rows outside its validity domain."
                : "Later studies can call the solver through it, confined. Nothing has checked that the solver is right or safe."}
            </p>
          </div>
          <ApplyButton plugin={of.plugin} className="primary" />
        </>
      ) : (
        <div>
          <h2>Not published</h2>
          <p>
            <Prose text={of.problem.message} />
          </p>
          <p className="soft">
            <Prose
              text={plainHint(of.problem) || "Copy it to a new study, and allow publishing there."}
            />
          </p>
          <CopyButton />
        </div>
      )}
    </section>
  );
}

export function Predictions({ of: { plugin, rows, outside_domain } }: { of: Application }) {
  const artifacts = useQuery(artifactsQuery(useRun().id)).data;
  const table = artifacts?.findLast((it) => it.name === "predictions.csv");
  return (
    <section className="card" aria-label="Predictions">
      <header className="row wrap">
        <h2>Predictions</h2>
        <span className="soft">
          by{" "}
          <Link to="/settings/plugins" search={{ open: plugin }}>
            {plugin}
          </Link>
        </span>
        {table && <SaveButton artifact={table} className="primary end" />}
      </header>
      {outside_domain > 0 && (
        <p className="toned" data-tone="warn">
          {outside_domain.toLocaleString("en")} of {count(rows, "row")}{" "}
          {outside_domain === 1 ? "lies" : "lie"} outside the validity domain. The column{" "}
          <code>why_outside</code> says why.
        </p>
      )}
      {table && <LazyPreview artifact={table} lead={ADDED_COLUMNS} />}
    </section>
  );
}
