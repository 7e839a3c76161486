import { useQueries, useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { Columns2, Plus, Repeat, Settings } from "lucide-react";
import { useState } from "react";
import icon from "../../../icons/icon.svg";
import { runsQuery, watchQuery } from "../api/queries";
import type { RunSummary } from "../api/schema";
import { isMoving } from "../api/states";
import { useCompared } from "../compare/useCompared";
import { moment, when } from "../format";
import { Loaded } from "../parts/Loaded";
import { matches, SearchBox } from "../parts/SearchBox";
import { runLook, StateMark } from "../parts/StateMark";
import { VirtualList } from "../parts/VirtualList";

export function Sidebar() {
  const runs = useQuery(runsQuery);
  const [search, setSearch] = useState("");
  return (
    <nav className="sidebar" aria-label="Studies">
      <div className="brand">
        <img src={icon} alt="" width={22} height={22} />
        Scientific Agent
      </div>
      <Link to="/" className="place">
        <Plus /> New study
      </Link>
      <SearchBox label="Search runs" value={search} onChange={setSearch} />
      <div className="runs">
        <Loaded query={runs}>{(all) => <Runs all={all} search={search} />}</Loaded>
      </div>
      {(runs.data?.length ?? 0) > 1 && (
        <Link to="/compare" className="place" activeOptions={{ includeSearch: false }}>
          <Columns2 /> Compare runs
        </Link>
      )}
      <Link to="/settings" className="place">
        <Settings /> Settings
      </Link>
    </nav>
  );
}

function Runs({ all, search }: { all: RunSummary[]; search: string }) {
  const compared = useCompared();
  const moving = all.filter(isMoving);
  useQueries({ queries: moving.map((it) => watchQuery(it.run_id)), combine: () => null });
  const runs = all.filter((it) => matches(`${it.goal} ${it.headline} ${it.run_id}`, search));
  if (runs.length === 0) {
    return <p className="none">{all.length ? "No run matches." : "Your runs will appear here."}</p>;
  }
  function row(run?: RunSummary) {
    if (!run) return null;
    const { run_id, goal } = run;
    const look = runLook(run);
    const lines = (
      <span className="lines">
        <span className="row">
          {run.reproduces && <Repeat role="img" aria-label="Reproduction of" />}
          <span className="clipped">{goal || `Run ${run_id}`}</span>
        </span>
        <span className="row facts-line">
          <StateMark look={look} />
          <time dateTime={run.created_at} title={moment(run.created_at)}>
            {when(run.created_at)}
          </time>
        </span>
      </span>
    );
    const shared = { className: "run", title: goal, "data-urgent": look.tone === "warn" };
    if (!compared) {
      return (
        <Link to="/runs/$runId" params={{ runId: run_id }} {...shared}>
          {lines}
        </Link>
      );
    }
    const isOn = compared.has(run_id);
    return (
      <label {...shared}>
        <input type="checkbox" checked={isOn} onChange={() => compared.toggle(run_id)} />
        {lines}
      </label>
    );
  }
  return (
    <VirtualList label="Runs" count={runs.length} rowHeight={54} row={(it) => row(runs[it])} />
  );
}
