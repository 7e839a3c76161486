import { existsSync, readFileSync, rmSync } from "node:fs";
import { expect } from "@playwright/test";
import { call } from "../support/api";
import { test } from "../support/desktop";
import { choosePath } from "../support/dialogs";
import { cepheids, FINISHED, plan, toy } from "../support/studies";

test("a table's law is found, accepted and saved in the real window", async ({
  desktop,
  scratch,
}) => {
  const window = await desktop.start();
  await window.type("#request", "How does M depend on logP?");
  await window.type(".drop input[type=file]", scratch.write("cepheids.csv", cepheids()));
  await window.expectText(".contract").toContain("M from logP");
  await window.press("Start study");

  await window.expectText(".verdict h2").toBe("Accepted");
  await window.expectText(".equation .katex-html").toMatch(/M=.*2\.[78]\d*.*logP/);
  const plotWidth = () => window.evaluate(() => document.querySelector(".plot img")?.naturalWidth);
  await expect.poll(plotWidth).toBeGreaterThan(0);

  await window.press("Report");
  await window.press("Save as…");
  const saved = scratch.path("saved.html");
  await choosePath("^Save as$", saved);
  await expect
    .poll(() => existsSync(saved) && readFileSync(saved, "utf8"))
    .toMatch(/Accepted.*<\/html>/s);
});

test("the app's API answers only its own window", async ({ desktop }) => {
  await desktop.start();
  const { address, token } = await desktop.connection();
  const status = async (headers) => (await fetch(`${address}/api/v1/runs`, { headers })).status;
  const Authorization = `Bearer ${token}`;
  expect(await status({ Authorization, Origin: "tauri://localhost" })).toBe(200);
  expect(await status({ Origin: "tauri://localhost" })).toBe(401);
  expect(await status({ Authorization, Origin: "https://elsewhere.example" })).toBe(403);
});

test("a run survives a killed app, and Recover finishes it", async ({ desktop }) => {
  await desktop.start();
  const connection = await desktop.connection();
  const { run_id } = await call(connection, "/runs", plan(toy(4)));
  await expect.poll(async () => (await call(connection, `/runs/${run_id}`)).jobs.running).toBe(1);
  await desktop.kill();

  const window = await desktop.start();
  await window.expectText(".run .state").toBe("Interrupted");
  await window.click(".run");
  await window.press("Recover");
  await window.expectText(".verdict h2").toBe(FINISHED);
});

test("a data directory that cannot be opened is explained, and tried again", async ({
  desktop,
  scratch,
}) => {
  const inTheWay = scratch.write("data", "a file, not a folder");
  const window = await desktop.start();
  await window.expectText("h1").toBe("Scientific Agent cannot start");
  await window.expectText("[role=alert]").toContain(inTheWay);
  rmSync(inTheWay);
  await window.press("Try again");
  await window.expectText("h1").toBe("New study");
});
