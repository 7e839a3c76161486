import { useMutation } from "@tanstack/react-query";
import type { Attached } from "../api/schema";
import { type Draft, withFile } from "./draft";
import { updateDraft } from "./useDraft";

/** Brings one file or folder to the Runtime. Null if the person cancels. */
export type Upload = () => Promise<Attached | null>;

/** Makes the uploads one by one, and has `place` put each into the draft. */
export function useUpload(place: (draft: Draft, file: Attached) => Draft = withFile) {
  return useMutation({
    async mutationFn(uploads: Upload[]) {
      for (const upload of uploads) {
        const attached = await upload();
        if (attached) updateDraft((draft) => place(draft, attached));
      }
    },
  });
}
