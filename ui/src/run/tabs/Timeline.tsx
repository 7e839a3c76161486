import {
  Check,
  Cpu,
  Flag,
  type LucideIcon,
  MessageSquare,
  Package,
  Pause,
  Play,
  Scale,
  ScrollText,
  Signpost,
  Table2,
  TriangleAlert,
  Wrench,
} from "lucide-react";
import { useState } from "react";
import { type EventLine, timelineQuery } from "../../api/queries";
import { count, duration } from "../../format";
import { Prose } from "../../parts/Prose";
import { matches, SearchBox } from "../../parts/SearchBox";
import { Segments } from "../../parts/Segments";
import { EventMark } from "../detail/EventDetail";
import { ItemLink } from "../detail/item";
import { Split } from "../detail/Split";
import { useRun } from "../useRun";
import { PagedList } from "./PagedList";

const GROUPS = ["All", "Decisions", "Jobs", "Problems", "People"] as const;
type Group = (typeof GROUPS)[number];

const KINDS: Record<EventLine["type"], [LucideIcon, ...Group[]]> = {
  started: [ScrollText],
  model_called: [Cpu, "Decisions"],
  model_answered: [Cpu, "Decisions"],
  decided: [Signpost, "Decisions"],
  call_refused: [TriangleAlert, "Problems"],
  job_started: [Play, "Jobs"],
  job_succeeded: [Check, "Jobs"],
  job_failed: [TriangleAlert, "Jobs", "Problems"],
  job_interrupted: [TriangleAlert, "Jobs", "Problems"],
  asked: [MessageSquare, "People"],
  intervened: [MessageSquare, "People"],
  paused: [Pause, "People"],
  resumed: [Play, "People"],
  repaired: [Wrench, "Problems"],
  judged: [Scale, "Decisions"],
  prepared: [Package],
  gathered: [Table2, "Jobs"],
  packaged: [Package],
  published: [Package],
  ended: [Flag],
};

export function Timeline() {
  const { id, summary } = useRun();
  const [search, setSearch] = useState("");
  const [group, setGroup] = useState<Group>("All");
  const keep = (event: EventLine) =>
    (group === "All" || KINDS[event.type].includes(group)) && matches(event.text, search);
  return (
    <Split>
      <div className="toolbar">
        <SearchBox
          label={`Search ${count(summary.seq, "event")}`}
          value={search}
          onChange={setSearch}
        />
        <Segments options={GROUPS} value={group} onChange={setGroup} />
      </div>
      <PagedList
        label="Events"
        total={summary.seq}
        page={(after, limit) => timelineQuery(id, after, limit)}
        keep={search || group !== "All" ? keep : undefined}
        row={(event) => <Row event={event} />}
      />
    </Split>
  );
}

function Row({ event }: { event: EventLine }) {
  const [Icon, ...groups] = KINDS[event.type];
  return (
    <ItemLink item={`e${event.seq}`} className="entry">
      <span className="place">{event.seq}</span>
      <Icon className="toned" data-tone={groups.includes("Problems") ? "warn" : "plain"} />
      <span className="clipped">
        <Prose text={event.text} />
      </span>
      <EventMark event={event} />
      <span className="amount">{duration(event.elapsed)}</span>
    </ItemLink>
  );
}
