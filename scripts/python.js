// Linting and type-checking the project's Python, with pinned tools.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { Failure, output, ROOT, run } from "./commands.js";
import { ensureUv } from "./setup/uv.js";

const RUFF = "ruff@0.17.8";
const MYPY = "mypy@2.5.0";
const TEST = /(^|\/)(tests?\/|test_[^/]*$|conftest\.py$)/;
/** Each plugin is a program of its own, and two may have a module of the same name. */
const UNIT = /^(plugins-catalog\/[^/]+|examples\/plugins\/[^/]+|[^/]+)/;

export function ruff() {
  const files = pythonFiles();
  if (files.length === 0) return "no Python files";
  run([...tool(RUFF), "check", ...files]);
  run([...tool(RUFF), "format", "--check", ...files]);
}

export function mypy() {
  const sources = pythonFiles().filter((file) => !TEST.test(file));
  if (sources.length === 0) return "no Python files";
  /** @param {string} file */
  const unitOf = (file) => UNIT.exec(file)?.[0] ?? file;
  for (const unit of new Set(sources.map(unitOf))) {
    console.log(unit);
    const files = sources.filter((file) => unitOf(file) === unit);
    const cache = ["--cache-dir", join(".mypy_cache", unit)];
    run([...tool(MYPY), "--strict", ...cache, ...files], { MYPYPATH: join(ROOT, "sdk") });
  }
}

/** @param {string} pinned */
function tool(pinned) {
  return [ensureUv(), "tool", "run", "--quiet", pinned];
}

/** Those that git tracks, or would if they were added. */
function pythonFiles() {
  const listed = output(["git", "ls-files", "-zco", "--exclude-standard", "*.py", "*.pyi"]);
  if (listed === undefined) throw new Failure("Listing the Python files needs a git checkout.");
  return listed.split("\0").filter((file) => file && existsSync(join(ROOT, file)));
}
