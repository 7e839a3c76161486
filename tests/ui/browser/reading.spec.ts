import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import {
  ask,
  button,
  expectAccessible,
  expectStanding,
  openNewRun,
  region,
  tab,
  test,
} from "../support/browser";
import { cepheids, FINISHED, plan, toy } from "../support/studies";

test("each tab shows a finished study, and has its own address", async ({ page, scratch }) => {
  await ask(page, scratch.write("stars.csv", cepheids()), "How does M depend on logP?");
  await button(page, "Start study").click();
  await expectStanding(page, "Accepted");
  const details = region(page, "Details");

  await tab(page, "Timeline").click();
  await expect(page.getByText("Froze the contract.")).toBeVisible();
  await button(page, "Decisions").click();
  await expect(page.getByText("Froze the contract.")).toBeHidden();
  await page.getByText("Verdict: Accepted.").click();
  await expect(details).toContainText("Chain digest");
  await expectAccessible(page);

  await tab(page, "Research Flow").click();
  await page.getByRole("link", { name: /^data\.profile/ }).click();
  await expect(details).toContainText("core.data");
  await expect(details.getByRole("row", { name: "logP" })).toContainText("64");
  await expectAccessible(page);

  await tab(page, "Artifacts").click();
  await page.getByRole("link", { name: /^a\d+ stars/ }).click();
  await expect(details).toContainText("64 rows");
  const saving = page.waitForEvent("download");
  await button(page, "Save as…").click();
  const saved = await saving;
  expect(saved.suggestedFilename()).toBe("stars.csv");
  const digest = createHash("sha256").update(readFileSync(await saved.path()));
  await expect(details).toContainText(digest.digest("hex"));
  await expectAccessible(page);

  await tab(page, "Jobs").click();
  await page.getByRole("link", { name: /evaluation\.regression/ }).click();
  await page.reload();
  await expect(details).toContainText("sealed_rows");
  await expectAccessible(page);

  await tab(page, "Report").click();
  await expect(page.frameLocator("iframe").locator(".verdict")).toContainText("Accepted");
  await expectAccessible(page);

  await button(page, "Verify").click();
  await expect(page.getByRole("dialog")).toContainText("The record is whole");
  const kept = await page.getByRole("dialog").locator("code").textContent();
  await page.getByLabel("A digest that you kept").fill(kept);
  await expect(page.getByRole("dialog")).toContainText("passes through your digest");
  await expectAccessible(page);
});

test("a long timeline keeps only what is in view, and is searched whole", async ({
  page,
  server,
}) => {
  const x = Array.from({ length: 600 }, (_, it) => it);
  await openNewRun(page, server, plan({ capability: "toy.evaluate", sweep: { x } }));
  await expectStanding(page, FINISHED);
  await tab(page, "Timeline").click();
  const events = page.getByRole("list", { name: "Events" });
  await expect(events).toContainText("Froze the contract.");
  expect(await events.getByRole("listitem").count()).toBeLessThan(50);
  await events.evaluate((list) => list.parentElement.scrollTo(0, list.scrollHeight));
  await expect(events).toContainText("Wrote the report.");
  const forgotten = page.waitForRequest(/events\?after=0&/);
  await events.evaluate((list) => list.parentElement.scrollTo(0, 0));
  await forgotten;
  await page.getByRole("searchbox", { name: /events/ }).fill("finished (j400)");
  await expect(events.getByRole("listitem")).toHaveText([/Finished toy\.evaluate \(j400\)/]);
});

test("the sidebar is searched, and Settings names the directories", async ({
  page,
  server,
  scratch,
}) => {
  await openNewRun(page, server, { goal: "First light", ...plan(toy()) });
  await openNewRun(page, server, { goal: "Second sound", ...plan(toy()) });
  await page.getByLabel("Search runs").fill("light");
  await expect(page.getByRole("list", { name: "Runs" }).getByRole("link")).toHaveText([
    /First light/,
  ]);
  await tab(page, "Settings").click();
  await tab(page, "Storage").click();
  await expect(page.getByText(scratch.path("data"))).toBeVisible();
  await expectAccessible(page);
});

test.describe("behind a token", () => {
  test.use({ token: "a-secret-for-this-test", provoked: /status of 401/ });

  test("the page asks for it, and puts it in no address", async ({ page, server, token }) => {
    const addresses = [];
    page.on("request", (it) => addresses.push(it.url()));
    await openNewRun(page, server, plan(toy(2)));
    await page.getByLabel("Token").fill("wrong");
    await button(page, "Connect").click();
    await expect(page.getByRole("alert")).toHaveText("That is not the token.");
    await expectAccessible(page);
    await page.getByLabel("Token").fill(token);
    await button(page, "Connect").click();
    await expectStanding(page, FINISHED);
    await page.reload();
    await expectStanding(page, FINISHED);
    expect(addresses.filter((it) => it.includes(token))).toEqual([]);
  });
});

test("a job's plot runs nothing, and a failure folds its log away", async ({ page, server }) => {
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40"
    onload="console.error('ran')"><script>console.error('ran')</script></svg>`;
  const step = (inputs) => ({ capability: "execution.local.run", inputs });
  const steps = plan(
    step({ files: { "a.svg": svg }, command: ["python", "-c", "pass"], outputs: ["a.svg"] }),
    step({ command: ["python", "-c", "print('<b>warm</b>'); 1/0"] }),
  );
  await openNewRun(page, server, { ...steps, permissions: { unconfined_code: true } });
  await expectStanding(page, "Failed");
  const standing = region(page, "Standing");
  const trace = standing.getByText("Traceback");
  await expect(trace).toBeHidden();
  for (const log of await standing.getByText("The end of its").all()) await log.click();
  await expect(trace).toBeVisible();
  await expect(button(standing, "Copy to a new study")).toBeVisible();
  await expectAccessible(page);
  await tab(page, "Artifacts").click();
  await page.getByRole("link", { name: "a.svg" }).click();
  await expect(page.getByAltText("a.svg")).toHaveJSProperty("naturalWidth", 40);
});

test.describe("at a wrong address", () => {
  test.use({ provoked: /status of 404/ });

  test("the page says what is missing", async ({ page }) => {
    await page.goto("/runs/abcdef");
    await expect(page.getByText("There is no such run here")).toBeVisible();
    await page.goto("/compare?runs=123456");
    await expect(page.getByRole("alert")).toContainText("There is no run 123456");
    await page.goto("/elsewhere");
    await expect(page.getByText("There is no such page")).toBeVisible();
  });
});
