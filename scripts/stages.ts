// The stages of `npm test`, in order. Each installs and builds what it needs, so it can run alone.

import { readFileSync } from "node:fs";
import { buildUi, built } from "./build.ts";
import { Failure, isRoot, onPath, packaged, run, succeeds } from "./commands.ts";
import { buildInstaller } from "./installer.ts";
import { checkPlatforms, testUnderWine } from "./platforms.ts";
import { mypy, pytest, ruff } from "./python.ts";
import { SCHEMA_FILE, schemaText } from "./schema.ts";
import { ensurePackages } from "./setup/packages.ts";
import { ensureComponent, ensureRust } from "./setup/rust.ts";
import { ensureSystem } from "./setup/system.ts";
import { ensureUv } from "./setup/uv.ts";

const PACKAGE = "scientific-agent";
const WORKSPACE = ["--workspace", "--locked"];
/** A display and a bus of the tests' own. A reset between two tests could end the window manager. */
const OWN_DESKTOP = [
  ...["xvfb-run", "-a", "-s", "-screen 0 1600x1000x24 -noreset"],
  ...["dbus-run-session", "--config-file", "tests/ui/support/session-bus.conf", "--"],
];
/** The tag of the window tests that are for the installed package. */
const INSTALLED = "@installed";

/** The shell cannot be compiled without WebKit and the built UI. */
const needWorkspace = once(() => {
  ensureRust();
  ensureSystem("webview");
  ensurePackages();
  buildUi();
});

export const needPrograms = once(() => {
  needWorkspace();
  run(["cargo", "build", ...WORKSPACE]);
});

/** A stage throws if it fails, and returns a reason if it has nothing to run. */
export const STAGES: Record<string, (args: string[]) => unknown> = {
  fmt() {
    ensureComponent("rustfmt");
    run(["cargo", "fmt", "--all", "--check"]);
  },
  biome() {
    ensurePackages();
    run([...packaged("@biomejs/biome", "biome"), "check", "--error-on-warnings"]);
  },
  tsc() {
    ensurePackages();
    // The UI keeps to what older systems' webviews have; the scripts have all of Node.
    for (const project of [".", "scripts"])
      run([...packaged("@typescript/native", "tsc"), "--project", project]);
  },
  ruff,
  mypy,
  unit(args) {
    ensurePackages();
    run([...packaged("vitest"), "run", "--root", "ui", ...args]);
  },
  clippy() {
    ensureComponent("clippy");
    needWorkspace();
    run(["cargo", "clippy", ...WORKSPACE, "--all-targets", "--", "-D", "warnings"]);
  },
  cargo(args) {
    needWorkspace();
    cargoTest(args);
  },
  pytest(args) {
    needPrograms();
    pytest("tests/plugins", ["-m", "not slow", ...args]);
  },
  mcp(args) {
    needPrograms();
    pytest("tests/mcp", args);
  },
  docs(args) {
    ensureSystem("manual");
    needPrograms();
    pytest("tests/docs", args);
  },
  async schema() {
    needPrograms();
    if (readFileSync(SCHEMA_FILE, "utf8") !== (await schemaText())) {
      throw new Failure("The UI's API types are out of date. Run `npm run generate`.");
    }
  },
  browser(args) {
    ensureSystem("browser");
    playwright([], "browser", args, debugPrograms());
  },
  window(args) {
    if (process.platform !== "linux") return "Linux only: it needs WebKitWebDriver";
    ensureSystem("window");
    playwright(OWN_DESKTOP, "window", ["--grep-invert", INSTALLED, ...args], debugPrograms());
  },
};

/** What `npm run test:full` adds: checks that install large programs, or take minutes. */
export const SLOW_STAGES = {
  kills() {
    needWorkspace();
    const often = { SCIENTIFIC_AGENT_TEST_KILLS: "200" };
    cargoTest(["--test", "journeys", "kill"], often);
    cargoTest(["--test", "runtime", "publishes_once"], often);
  },
  science(args: string[]) {
    needPrograms();
    pytest("tests/plugins", ["-m", "slow", ...args]);
  },
  models(args: string[]) {
    needPrograms();
    pytest("tests/models", args);
  },
  slurm(args: string[]) {
    if (process.platform !== "linux" || !isRoot()) return "its cluster needs Linux and root";
    ensureSystem("slurm");
    needPrograms();
    pytest("tests/slurm", args, ["tests/slurm/with-slurm"]);
  },
  installer(args: string[]) {
    if (!onPath("dpkg") || !isRoot()) return "it installs the .deb, which needs Debian and root";
    if (succeeds(["dpkg-query", "--listfiles", PACKAGE])) return `${PACKAGE} is installed already`;
    ensureSystem("window");
    const deb = buildInstaller();
    try {
      run(["apt-get", "install", "-qy", "--no-install-recommends", deb]);
      playwright(OWN_DESKTOP, "window", ["--grep", INSTALLED, ...args], {
        CLI_PROGRAM: "/usr/bin/scientific-agent",
        DESKTOP_PROGRAM: "/usr/bin/scientific-agent-desktop",
      });
    } finally {
      run(["dpkg", "--purge", PACKAGE]);
    }
  },
  platforms() {
    if (process.platform !== "linux") return "it checks the other systems from Linux";
    ensurePackages();
    buildUi();
    checkPlatforms();
  },
  wine(args: string[]) {
    if (process.platform !== "linux" || process.arch !== "x64") return "it needs Linux on x86-64";
    ensureRust();
    testUnderWine(args);
  },
};

function cargoTest(args: string[], env?: Record<string, string>) {
  const test = ["cargo", "test", ...WORKSPACE, "--no-fail-fast", ...args];
  run(test, { SCIENTIFIC_AGENT_UV: ensureUv(), ...env });
}

function debugPrograms() {
  needPrograms();
  return {
    CLI_PROGRAM: built("scientific-agent", "debug"),
    DESKTOP_PROGRAM: built("scientific-agent-desktop", "debug"),
  };
}

function playwright(
  wrapper: string[],
  project: string,
  args: string[],
  env: Record<string, string>,
) {
  const test = [...packaged("@playwright/test", "playwright"), "test", "--config", "tests/ui"];
  run([...wrapper, ...test, `--project=${project}`, ...args], env);
}

/** Does the work until it has succeeded once. */
function once(work: () => void) {
  let done = false;
  return () => {
    if (!done) work();
    done = true;
  };
}
