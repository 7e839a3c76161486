// Linting, type-checking and testing the project's Python, with pinned tools.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { built } from "./build.js";
import { Failure, output, ROOT, run } from "./commands.js";
import { ensureUv } from "./setup/uv.js";

const RUFF = ["ruff@0.17.8"];
/** With the last NumPy for Python 3.10, so that plugins are checked against its real types. */
const MYPY = ["--with", "numpy==2.2.6", "mypy@2.5.0"];
const TEST_LIBRARIES = ["markdown-it-py==4.4.0", "mcp==2.4.1", "rocrate==0.16.0"];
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
  /** @param {string} file */
  const unitOf = (file) => UNIT.exec(file)?.[0] ?? file;
  checkEach([...new Set(sources.map(unitOf))], (unit) => {
    const files = sources.filter((file) => unitOf(file) === unit);
    const own = join(unit, "mypy.ini");
    const config = existsSync(join(ROOT, own)) ? ["--config-file", own] : [];
    const cache = ["--cache-dir", join(".mypy_cache", unit)];
    run([...tool(MYPY), "--strict", ...config, ...cache, ...files], {
      MYPYPATH: join(ROOT, "sdk"),
    });
  });
}

/**
 * A `wrapper` may take the network away, so the tools are fetched before it starts.
 * @type {(folder: string, args: string[], wrapper?: string[]) => void}
 */
export function pytest(folder, args, wrapper = []) {
  const offline = wrapper.length > 0 ? ["--offline"] : [];
  if (wrapper.length > 0) run([...tool(PYTEST), "--version"]);
  run([...wrapper, ...tool([...offline, ...PYTEST]), folder, ...args], {
    SCIENTIFIC_AGENT: built("scientific-agent", "debug"),
    SCIENTIFIC_AGENT_UV: ensureUv(),
    PYTHONDONTWRITEBYTECODE: "1",
  });
}

/**
 * Goes on after a failure, so that one run shows them all.
 * @param {string[]} names
 * @param {(name: string) => void} check
 */
export function checkEach(names, check) {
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

/** @param {string[]} pinned */
function tool(pinned) {
  return [ensureUv(), "tool", "run", "--quiet", ...pinned];
}

/** Those that git tracks, or would if they were added. */
function pythonFiles() {
  const listed = output(["git", "ls-files", "-zco", "--exclude-standard", "*.py", "*.pyi"]);
  if (listed === undefined) throw new Failure("Listing the Python files needs a git checkout.");
  return listed.split("\0").filter((file) => file && existsSync(join(ROOT, file)));
}
