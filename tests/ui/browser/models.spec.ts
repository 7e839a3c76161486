import { expect } from "@playwright/test";
import { call } from "../support/api";
import {
  act,
  ask,
  test as base,
  button,
  expectAccessible,
  expectStanding,
  region,
  tab,
} from "../support/browser";
import { addBench, KEY, model, tell, tryToy } from "../support/model";
import { cepheids } from "../support/studies";

const test = base.extend({ model });
const MARKUP = "<img src=x onerror=alert> <b>bold</b>";

test.describe("with mistakes", () => {
  test.use({ provoked: /status of [45]/ });

  test("a model is added, tested, made the default and removed", async ({ page, model }) => {
    await page.goto("/settings/models");
    await expect(page.getByRole("alert")).toContainText("Only the desktop app uses the keychain");
    await expectAccessible(page);
    await button(page, "Add a model").click();
    await page.getByLabel("Service").selectOption("llama.cpp");
    await page.getByLabel("Name", { exact: true }).fill("Bench");
    await page.getByLabel("Model", { exact: true }).fill("scripted");
    await page.getByLabel("Address").fill(model.address);
    await expect(page.getByLabel("Keep the key").getByRole("option")).toHaveText([
      "In memory until exit",
      "In a variable",
    ]);
    await page.getByLabel("Key", { exact: true }).fill("sk-wrong");
    await page.getByLabel("Input price").fill("3");
    await button(page, "Save").click();
    await expect(page.getByRole("dialog")).toContainText("Only one price is given");
    await expectAccessible(page);
    await page.getByLabel("Output price").fill("15");
    await button(page, "Save").click();

    const bench = page.getByRole("listitem", { name: "Bench" });
    await expect(bench).toContainText(model.address);
    await button(bench, "Test connection").click();
    await expect(bench.getByRole("alert")).toContainText("key");
    await button(bench, "Edit").click();
    await expect(page.getByLabel("Key", { exact: true })).toHaveValue("");
    await page.getByLabel("Key", { exact: true }).fill(KEY);
    await button(page, "Save").click();
    await button(bench, "Test connection").click();
    await expect(bench).toContainText("It answers. The test took 1,100 tokens.");
    await page.getByLabel("Default reasoner").selectOption("Bench");
    await expect(bench).toContainText("Default");
    await expectAccessible(page);

    await tab(page, "New study").click();
    await expect(page.getByLabel("Reasoner")).toHaveValue("Bench");
    await page.goBack();
    await button(bench, "Remove Bench").click();
    await button(page, "Remove").click();
    await expect(page.getByText("No models yet")).toBeVisible();
  });
});

test("a model proposes a contract, asks, loses its key and finishes", async ({
  page,
  server,
  model,
}) => {
  await addBench(server, model);
  const criteria = [{ metric: "loss", at_most: 5 }];
  model.script = [
    { reason: MARKUP, capabilities: ["toy.evaluate"], criteria, target: "" },
    tell("ask", `Which range? ${MARKUP}`),
    tryToy(MARKUP, 3),
    tell("finish", "Done."),
  ];

  await page.goto("/");
  await page.getByLabel("What do you want to find out?").fill("Find the x with the least loss.");
  await page.getByLabel("Reasoner").selectOption("Bench");
  await button(page, "Propose a contract").click();
  const contract = region(page, "Contract");
  await expect(contract).toContainText(`in its own words: ${MARKUP}`);
  await page.getByText("Advanced setup", { exact: true }).click();
  await expect(page.getByLabel("At most")).toHaveValue("5");
  await page.getByLabel("At most").fill("0.25");
  await page.getByLabel("Tokens").fill("90000");
  await page.getByLabel("Cost in US$").fill("2");
  for (const term of ["loss ≤ 0.25", /90,?000 tokens/, "$2"])
    await expect(contract).toContainText(term);
  await expectAccessible(page);
  await button(page, "Start study").click();

  const standing = region(page, "Standing");
  await expect(standing).toContainText(`Model-writtenWhich range? ${MARKUP}`);
  await expect(page.getByRole("meter", { name: "Tokens" })).toContainText("2.2K of 90K");
  await act(page, "Extend budget");
  await page.getByLabel("More tokens").fill("10000");
  await page.getByLabel("More US$").fill("0.5");
  await button(page, "Extend").click();
  await expect(page.getByRole("meter", { name: "Tokens" })).toContainText("of 100K");
  await expect(page.getByRole("meter", { name: "Cost" })).toContainText("$0.009 of $2.50");
  await expectAccessible(page);

  model.key = "sk-renewed";
  await page.getByLabel("Your answer").fill("Near 3");
  await button(page, "Answer").click();
  await expectStanding(page, "Paused");
  await expect(standing).toContainText("key");
  await tab(page, "Open Settings → Models").click();
  await button(page, "Edit").click();
  await page.getByLabel("Key", { exact: true }).fill(model.key);
  await button(page, "Save").click();
  await page.getByRole("list", { name: "Runs" }).getByRole("link").click();
  await button(page, "Resume").click();
  await expectStanding(page, "Accepted");

  await tab(page, "Model").click();
  await page.getByRole("link", { name: /Called toy\.evaluate/ }).click();
  await page.getByText("What was sent").click();
  await expect(region(page, "Details")).toContainText(/Model-written.*Near 3/s);
  await expect(page.locator('img[src="x"], b')).toHaveCount(0);
  await expectAccessible(page);
  await tab(page, "Artifacts").click();
  const artifacts = page.getByRole("list", { name: "Artifacts" });
  await expect(artifacts).toContainText("report.html");
  await expect(artifacts).not.toContainText("request-1");
});

test("a proposal for a table names its target, and can be discarded", async ({
  page,
  server,
  scratch,
  model,
}) => {
  await addBench(server, model);
  await call(server, "/default-model-profile", { name: "Bench" }, "PUT");
  model.script = [{ reason: "A line.", capabilities: ["analysis.fit"], criteria: [], target: "M" }];
  await ask(page, scratch.write("stars.csv", cepheids()), "Calibrate the stars");
  await expect(page.getByLabel("Target", { exact: true })).toBeVisible();
  await button(page, "Propose a contract").click();
  await expect(region(page, "Contract")).toContainText(/M from logP.*16 of 80 rows/);
  await expect(button(page, "Start study")).toBeEnabled();
  await button(page, "Discard the proposal").click();
  await expect(page.getByLabel("Target", { exact: true })).toHaveValue("");
  await expect(button(page, "Propose a contract")).toBeEnabled();
});
