import { useMutation } from "@tanstack/react-query";
import { Eraser, FileCode } from "lucide-react";
import { answer, api, asBody } from "../api/client";
import { FileButton } from "../parts/FileButton";
import { ProblemNote } from "../parts/ProblemNote";
import { BLANK, draftOf } from "./draft";
import { updateDraft, useDraft } from "./useDraft";

export function Heading() {
  const draft = useDraft();
  const open = useMutation({
    async mutationFn(file: File) {
      const request = { params: { query: { name: file.name } }, ...(await asBody(file)) };
      const study = await answer(api.POST("/api/v1/studies/read", request));
      updateDraft(() => draftOf(study));
    },
  });
  return (
    <>
      <header className="row heading">
        <title>New study · Scientific Agent</title>
        <h1>New study</h1>
        {draft !== BLANK && (
          <button type="button" className="quiet small" onClick={() => updateDraft(() => BLANK)}>
            <Eraser /> Clear
          </button>
        )}
        <FileButton
          className="quiet small"
          accept=".yaml,.yml,.json"
          onFiles={(it) => open.mutate(it)}
        >
          <FileCode /> Open a study file
        </FileButton>
      </header>
      <ProblemNote error={open.error} />
    </>
  );
}
