import { expect } from "@playwright/test";
import {
  ask,
  attach,
  button,
  expectAccessible,
  expectStanding,
  region,
  tab,
  test,
} from "../support/browser";
import { cepheids, noise, tangle } from "../support/studies";

const REQUEST = "How does M depend on logP?";

test("a missing-value code is settled with a button, and the law is accepted", async ({
  page,
  scratch,
}) => {
  await ask(page, scratch.write("stars.csv", `${cepheids()}0.5,-999\n0.6,-999\n`), REQUEST);
  const contract = region(page, "Contract");
  await expect(contract.getByRole("alert")).toContainText("-999");
  await expect(contract).not.toContainText("--missing");
  await expect(button(page, "Start study")).toBeDisabled();
  await expectAccessible(page);

  await button(page, "Treat -999 as missing").click();
  await expect(contract).toContainText("M from logP");
  await expect(contract).toContainText("16 of 80 rows");
  await button(page, "Start study").click();

  await expectStanding(page, "Accepted");
  await expect(page.locator(".equation .katex-html")).toContainText(/2\.[78]/);
  await expect(page.getByText("95% interval")).toBeVisible();
  await expect(page.getByText("16 rows, 1 look so far")).toBeVisible();
  await expect(page.getByAltText(/^Fit/)).toHaveJSProperty("naturalWidth", 560);
  await expectAccessible(page);

  await ask(page, scratch.path("stars.csv"), REQUEST);
  await button(page, "Treat -999 as missing").click();
  await expect(contract).toContainText("Earlier runs have had 1 look");
});

test("the pickers and Advanced setup change the contract", async ({ page, scratch }) => {
  await ask(page, scratch.write("stars.csv", cepheids()), "Calibrate the stars");
  const contract = region(page, "Contract");
  await page.getByLabel("Target", { exact: true }).selectOption("M");
  await page.getByLabel("Your own formula").fill("a*logP + b");
  await page.getByText("Advanced setup").click();
  await page.getByLabel("Seal", { exact: true }).selectOption("The last rows");
  await expect(contract).toContainText("in order of logP");
  await page.getByLabel("Seal", { exact: true }).selectOption("A separate, private file");
  await page
    .getByLabel("Choose the sealed file")
    .setInputFiles(scratch.write("later.csv", cepheids({ rows: 25, seed: 99991 })));
  await button(page, "Add a criterion").click();
  await page.getByLabel("At least").fill("0,95");
  await expect(page.getByText("Write a number")).toBeVisible();
  await page.getByLabel("At least").fill("0.95");
  await page.getByLabel("Seconds").fill("90");
  await page.getByLabel("Seed").fill("7");
  for (const term of [
    "later.csv, kept private",
    "The 25 rows",
    "r2 ≥ 0.95",
    "90 seconds",
    "seed 7",
  ]) {
    await expect(contract).toContainText(term);
  }
  await expectAccessible(page);

  await tab(page, "Settings").click();
  await tab(page, "New study").click();
  await button(page, "Start study").click();
  await expectStanding(page, "Accepted");
  await expect(page.locator(".law")).toContainText(/2\.\d+ ± 0\.\d+/);
});

test("a dropped table of noise is not accepted", async ({ page }) => {
  await page.goto("/");
  await page.getByLabel("What do you want to find out?").fill("How does y depend on x?");
  const dataTransfer = await page.evaluateHandle((text) => {
    const data = new DataTransfer();
    data.items.add(new File([text], "noise.csv"));
    return data;
  }, noise());
  await page.getByRole("heading", { name: "New study" }).dispatchEvent("drop", { dataTransfer });
  await expect(button(page, "Start study")).toBeEnabled();
  await page.keyboard.press("Control+Enter");
  await expectStanding(page, "Not accepted");
  await expect(page.getByText("Not met")).toBeVisible();
  await expectAccessible(page);
});

test("an example starts from the keyboard", async ({ page }) => {
  await page.goto("/");
  const example = page.getByRole("button", { name: /Kepler.*NASA JPL/ });
  await expect(example).toBeVisible();
  await expectAccessible(page);
  await example.press("Enter");
  await expectStanding(page, "Accepted");
});

test("markup in a request or a header stays text", async ({ page, scratch }) => {
  const markup = "<img src=x onerror=alert> <b>bold</b> \\href{x}{y}";
  await page.goto("/");
  await page.getByLabel("What do you want to find out?").fill(markup);
  await attach(page, scratch.write("stars.csv", cepheids({ header: `${markup},M` })));
  await page.getByLabel("Target", { exact: true }).selectOption("M");
  await expect(region(page, "Contract")).toContainText(`M from ${markup}`);
  const injected = 'img[src="x"], b, a[href="x"]';
  await expect(page.locator(injected)).toHaveCount(0);

  await button(page, "Start study").click();
  await expectStanding(page, "Accepted");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(markup);
  await expect(page.locator(".equation .katex")).toBeVisible();
  await expect(page.locator(injected)).toHaveCount(0);
  await tab(page, "Report").click();
  await expect(page.frameLocator("iframe").locator("h1")).toHaveText(markup);
  await expect(page.frameLocator("iframe").locator('img[src="x"]')).toHaveCount(0);
});

test("capabilities, providers and permissions reach the contract", async ({ page, scratch }) => {
  await ask(page, scratch.write("stars.csv", cepheids()), REQUEST);
  const contract = region(page, "Contract");
  await page.getByText("Advanced setup").click();
  await page.getByLabel("Provider of ml.symbolic_regression").selectOption("ml.polynomial");
  await page.getByRole("checkbox", { name: "analysis.statistics" }).check();
  await page.getByLabel("Allow the network").check();
  await page.getByLabel("Allow reusable plugin publishing").check();
  await page.getByLabel("Paths that it may read").fill(scratch.root);
  await expect(contract.getByRole("alert")).toContainText("which is private");
  await page.getByLabel("Paths that it may read").fill("");
  for (const term of ["ml.polynomial", "analysis.statistics", /network/i, /publish/i]) {
    await expect(contract).toContainText(term);
  }
  await expectAccessible(page);
});

test("a search shows its front while it runs", async ({ page, scratch }) => {
  await ask(page, scratch.write("tangle.csv", tangle()), "How does y depend on a, b, c and d?");
  await button(page, "Start study").click();
  const front = region(page, "Search so far");
  await expect(front.locator("circle").nth(2)).toBeVisible();
  await expect(front.locator(".katex").first()).toBeVisible();
});
