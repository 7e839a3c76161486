// The npm packages, installed again only when the lock file has changed.

import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Failure, ROOT, run } from "../commands.js";

const STAMP = join(ROOT, "node_modules", ".installed-lock");

export function ensurePackages() {
  const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
  if (major < 20 || (major === 20 && minor < 19)) {
    throw new Failure("This needs Node.js 20.19 or newer: https://nodejs.org/en/download");
  }
  const lock = readFileSync(join(ROOT, "package-lock.json"));
  const digest = createHash("sha256").update(lock).digest("hex");
  if (existsSync(STAMP) && readFileSync(STAMP, "utf8") === digest) return;
  const script = process.env.npm_execpath;
  run([...(script ? [process.execPath, script] : ["npm"]), "ci", "--include=dev"]);
  writeFileSync(STAMP, digest);
}
