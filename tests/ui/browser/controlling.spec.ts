import { readFileSync, writeFileSync } from "node:fs";
import { expect } from "@playwright/test";
import {
  act,
  button,
  expectAccessible,
  expectStanding,
  openNewRun,
  region,
  tab,
  test,
} from "../support/browser";
import { FINISHED, plan, toy } from "../support/studies";

test("a run is paused, steered, extended, resumed and cancelled", async ({ page, server }) => {
  await openNewRun(page, server, { ...plan(toy(600)), budget: { steps: 10 } });
  await expectStanding(page, "Running");
  await expectAccessible(page);
  await button(page, "Pause").click();
  await expectStanding(page, "Paused");

  await page.getByLabel("Steer").fill("Try <b>smaller</b> steps");
  await button(page, "Add note").click();
  await expect(page.getByRole("blockquote")).toHaveText("Try <b>smaller</b> steps");
  await act(page, "Extend budget");
  await page.getByLabel("More steps").fill("5");
  await button(page, "Extend").click();
  await expect(page.getByRole("meter", { name: "Steps" })).toContainText("1 of 15");

  await button(page, "Resume").click();
  await expectStanding(page, "Running");
  await button(page, "Cancel").click();
  await button(page, "Keep the run").click();
  await expectStanding(page, "Running");
  await button(page, "Cancel").click();
  await button(page, "Cancel the run").click();
  await expectStanding(page, "Cancelled");
  await tab(page, "Report").click();
  await expect(page.frameLocator("iframe").locator(".verdict")).toContainText("Cancelled");
});

test("a run waits for an answer, and then goes on", async ({ page, server }) => {
  await openNewRun(page, server, plan({ ask: "Is the <b>cryostat</b> cold?" }, toy()));
  await expect(region(page, "Standing")).toContainText("Is the <b>cryostat</b> cold?");
  await expectAccessible(page);
  await page.getByLabel("Your answer").fill("Yes, 4 K");
  await button(page, "Answer").click();
  await expectStanding(page, FINISHED);
  await tab(page, "Timeline").click();
  await expect(page.getByRole("list", { name: "Events" })).toContainText("Answer: Yes, 4 K");
});

test("a run that is out of time says so", async ({ page, server }) => {
  await openNewRun(page, server, { ...plan(toy(600)), budget: { seconds: 1 } });
  await expectStanding(page, "Out of budget");
  await expect(region(page, "Standing")).toContainText("second");
  await expectAccessible(page);
});

test.describe("after a crash", () => {
  test.use({ provoked: /net::ERR_/ });

  test("the open page reconnects, and Recover finishes the run", async ({ page, server }) => {
    await openNewRun(page, server, plan(toy(), toy(8)));
    await expect(region(page, "Standing")).toContainText("toy.evaluate (j2)");
    await server.kill();
    await expect(page.getByRole("alert")).toContainText("does not answer");
    await server.start();

    await expectStanding(page, "Interrupted");
    await expect(region(page, "Standing")).toContainText("cut off during toy.evaluate (j2)");
    await expectAccessible(page);
    await button(page, "Recover").click();
    await expectStanding(page, FINISHED);
    await tab(page, "Jobs").click();
    const jobs = page.getByRole("list", { name: "Jobs" }).getByRole("listitem");
    await expect(jobs).toHaveText([/Succeeded/, /Interrupted/, /Succeeded/]);
  });
});

test.describe("with a changed log", () => {
  test.use({ provoked: /status of 409/ });

  test("the run shows as damaged", async ({ page, server, scratch }) => {
    const id = await openNewRun(page, server, { goal: "Measure", ...plan(toy()) });
    await expectStanding(page, FINISHED);
    const log = scratch.path("data", "runs", id, "events", "events.jsonl");
    writeFileSync(log, readFileSync(log, "utf8").replace("Measure", "Mensure"));
    await button(page, "Verify").click();
    await expect(page.getByRole("dialog").getByRole("alert")).toContainText(id);
    await page.keyboard.press("Escape");
    await expectStanding(page, "Damaged");
    await expectAccessible(page);
  });
});
