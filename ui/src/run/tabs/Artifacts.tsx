import { useQuery } from "@tanstack/react-query";
import { Files } from "lucide-react";
import { useState } from "react";
import { artifactsQuery } from "../../api/queries";
import type { Artifact } from "../../api/schema";
import { count, size } from "../../format";
import { Empty } from "../../parts/Empty";
import { Loaded } from "../../parts/Loaded";
import { matches, SearchBox } from "../../parts/SearchBox";
import { VirtualList } from "../../parts/VirtualList";
import { ItemLink } from "../detail/item";
import { Split } from "../detail/Split";
import { useRun } from "../useRun";
import { ArtifactIcon } from "./ArtifactIcon";
import { ROW_HEIGHT } from "./PagedList";

export function Artifacts() {
  const { id } = useRun();
  // Exchanges have a tab of their own.
  const select = (all: Artifact[]) => all.filter((it) => it.type !== "exchange");
  return (
    <Loaded query={useQuery({ ...artifactsQuery(id), select })}>
      {(all) => <Listed all={all} />}
    </Loaded>
  );
}

function Listed({ all }: { all: Artifact[] }) {
  const [search, setSearch] = useState("");
  if (all.length === 0) {
    return (
      <Empty icon={Files} title="No artifacts yet">
        The files that jobs make appear here. Sealed data is never listed.
      </Empty>
    );
  }
  const shown = all.filter((it) => matches(`${it.id} ${it.name} ${it.type}`, search));
  const row = (artifact?: Artifact) =>
    artifact && (
      <ItemLink item={artifact.id} className="entry">
        <span className="place">{artifact.id}</span>
        <ArtifactIcon type={artifact.type} />
        <span className="clipped">{artifact.name}</span>
        <span className="amount">{size(artifact.size)}</span>
      </ItemLink>
    );
  return (
    <Split>
      <div className="toolbar">
        <SearchBox
          label={`Search ${count(all.length, "artifact")}`}
          value={search}
          onChange={setSearch}
        />
        <small>Sealed data is never listed.</small>
      </div>
      {shown.length === 0 && <Empty icon={Files} title="Nothing matches" />}
      <VirtualList
        label="Artifacts"
        count={shown.length}
        rowHeight={ROW_HEIGHT}
        row={(it) => row(shown[it])}
      />
    </Split>
  );
}
