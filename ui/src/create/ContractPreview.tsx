import { Bot, CircleDashed, Eye, FileCheck, Lock, Package, ScrollText } from "lucide-react";
import type { Fix, Preview, Term } from "../api/schema";
import { count } from "../format";
import { Loading } from "../parts/Loaded";
import { ModelsLink } from "../parts/ModelsLink";
import { Note } from "../parts/Note";
import { ProblemNote } from "../parts/ProblemNote";
import { Prose } from "../parts/Prose";
import { Scroller } from "../parts/Scroller";
import { Terms } from "../parts/Terms";
import { type Editing, fixed, withoutProposal } from "./draft";
import { updateDraft } from "./useDraft";

interface Props extends Editing {
  preview?: Preview;
  error: unknown;
  isStudy: boolean;
  /** What the person must still give, before there can be a contract. */
  missing?: string;
}

const PUBLISHING: Fix = {
  label: "Allow publishing",
  key: "permissions.publish_plugins",
  values: ["true"],
};

/** What Start would install is agreed to by starting, so it must be in view. */
const urgency = ({ title }: Term) => Number(title === "Installs");

export function ContractPreview({ study, change, preview, error, isStudy, missing }: Props) {
  const fixes = preview?.problem?.fixes?.map((fix) => (
    <button type="button" key={fix.label} onClick={() => change(fixed(study, fix))}>
      {fix.label}
    </button>
  ));
  const model = study.reasoner?.profile ?? "the model";
  return (
    <Scroller className="scroll stack">
      <header>
        <h2>Contract</h2>
        <p className="soft">Frozen when you start. Nothing can change it later.</p>
      </header>
      {!isStudy &&
        (missing ? (
          <Note icon={CircleDashed}>
            <p>
              <Prose text={missing} />
            </p>
          </Note>
        ) : (
          <Promises />
        ))}
      {isStudy && !preview && !error && <Loading />}
      <ProblemNote error={error} />
      <ProblemNote error={!preview?.can_propose && preview?.problem} tone="warn">
        {fixes}
        {preview?.problem?.code === "model_needed" && <ModelsLink />}
      </ProblemNote>
      {preview?.can_propose && (
        <Note icon={Bot} tone="accent">
          <p>
            First, {model} proposes the capabilities and criteria. It is sent your request, and the
            names of your files and their columns. Nothing starts until you have seen the result.
          </p>
        </Note>
      )}
      {study.proposal && (
        <Note icon={Bot} tone="accent">
          <p>
            The model proposed this contract. Read it, and change what you like under Advanced
            setup.
          </p>
          <p>
            <button type="button" className="link" onClick={() => updateDraft(withoutProposal)}>
              Discard the proposal
            </button>
          </p>
        </Note>
      )}
      {preview?.contract?.tool?.task === "predictor" && !study.permissions?.publish_plugins && (
        <Note icon={Package} tone="warn">
          <p>A reusable tool is asked for, but the study may not publish one.</p>
          <p>
            <button type="button" onClick={() => change(fixed(study, PUBLISHING))}>
              {PUBLISHING.label}
            </button>
          </p>
        </Note>
      )}
      {preview && preview.earlier_looks > 0 && (
        <Note icon={Eye}>
          <p>
            Earlier runs have had {count(preview.earlier_looks, "look")} at this table’s sealed
            rows. Each further look makes a pass mean less, and the report counts them.
          </p>
        </Note>
      )}
      {preview?.contract && !preview.can_propose && (
        <Terms terms={preview.terms.toSorted((a, b) => urgency(b) - urgency(a))} />
      )}
    </Scroller>
  );
}

function Promises() {
  return (
    <ul className="promises">
      <li>
        <ScrollText />
        <p>
          <strong>Success is defined first.</strong> Attach a table, and the terms appear here.
        </p>
      </li>
      <li>
        <Lock />
        <p>
          <strong>Some rows are sealed.</strong> The result is scored on rows that the search never
          saw.
        </p>
      </li>
      <li>
        <FileCheck />
        <p>
          <strong>Every step is recorded.</strong> You get a report, and a record that anyone can
          verify.
        </p>
      </li>
    </ul>
  );
}
