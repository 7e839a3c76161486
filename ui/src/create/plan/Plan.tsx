// A fixed plan: its steps in order, one of them open for editing.

import "./plan.css";
import { useQuery } from "@tanstack/react-query";
import { ArrowDown, ArrowUp, ChevronRight, MessageSquare, Plus, X } from "lucide-react";
import { useState } from "react";
import { capabilitiesQuery } from "../../api/queries";
import type { CapabilitySpec, Step } from "../../api/schema";
import { count, settings } from "../../format";
import { IconButton } from "../../parts/IconButton";
import { Prose } from "../../parts/Prose";
import type { Editing } from "../draft";
import { StepForm } from "./StepForm";
import { jobsOf, lack, made } from "./steps";

/** A study file's plan may have thousands of steps. */
const PAGE = 50;

export function Plan({ study, change }: Editing) {
  const steps = study.reasoner?.steps ?? [];
  const offers = useQuery(capabilitiesQuery).data ?? [];
  const [open, setOpen] = useState<number>();
  const [wantedPage, setPage] = useState(0);
  const first = PAGE * Math.min(wantedPage, Math.floor(Math.max(steps.length - 1, 0) / PAGE));
  const jobs = steps.reduce((sum, it) => sum + jobsOf(it), 0);

  function edit(next: Step[], opened?: number) {
    change({ reasoner: { provider: "plan", steps: next } });
    setOpen(opened);
    if (opened !== undefined) setPage(Math.floor(opened / PAGE));
  }
  const add = (step: Step) => edit([...steps, step], steps.length);

  function row(step: Step, offset: number) {
    const place = first + offset;
    const [name, isOpen] = [`step ${place + 1}`, place === open];
    const others = () => steps.toSpliced(place, 1);
    const move = (to: number) => edit(others().toSpliced(to, 0, step), isOpen ? to : undefined);
    return (
      <li key={place} aria-label={`Step ${place + 1}`}>
        <div className="row">
          <button
            type="button"
            className="opener"
            aria-expanded={isOpen}
            onClick={() => setOpen(isOpen ? undefined : place)}
          >
            <ChevronRight />
            <span className="soft">{place + 1}</span>
            <Summary step={step} offers={offers} />
          </button>
          <IconButton
            icon={ArrowUp}
            label={`Move ${name} up`}
            disabled={place === 0}
            onClick={() => move(place - 1)}
          />
          <IconButton
            icon={ArrowDown}
            label={`Move ${name} down`}
            disabled={place === steps.length - 1}
            onClick={() => move(place + 1)}
          />
          <IconButton icon={X} label={`Remove ${name}`} onClick={() => edit(others())} />
        </div>
        {isOpen && (
          <StepForm
            step={step}
            offers={offers}
            artifacts={[
              ...Object.keys(study.inputs ?? {}),
              ...steps.slice(first, place).flatMap(made),
            ]}
            onChange={(it) => edit(steps.with(place, it), place)}
          />
        )}
      </li>
    );
  }

  return (
    <section className="card plan" aria-label="Plan">
      <header className="row wrap">
        <h2>Plan</h2>
        <span className="soft">
          {steps.length > 0
            ? `${count(steps.length, "step")}, ${count(jobs, "job")}`
            : "No steps yet"}
        </span>
        {steps.length > PAGE && (
          <span className="row end">
            <button
              type="button"
              className="small"
              disabled={first === 0}
              onClick={() => setPage(first / PAGE - 1)}
            >
              Earlier
            </button>
            <button
              type="button"
              className="small"
              disabled={first + PAGE >= steps.length}
              onClick={() => setPage(first / PAGE + 1)}
            >
              Later
            </button>
          </span>
        )}
      </header>
      {steps.length > 0 && <ol>{steps.slice(first, first + PAGE).map(row)}</ol>}
      <div className="row wrap">
        <button type="button" onClick={() => add({})}>
          <Plus /> Add a step
        </button>
        <button type="button" className="quiet" onClick={() => add({ ask: "" })}>
          <MessageSquare /> Add a question
        </button>
      </div>
    </section>
  );
}

function Summary({ step, offers }: { step: Step; offers: CapabilitySpec[] }) {
  const { capability, ask, inputs = {}, sweep = {} } = step;
  const lacking = lack(step, offers);
  const fixed = Object.fromEntries(Object.entries(inputs).filter(([name]) => !sweep[name]));
  return (
    <>
      <span className="clipped">
        <strong>{ask != null ? "Ask" : (capability ?? "New step")}</strong>{" "}
        {lacking ? (
          <span className="toned" data-tone="warn">
            <Prose text={`needs ${lacking}`} />
          </span>
        ) : (
          <span className="soft">{ask ?? (settings(fixed) || Object.keys(fixed).join(", "))}</span>
        )}
      </span>
      {jobsOf(step) > 1 && <span className="tag">{count(jobsOf(step), "job")}</span>}
    </>
  );
}
