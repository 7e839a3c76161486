import { expect } from "@playwright/test";
import {
  act,
  ask,
  button,
  choose,
  expectAccessible,
  expectStanding,
  region,
  test,
} from "../support/browser";
import { cepheids } from "../support/studies";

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

test.describe("with a mistake first", () => {
  test.use({ provoked: /status of 4/ });

  test("a study file is opened, and given its files", async ({ page, scratch }) => {
    const study = `goal: Calibrate the stars
inputs: {stars: data/stars.csv, later: {path: later.csv, visibility: evaluator_private}}
target: M
acceptance: [{metric: r2, at_least: 0.9}]
`;
    await page.goto("/");
    await choose(
      page,
      "Open a study file",
      scratch.write("a.yaml", study.replace("target", "traget")),
    );
    await expect(page.getByRole("alert")).toContainText(/traget.*target/);
    await choose(page, "Open a study file", scratch.write("a.yaml", study));
    const contract = region(page, "Contract");
    await expect(contract).toContainText("Attach later.csv and stars.csv");
    await expectAccessible(page);
    const later = scratch.write("later.csv", cepheids({ rows: 25, seed: 99991 }));
    await page
      .getByLabel("Add another file")
      .setInputFiles([scratch.write("stars.csv", cepheids()), later]);
    await expect(contract).toContainText(/The 25 rows of later.*r2 ≥ 0\.9/);
    await button(page, "Start study").click();
    await expectStanding(page, "Accepted");
  });
});
