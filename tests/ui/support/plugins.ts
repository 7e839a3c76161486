// Plugin ZIPs, made as their authors make them: by `plugin new` and `plugin pack`.

import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";

/** The skeleton, as `local.decay` in this version. `manifest` and `code` edit its text. */
export function packDecay(scratch, version, { manifest = (it) => it, code = (it) => it } = {}) {
  const env = { ...process.env, ...scratch.variables };
  const plugin = (...args) =>
    JSON.parse(
      execFileSync(process.env.CLI_PROGRAM, ["plugin", ...args, "--json"], { env, stdio: "pipe" }),
    );
  const edit = (name, change) => {
    const path = scratch.path(version, "decay", name);
    writeFileSync(path, change(readFileSync(path, "utf8")));
  };
  plugin("new", scratch.path(version, "decay"));
  edit("plugin.yaml", (it) => manifest(it.replace("version: 0.1.0", `version: ${version}`)));
  edit("decay.py", code);
  return plugin("pack", scratch.path(version, "decay"), "--out", scratch.root).path;
}
