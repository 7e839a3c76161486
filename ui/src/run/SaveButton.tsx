import { useMutation } from "@tanstack/react-query";
import { Download } from "lucide-react";
import { content } from "../api/client";
import type { Artifact } from "../api/schema";
import { download, shell } from "../host";
import { BusyButton } from "../parts/BusyButton";
import { ProblemNote } from "../parts/ProblemNote";
import { useRun } from "./useRun";

const ENDINGS = new Map([
  ["table", ".csv"],
  ["formula", ".json"],
  ["json", ".json"],
  ["solver_bundle", ".zip"],
  ["plot", ".svg"],
]);

export function SaveButton({
  artifact,
  label = "Save as…",
  className,
}: {
  artifact: Artifact;
  label?: string;
  className?: string;
}) {
  const { id } = useRun();
  const ending = ENDINGS.get(artifact.type) ?? "";
  // A plugin's plot may be a PNG.
  const hasEnding = artifact.name.endsWith(ending) || /\.(png|pdf|jpe?g)$/i.test(artifact.name);
  const name = artifact.name.replace(/[/\\]/g, "_") + (hasEnding ? "" : ending);
  const save = useMutation({
    mutationFn: async () =>
      shell
        ? shell.saveArtifact(id, artifact.id, name)
        : download(await content(id, artifact.id), name),
  });
  return (
    <>
      <BusyButton className={className} busy={save.isPending} onClick={() => save.mutate()}>
        <Download /> {label}
      </BusyButton>
      <ProblemNote error={save.error} />
    </>
  );
}
