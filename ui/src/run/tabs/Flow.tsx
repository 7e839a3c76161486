// The lineage graph: which job made which artifact, from what.

import "@xyflow/react/dist/style.css";
import "./flow.css";
import { useQuery } from "@tanstack/react-query";
import {
  Controls,
  Handle,
  MarkerType,
  type Node,
  type NodeProps,
  Position,
  ReactFlow,
} from "@xyflow/react";
import { Workflow } from "lucide-react";
import { useMemo } from "react";
import { lineageQuery } from "../../api/queries";
import type { Lineage } from "../../api/schema";
import { count, size } from "../../format";
import { Empty } from "../../parts/Empty";
import { Loaded } from "../../parts/Loaded";
import { jobLook, StateMark } from "../../parts/StateMark";
import { ItemLink, useItem } from "../detail/item";
import { Split } from "../detail/Split";
import { useRun } from "../useRun";
import { ArtifactIcon } from "./ArtifactIcon";
import { arrange, MOST_JOBS, NODE, type Placed } from "./layout";

const NODE_TYPES = { subject: Subject };

export function Flow() {
  const lineage = useQuery(lineageQuery(useRun().id));
  return <Loaded query={lineage}>{(it) => <Drawn lineage={it} />}</Loaded>;
}

function Drawn({ lineage }: { lineage: Lineage }) {
  const [item] = useItem();
  const graph = useMemo(() => {
    const { nodes, edges } = arrange(lineage);
    return {
      nodes: nodes.map(({ subject, ...position }) => ({
        id: subject.id,
        type: "subject",
        data: { subject },
        position,
        ...NODE,
      })),
      edges: edges.map(({ from, to }) => ({
        id: `${from}-${to}`,
        source: from,
        target: to,
        markerEnd: { type: MarkerType.ArrowClosed },
      })),
    };
  }, [lineage]);
  if (graph.nodes.length === 0) return <Empty icon={Workflow} title="Nothing has been made yet" />;
  return (
    <Split>
      {lineage.jobs.length > MOST_JOBS && (
        <p className="toolbar soft">
          The first {MOST_JOBS} of {count(lineage.jobs.length, "job")}. The Jobs tab has them all.
        </p>
      )}
      <div className="flow">
        <ReactFlow
          // Fits the view again when the pane takes room, or gives it back.
          key={String(Boolean(item))}
          {...graph}
          nodeTypes={NODE_TYPES}
          fitView
          fitViewOptions={{ maxZoom: 1, padding: "24px" }}
          minZoom={0.2}
          nodesDraggable={false}
          nodesConnectable={false}
          nodesFocusable={false}
          edgesFocusable={false}
          elementsSelectable={false}
        >
          <Controls showInteractive={false} />
        </ReactFlow>
      </div>
    </Split>
  );
}

function Subject({ data: { subject } }: NodeProps<Node<Pick<Placed, "subject">>>) {
  const { state } = useRun().summary;
  return (
    <ItemLink item={subject.id} className={`node nopan ${"capability" in subject ? "job" : ""}`}>
      <Handle type="target" position={Position.Left} isConnectable={false} />
      {"capability" in subject ? (
        <>
          <strong className="clipped">{subject.capability}</strong>
          <StateMark look={jobLook(subject.state, state)} />
        </>
      ) : (
        <>
          <span className="clipped">{subject.name}</span>
          <small className="row">
            <ArtifactIcon type={subject.type} /> {subject.type}, {size(subject.size)}
          </small>
        </>
      )}
      <Handle type="source" position={Position.Right} isConnectable={false} />
    </ItemLink>
  );
}
