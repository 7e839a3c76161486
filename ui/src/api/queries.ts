// What the pages read, and how long each answer holds.

import {
  focusManager,
  keepPreviousData,
  QueryCache,
  QueryClient,
  queryOptions,
} from "@tanstack/react-query";
import { answer, api, connect, content } from "./client";
import { UNREACHABLE } from "./problem";
import type { Artifact, EventView, RunSummary, Study } from "./schema";
import { isMoving } from "./states";

// Other processes start and change runs too, and nothing polls for that: coming back reads again.
focusManager.setEventListener((onFocus) => {
  const listener = () => onFocus();
  window.addEventListener("focus", listener);
  window.addEventListener("visibilitychange", listener);
  return () => {
    window.removeEventListener("focus", listener);
    window.removeEventListener("visibilitychange", listener);
  };
});

export const queryClient: QueryClient = new QueryClient({
  queryCache: new QueryCache({
    // The list of runs then fails too, which the frame shows, and is tried until it is back.
    onError(error, { queryKey }) {
      if ((error as unknown) === UNREACHABLE && queryKey[0] !== "runs") refresh("runs");
    },
  }),
  defaultOptions: {
    // The API is usually on this machine, so being offline says nothing about it.
    queries: { networkMode: "always", retry: false },
    mutations: { networkMode: "always" },
  },
});

export const healthQuery = queryOptions({
  queryKey: ["health"],
  queryFn: connect,
  staleTime: Infinity,
  refetchOnWindowFocus: false,
});

export const examplesQuery = queryOptions({
  queryKey: ["examples"],
  queryFn: () => answer(api.GET("/api/v1/examples")),
  staleTime: Infinity,
});

export const capabilitiesQuery = queryOptions({
  queryKey: ["capabilities"],
  queryFn: () => answer(api.GET("/api/v1/capabilities")),
});

export const pluginsQuery = queryOptions({
  queryKey: ["plugins"],
  queryFn: () => answer(api.GET("/api/v1/plugins")),
});

export const storageQuery = queryOptions({
  queryKey: ["storage"],
  queryFn: () => answer(api.GET("/api/v1/storage")),
});

export const backupsQuery = queryOptions({
  queryKey: ["storage", "backups"],
  queryFn: () => answer(api.GET("/api/v1/storage/backups")),
});

export const profilesQuery = queryOptions({
  queryKey: ["profiles"],
  queryFn: () => answer(api.GET("/api/v1/model-profiles")),
});

export const keychainQuery = queryOptions({
  queryKey: ["keychain"],
  queryFn: () => answer(api.GET("/api/v1/keychain")),
  // A look may ask the person to unlock it, and closing that prompt focuses the window.
  refetchOnWindowFocus: false,
});

export const tasksQuery = queryOptions({
  queryKey: ["tasks"],
  queryFn: () => answer(api.GET("/api/v1/tasks")),
  refetchInterval: 300,
  gcTime: 0,
});

export const runsQuery = queryOptions({
  queryKey: ["runs"],
  queryFn: () => answer(api.GET("/api/v1/runs")),
  staleTime: 1000,
  refetchInterval: ({ state }) => (state.error ? 1000 : false),
});

/** Puts what is known of one run into the list, which is too long to read again for each change. */
function relist(run: RunSummary): RunSummary {
  queryClient.setQueryData(runsQuery.queryKey, (all) => {
    const listed = all?.find((it) => it.run_id === run.run_id);
    const isSame =
      listed?.state === run.state && (run.state === "RUNNING" || listed.seq === run.seq);
    if (!all || isSame) return;
    const others = all.filter((it) => it !== listed);
    return [run, ...others].sort((a, b) => Date.parse(b.created_at) - Date.parse(a.created_at));
  });
  return run;
}

export const previewQuery = (study: Study) =>
  queryOptions({
    queryKey: ["preview", study],
    queryFn: ({ signal }) => answer(api.POST("/api/v1/contracts/preview", { body: study, signal })),
    placeholderData: keepPreviousData,
    refetchOnWindowFocus: false,
    gcTime: 0,
  });

/** For what grows with a run: the API is near, and memory is dearer than asking again. */
const WHILE_SHOWN = { gcTime: 0 };

const of = (id: string) => ({ params: { path: { id } } });
const part = (id: string, after: number, limit: number) => ({
  params: { path: { id }, query: { after, limit } },
});

export const pluginQuery = (id: string) =>
  queryOptions({
    queryKey: ["plugin", id],
    queryFn: () => answer(api.GET("/api/v1/plugins/{id}", of(id))),
    // What a person is asked to trust must never be an earlier version.
    gcTime: 0,
  });

export const overviewQuery = (id: string) =>
  queryOptions({
    queryKey: ["run", id, "overview"],
    async queryFn() {
      const overview = await answer(api.GET("/api/v1/runs/{id}/overview", of(id)));
      relist(overview.summary);
      return overview;
    },
  });

/** Keeps a moving run's row in the list true. */
export const watchQuery = (id: string) =>
  queryOptions({
    queryKey: ["watch", id],
    queryFn: async () => relist(await answer(api.GET("/api/v1/runs/{id}", of(id)))),
    refetchInterval: ({ state }) => (!state.data || isMoving(state.data)) && 1000,
    gcTime: 0,
  });

export const reproductionQuery = (id: string) =>
  queryOptions({
    queryKey: ["reproduction", id],
    queryFn: () => answer(api.GET("/api/v1/runs/{id}/reproduction", of(id))),
    // It is asked for only once both runs have ended.
    staleTime: Infinity,
  });

export const comparisonQuery = (runs: string) =>
  queryOptions({
    queryKey: ["comparison", runs],
    queryFn: () => answer(api.GET("/api/v1/comparison", { params: { query: { runs } } })),
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) => state.data?.runs.some((it) => it.state === "RUNNING") && 1000,
  });

export const contractQuery = (id: string) =>
  queryOptions({
    queryKey: ["contract", id],
    queryFn: () => answer(api.GET("/api/v1/runs/{id}/contract", of(id))),
    staleTime: "static",
    ...WHILE_SHOWN,
  });

export const artifactsQuery = (id: string) =>
  queryOptions({
    queryKey: ["run", id, "artifacts"],
    queryFn: () => answer(api.GET("/api/v1/runs/{id}/artifacts", of(id))),
  });

export const lineageQuery = (id: string) =>
  queryOptions({
    queryKey: ["run", id, "lineage"],
    queryFn: () => answer(api.GET("/api/v1/runs/{id}/lineage", of(id))),
    ...WHILE_SHOWN,
  });

export const exchangesQuery = (id: string) =>
  queryOptions({
    queryKey: ["run", id, "exchanges"],
    queryFn: () => answer(api.GET("/api/v1/runs/{id}/exchanges", of(id))),
  });

export const logQuery = (id: string, job: string) =>
  queryOptions({
    queryKey: ["run", id, "log", job],
    queryFn: () =>
      answer(api.GET("/api/v1/runs/{id}/jobs/{job}/log", { params: { path: { id, job } } })),
  });

export const jobsQuery = (id: string, after: number, limit: number) =>
  queryOptions({
    queryKey: ["run", id, "jobs", after, limit],
    queryFn: () => answer(api.GET("/api/v1/runs/{id}/jobs", part(id, after, limit))),
    ...WHILE_SHOWN,
  });

async function events(id: string, after: number, limit: number): Promise<EventView[]> {
  const page = await answer(api.GET("/api/v1/runs/{id}/events", part(id, after, limit)));
  return typeof page === "string" ? [] : page.events;
}

export const eventQuery = (id: string, seq: number) =>
  queryOptions({
    queryKey: ["run", id, "event", seq],
    queryFn: async () => (await events(id, seq - 1, 1))[0] ?? null,
    ...WHILE_SHOWN,
  });

/** What the timeline shows of an event. A search holds this of every one. */
export type EventLine = Pick<EventView, "seq" | "type" | "text" | "elapsed">;

export const timelineQuery = (id: string, after: number, limit: number) =>
  queryOptions({
    queryKey: ["run", id, "timeline", after, limit],
    async queryFn(): Promise<EventLine[]> {
      const page = await events(id, after, limit);
      return page.map(({ seq, type, text, elapsed }) => ({ seq, type, text, elapsed }));
    },
    // The log only grows, so a full page never changes.
    staleTime: ({ state }) => (state.data?.length === limit ? "static" : 0),
    ...WHILE_SHOWN,
  });

export const textQuery = (id: string, artifact: Artifact, limit?: number) =>
  queryOptions({
    queryKey: ["content", id, artifact.id, limit],
    queryFn: async () => (await content(id, artifact.id, limit)).slice(0, limit).text(),
    staleTime: Infinity,
    ...WHILE_SHOWN,
  });

/** Reads again whatever is shown of a run. */
export function refreshRun(id: string): Promise<void> {
  return queryClient.invalidateQueries({ queryKey: ["run", id] });
}

/** Reads again all that is shown on these subjects. */
export async function refresh(...subjects: string[]): Promise<void> {
  await Promise.all(subjects.map((it) => queryClient.invalidateQueries({ queryKey: [it] })));
}
