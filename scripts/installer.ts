// This system's installer: the app, the command and uv, side by side. The rest is compiled in.

import { copyFileSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { buildUi, built, targetFolder } from "./build.ts";
import { EXE, Failure, output, packaged, ROOT, run } from "./commands.ts";
import { ensurePackages } from "./setup/packages.ts";
import { ensureRust } from "./setup/rust.ts";
import { ensureSystem } from "./setup/system.ts";
import { ensureUv, UV_LICENCE } from "./setup/uv.ts";

const INSTALLERS: Record<string, { kind: string; ending: string }> = {
  linux: { kind: "deb", ending: ".deb" },
  darwin: { kind: "dmg", ending: ".dmg" },
  win32: { kind: "nsis", ending: ".exe" },
};

/** Gives its path. */
export function buildInstaller() {
  const installer = INSTALLERS[process.platform];
  if (!installer) throw new Failure(`There is no installer for ${process.platform}.`);
  ensureRust();
  ensureSystem("webview");
  ensurePackages();
  const uv = ensureUv();
  buildUi();
  run(["cargo", "build", "--release", "--locked", "--workspace"]);

  const bundles = join(targetFolder(), "release", "bundle");
  rmSync(bundles, { recursive: true, force: true });
  const programs = {
    "scientific-agent": built("scientific-agent", "release"),
    // Under its own name it would replace or hide the person's uv.
    "scientific-agent-uv": uv,
  };
  // Not in tauri.conf.json, where every build would look for these files.
  const bundle = {
    active: true,
    externalBin: stage(programs, join(bundles, "programs")),
    resources: {
      [join(ROOT, "LICENSE-MIT")]: "licences/LICENSE-MIT",
      [join(ROOT, "LICENSE-APACHE")]: "licences/LICENSE-APACHE",
      [UV_LICENCE]: "licences/uv/LICENSE-MIT",
    },
    linux: { deb: { depends: neededLibc() } },
  };
  const tauri = packaged("@tauri-apps/cli", "tauri");
  run([...tauri, "bundle", "--bundles", installer.kind, "--config", JSON.stringify({ bundle })]);
  const folder = join(bundles, installer.kind);
  const name = readdirSync(folder).find((it) => it.endsWith(installer.ending));
  if (!name) throw new Failure(`Tauri left no installer in ${folder}.`);
  return join(folder, name);
}

/** Copies the programs to where Tauri wants them, with the target in their names. */
function stage(programs: Record<string, string>, folder: string) {
  const target = output(["rustc", "--print", "host-tuple"])?.trim();
  mkdirSync(folder, { recursive: true });
  return Object.entries(programs).map(([name, program]) => {
    copyFileSync(program, join(folder, `${name}-${target}${EXE}`));
    return join(folder, name);
  });
}

/** So that apt refuses an older system, where the programs would not start. */
function neededLibc() {
  const version = output(["getconf", "GNU_LIBC_VERSION"])?.trim().split(" ")[1];
  return version ? [`libc6 (>= ${version})`] : [];
}
