// The npm packages, installed again only when the lock file has changed.

import { hash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT, run } from "../commands.ts";

const STAMP = join(ROOT, "node_modules", ".installed-lock");

export function ensurePackages() {
  const digest = hash("sha256", readFileSync(join(ROOT, "package-lock.json")));
  if (existsSync(STAMP) && readFileSync(STAMP, "utf8") === digest) return;
  const script = process.env.npm_execpath;
  run([...(script ? [process.execPath, script] : ["npm"]), "ci", "--include=dev"]);
  writeFileSync(STAMP, digest);
}
