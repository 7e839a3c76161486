// uv, from its PyPI wheel, in `.tools/`. The system's Python gains no package.

import { join } from "node:path";
import { EXE, output, ROOT, run, succeeds } from "../commands.ts";
import { ensureSystem, installYourself } from "./system.ts";

const VERSION = "0.14.1";
const FOLDER = join(ROOT, ".tools", "uv");
const UV = join(FOLDER, "bin", `uv${EXE}`);

export const UV_LICENCE = join(FOLDER, `uv-${VERSION}.dist-info`, "licenses", "LICENSE-MIT");

/** Gives the program's path. */
export function ensureUv() {
  if (output([UV, "--version"])?.split(/\s/)[1] === VERSION) return UV;
  ensureSystem("pip");
  const python = ["python3", "python", "py"].find((it) => succeeds([it, "-m", "pip", "-V"]));
  if (!python) {
    const windows = process.platform === "win32";
    const command = windows ? "winget install Python.Python.3.13" : "brew install python";
    throw installYourself("Fetching uv needs Python's pip.", command);
  }
  console.log(`Installing uv ${VERSION} into .tools`);
  const install = ["install", "--quiet", "--upgrade", "--only-binary", ":all:"];
  run([python, "-m", "pip", ...install, "--target", FOLDER, `uv==${VERSION}`], {
    PIP_ROOT_USER_ACTION: "ignore",
    PIP_REQUIRE_VIRTUALENV: "0",
    PIP_USER: "0",
  });
  return UV;
}
