import { FileSpreadsheet, Lock, X } from "lucide-react";
import { size } from "../format";
import { ProblemNote } from "../parts/ProblemNote";
import { withoutFile } from "./draft";
import { FilePicker, useUpload } from "./FilePicker";
import { updateDraft, useDraft } from "./useDraft";
import { usePageDrop } from "./usePageDrop";

export function Attachments() {
  const { study, files } = useDraft();
  const upload = useUpload();
  const { isOver, refusal } = usePageDrop(upload.mutate);
  const attached = Object.entries(files);
  return (
    <div className="attachments">
      {attached.map(([input, file]) => (
        <div className="file row" key={input}>
          {study.holdout?.input === input ? <Lock /> : <FileSpreadsheet />}
          <strong className="clipped">{file.name}</strong>
          <span className="soft">
            {size(file.size)}
            {study.holdout?.input === input && " · sealed"}
          </span>
          <button
            type="button"
            className="quiet icon"
            aria-label={`Remove ${file.name}`}
            onClick={() => updateDraft((draft) => withoutFile(draft, input))}
          >
            <X />
          </button>
        </div>
      ))}
      <FilePicker
        upload={upload}
        multiple
        className={`${attached.length ? "slim" : "roomy"} ${isOver ? "over" : ""}`}
      >
        {attached.length ? (
          "Add another file"
        ) : (
          <>
            <strong>Drop a table here, or choose a file</strong>
            <span>CSV, TSV, Excel or columns of text, as you saved it</span>
          </>
        )}
      </FilePicker>
      <ProblemNote error={refusal} />
    </div>
  );
}
