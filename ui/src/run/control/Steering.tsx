import { type SubmitEvent, useId, useState } from "react";
import { ProblemNote } from "../../parts/ProblemNote";
import { useHasAuthor, useIntervention, useRun } from "../useRun";

const WORDS = {
  note: {
    title: "Steer",
    help: "A note joins the record. Built-in rules and fixed plans do not act on it.",
    send: "Add note",
  },
  answer: { title: "Your answer", help: "It joins the record.", send: "Answer" },
};

export function Steering({ kind }: { kind: keyof typeof WORDS }) {
  const { notes } = useRun();
  const hasAuthor = useHasAuthor();
  const intervene = useIntervention();
  const [text, setText] = useState("");
  const id = useId();
  function submit(event: SubmitEvent) {
    event.preventDefault();
    intervene.mutate({ kind, text }, { onSuccess: () => setText("") });
  }
  return (
    <form className="card" onSubmit={submit}>
      <h2>
        <label htmlFor={id}>{WORDS[kind].title}</label>
      </h2>
      {[...new Set(notes.slice(-5))].map((note) => (
        <blockquote key={note}>{note}</blockquote>
      ))}
      <textarea id={id} rows={2} value={text} onChange={(event) => setText(event.target.value)} />
      <ProblemNote error={intervene.error} />
      <div className="row">
        <small>
          {hasAuthor ? "It joins the record, and the model reads it." : WORDS[kind].help}
        </small>
        <button type="submit" className="end" disabled={!text.trim() || intervene.isPending}>
          {WORDS[kind].send}
        </button>
      </div>
    </form>
  );
}
