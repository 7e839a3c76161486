import { useMutation } from "@tanstack/react-query";
import { Download } from "lucide-react";
import { content } from "../api/client";
import type { Artifact } from "../api/schema";
import { download, shell } from "../host";
import { ProblemNote } from "../parts/ProblemNote";
import { useRun } from "./useRun";

const ENDINGS = new Map([
  ["table", ".csv"],
  ["formula", ".json"],
  ["json", ".json"],
  ["plot", ".svg"],
]);

export function SaveButton({
  artifact,
  label = "Save as…",
}: {
  artifact: Artifact;
  label?: string;
}) {
  const { id } = useRun();
  const ending = ENDINGS.get(artifact.type) ?? "";
  const name =
    artifact.name.replace(/[/\\]/g, "_") + (artifact.name.endsWith(ending) ? "" : ending);
  const save = useMutation({
    mutationFn: async () =>
      shell
        ? shell.saveArtifact(id, artifact.id, name)
        : download(await content(id, artifact.id), name),
  });
  return (
    <>
      <button
        type="button"
        aria-disabled={save.isPending}
        onClick={() => save.isPending || save.mutate()}
      >
        <Download /> {label}
      </button>
      <ProblemNote error={save.error} />
    </>
  );
}
