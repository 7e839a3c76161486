import { Link } from "@tanstack/react-router";
import { troubleOf } from "../api/problem";

/** Whether a key, an address or a quota is in the way. */
export function isAboutModel(error: unknown): boolean {
  return Boolean(error) && troubleOf(error).code === "model_unavailable";
}

export function ModelsLink() {
  return <Link to="/settings/models">Open Settings → Models</Link>;
}
