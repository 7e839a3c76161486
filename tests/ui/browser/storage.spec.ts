import { existsSync } from "node:fs";
import { expect } from "@playwright/test";
import { call } from "../support/api";
import {
  act,
  button,
  choose,
  expectAccessible,
  expectStanding,
  openNewRun,
  region,
  test,
} from "../support/browser";
import { FINISHED, plan, toy } from "../support/studies";

// Each journey makes a mistake first.
test.use({ provoked: /status of 4/ });

test("a run is exported, archived, and restored from an upload", async ({ page, server }) => {
  const id = await openNewRun(page, server, { goal: "First light", ...plan(toy()) });
  await expectStanding(page, FINISHED);
  const { log_digest } = await call(server, `/runs/${id}`);
  const download = page.waitForEvent("download");
  await button(page, "Export").click();
  await button(page, "Save as…").click();
  const exported = await (await download).path();

  await act(page, "Archive");
  await button(page.getByRole("dialog"), "Archive").click();
  const [runs, backups] = [page.getByRole("list", { name: "Runs" }), region(page, "Backups")];
  await expect(backups).toContainText("holds private data");
  await expect(runs).toHaveCount(0);
  await button(backups, "Verify").click();
  await expect(backups).toContainText(/Whole\..*1 run/);
  await page.getByLabel("A digest that you kept").fill("0".repeat(64));
  await choose(page, "Verify a file…", exported);
  await expect(region(page, "Verify a ZIP").getByRole("alert")).toContainText("digest");
  await page.getByLabel("A digest that you kept").fill(log_digest);
  await choose(page, "Verify a file…", exported);
  await expect(region(page, "Verify a ZIP")).toContainText(`The export is whole`);
  await expect(region(page, "Verify a ZIP")).toContainText(log_digest);
  await expectAccessible(page);

  const [{ path }] = await call(server, "/storage/backups");
  await expect(backups).toContainText(path);
  await backups.locator("input[type=file]").setInputFiles(path);
  await button(page, "Restore").click();
  await expect(page.getByRole("dialog")).toContainText("Restored 1 run");
  await button(page, "Close").click();
  await expect(runs).toContainText("First light");
  await button(page, "Restore…").click();
  await button(page, "Restore").click();
  await expect(page.getByRole("dialog")).toContainText("Here already1 run");
});

test("the data is backed up and moved, and the cache cleared", async ({ page, scratch }) => {
  await page.goto("/settings/storage");
  await button(page, "Create backup").click();
  await expect(button(page, "Verify")).toBeVisible();
  await button(page, "Move…").click();
  await page.getByLabel("An empty or new folder").fill("elsewhere");
  await button(page, "Move").click();
  await expect(page.getByRole("alert")).toContainText("relative");
  await expectAccessible(page);
  await page.getByLabel("An empty or new folder").fill(scratch.path("moved"));
  await button(page, "Move").click();
  await expect(page.getByRole("dialog")).toContainText("The old copy is still in");
  await button(page, "Close").click();
  await expect(region(page, "Research data")).toContainText(scratch.path("moved"));
  expect(existsSync(scratch.path("data", "format.json"))).toBe(true);

  await button(page, "Clear cache").click();
  await expect(region(page, "Cache")).toContainText("Freed");
});
