import { useQuery } from "@tanstack/react-query";
import { artifactsQuery } from "../../api/queries";
import { size } from "../../format";
import { Facts } from "../../parts/Facts";
import { Loaded } from "../../parts/Loaded";
import { SaveButton } from "../SaveButton";
import { useRun } from "../useRun";
import { ArtifactLinks, ItemLink } from "./item";
import { LazyPreview } from "./LazyPreview";

export function ArtifactDetail({ id }: { id: string }) {
  return (
    <Loaded query={useQuery(artifactsQuery(useRun().id))}>
      {(artifacts) => {
        const artifact = artifacts.find((it) => it.id === id);
        if (!artifact) return <p>This run has no such public artifact.</p>;
        const { name, type, job, inputs, sha256 } = artifact;
        return (
          <>
            <h2>{name}</h2>
            <Facts
              of={[
                ["Type", `${type}, ${size(artifact.size)}`],
                [
                  "Made by",
                  job ? (
                    <ItemLink key="job" item={job}>
                      Job {job}
                    </ItemLink>
                  ) : (
                    "The Runtime"
                  ),
                ],
                ["Made from", inputs.length > 0 && <ArtifactLinks key="inputs" ids={inputs} />],
                ["SHA-256", <code key="digest">{sha256}</code>],
              ]}
            />
            <div className="row wrap">
              <SaveButton artifact={artifact} />
            </div>
            <LazyPreview artifact={artifact} />
          </>
        );
      }}
    </Loaded>
  );
}
