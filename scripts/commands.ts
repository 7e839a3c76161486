// Running other programs, the same way on Linux, macOS and Windows.

import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";

export const ROOT = dirname(import.meta.dirname);
export const EXE = process.platform === "win32" ? ".exe" : "";

/** A failure whose message says it all, so that no stack is printed. */
export class Failure extends Error {}

/** Runs a command in the project's root, showing its output. */
export function run([program = "", ...args]: string[], variables: Record<string, string> = {}) {
  const env = { ...process.env, ...variables };
  const { status, error } = spawnSync(program, args, { cwd: ROOT, env, stdio: "inherit" });
  if (status !== 0) {
    throw new Failure(`\`${[program, ...args].join(" ")}\` failed. ${error?.message ?? ""}`.trim());
  }
}

/** What a command prints, or nothing if it fails. */
export function output([program = "", ...args]: string[]) {
  const result = spawnSync(program, args, { cwd: ROOT, encoding: "utf8", maxBuffer: 1 << 28 });
  return result.status === 0 ? result.stdout : undefined;
}

export function succeeds(command: string[]) {
  return output(command) !== undefined;
}

export function isRoot() {
  return process.getuid?.() === 0;
}

export function onPath(program: string) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return folders.map((folder) => join(folder, program + EXE)).find(existsSync);
}

/** The command for an npm package's program. Windows would need a shell for those in `.bin`. */
export function packaged(name: string, program = name) {
  const folder = join(ROOT, "node_modules", name);
  const { bin } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  return [process.execPath, join(folder, bin[program])];
}

/** Runs a script's body, and ends plainly on a `Failure`. */
export async function main(body: () => unknown) {
  try {
    await body();
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    console.error(`\n${error.message}`);
    process.exitCode = 1;
  }
}
