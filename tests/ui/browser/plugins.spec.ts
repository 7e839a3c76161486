import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { expect } from "@playwright/test";
import {
  button,
  choose,
  expectAccessible,
  expectStanding,
  region,
  tab,
  test,
} from "../support/browser";
import { packDecay } from "../support/plugins";
import { FINISHED } from "../support/studies";

const row = (page, name) => page.getByRole("listitem", { name, exact: true });

const install = (page, zip) => choose(page, "Install or update from ZIP", zip);

async function enable(page) {
  await button(row(page, "Exponential decay"), "Enable").click();
  await button(page, "Trust and enable").click();
}

test("plugins are filtered, searched and looked into", async ({ page }) => {
  await page.goto("/settings");
  await button(page, "Core").click();
  await expect(row(page, "Evaluation")).toContainText("Built in");
  await button(page, "Domain").click();
  await expect(page.getByRole("list", { name: "Plugins" })).toContainText("physics.beam");
  await expect(row(page, "Evaluation")).toHaveCount(0);
  await button(page, "All").click();
  await page.getByLabel("Search plugins").fill("symbolic_regression law");
  await page.getByRole("button", { name: /^Law search/ }).click();
  await expect(region(page, "ml.symbolic_regression")).toContainText(/Other providers.*ml\.pysr/);
  await expectAccessible(page);
  await page.getByLabel("Search plugins").fill("no such thing");
  await expect(page.getByText("No plugin matches")).toBeVisible();
});

test("a ZIP's example runs, its log is shown, and it is removed", async ({ page, scratch }) => {
  const code = (it) => it.replace("        times =", '        print("<b>tick</b>")\n$&');
  await page.goto("/settings/plugins");
  await install(page, packDecay(scratch, "1.4.0", { code }));
  await expect(page.getByText("None of its code has run")).toBeVisible();
  await enable(page);
  await expect(button(page, "Run the example")).toBeVisible();
  await expectAccessible(page);
  await button(page, "Run the example").click();
  await expectStanding(page, FINISHED);
  await expect(region(page, "Outputs").getByRole("term").first()).toBeVisible();
  await tab(page, "Jobs").click();
  await page.getByRole("list", { name: "Jobs" }).getByRole("link").click();
  await expect(region(page, "Details")).toContainText("Log<b>tick</b>");

  await tab(page, "Settings").click();
  const decay = row(page, "Exponential decay");
  await button(decay, "Disable").click();
  await expect(decay).toContainText("Disabled");
  await decay.getByRole("button", { expanded: false }).click();
  await button(decay, "Uninstall").click();
  await button(page.getByRole("dialog"), "Uninstall").click();
  await expect(decay).toHaveCount(0);
});

test("a catalog plugin is installed, and its update reviewed", async ({ page, scratch }) => {
  await page.goto("/settings/plugins");
  const oscillator = row(page, "Damped oscillator");
  await button(oscillator, "Install").click();
  await expect(oscillator).toContainText("Installed");

  // As an earlier catalog would have left it.
  const release = (...path) => scratch.path("data", "plugins", "tutorial.oscillator", ...path);
  renameSync(release("1.0.0"), release("0.9.0"));
  const manifest = release("0.9.0", "package", "plugin.yaml");
  const text = readFileSync(manifest, "utf8");
  writeFileSync(manifest, text.replace("1.0.0", "0.9.0").replace(".simulate", ".swing"));
  await page.reload();
  await expect(oscillator).toContainText("0.9.0 → 1.0.0");
  await oscillator.getByRole("button", { expanded: false }).click();
  await expect(oscillator).toContainText("Adds the capability tutorial.oscillator.simulate");
  await expectAccessible(page);
  await button(oscillator, "Update").click();
  await expect(page.getByRole("dialog")).toContainText("Removes the capability");
  await button(page.getByRole("dialog"), "Update").click();
  await expect(oscillator.locator(".head")).toContainText("1.0.0CatalogInstalledEnable");
});

test("Enable calls out an evaluator", async ({ page, scratch }) => {
  const manifest = (it) =>
    it.replace("    required_inputs", "    access_role: trusted_evaluator\n$&");
  await page.goto("/settings/plugins");
  await install(page, packDecay(scratch, "1.4.0", { manifest }));
  await button(row(page, "Exponential decay"), "Enable").click();
  await expect(page.getByRole("dialog")).toContainText("it reads the sealed data");
  await expectAccessible(page);
});

test.describe("with a faulty ZIP", () => {
  test.use({ provoked: /status of [45]/ });

  test("the refusal, the progress and the load error are shown", async ({ page, scratch }) => {
    await page.goto("/settings/plugins");
    await install(page, scratch.write("notes.zip", "not a ZIP"));
    await expect(page.getByRole("alert")).toContainText("ZIP");
    await install(
      page,
      packDecay(scratch, "1.4.0", {
        code: (it) => `${it}\nimport time\ntime.sleep(3)\nimport absent\n`,
      }),
    );
    await enable(page);
    await expect(page.getByText("Starting local.decay")).toBeVisible();
    await expect(button(page, "Try again")).toBeEnabled();
    await expect(page.getByRole("alert")).toContainText("No module named 'absent'");
    await expectAccessible(page);
  });
});
