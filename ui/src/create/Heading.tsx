import { Eraser } from "lucide-react";
import { BLANK } from "./draft";
import { updateDraft, useDraft } from "./useDraft";

export function Heading() {
  const draft = useDraft();
  return (
    <header className="row heading">
      <title>New study · Scientific Agent</title>
      <h1>New study</h1>
      {draft !== BLANK && (
        <button type="button" className="quiet small" onClick={() => updateDraft(() => BLANK)}>
          <Eraser /> Clear
        </button>
      )}
    </header>
  );
}
