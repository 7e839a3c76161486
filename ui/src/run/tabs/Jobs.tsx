import { Cog } from "lucide-react";
import { useState } from "react";
import { jobsQuery } from "../../api/queries";
import type { Job } from "../../api/schema";
import { count, duration, settings } from "../../format";
import { Empty } from "../../parts/Empty";
import { matches, SearchBox } from "../../parts/SearchBox";
import { jobLook, StateMark } from "../../parts/StateMark";
import { ItemLink } from "../detail/item";
import { Split } from "../detail/Split";
import { useRun } from "../useRun";
import { PagedList } from "./PagedList";

export function Jobs() {
  const { id, summary } = useRun();
  const [search, setSearch] = useState("");
  const total = Object.values(summary.jobs).reduce((sum, it) => sum + it);
  if (total === 0) return <Empty icon={Cog} title="No job has started" />;
  const look = (job: Job) => jobLook(job, summary.state);
  const keep = (job: Job) =>
    matches(`${job.id} ${job.capability} ${settings(job.inputs)} ${look(job).word}`, search);
  return (
    <Split>
      <div className="toolbar">
        <SearchBox label={`Search ${count(total, "job")}`} value={search} onChange={setSearch} />
      </div>
      <PagedList
        label="Jobs"
        total={total}
        page={(after, limit) => jobsQuery(id, after, limit)}
        keep={search ? keep : undefined}
        row={(job) => (
          <ItemLink item={job.id} className="entry">
            <span className="place">{job.id}</span>
            <span className="clipped">
              {job.capability} <span className="soft">{settings(job.inputs)}</span>
            </span>
            <StateMark look={look(job)} />
            <span className="amount">{job.seconds != null && duration(job.seconds)}</span>
          </ItemLink>
        )}
      />
    </Split>
  );
}
