// Where each job and artifact stands in the Research Flow.

import { Graph, layout } from "@dagrejs/dagre";
import type { Artifact, Job, Lineage } from "../../api/schema";

export const NODE = { width: 176, height: 48 };
/** Laying out more takes too long, and nobody could read it. */
const MOST_JOBS = 200;
/** More calls than this to one capability, in one decision, are drawn as one node. */
const MOST_ALIKE = 4;

export interface Point {
  x: number;
  y: number;
}

export interface Placed extends Point {
  subject: Job | Artifact;
  /** All that the node stands for: itself, or the like jobs or artifacts of a sweep. */
  alike: (Job | Artifact)[];
}

export function arrange(lineage: Lineage) {
  const groups = fold(lineage);
  const firsts = [...groups.values()].flatMap(([first]) => first ?? []);
  const allJobs = firsts.filter((it) => "capability" in it);
  const jobs = allJobs.slice(0, MOST_JOBS);
  const shownJobs = new Set(jobs.map((it) => it.id));
  const nodeOf = new Map([...groups].flatMap(([id, all]) => all.map((it) => [it.id, id])));
  const artifacts = firsts
    .filter((it) => "sha256" in it)
    .filter((it) => !it.job || shownJobs.has(nodeOf.get(it.job) ?? ""));
  const subjects = [...jobs, ...artifacts];
  const graph = new Graph()
    .setGraph({ rankdir: "LR", nodesep: 12, ranksep: 48 })
    .setDefaultEdgeLabel(() => ({}));
  for (const { id } of subjects) graph.setNode(id, { ...NODE });
  for (const edge of lineage.edges) {
    const [from = "", to = ""] = [nodeOf.get(edge.from), nodeOf.get(edge.to)];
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
    return {
      subject,
      alike: groups.get(subject.id) ?? [],
      x: x - NODE.width / 2,
      y: y - NODE.height / 2,
    };
  });
  const columns = new Set(nodes.map((it) => it.x + NODE.width / 2));
  const edges = graph.edges().map(({ v, w }) => {
    const points: Point[] = graph.edge(v, w).points ?? [];
    const passed = points.slice(1, -1).filter((it) => columns.has(it.x));
    const via = passed.flatMap(({ x, y }) =>
      [-1, 1].map((it) => ({ x: x + (it * NODE.width) / 2, y })),
    );
    return { from: v, to: w, via };
  });
  return { nodes, edges, isCut: jobs.length < allJobs.length };
}

/** What each node stands for, by the id of the first of them. */
function fold({ jobs, artifacts }: Lineage) {
  const batches = grouped(jobs, (it) => `${it.decision} ${it.capability}`);
  const nodes = batches.flatMap((all) => (all.length > MOST_ALIKE ? [all] : all.map((it) => [it])));
  const makers = new Map(nodes.flatMap((all, place) => all.map((it) => [it.id, place])));
  const made = grouped(artifacts, (it) => (it.job ? `${makers.get(it.job)} ${it.name}` : it.id));
  const all: (Job | Artifact)[][] = [...nodes, ...made];
  return new Map(all.map((it) => [it[0]?.id ?? "", it]));
}

function grouped<T>(items: T[], key: (item: T) => string): T[][] {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const group = groups.get(key(item));
    if (group) group.push(item);
    else groups.set(key(item), [item]);
  }
  return [...groups.values()];
}
