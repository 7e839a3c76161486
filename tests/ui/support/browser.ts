// A browser page on a server of its own. Any console error fails the test.

import AxeBuilder from "@axe-core/playwright";
import { expect } from "@playwright/test";
import { call } from "./api";
import { test as base } from "./scratch";
import { Server } from "./server";

export const test = base.extend({
  token: [undefined, { option: true }],
  /** Console errors that a test brings about on purpose. */
  provoked: [undefined, { option: true }],
  server: async ({ scratch, token }, use) => {
    const server = await new Server(scratch, token).start();
    await use(server);
    await server.kill();
  },
  baseURL: ({ server }, use) => use(server.address),
  page: async ({ page, provoked }, use) => {
    const errors = [];
    page.on("console", (it) => it.type() === "error" && errors.push(it.text()));
    page.on("pageerror", (it) => errors.push(it.message));
    await use(page);
    expect(errors.filter((it) => !provoked?.test(it))).toEqual([]);
  },
});

export async function attach(page, path) {
  await page.getByLabel("Drop a table here").setInputFiles(path);
}

export async function ask(page, path, request) {
  await page.goto("/");
  await page.getByLabel("What do you want to find out?").fill(request);
  await attach(page, path);
}

export async function openNewRun(page, server, study) {
  const { run_id } = await call(server, "/runs", study);
  await page.goto(`/runs/${run_id}`);
  return run_id;
}

export const button = (page, name) => page.getByRole("button", { name, exact: true });
export const tab = (page, name) => page.getByRole("link", { name, exact: true });
export const region = (page, name) => page.getByRole("region", { name, exact: true });

/** Picks from the menu in a run's header. */
export async function act(page, name) {
  await button(page, "More actions").click();
  await page.getByRole("menuitem", { name, exact: true }).click();
}

/** Clicks a button that asks for a file or a folder, and gives it these. */
export async function choose(page, name, paths) {
  const chooser = page.waitForEvent("filechooser");
  await button(page, name).click();
  await (await chooser).setFiles(paths);
}

export async function expectStanding(page, headline) {
  await expect(region(page, "Standing").getByRole("heading")).toHaveText(headline);
}

/** No axe violation in either theme, and nothing wider than the window. */
export async function expectAccessible(page) {
  for (const colorScheme of ["dark", "light"]) {
    await page.emulateMedia({ colorScheme });
    // The report's frame runs no script, so axe cannot enter it.
    const axe = new AxeBuilder({ page }).setLegacyMode().options({ iframes: false });
    // A theme changes only colours.
    if (colorScheme === "dark") axe.withRules(["color-contrast", "link-in-text-block"]);
    const { violations } = await axe.analyze();
    const found = violations.flatMap((it) => it.nodes.map((node) => `${it.id}: ${node.html}`));
    expect(found).toEqual([]);
  }
  const overflowing = await page
    .locator("html, .scroll, .run-header")
    .evaluateAll((all) =>
      all.filter((it) => it.scrollWidth > it.clientWidth).map((it) => it.className),
    );
  expect(overflowing).toEqual([]);
}
