import "./control.css";
import { Disclosure } from "../../parts/Disclosure";
import { Terms } from "../../parts/Terms";
import { Values } from "../detail/Values";
import { useRun } from "../useRun";
import { Decisions } from "./Decisions";
import { Figures } from "./Figures";
import { LawCard } from "./LawCard";
import { ReproductionCard } from "./ReproductionCard";
import { ScoreCard } from "./ScoreCard";
import { SearchFront } from "./SearchFront";
import { Standing } from "./Standing";
import { Steering } from "./Steering";
import { SweepCard } from "./SweepCard";
import { Predictions, PredictorCard, PublicationCard } from "./ToolCards";

export function ControlRoom() {
  const { summary, law, decisions, terms, actions, activity, score, outputs } = useRun();
  const { publication, applied } = summary.result;
  const sweep = decisions.findLast((it) => it.gathered);
  const isAsked = actions.includes("answer");
  return (
    <div className="scroll">
      <div className="control stack">
        <Standing />
        {isAsked && <Steering kind="answer" />}
        {summary.reproduces && <ReproductionCard original={summary.reproduces} />}
        {publication && <PublicationCard of={publication} />}
        {applied && <Predictions of={applied} />}
        <div className="pair">
          {law && <LawCard law={law} />}
          {!law && summary.table_sha256 && score.candidate && (
            <PredictorCard candidate={score.candidate} />
          )}
          {activity && activity.front.length > 0 && <SearchFront found={activity.front} />}
          <ScoreCard />
          {!applied && !publication && Object.keys(outputs).length > 0 && (
            <section className="card" aria-label="Outputs">
              <h2>Outputs of the last job</h2>
              <Values of={outputs} />
            </section>
          )}
        </div>
        {sweep && <SweepCard of={sweep} />}
        {summary.state !== "DAMAGED" && (
          <Figures>
            {decisions.length > 0 && <Decisions />}
            {!isAsked && actions.includes("steer") && <Steering kind="note" />}
          </Figures>
        )}
        {terms.length > 0 && (
          <section className="card">
            <Disclosure title="Contract">
              <Terms terms={terms} />
            </Disclosure>
          </section>
        )}
      </div>
    </div>
  );
}
