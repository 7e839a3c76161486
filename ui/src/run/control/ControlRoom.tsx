import "./control.css";
import { Disclosure } from "../../parts/Disclosure";
import { Terms } from "../../parts/Terms";
import { useRun } from "../useRun";
import { Decisions } from "./Decisions";
import { Figures } from "./Figures";
import { LawCard } from "./LawCard";
import { ScoreCard } from "./ScoreCard";
import { SearchFront } from "./SearchFront";
import { Standing } from "./Standing";
import { Steering } from "./Steering";

export function ControlRoom() {
  const { summary, law, decisions, terms, actions, activity } = useRun();
  const isAsked = actions.includes("answer");
  return (
    <div className="scroll">
      <div className="control stack">
        <Standing />
        {isAsked && <Steering kind="answer" />}
        <div className="pair">
          {law && <LawCard law={law} />}
          {activity && activity.front.length > 0 && <SearchFront front={activity.front} />}
          <ScoreCard />
        </div>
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
