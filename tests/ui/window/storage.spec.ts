import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { call } from "../support/api";
import { test } from "../support/desktop";
import { choosePath } from "../support/dialogs";
import { plan, toy } from "../support/studies";

test("research is moved, backed up, exported and restored through native dialogs", async ({
  desktop,
  scratch,
}) => {
  const window = await desktop.start();
  const connection = await desktop.connection();
  const { run_id } = await call(connection, "/runs", plan(toy()));
  await window.expectText(".run .state").toMatch(/^(Finished|Succeeded)/);
  await window.press("Settings");
  await window.press("Storage");

  const moved = scratch.path("moved");
  mkdirSync(moved);
  await window.press("Move…");
  await window.press("Choose…");
  await choosePath("^Choose a folder$", moved);
  await window.click(".tick");
  await window.press("Move");
  await window.expectText("[role=dialog] h2").toBe("The research data has moved");
  await window.press("Close");
  expect(existsSync(scratch.path("data", "runs", run_id))).toBe(false);

  const copy = scratch.path("copy.zip");
  await window.press("Create backup");
  await window.press("Save a copy…");
  await choosePath("^Save as$", copy);
  await window.expectText(".backups").toContain(`Saved as ${copy}`);
  const [backup] = await call(connection, "/storage/backups");
  expect(backup.path).toContain(moved);
  expect(readFileSync(copy)).toEqual(readFileSync(backup.path));

  const path = scratch.path("export.zip");
  await window.click(".run");
  await window.press("Export");
  await window.press("Save as…");
  await choosePath("^Save as$", path);
  await window.press("Close");
  expect((await call(connection, "/storage/verify", { path })).kind).toBe("export");

  await window.click('[aria-label="More actions"]');
  await window.press("Archive");
  await window.click("[role=dialog] [type=submit]");
  await window.expectText(".runs").toContain("Your runs will appear here");
  await window.press("Restore from a file…");
  await choosePath("^Choose a backup$", copy);
  await window.press("Restore");
  await window.expectText("[role=dialog] h2").toBe("Restored 1 run");
});
