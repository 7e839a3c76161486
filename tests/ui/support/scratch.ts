// A folder of its own for each test, holding the app's three directories.

import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test as base } from "@playwright/test";

export class Scratch {
  root = mkdtempSync(join(tmpdir(), "scientific-agent-"));

  path(...names) {
    return join(this.root, ...names);
  }

  write(name, content) {
    writeFileSync(this.path(name), content);
    return this.path(name);
  }

  get variables() {
    return {
      SCIENTIFIC_AGENT_DATA_DIR: this.path("data"),
      SCIENTIFIC_AGENT_CACHE_DIR: this.path("cache"),
      SCIENTIFIC_AGENT_CONFIG_DIR: this.path("config"),
    };
  }
}

export const test = base.extend<{ scratch: Scratch }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  scratch: async ({}, use) => {
    const scratch = new Scratch();
    await use(scratch);
    rmSync(scratch.root, { recursive: true, force: true, maxRetries: 5 });
  },
});
