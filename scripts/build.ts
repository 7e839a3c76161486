// Building the UI and the programs. The UI comes first, because Cargo compiles it in.

import {
  cpSync,
  existsSync,
  mkdtempDisposableSync,
  readdirSync,
  readFileSync,
  rmSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { EXE, Failure, output, packaged, ROOT, run } from "./commands.ts";

const DIST = join(ROOT, "ui", "dist");

/** An unchanged UI is left untouched, or Cargo would spend minutes linking the programs again. */
export function buildUi() {
  using scratch = mkdtempDisposableSync(join(tmpdir(), "ui-"));
  const fresh = scratch.path;
  const options = ["--outDir", fresh, "--emptyOutDir", "--logLevel", "warn"];
  run([...packaged("vite"), "build", "ui", ...options]);
  if (existsSync(DIST) && isDeepStrictEqual(filesIn(fresh), filesIn(DIST))) return;
  rmSync(DIST, { recursive: true, force: true });
  cpSync(fresh, DIST, { recursive: true });
}

function filesIn(folder: string) {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true });
  const paths = entries.filter((it) => it.isFile()).map((it) => join(it.parentPath, it.name));
  return new Map(paths.map((path) => [relative(folder, path), readFileSync(path)]));
}

/** Gives the program's path. With the workspace's features, `npm run package` can use what is built. */
export function buildForRelease(name: "scientific-agent" | "scientific-agent-desktop") {
  run(["cargo", "build", "--release", "--locked", "--workspace", "--bin", name]);
  return built(name, "release");
}

/** Where Cargo puts a program. */
export function built(
  name: "scientific-agent" | "scientific-agent-desktop",
  profile: "debug" | "release",
) {
  return join(targetFolder(), profile, name + EXE);
}

/** Wherever it is set to be. */
export function targetFolder(): string {
  const metadata = output(["cargo", "metadata", "--no-deps", "--format-version", "1"]);
  if (!metadata) throw new Failure("`cargo metadata` failed. Run it to see why.");
  return JSON.parse(metadata).target_directory;
}
