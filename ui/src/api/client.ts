// The typed client of the Control API.

import createClient from "openapi-fetch";
import { findConnection } from "../host";
import { UNREACHABLE, unreadable } from "./problem";
import type { Attached, Failure, paths } from "./schema";

/** Usable once `connect` has succeeded, which the gate waits for. */
export let api = createClient<paths>();

export async function connect() {
  const { address, token } = await findConnection();
  api = createClient<paths>({
    baseUrl: address,
    headers: token ? { Authorization: `Bearer ${token}` } : {},
    fetch: (request) => fetch(request).catch(() => Promise.reject(UNREACHABLE)),
  });
  return answer(api.GET("/api/v1/health"));
}

/** A call's data. A failure is thrown as its problem. */
export async function answer<T>(call: Promise<{ data?: T; error?: Failure }>): Promise<T> {
  const { data, error } = await call;
  // A failure in another shape comes from something in between, such as a proxy.
  if (error !== undefined) throw error.error ?? UNREACHABLE;
  return data as T;
}

/** The options of a request whose whole body is this file. */
export async function asBody(file: File) {
  // Fetch fails in the same way for a file that it cannot read as for a server that is down.
  const beginning = file.slice(0, 1).arrayBuffer();
  await beginning.catch(() => Promise.reject(unreadable(file.name)));
  const headers = { "Content-Type": "application/octet-stream" };
  return { headers, body: "", bodySerializer: () => file };
}

export async function attach(file: File): Promise<Attached> {
  const params = { query: { name: file.name } };
  return answer(api.POST("/api/v1/attachments", { params, ...(await asBody(file)) }));
}

/** Uploads a solver's folder. Each file comes with its path inside it. */
export function attachFolder(name: string, files: [path: string, file: File][]): Promise<Attached> {
  const form = new FormData();
  for (const [path, file] of files) form.append("file", file, path);
  const request = { params: { query: { name } }, body: "", bodySerializer: () => form };
  return answer(api.POST("/api/v1/attachments/folder", request));
}

/** An artifact's bytes, or about the first `limit` of them. */
export async function content(id: string, artifact: string, limit = Infinity): Promise<Blob> {
  const path = "/api/v1/runs/{id}/artifacts/{artifact}/content";
  const stream = await answer(
    api.GET(path, { params: { path: { id, artifact } }, parseAs: "stream" }),
  );
  const reader = stream?.getReader();
  const chunks = [];
  for (let size = 0; reader && size < limit;) {
    const { value } = await reader.read();
    if (!value) break;
    chunks.push(value);
    size += value.length;
  }
  await reader?.cancel();
  return new Blob(chunks);
}
