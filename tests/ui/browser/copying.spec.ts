import { expect } from "@playwright/test";
import { call } from "../support/api";
import {
  act,
  ask,
  button,
  choose,
  expectAccessible,
  expectStanding,
  openNewRun,
  region,
  test,
} from "../support/browser";
import { cepheids, plan, toy } from "../support/studies";

test("a copy keeps every choice, and takes another file", async ({ page, scratch }) => {
  await ask(page, scratch.write("stars.csv", cepheids()), "How does M depend on logP?");
  await page.getByLabel("Your own formula").fill("a*logP + b");
  await page.getByLabel("Starting values").fill("a = -3; b");
  await expect(page.getByText("Write them as")).toBeVisible();
  await page.getByLabel("Starting values").fill("a = -3; b = 1");
  await button(page, "Start study").click();
  await expectStanding(page, "Accepted");
  await button(page, "More actions").click();
  await expectAccessible(page);
  await page.keyboard.press("Escape");

  await act(page, "Copy to a new study");
  const contract = region(page, "Contract");
  await expect(contract).toContainText("Earlier runs have had 1 look");
  await expect(page.getByLabel("Starting values")).toHaveValue("a = -3; b = 1");
  await choose(page, "Replace stars.csv", scratch.write("more.csv", cepheids({ rows: 200 })));
  await expect(contract).toContainText(/more\.csv.*Your formula.*40 of 200 rows/);
  await expectAccessible(page);
  await button(page, "Clear").click();
  await expect(page.getByLabel("What do you want to find out?")).toHaveValue("");
});

test("a copy keeps a plan", async ({ page, server }) => {
  const id = await openNewRun(page, server, plan(toy(), toy()));
  await expectStanding(page, "Finished, not independently scored");
  await act(page, "Copy to a new study");
  await expect(region(page, "Contract")).toContainText("A plan of 2 steps");
  await button(page, "Start study").click();
  await expectStanding(page, "Finished, not independently scored");
  const runs = await call(server, "/runs");
  expect(runs.map((it) => [it.run_id === id, it.jobs.succeeded])).toEqual([
    [false, 2],
    [true, 2],
  ]);
});
