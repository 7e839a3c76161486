// Building the UI and the programs. The UI comes first, because Cargo compiles it in.

import { join } from "node:path";
import { EXE, Failure, output, packaged, run } from "./commands.js";

export function buildUi() {
  run([...packaged("vite"), "build", "ui", "--logLevel", "warn"]);
}

/**
 * Where Cargo puts a program.
 * @param {"scientific-agent" | "scientific-agent-desktop"} name
 * @param {"debug" | "release"} profile
 */
export function built(name, profile) {
  return join(targetFolder(), profile, name + EXE);
}

/**
 * Wherever it is set to be.
 * @returns {string}
 */
export function targetFolder() {
  const metadata = output(["cargo", "metadata", "--no-deps", "--format-version", "1"]);
  if (!metadata) throw new Failure("`cargo metadata` failed. Run it to see why.");
  return JSON.parse(metadata).target_directory;
}
