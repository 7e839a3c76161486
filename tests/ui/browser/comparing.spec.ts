import { expect } from "@playwright/test";
import { call } from "../support/api";
import {
  act,
  ask,
  button,
  expectAccessible,
  expectStanding,
  openNewRun,
  region,
  tab,
  test,
} from "../support/browser";
import { cepheids, FINISHED, plan } from "../support/studies";

async function reproduce(page) {
  await act(page, "Reproduce");
  await button(page, "Reproduce").click();
  return region(page, "Reproduction");
}

test("a study is reproduced, and set beside others", async ({ page, server, scratch }) => {
  await call(server, "/runs", await call(server, "/examples/planets", {}));
  await ask(page, scratch.write("stars.csv", cepheids()), "How does <b>M</b> depend on logP?");
  await page.getByLabel("Target", { exact: true }).selectOption("M");
  await button(page, "Start study").click();
  await expectStanding(page, "Accepted");
  const reproduction = await reproduce(page);
  await expect(reproduction).toContainText(/Identical.*: \d+ identical\./);
  await reproduction.getByText("identical items").click();
  await expect(reproduction.getByRole("row", { name: /R² Identical/ }).last()).toBeVisible();
  await expectAccessible(page);

  await tab(page, "Side by side").click();
  const cells = (label) => page.getByRole("row", { name: label }).getByRole("cell");
  await expect(cells(/^Verdict/)).toHaveText(["Accepted", "Accepted"]);
  await page.getByLabel("Only what differs").check();
  await expect(cells(/^Reasoner/)).toHaveText([/Built-in rules/, /recorded actions/]);
  await expect(cells(/^Formula/)).toHaveCount(0);
  await page.getByRole("checkbox", { name: /planet/ }).click();
  await expect(page).toHaveURL(/\/compare\?runs=\w+,\w+,\w+$/);
  await page.reload();
  await expect(cells(/^Formula/).locator(".katex")).toHaveCount(3);
  await expect(page.getByText("not all scored on the same rows")).toBeVisible();
  await expect(page.locator("b")).toHaveCount(0);
  await expectAccessible(page);
  await tab(page, "Compare runs").click();
  await expect(page.getByText("Tick two or more runs")).toBeVisible();
});

test("a random result is reproduced as different", async ({ page, server }) => {
  const files = { "main.py": "import random\nprint(random.random(), file=open('dice.txt', 'w'))" };
  const inputs = { files, command: ["python", "main.py"], outputs: ["dice.txt"] };
  const study = plan({ capability: "execution.local.run", inputs });
  await openNewRun(page, server, { ...study, permissions: { unconfined_code: true } });
  await expectStanding(page, FINISHED);
  const row = (await reproduce(page)).getByRole("row", { name: "dice.txt" });
  await expect(row).toContainText("Different");
  await row.getByRole("link").first().click();
  await expect(region(page, "Details")).toContainText(/0\.\d+/);
});

test("an outside agent's sweep is waited for, gathered, and drawn as one", async ({
  page,
  server,
}) => {
  const study = { reasoner: { provider: "external" }, capabilities: ["toy.evaluate"] };
  const id = await openNewRun(page, server, study);
  await expectStanding(page, "Waiting for an agent");
  await expect(page.getByLabel("Your answer")).toHaveCount(0);
  const calls = [{ capability: "toy.evaluate", sweep: { x: [0, 1, 2, 3, 4, 5] } }];
  const decision = { action: "call", reason: "Scan <b>x</b>.", calls };
  await call(server, `/runs/${id}/interventions`, { kind: "decide", decision });
  await expect(region(page, "Sweep").getByRole("row")).toHaveCount(7);
  await expect(page.getByRole("main")).toContainText("Model-writtenScan <b>x</b>.");
  await expectAccessible(page);
  await tab(page, "Research Flow").click();
  await expect(page.getByRole("link", { name: /^toy\.evaluate/ })).toHaveText([/Succeeded × 6/]);
});

test("Slurm's settings reach the study", async ({ page, scratch }) => {
  await ask(page, scratch.write("stars.csv", cepheids()), "How does M depend on logP?");
  await page.getByText("Advanced setup").click();
  await page.getByLabel("Run jobs").selectOption("On a Slurm cluster");
  await expect(region(page, "Contract").getByRole("alert")).toContainText("Slurm");
  await page.getByLabel("Shared folder").fill(scratch.path("shared"));
  await page.getByLabel("CPUs per job").fill("2");
  // The machine that runs this may have no Slurm, and then gives no contract.
  const previewed = page.waitForRequest((it) => it.postData()?.includes("4G"));
  await page.getByLabel("Memory per job").fill("4G");
  expect((await previewed).postDataJSON().compute).toEqual({
    kind: "slurm",
    work_dir: scratch.path("shared"),
    cpus: 2,
    memory: "4G",
  });
  await expectAccessible(page);
});
