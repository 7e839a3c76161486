import { execFileSync } from "node:child_process";
import { expect } from "@playwright/test";
import { call } from "../support/api";
import { test as base } from "../support/desktop";
import { APP_TITLE, focusWindow, windowManager, xdotool } from "../support/dialogs";
import { plan, toy } from "../support/studies";

const test = base.extend({ windowManager: [windowManager, { auto: true }] });

function stateOf(run, scratch) {
  const env = { ...process.env, ...scratch.variables };
  const status = execFileSync(process.env.CLI_PROGRAM, ["status", run, "--json"], { env });
  return JSON.parse(status).state;
}

async function closeAndAnswer(...keys) {
  await focusWindow(APP_TITLE);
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

  await closeAndAnswer("Escape");
  expect((await call(connection, `/runs/${run_id}`)).state).toBe("RUNNING");

  await closeAndAnswer("Return");
  await expect.poll(() => fetch(connection.address).catch(() => "gone")).toBe("gone");
  expect(stateOf(run_id, scratch)).toBe("PAUSED");
});

test("a logout's signal pauses an active run", async ({ desktop, scratch }) => {
  await desktop.start();
  const connection = await desktop.connection();
  const { run_id } = await call(connection, "/runs", plan(toy(600)));
  process.kill(desktop.pid, "SIGTERM");
  await expect.poll(() => fetch(connection.address).catch(() => "gone")).toBe("gone");
  expect(stateOf(run_id, scratch)).toBe("PAUSED");
});
