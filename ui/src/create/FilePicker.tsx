import { useMutation } from "@tanstack/react-query";
import { LoaderCircle, Upload } from "lucide-react";
import type { ReactNode } from "react";
import { attach } from "../api/client";
import { ProblemNote } from "../parts/ProblemNote";
import { withFile } from "./draft";
import { updateDraft } from "./useDraft";

export function useUpload(sealed = false) {
  return useMutation({
    async mutationFn(files: File[]) {
      for (const file of files) {
        const attached = await attach(file);
        updateDraft((draft) => withFile(draft, attached, sealed));
      }
    },
  });
}

interface Props {
  upload: ReturnType<typeof useUpload>;
  className: string;
  multiple?: boolean;
  children: ReactNode;
}

export function FilePicker({ upload, className, multiple, children }: Props) {
  return (
    <>
      <label className={`drop ${className}`}>
        <input
          type="file"
          title="Choose a file"
          className="unseen"
          multiple={multiple}
          onChange={({ target }) => {
            upload.mutate([...(target.files ?? [])]);
            // So that choosing the same file again, once it is edited, counts as a change.
            target.value = "";
          }}
        />
        {upload.isPending ? <LoaderCircle className="spin" /> : <Upload />}
        {upload.isPending ? <span role="status">Attaching…</span> : children}
      </label>
      <ProblemNote error={upload.error} />
    </>
  );
}
