import "./run.css";
import { Link, Navigate, Outlet, useParams } from "@tanstack/react-router";
import { SearchX } from "lucide-react";
import { troubleOf } from "../api/problem";
import { queryClient, runsQuery } from "../api/queries";
import type { Overview, RunSummary } from "../api/schema";
import { moment } from "../format";
import { Empty } from "../parts/Empty";
import { Loaded } from "../parts/Loaded";
import { runLook, StateMark } from "../parts/StateMark";
import { Actions } from "./actions/Actions";
import { Meters } from "./Meters";
import { RunContext, useLiveOverview, useRun } from "./useRun";

const TABS = [
  ["/runs/$runId", "Control Room"],
  ["/runs/$runId/timeline", "Timeline"],
  ["/runs/$runId/flow", "Research Flow"],
  ["/runs/$runId/artifacts", "Artifacts"],
  ["/runs/$runId/jobs", "Jobs"],
  ["/runs/$runId/model", "Model"],
  ["/runs/$runId/report", "Report"],
] as const;

export function RunPage() {
  const { runId } = useParams({ from: "/runs/$runId" });
  const query = useLiveOverview(runId);
  const listed = queryClient.getQueryData(runsQuery.queryKey)?.find((it) => it.run_id === runId);
  if (query.error && troubleOf(query.error).code === "not_found") {
    return (
      <Empty icon={SearchX} title="There is no such run here">
        If it was archived, restore it under <Link to="/settings/storage">Settings → Storage</Link>.
      </Empty>
    );
  }
  const overview = query.data ?? (listed && bare(listed));
  if (overview && overview.summary.run_id !== runId) {
    // The address held only a prefix of the id.
    return <Navigate to="." params={{ runId: overview.summary.run_id }} search replace />;
  }
  return (
    <RunContext value={overview}>
      {overview && <Header />}
      <Loaded query={query}>{() => <Outlet />}</Loaded>
    </RunContext>
  );
}

/** Enough for the header, while a long record is still being read. */
function bare(summary: RunSummary): Overview {
  const score = { checks: [], metrics: {} };
  return {
    summary,
    score,
    outputs: {},
    terms: [],
    decisions: [],
    unfinished: [],
    notes: [],
    actions: [],
  };
}

function Header() {
  const { id, summary, hasModel } = useRun();
  const isReadable = summary.state !== "DAMAGED";
  const tabs = TABS.filter(([, title]) => hasModel || title !== "Model");
  return (
    <header className="run-header">
      <title>{`${summary.goal} · Scientific Agent`}</title>
      <div className="title">
        <h1 title={summary.goal}>{summary.goal || `Run ${id}`}</h1>
        <Actions />
      </div>
      <div className="standing">
        <span role="status">
          <StateMark look={runLook(summary)} />
        </span>
        <code>{id}</code>
        {summary.by_agent && <span className="tag">Started by an agent</span>}
        <time dateTime={summary.created_at}>{moment(summary.created_at)}</time>
        {isReadable && <Meters />}
      </div>
      <nav className="tabs" aria-label="Run">
        {tabs.slice(0, isReadable ? undefined : 1).map(([to, title]) => (
          <Link
            key={to}
            to={to}
            params={{ runId: id }}
            activeOptions={{ exact: true, includeSearch: false }}
          >
            {title}
          </Link>
        ))}
      </nav>
    </header>
  );
}
