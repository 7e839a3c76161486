// Where each job and artifact stands in the Research Flow.

import { Graph, layout } from "@dagrejs/dagre";
import type { Artifact, Job, Lineage } from "../../api/schema";

export const NODE = { width: 176, height: 48 };
/** Laying out more takes too long, and nobody could read it. */
export const MOST_JOBS = 200;

export interface Placed {
  subject: Job | Artifact;
  x: number;
  y: number;
}

export function arrange(lineage: Lineage) {
  const jobs = lineage.jobs.slice(0, MOST_JOBS);
  const shownJobs = new Set(jobs.map((it) => it.id));
  const artifacts = lineage.artifacts.filter((it) => !it.job || shownJobs.has(it.job));
  const subjects = [...jobs, ...artifacts];
  const graph = new Graph()
    .setGraph({ rankdir: "LR", nodesep: 12, ranksep: 40 })
    .setDefaultEdgeLabel(() => ({}));
  for (const { id } of subjects) graph.setNode(id, { ...NODE });
  for (const { from, to } of lineage.edges) {
    if (graph.hasNode(from) && graph.hasNode(to)) graph.setEdge(from, to);
  }
  // The report's files are each made from everything before them. Where a longer path says the
  // same, their edges would only cross the picture.
  for (const { id } of artifacts.filter((it) => !it.job)) {
    const sources = graph.predecessors(id) ?? [];
    const behind = new Set(sources.flatMap((it) => graph.predecessors(it) ?? []));
    for (const node of behind) for (const it of graph.predecessors(node) ?? []) behind.add(it);
    for (const source of sources) if (behind.has(source)) graph.removeEdge(source, id);
  }
  layout(graph);
  const nodes = subjects.map((subject): Placed => {
    const { x = 0, y = 0 } = graph.node(subject.id);
    return { subject, x: x - NODE.width / 2, y: y - NODE.height / 2 };
  });
  return { nodes, edges: graph.edges().map(({ v, w }) => ({ from: v, to: w })) };
}
