import { useMutation } from "@tanstack/react-query";
import type { Attached } from "../api/schema";
import { type Draft, withFile } from "./draft";
import { updateDraft } from "./useDraft";

/** Brings one file or folder to the Runtime. Null if the person cancels. */
export type Upload = () => Promise<Attached | null>;

/** Uploads one by one, and has `place` put each into the draft. One refusal stops no other. */
export function useUpload(place: (draft: Draft, file: Attached) => Draft = withFile) {
  return useMutation({
    async mutationFn(uploads: Upload[]) {
      const problems: unknown[] = [];
      for (const upload of uploads) {
        const attached = await upload().catch((problem) => void problems.push(problem));
        if (attached) updateDraft((draft) => place(draft, attached));
      }
      if (problems.length > 0) throw problems[0];
    },
  });
}
