import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { Plus, Settings } from "lucide-react";
import { useState } from "react";
import icon from "../../../icons/icon.svg";
import { runsQuery } from "../api/queries";
import type { RunSummary } from "../api/schema";
import { age, moment } from "../format";
import { Loaded } from "../parts/Loaded";
import { matches, SearchBox } from "../parts/SearchBox";
import { runLook, StateMark } from "../parts/StateMark";
import { useNow } from "../parts/useNow";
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
      <Link to="/settings" className="place">
        <Settings /> Settings
      </Link>
    </nav>
  );
}

function Runs({ all, search }: { all: RunSummary[]; search: string }) {
  const now = useNow(30_000);
  const runs = all.filter((it) => matches(`${it.goal} ${it.headline} ${it.run_id}`, search));
  if (runs.length === 0) {
    return <p className="none">{all.length ? "No run matches." : "Your runs will appear here."}</p>;
  }
  const row = (run?: RunSummary) =>
    run && (
      <Link
        to="/runs/$runId"
        params={{ runId: run.run_id }}
        className="run"
        data-state={run.state}
        title={run.goal}
      >
        <span className="clipped">{run.goal || `Run ${run.run_id}`}</span>
        <span className="row">
          <StateMark look={runLook(run)} />
          <time dateTime={run.created_at} title={moment(run.created_at)}>
            {age(run.created_at, now)}
          </time>
        </span>
      </Link>
    );
  return (
    <VirtualList label="Runs" count={runs.length} rowHeight={54} row={(it) => row(runs[it])} />
  );
}
