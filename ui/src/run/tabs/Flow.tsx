// The lineage graph: which job made which artifact, from what.

import "@xyflow/react/dist/style.css";
import "./flow.css";
import { useQuery } from "@tanstack/react-query";
import {
  BaseEdge,
  Controls,
  type Edge,
  type EdgeProps,
  type FitViewOptions,
  Handle,
  MarkerType,
  type Node,
  type NodeProps,
  Position,
  ReactFlow,
  useReactFlow,
  useViewportStore,
} from "@xyflow/react";
import { Workflow } from "lucide-react";
import { type FocusEvent, useEffect, useEffectEvent, useMemo } from "react";
import { lineageQuery } from "../../api/queries";
import type { JobState, Lineage } from "../../api/schema";
import { count, size } from "../../format";
import { Empty } from "../../parts/Empty";
import { Loaded } from "../../parts/Loaded";
import { jobLook, StateMark } from "../../parts/StateMark";
import { ItemLink, useItem } from "../detail/item";
import { Split } from "../detail/Split";
import { useRun } from "../useRun";
import { ArtifactIcon } from "./ArtifactIcon";
import { arrange, NODE, type Placed, type Point } from "./layout";

const MOST_FRAMED = 40;
const NODE_TYPES = { subject: Subject };
const EDGE_TYPES = { routed: Routed };

export function Flow() {
  const lineage = useQuery(lineageQuery(useRun().id));
  return <Loaded query={lineage}>{(it) => <Drawn lineage={it} />}</Loaded>;
}

function Drawn({ lineage }: { lineage: Lineage }) {
  const [item] = useItem();
  const { isCut, ...graph } = useMemo(() => {
    const { nodes, edges, isCut } = arrange(lineage);
    return {
      isCut,
      nodes: nodes.map(({ subject, alike, ...position }) => ({
        id: subject.id,
        type: "subject",
        data: { subject, alike },
        position,
        ...NODE,
      })),
      edges: edges.map(({ from, to, via }) => ({
        id: `${from}-${to}`,
        source: from,
        target: to,
        type: "routed",
        data: { via },
        markerEnd: { type: MarkerType.ArrowClosed },
      })),
    };
  }, [lineage]);
  if (graph.nodes.length === 0) return <Empty icon={Workflow} title="Nothing has been made yet" />;
  // All of a large graph would be too small to read.
  const opened = graph.nodes.find((it) => it.data.alike.some(({ id }) => id === item));
  const beginning = graph.nodes.length > MOST_FRAMED ? graph.nodes.slice(0, 8) : undefined;
  const framed = opened ? [opened] : beginning;
  const framing = { maxZoom: opened ? 0.85 : 1, padding: "24px", nodes: framed } as const;
  return (
    <Split>
      {isCut && (
        <p className="toolbar soft">
          The beginning of {count(lineage.jobs.length, "job")}. The Jobs tab has them all.
        </p>
      )}
      <div className="flow">
        <ReactFlow
          {...graph}
          nodeTypes={NODE_TYPES}
          edgeTypes={EDGE_TYPES}
          fitView
          fitViewOptions={framing}
          minZoom={0.2}
          nodesDraggable={false}
          nodesConnectable={false}
          nodesFocusable={false}
          edgesFocusable={false}
          elementsSelectable={false}
        >
          <Refit framing={framing} />
          <Controls showInteractive={false} fitViewOptions={{ maxZoom: 1 }} />
        </ReactFlow>
      </div>
    </Split>
  );
}

/** Fits the view again when the window or the detail pane changes its room. */
function Refit({ framing }: { framing: FitViewOptions }) {
  const { fitView } = useReactFlow();
  const { width, height } = useViewportStore();
  const refit = useEffectEvent(() => fitView(framing));
  useEffect(() => {
    if (width && height) refit();
  }, [width, height]);
  return null;
}

function Subject({ data: { subject, alike } }: NodeProps<Node<Pick<Placed, "subject" | "alike">>>) {
  const { state } = useRun().summary;
  const { fitView, getZoom } = useReactFlow();
  // The keyboard may reach a node that is out of view.
  const reveal = ({ target }: FocusEvent) =>
    target.matches(":focus-visible") &&
    fitView({ nodes: [subject], minZoom: getZoom(), maxZoom: getZoom() });
  const jobs = alike.filter((it) => "capability" in it);
  // Of a sweep, the job that most needs a look.
  const telling = (wanted: JobState) => jobs.find((it) => it.state === wanted);
  const job = telling("running") ?? telling("failed") ?? telling("succeeded") ?? jobs[0];
  const same = jobs.filter((it) => it.state === job?.state).length;
  const share = same < jobs.length ? `${same} of ` : "× ";
  const times = alike.length > 1 && (
    <span className="soft">{share + alike.length.toLocaleString("en")}</span>
  );
  return (
    <ItemLink
      onFocus={reveal}
      item={(job ?? subject).id}
      className={`node nopan ${job ? "job" : ""}`}
    >
      <Handle type="target" position={Position.Left} isConnectable={false} />
      {"capability" in subject ? (
        <>
          <strong className="clipped">{subject.capability}</strong>
          <span className="row">
            <StateMark look={jobLook(job ?? subject, state)} /> {times}
          </span>
        </>
      ) : (
        <>
          <span className="clipped" title={subject.name}>
            {subject.name}
          </span>
          <small className="row">
            <ArtifactIcon type={subject.type} /> {times || size(subject.size)}
          </small>
        </>
      )}
      <Handle type="source" position={Position.Right} isConnectable={false} />
    </ItemLink>
  );
}

/** An edge that passes other nodes along the gaps which the layout left for it. */
function Routed({
  sourceX,
  sourceY,
  targetX,
  targetY,
  data,
  markerEnd,
}: EdgeProps<Edge<{ via: Point[] }>>) {
  let from = { x: sourceX, y: sourceY };
  const curves = [...(data?.via ?? []), { x: targetX, y: targetY }].map((to) => {
    const middle = (from.x + to.x) / 2;
    const curve = `C${middle} ${from.y} ${middle} ${to.y} ${to.x} ${to.y}`;
    from = to;
    return curve;
  });
  return <BaseEdge path={`M${sourceX} ${sourceY}${curves.join("")}`} markerEnd={markerEnd} />;
}
