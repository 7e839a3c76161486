// What the pages read, and how long each answer holds.

import { keepPreviousData, QueryClient, queryOptions } from "@tanstack/react-query";
import { answer, api, connect, content } from "./client";
import type { Artifact, Study } from "./schema";

export const PAGE_SIZE = 500;

export const queryClient = new QueryClient({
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

/** Polled, because other processes start and change runs too. */
export const runsQuery = queryOptions({
  queryKey: ["runs"],
  queryFn: () => answer(api.GET("/api/v1/runs")),
  refetchInterval: ({ state }) =>
    state.error || state.data?.some((run) => run.state === "RUNNING") ? 1000 : 5000,
});

export const previewQuery = (study: Study) =>
  queryOptions({
    queryKey: ["preview", study],
    queryFn: ({ signal }) => answer(api.POST("/api/v1/contracts/preview", { body: study, signal })),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });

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
    queryFn: () => answer(api.GET("/api/v1/runs/{id}/overview", of(id))),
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

export const jobsQuery = (id: string, after: number, limit = PAGE_SIZE) =>
  queryOptions({
    queryKey: ["run", id, "jobs", after, limit],
    queryFn: () => answer(api.GET("/api/v1/runs/{id}/jobs", part(id, after, limit))),
  });

export const eventsQuery = (id: string, after: number, limit = PAGE_SIZE) =>
  queryOptions({
    queryKey: ["run", id, "events", after, limit],
    queryFn: async () => {
      const page = await answer(api.GET("/api/v1/runs/{id}/events", part(id, after, limit)));
      return typeof page === "string" ? [] : page.events;
    },
    // The log only grows, so a full page never changes.
    staleTime: ({ state }) => (state.data?.length === limit ? "static" : 0),
  });

export const textQuery = (id: string, artifact: Artifact, limit?: number) =>
  queryOptions({
    queryKey: ["content", id, artifact.id, limit],
    queryFn: async () => (await content(id, artifact.id, limit)).slice(0, limit).text(),
    staleTime: Infinity,
  });

/** Reads again whatever is shown of a run, and the list. */
export async function refreshRun(id: string): Promise<void> {
  const keys = [["run", id], runsQuery.queryKey];
  await Promise.all(keys.map((queryKey) => queryClient.invalidateQueries({ queryKey })));
}

/** Reads again all that is shown on these subjects. */
export async function refresh(...subjects: string[]): Promise<void> {
  await Promise.all(subjects.map((it) => queryClient.invalidateQueries({ queryKey: [it] })));
}
