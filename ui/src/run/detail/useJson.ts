import { useQuery } from "@tanstack/react-query";
import { textQuery } from "../../api/queries";
import type { Artifact } from "../../api/schema";
import { isMap, type JsonMap, parseJson } from "../../json";
import { useRun } from "../useRun";

/** An artifact's content, or null if it is no JSON object. */
export function useJson(artifact: Artifact) {
  return useQuery({ ...textQuery(useRun().id, artifact), select: parse });
}

/** Any job may give its file any type, so no key can be relied on. */
function parse(text: string): JsonMap | null {
  const value = parseJson(text);
  return isMap(value) ? value : null;
}

export function entriesOf(value: unknown): [string, unknown][] {
  return value instanceof Object ? Object.entries(value) : [];
}
