import "./create.css";
import { useMutation } from "@tanstack/react-query";
import { Bot, LoaderCircle, Play } from "lucide-react";
import type { SubmitEvent } from "react";
import { answer, api } from "../api/client";
import type { Study } from "../api/schema";
import { isAboutModel, ModelsLink } from "../parts/ModelsLink";
import { ProblemNote } from "../parts/ProblemNote";
import { Working } from "../parts/Working";
import { Advanced } from "./Advanced";
import { Applying } from "./Applying";
import { Attachments } from "./Attachments";
import { Columns } from "./Columns";
import { ContractPreview } from "./ContractPreview";
import { appliedTool, BLANK, isPlan, withProposal } from "./draft";
import { Examples } from "./Examples";
import { Heading } from "./Heading";
import { Plan } from "./plan/Plan";
import { Reasoner, useReasoned } from "./Reasoner";
import { updateDraft, useDraft } from "./useDraft";
import { usePreview } from "./usePreview";
import { useStart } from "./useStart";

const change = (keys: Study) =>
  updateDraft((draft) => ({ ...draft, study: { ...draft.study, ...keys } }));

export function CreatePage() {
  const study = useReasoned(useDraft().study);
  const { preview, table, missing, isStudy, error, isCurrent } = usePreview(study);
  const tool = appliedTool(study);
  const propose = useMutation({
    mutationFn: (body: Study) => answer(api.POST("/api/v1/contracts/propose", { body })),
    onSuccess: (proposed) => updateDraft((draft) => withProposal(draft, proposed)),
  });
  const start = useStart(
    (it: Study) => it,
    () => updateDraft(() => BLANK),
  );
  // Only the contract in view can be started.
  const canStart = isCurrent && Boolean(preview?.contract) && !start.isPending;
  const canPropose = isCurrent && !propose.isPending;
  const proposes = preview?.can_propose || propose.isPending;
  const failure = [start, propose].find((it) => it.variables === study && it.error)?.error;
  function submit(event: SubmitEvent) {
    event.preventDefault();
    if (proposes ? canPropose : canStart) (proposes ? propose : start).mutate(study);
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
        {/* A proposal must be for the study in view. */}
        <div className="setup stack" inert={propose.isPending}>
          <Heading />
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
          {tool ? <Applying plugin={tool} /> : <Reasoner study={study} />}
          {table && (
            <Columns
              study={study}
              change={change}
              outline={table}
              chosen={preview?.contract?.table}
            />
          )}
          {isPlan(study) && !tool && <Plan study={study} change={change} />}
          <Advanced study={study} change={change} preview={preview} />
          {!isStudy && !missing && <Examples />}
        </div>
      </div>
      <section className="contract" aria-label="Contract" aria-busy={isStudy && !isCurrent}>
        <ContractPreview
          study={study}
          change={change}
          preview={preview}
          error={error}
          isStudy={isStudy}
          missing={missing}
        />
        <footer className="stack">
          <ProblemNote error={failure}>{isAboutModel(failure) && <ModelsLink />}</ProblemNote>
          {propose.isPending && <Working subject="model">Asking the model…</Working>}
          {proposes ? (
            <button type="submit" className="primary" disabled={!canPropose}>
              <Bot /> Propose a contract
            </button>
          ) : (
            <button type="submit" className="primary" disabled={!canStart}>
              {start.isPending ? <LoaderCircle className="spin" /> : <Play />} Start study
            </button>
          )}
        </footer>
      </section>
    </form>
  );
}
