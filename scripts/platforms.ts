// Checking the Windows and macOS code from Linux: its types, and under Wine some of its behaviour.

import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { targetFolder } from "./build.ts";
import { onPath, ROOT, run } from "./commands.ts";
import { ensureSystem, installYourself } from "./setup/system.ts";

const TARGETS = ["x86_64-pc-windows-msvc", "aarch64-apple-darwin"];
/** conda-forge's latest. It is behind the project's, so Cargo is told to go on. */
const RUST = "1.96.0";
const OPTIONS = ["--locked", "--ignore-rust-version"];
const TOOLCHAIN = join(ROOT, ".tools", "cross");

/** A type check links nothing, so the C in a few crates need not be compiled: empty files do. */
const NO_COMPILER = `#!/bin/sh
for word; do case $word in -out:* | *.a) : > "\${word#-out:}" ;; esac; done
`;

/** Rust takes its random numbers from this function, which Wine 8 has under its older name. */
const RANDOM_LIBRARY = `LIBRARY bcryptprimitives
EXPORTS ProcessPrng = advapi32.SystemFunction036
`;

/** Lints the whole workspace, tests too, for both systems. */
export function checkPlatforms() {
  const { folder, variables } = crossToolchain();
  ensureSystem("resources");
  const nothing = join(folder, "no-compiler");
  writeFileSync(nothing, NO_COMPILER, { mode: 0o755 });
  for (const target of TARGETS) {
    const lint = ["cargo", "clippy", "--workspace", ...OPTIONS, "--all-targets", "--keep-going"];
    const name = target.replaceAll("-", "_");
    run([...lint, "--target", target, "--", "-D", "warnings"], {
      ...variables,
      [`CC_${name}`]: nothing,
      [`AR_${name}`]: nothing,
    });
  }
}

/** Builds the tests of the store and of child processes for Windows, and runs them. */
export function testUnderWine(args: string[]) {
  const { folder, variables } = crossToolchain();
  ensureSystem("wine");
  const definition = join(folder, "bcryptprimitives.def");
  writeFileSync(definition, RANDOM_LIBRARY);
  run(["x86_64-w64-mingw32-gcc", "-shared", definition, "-o", definition.replace(/def$/, "dll")]);
  // conda-forge has no standard library for the one Windows target that Linux can link.
  const target = ["--target", "x86_64-pc-windows-gnu", "-Zbuild-std"];
  const crates = ["--package", "sa-store", "--package", "sa-process"];
  run(["cargo", "test", ...OPTIONS, "--no-fail-fast", ...target, ...crates, ...args], {
    ...variables,
    RUSTC_BOOTSTRAP: "1",
    CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER: "wine",
    WINEPREFIX: join(folder, "wine"),
    WINEPATH: folder,
    WINEDEBUG: "-all",
    WINEDLLOVERRIDES: "mscoree,mshtml=",
  });
}

/** A Rust of its own, in `.tools/`, so that the developer's gains no target. */
function crossToolchain() {
  if (!existsSync(join(TOOLCHAIN, "lib", "rustlib", "src"))) {
    if (!onPath("micromamba")) {
      const command = "conda install -c conda-forge micromamba";
      throw installYourself("Fetching Rust for other systems needs micromamba.", command);
    }
    const parts = ["rust", "rust-src", ...TARGETS.map((it) => `rust-std-${it}`)];
    const create = ["micromamba", "create", "-qy", "-p", TOOLCHAIN, "-c", "conda-forge"];
    run([...create, ...parts.map((it) => `${it}=${RUST}`)]);
  }
  const folder = join(targetFolder(), "cross");
  mkdirSync(folder, { recursive: true });
  const PATH = join(TOOLCHAIN, "bin") + delimiter + process.env.PATH;
  return { folder, variables: { PATH, CARGO_TARGET_DIR: folder } };
}
