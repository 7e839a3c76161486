// The real desktop app, started by WebKit's WebDriver on the display that the tests run under.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:net";
import { expect } from "@playwright/test";
import { test as base } from "./scratch";
import { Session } from "./webdriver";

export class Desktop {
  constructor(scratch) {
    this.scratch = scratch;
  }

  /** With folders of its own, the app is also an instance of its own. */
  get environment() {
    return {
      ...process.env,
      ...this.scratch.variables,
      XDG_DATA_HOME: this.scratch.path("webview"),
      XDG_CACHE_HOME: this.scratch.path("webview"),
      XDG_CONFIG_HOME: this.scratch.path("webview"),
      GDK_BACKEND: "x11",
      NO_AT_BRIDGE: "1",
    };
  }

  /** Gives the window's session. The app may be started again after a kill. */
  async start(variables = {}) {
    const port = await freePort();
    const env = { ...this.environment, TAURI_WEBVIEW_AUTOMATION: "true", ...variables };
    // In a process group of its own, so that a kill reaches the app and its webview too.
    this.driver = spawn("WebKitWebDriver", [`--port=${port}`], {
      env,
      cwd: this.scratch.root,
      detached: true,
      stdio: "ignore",
    });
    this.ended = once(this.driver, "exit");
    const address = `http://127.0.0.1:${port}`;
    await expect(() => fetch(`${address}/status`)).toPass();
    const options = { binary: process.env.DESKTOP_PROGRAM, args: [] };
    this.window = await Session.open(address, { "webkitgtk:browserOptions": options });
    await this.window.find("main");
    return this.window;
  }

  /** The app's process, which is the driver's only child. */
  get pid() {
    const { pid } = this.driver;
    return Number.parseInt(readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8"), 10);
  }

  /** The API's address and token, as the page gets them. */
  connection() {
    return this.window.evaluate(() => window.__TAURI_INTERNALS__.invoke("connect"));
  }

  /** As a crash would. */
  async kill() {
    if (!this.driver) return;
    process.kill(-this.driver.pid, "SIGKILL");
    this.driver = undefined;
    await this.ended;
  }
}

export const test = base.extend<{ desktop: Desktop }>({
  desktop: async ({ scratch }, use, info) => {
    const desktop = new Desktop(scratch);
    await use(desktop);
    if (info.status !== info.expectedStatus) {
      const body = await desktop.window?.screenshot().catch(() => undefined);
      if (body) await info.attach("window", { body, contentType: "image/png" });
    }
    await desktop.kill();
  },
});

async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return port;
}
