// What a predictor, a solver's folder and a generated plugin hold, from what the record says of them.

import { useQuery } from "@tanstack/react-query";
import { artifactsQuery, contractQuery } from "../../api/queries";
import type { Artifact } from "../../api/schema";
import { count } from "../../format";
import { Disclosure, RawJson } from "../../parts/Disclosure";
import { Facts } from "../../parts/Facts";
import { Loaded } from "../../parts/Loaded";
import { ModelMark } from "../../parts/ModelMark";
import { Names } from "../../parts/Names";
import { useHasAuthor, useRun } from "../useRun";
import { ArtifactLinks } from "./item";
import { entriesOf, useJson } from "./useJson";

const UNLISTED = <p className="soft">This is a ZIP. Save it to look inside.</p>;

/** `brief` leaves out the files and the JSON. */
export function PredictorFacts({ artifact, brief }: { artifact: Artifact; brief?: boolean }) {
  const hasAuthor = useHasAuthor();
  return (
    <Loaded query={useJson(artifact)}>
      {(predictor) => {
        const { description, requirements, files, has_study_code } = predictor ?? {};
        const packages = entriesOf(requirements).map(([, it]) => String(it));
        const paths = entriesOf(files).map(([, it]) => String(new Map(entriesOf(it)).get("path")));
        return (
          <>
            {typeof description === "string" && description && (
              <p>
                {description} {hasAuthor && <ModelMark />}
              </p>
            )}
            {!brief && (
              <>
                <Facts
                  of={[
                    ["Files", <Names key="files" of={paths} />],
                    ["Packages", <Names key="packages" of={packages} />],
                    ["Code", has_study_code ? "Written by this study" : "The app’s own"],
                  ]}
                />
                <RawJson of={predictor} />
              </>
            )}
          </>
        );
      }}
    </Loaded>
  );
}

export function SolverFacts({ artifact }: { artifact: Artifact }) {
  return (
    <Loaded query={useQuery(contractQuery(useRun().id))}>
      {({ tool }) => {
        if (tool?.task !== "solver_adapter" || tool.input !== artifact.name) return UNLISTED;
        const { executables, files, readme } = tool.solver;
        return (
          <>
            <div className="values">
              <h3>Programs</h3>
              {executables.map(({ path, platform, runs_here }) => (
                <p key={path}>
                  <code>{path}</code>, for {platform}
                  {!runs_here && ", which cannot run here"}
                </p>
              ))}
            </div>
            <Listing paths={files} />
            <div className="values">
              <h3>Its README</h3>
              <pre>{readme}</pre>
            </div>
          </>
        );
      }}
    </Loaded>
  );
}

/** A package is stored with its instructions and its attestation, in that order. */
export function PackageFacts({ artifact }: { artifact: Artifact }) {
  const all = useQuery(artifactsQuery(useRun().id)).data ?? [];
  const place = all.findIndex((it) => it.id === artifact.id);
  const [readme, attestation] = all.slice(place + 1, place + 3);
  if (!readme || attestation?.name !== "attestation.json") return UNLISTED;
  return (
    <>
      <Facts
        of={[["Comes with", <ArtifactLinks key="with" ids={[readme.id, attestation.id]} />]]}
      />
      <Attested attestation={attestation} />
    </>
  );
}

function Attested({ attestation }: { attestation: Artifact }) {
  return (
    <Loaded query={useJson(attestation)}>
      {(external) => {
        const files = entriesOf(new Map(entriesOf(external?.embedded)).get("files"));
        return (
          <div className="values">
            <h3>{count(files.length, "attested file")}</h3>
            {files.map(([path, digest]) => (
              <p className="row" key={path}>
                <code className="clipped">{path}</code>
                <code className="soft end" title={String(digest)}>
                  {String(digest).slice(0, 12)}
                </code>
              </p>
            ))}
            <small>Digests show what it was made from, not that it is right or safe.</small>
          </div>
        );
      }}
    </Loaded>
  );
}

function Listing({ paths }: { paths: string[] }) {
  return (
    <Disclosure title={count(paths.length, "file")}>
      <pre>{paths.join("\n")}</pre>
    </Disclosure>
  );
}
