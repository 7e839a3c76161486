// Linting, type-checking and testing the project's Python, with pinned tools.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { built } from "./build.ts";
import { Failure, output, ROOT, run } from "./commands.ts";
import { ensureUv } from "./setup/uv.ts";

const RUFF = ["ruff@0.17.9"];
/** With the last NumPy for Python 3.10, so that plugins are checked against its real types. */
const MYPY = ["--with", "numpy==2.2.6", "mypy@2.5.0"];
const TEST_LIBRARIES = ["markdown-it-py==4.4.0", "mcp==2.4.1", "rocrate==0.17.0"];
const PYTEST = [...TEST_LIBRARIES.flatMap((it) => ["--with", it]), "pytest@9.2.0"];
const TEST = /(^|\/)(tests?\/|test_[^/]*$|conftest\.py$)/;
/** Each plugin is a program of its own, and two may have a module of the same name. */
const UNIT = /^(plugins-catalog\/[^/]+|examples\/plugins\/[^/]+|[^/]+)/;

export function ruff() {
  const files = pythonFiles();
  if (files.length === 0) return "no Python files";
  checkEach(["check", "format --check"], (it) => run([...tool(RUFF), ...it.split(" "), ...files]));
}

/** A folder's own `mypy.ini` can name the imports that are not installed here. */
export function mypy() {
  const sources = pythonFiles().filter((file) => !TEST.test(file));
  if (sources.length === 0) return "no Python files";
  const units = Map.groupBy(sources, (file) => UNIT.exec(file)?.[0] ?? file);
  checkEach([...units.keys()], (unit) => {
    const files = units.get(unit) ?? [];
    const own = join(unit, "mypy.ini");
    const config = existsSync(join(ROOT, own)) ? ["--config-file", own] : [];
    const cache = ["--cache-dir", join(".mypy_cache", unit)];
    run([...tool(MYPY), "--strict", ...config, ...cache, ...files], {
      MYPYPATH: join(ROOT, "sdk"),
    });
  });
}

/** A `wrapper` may take the network away, so the tools are fetched before it starts. */
export function pytest(folder: string, args: string[], wrapper: string[] = []) {
  const offline = wrapper.length > 0 ? ["--offline"] : [];
  if (wrapper.length > 0) run([...tool(PYTEST), "--version"]);
  run([...wrapper, ...tool([...offline, ...PYTEST]), folder, ...args], {
    SCIENTIFIC_AGENT: built("scientific-agent", "debug"),
    SCIENTIFIC_AGENT_UV: ensureUv(),
    PYTHONDONTWRITEBYTECODE: "1",
  });
}

/** Goes on after a failure, so that one run shows them all. */
export function checkEach(names: string[], check: (name: string) => void) {
  ensureUv();
  const failed = names.filter((name) => {
    console.log(name);
    try {
      check(name);
      return false;
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      return true;
    }
  });
  if (failed.length > 0) throw new Failure(`Did not pass: ${failed.join(", ")}.`);
}

function tool(pinned: string[]) {
  return [ensureUv(), "tool", "run", "--quiet", ...pinned];
}

/** Those that git tracks, or would if they were added. */
function pythonFiles() {
  const listed = output(["git", "ls-files", "-zco", "--exclude-standard", "*.py", "*.pyi"]);
  if (listed === undefined) throw new Failure("Listing the Python files needs a git checkout.");
  return listed.split("\0").filter((file) => file && existsSync(join(ROOT, file)));
}
