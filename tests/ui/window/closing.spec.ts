import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { expect } from "@playwright/test";
import { call } from "../support/api";
import { test as base } from "../support/desktop";
import { focusWindow, xdotool } from "../support/dialogs";
import { plan, toy } from "../support/studies";

const test = base.extend({
  /** Only a window manager asks a window to close. */
  manager: [
    async ({ scratch }, use) => {
      const env = { ...process.env, XDG_CONFIG_HOME: scratch.root, XDG_CACHE_HOME: scratch.root };
      const manager = spawn("openbox", ["--sm-disable"], { env, stdio: "ignore" });
      await expect(() => xdotool("get_desktop")).toPass();
      await use(manager);
      manager.kill();
      await once(manager, "exit");
    },
    { auto: true },
  ],
});

async function closeAndAnswer(...keys) {
  await focusWindow("^Scientific Agent$");
  await xdotool("key", "alt+F4");
  await focusWindow("^Quit Scientific Agent");
  await xdotool("key", ...keys);
}

test("closing the window with a run active asks, and then pauses it", async ({
  desktop,
  scratch,
}) => {
  await desktop.start();
  const connection = await desktop.connection();
  const { run_id } = await call(connection, "/runs", plan(toy(600)));
  const env = { ...process.env, ...scratch.variables };
  const status = ["status", run_id, "--json"];
  const state = () => JSON.parse(execFileSync(process.env.CLI_PROGRAM, status, { env })).state;

  await closeAndAnswer("Escape");
  expect((await call(connection, `/runs/${run_id}`)).state).toBe("RUNNING");

  await closeAndAnswer("Return");
  await expect.poll(() => fetch(connection.address).catch(() => "gone")).toBe("gone");
  expect(state()).toBe("PAUSED");
});
