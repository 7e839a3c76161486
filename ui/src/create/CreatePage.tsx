import "./create.css";
import { useQuery } from "@tanstack/react-query";
import { LoaderCircle, Play } from "lucide-react";
import { type SubmitEvent, useEffect, useState } from "react";
import { previewQuery } from "../api/queries";
import type { Study } from "../api/schema";
import { ProblemNote } from "../parts/ProblemNote";
import { Advanced } from "./Advanced";
import { Attachments } from "./Attachments";
import { Columns } from "./Columns";
import { ContractPreview } from "./ContractPreview";
import { BLANK } from "./draft";
import { Examples } from "./Examples";
import { updateDraft, useDraft } from "./useDraft";
import { useStart } from "./useStart";

const TYPING_PAUSE_MS = 200;

const change = (keys: Study) =>
  updateDraft((draft) => ({ ...draft, study: { ...draft.study, ...keys } }));

export function CreatePage() {
  const { study, files } = useDraft();
  const hasData = Object.keys(files).length > 0;
  const { preview, error, isCurrent } = usePreview(study);
  const start = useStart(
    (it: Study) => it,
    () => updateDraft(() => BLANK),
  );
  // Only the contract in view can be started.
  const canStart = isCurrent && Boolean(preview?.contract) && !start.isPending;
  function submit(event: SubmitEvent) {
    event.preventDefault();
    if (canStart) start.mutate(study);
  }
  return (
    <form
      className="create"
      onSubmit={submit}
      onKeyDown={(event) => {
        if (event.key !== "Enter") return;
        if (event.ctrlKey || event.metaKey) event.currentTarget.requestSubmit();
        // A run spends a look at the sealed rows, so Enter in a field does not start one.
        else if (event.target instanceof HTMLInputElement && event.target.type !== "file") {
          event.preventDefault();
        }
      }}
    >
      <div className="scroll">
        <div className="setup stack">
          <h1>New study</h1>
          <div className="field">
            <label htmlFor="request">What do you want to find out?</label>
            <textarea
              id="request"
              rows={2}
              placeholder="How does the period depend on the length?"
              value={study.goal ?? ""}
              onChange={(event) => change({ goal: event.target.value })}
            />
          </div>
          <Attachments />
          {preview?.table && (
            <Columns
              study={study}
              change={change}
              outline={preview.table}
              chosen={preview.contract?.table}
            />
          )}
          {hasData ? <Advanced study={study} change={change} preview={preview} /> : <Examples />}
        </div>
      </div>
      <section className="contract" aria-label="Contract" aria-busy={hasData && !isCurrent}>
        <ContractPreview
          study={study}
          change={change}
          preview={preview}
          error={error}
          hasData={hasData}
        />
        <footer className="stack">
          <ProblemNote error={start.variables === study && start.error} />
          <button type="submit" className="primary" disabled={!canStart}>
            {start.isPending ? <LoaderCircle className="spin" /> : <Play />} Start study
          </button>
        </footer>
      </section>
    </form>
  );
}

/** The preview of the study, renewed whenever typing pauses. */
function usePreview(study: Study) {
  const [settled, setSettled] = useState(study);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(study), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [study]);
  const enabled = Boolean(study.inputs && settled.inputs);
  const query = useQuery({ ...previewQuery(settled), enabled });
  return {
    preview: enabled ? query.data : undefined,
    error: enabled ? query.error : null,
    isCurrent: enabled && settled === study && !query.isPlaceholderData && !query.isPending,
  };
}
