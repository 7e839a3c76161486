// The Rust toolchain and its components.

import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { onPath, run, succeeds } from "../commands.ts";
import { ensureSystem, installYourself } from "./system.ts";

const INSTALL_RUSTUP =
  process.platform === "win32"
    ? "winget install Rustlang.Rustup"
    : "curl --proto '=https' --tlsv1.2 -sSf https://sh.rustup.rs | sh";

export function ensureRust() {
  // A terminal that was open while rustup was installed does not have it on its PATH yet.
  if (!onPath("cargo")) process.env.PATH += delimiter + join(homedir(), ".cargo", "bin");
  if (!succeeds(["cargo", "--version"])) throw installYourself("Rust is missing.", INSTALL_RUSTUP);
  ensureSystem("compiler");
}

export function ensureComponent(component: "rustfmt" | "clippy") {
  ensureRust();
  if (succeeds(["cargo", component === "rustfmt" ? "fmt" : component, "--version"])) return;
  if (!onPath("rustup")) throw installYourself(`${component} is missing.`, INSTALL_RUSTUP);
  run(["rustup", "component", "add", component]);
}
