import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import {
  ask,
  attach,
  test as base,
  button,
  choose,
  expectAccessible,
  region,
  tab,
} from "../support/browser";
import { addBench, model } from "../support/model";
import { README, solverFolder, wrapping } from "../support/solver";
import { cepheids } from "../support/studies";

const test = base.extend({ model });
const artifact = (page, name) => page.getByRole("list", { name: "Artifacts" }).getByText(name);

test("a tool is blocked, published from a copy, and applied to a table", async ({
  page,
  scratch,
}) => {
  await ask(page, scratch.write("stars.csv", cepheids()), "Find a reusable formula for M");
  const [contract, tool, details] = ["Contract", "Tool", "Details"].map((it) => region(page, it));
  await expect(contract).toContainText("may not publish");
  await button(page, "Start study").click();
  await expect(tool).toContainText(/Not published.*publish_plugins/);
  await expectAccessible(page);

  await button(tool, "Copy to a new study").click();
  await button(contract, "Allow publishing").click();
  await expect(contract).toContainText("An accepted result is published");
  await button(page, "Start study").click();
  await expect(tool).toContainText("Published as generated.m_");
  await expect(button(tool, "Apply to a table")).toBeVisible();
  await expectAccessible(page);

  await tab(page, "Artifacts").click();
  await artifact(page, "predictor.json").click();
  await expect(details).toContainText(/Files.*inference\.py/);
  await artifact(page, /\.zip$/).click();
  await expect(details).toContainText(/attested files.*plugin\.json/);
  await tab(page, "Control Room").click();
  await tool.getByRole("link").click();
  await expect(tool).toContainText(/Model card.*TakeslogP0\.2\d* to 1\.9.*R² 0\.99/);
  const plugin = page.getByRole("list", { name: "Plugins" }).getByRole("listitem").first();
  await button(plugin, "Disable").click();
  await button(plugin, "Enable").click();
  await expect(page.getByRole("dialog")).toContainText("runs confined");
  await expect(page.getByRole("dialog")).not.toContainText("your authority");
  await button(page, "Trust and enable").click();
  await expect(button(tool, "Apply to a table")).toBeVisible();
  await expectAccessible(page);

  await button(tool, "Apply to a table").click();
  await expect(region(page, "Predictor")).toContainText("logP");
  await attach(page, scratch.write("wrong.csv", "period\n1\n2\n"));
  await expect(contract.getByRole("alert")).toContainText("has no column logP");
  await choose(page, "Replace wrong.csv", scratch.write("new.csv", "star,logP\n=1+1,1\nfar,9\n"));
  await expect(contract).toContainText("predicts each row");
  await expectAccessible(page);
  await button(page, "Start study").click();
  const predictions = region(page, "Predictions");
  await expect(predictions).toContainText("1 of 2 rows lies outside");
  await expect(predictions.getByRole("row").nth(1)).toContainText(/^-4\.[12]\d*true/);
  await expectAccessible(page);
  const saving = page.waitForEvent("download");
  await button(predictions, "Save as…").click();
  expect((await saving).suggestedFilename()).toBe("predictions.csv");
  expect(readFileSync(await (await saving).path(), "utf8")).toContain("\n'=1+1,");
});

test("a predictor may take text, and tell classes apart", async ({ page, scratch }) => {
  const rows = cepheids().trim().split("\n").slice(1);
  const typed = rows.map((row, it) => `${row},${it % 2 ? "classical" : "dwarf"}`);
  const path = scratch.write("stars.csv", ["logP,M,kind", ...typed, ""].join("\n"));
  await ask(page, path, "How does M depend on logP?");
  const [contract, kind] = [region(page, "Contract"), page.getByRole("checkbox", { name: "kind" })];
  await expect(contract).toContainText("M from logP");
  await expect(kind).toBeDisabled();
  await button(page, "Train a predictor instead").click();
  await kind.check();
  await expect(contract).toContainText(/Installsml\.tabular.*A predictor of M from logP, kind/);
  await page.getByLabel("What do you want to find out?").fill("");
  await page.getByLabel("Target", { exact: true }).selectOption("kind");
  await expect(contract).toContainText("A classifier of kind");
  await page.getByText("Advanced setup").click();
  await expect(page.getByLabel("Result")).toHaveValue("true");
  await button(page, "Add a criterion").click();
  await expect(contract).toContainText("balanced_accuracy ≥ 0.9");
  await expectAccessible(page);
});

test("a solver's folder is wrapped by a model", async ({ page, server, scratch, model }) => {
  test.skip(process.platform === "win32", "Windows has no echo program, and cannot confine one.");
  await addBench(server, model);
  model.script = wrapping();
  await page.goto("/");
  await page.getByLabel("What do you want to find out?").fill("Wrap this solver");
  await choose(page, "Choose a folder", solverFolder(scratch));
  const contract = region(page, "Contract");
  await button(contract, "Allow it to publish a plugin").click();
  await expect(contract.getByRole("alert")).toContainText("needs a language model");
  await page.getByLabel("Reasoner").selectOption("Bench");
  await expect(contract).toContainText("bin/echo: a program for");
  await expectAccessible(page);
  await button(page, "Start study").click();
  await expect(region(page, "Tool")).toContainText("Published as generated.parrot");
  await expectAccessible(page);
  await tab(page, "Artifacts").click();
  await artifact(page, /^parrot$/).click();
  await expect(region(page, "Details")).toContainText(README);
  await expect(page.locator('img[src="x"], b')).toHaveCount(0);
  await expectAccessible(page);
});

test("a dropped folder is attached, unless it is too large", async ({ page, scratch }) => {
  await page.goto("/");
  await expect(button(page, "Choose a folder")).toBeVisible();
  const browser = await page.context().newCDPSession(page);
  async function drop(path) {
    const data = { items: [], files: [path], dragOperationsMask: 1 };
    for (const type of ["dragEnter", "dragOver", "drop"]) {
      await browser.send("Input.dispatchDragEvent", { type, x: 400, y: 40, data });
    }
  }
  await drop(solverFolder(scratch));
  await expect(button(page, "Remove parrot.zip")).toBeVisible();
  for (let n = 0; n < 520; n++) scratch.write(`parrot/${n}.dat`, "");
  await drop(scratch.path("parrot"));
  await expect(page.getByText("parrot holds over 512 files.")).toBeVisible();
});
