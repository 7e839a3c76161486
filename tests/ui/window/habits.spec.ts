import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { expect } from "@playwright/test";
import { call } from "../support/api";
import { test as base } from "../support/desktop";
import { APP_TITLE, focusWindow, windowManager, xdotool } from "../support/dialogs";
import { plan, toy } from "../support/studies";

const test = base.extend({
  windowManager: [windowManager, { auto: true }],
  /** Gives all that has been asked of the desktop's notifier and file manager. */
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  asked: async ({}, use) => {
    const monitor = spawn("dbus-monitor", ["member=Notify", "member=ShowItems"]);
    let seen = "";
    monitor.stdout.on("data", (text) => {
      seen += text;
    });
    await use(() => seen);
    monitor.kill();
  },
  /** A site that is not the app's, which notes each request. */
  // biome-ignore lint/correctness/noEmptyPattern: as above
  site: async ({}, use) => {
    const requests = [];
    const server = createServer((request, reply) => reply.end(`${requests.push(request.url)}`));
    await once(server.listen(0, "127.0.0.1"), "listening");
    await use({ port: server.address().port, requests });
    server.close();
  },
});

/** Stands in for the browser and the file manager. Gives its variables, and what it was handed. */
function opener(scratch) {
  const list = scratch.path("opened");
  chmodSync(scratch.write("xdg-open", `#!/bin/sh\necho "$1" >> "${list}"\n`), 0o755);
  const opened = () => (existsSync(list) ? readFileSync(list, "utf8").trim().split("\n") : []);
  return [{ PATH: `${scratch.root}:${process.env.PATH}` }, opened];
}

test("the menu's shortcuts work, and the window keeps its size", async ({ desktop }) => {
  let window = await desktop.start();
  await window.find("#request");
  const id = await focusWindow(APP_TITLE);
  const inPage = (look) => expect.poll(() => window.evaluate(look));
  await xdotool("key", "ctrl+comma");
  await inPage(() => location.pathname).toBe("/settings/plugins");
  await xdotool("key", "ctrl+n");
  await inPage(() => location.pathname).toBe("/");
  await xdotool("key", "alt+Left");
  await inPage(() => location.pathname).toBe("/settings/plugins");
  await xdotool("key", "ctrl+f");
  await inPage(() => document.activeElement.ariaLabel).toBe("Search runs");

  await xdotool("windowsize", "--sync", id, "1100", "700");
  await inPage(() => innerWidth).toBe(1100);
  await xdotool("key", "ctrl+equal");
  await inPage(() => Math.round(innerWidth / 10)).toBe(100);
  await xdotool("key", "ctrl+0");
  await inPage(() => innerWidth).toBe(1100);

  const height = await window.evaluate(() => innerHeight);
  const { address } = await desktop.connection();
  await xdotool("key", "ctrl+q");
  await expect.poll(() => fetch(address).catch(() => "gone")).toBe("gone");
  await desktop.kill();
  window = await desktop.start();
  await inPage(() => [innerWidth, innerHeight]).toEqual([1100, height]);
});

test("a run that stops unseen is announced, and a second launch shows the first window", async ({
  desktop,
  scratch,
  asked,
}) => {
  const [variables, opened] = opener(scratch);
  const window = await desktop.start(variables);
  const connection = await desktop.connection();
  const id = await focusWindow(APP_TITLE);
  await call(connection, "/runs", { goal: "Watched", ...plan(toy(1.5)) });
  await window.expectText(".run .state").toMatch(/^(Finished|Succeeded)/);
  await xdotool("sleep", "1.2", "windowminimize", "--sync", id);
  await call(connection, "/runs", { goal: "Cooling", ...plan(toy(1.5), { ask: "Is it cold?" }) });
  const { run_id } = await call(connection, "/runs", { goal: "Is x < y?", ...plan(toy(1.5)) });
  await expect.poll(asked).toMatch(/"Is x < y\?"\s+string "Finished, not independently scored"/);
  await expect.poll(asked).toMatch(/"Cooling"\s+string "Waiting for your answer"/);
  expect(asked()).not.toContain("Watched");

  const second = spawn(process.env.DESKTOP_PROGRAM, { env: desktop.environment, timeout: 20_000 });
  expect(await once(second, "exit")).toEqual([0, null]);
  await expect.poll(() => xdotool("getactivewindow").catch(String)).toBe(id);

  await window.click(`.run[href$="${run_id}"]`);
  await window.press("Report");
  await window.press("Show in folder");
  const folder = scratch.path("data", "reports", run_id);
  await expect.poll(asked).toContain(`"file://${folder}/report.html"`);
  // No file manager answers on this bus, so the folder is opened instead.
  await expect.poll(opened).toEqual([folder]);
});

test("links go to the browser, and the page gets no more than it needs", async ({
  desktop,
  scratch,
  site,
}) => {
  const [variables, opened] = opener(scratch);
  const window = await desktop.start(variables);
  await window.find("#request");
  const address = `http://localhost:${site.port}`;
  const follow = async (href, target) => {
    await window.evaluate(
      (link) =>
        document
          .querySelector("h1")
          .replaceChildren(Object.assign(document.createElement("a"), link)),
      { href, target, textContent: "A link" },
    );
    await window.press("A link");
  };
  await follow(`file://${scratch.write("notes.txt", "")}`, "_self");
  await follow(`${address}/here`, "_self");
  await follow(`${address}/beside`, "_blank");
  await expect.poll(opened).toEqual([`${address}/here`, `${address}/beside`]);
  expect(await window.evaluate(() => location.href)).toMatch(/^tauri:\/\/localhost\/?$/);

  await window.evaluate((address) => {
    window.refused = [];
    document.addEventListener("securitypolicyviolation", (it) =>
      refused.push(it.effectiveDirective),
    );
    const add = (tag, keys) =>
      document.body.append(Object.assign(document.createElement(tag), keys));
    add("script", { text: "window.ran = true" });
    add("img", { src: `${address}/picture` });
    add("iframe", { src: `${address}/frame` });
    fetch(`${address}/data`).catch(() => {});
  }, address);
  await expect
    .poll(() => window.evaluate(() => refused.toSorted()))
    .toEqual(["connect-src", "frame-src", "img-src", "script-src-elem"]);
  expect(await window.evaluate(() => window.ran)).toBeNull();
  expect(site.requests).toEqual([]);
  expect(opened()).toHaveLength(2);

  for (const command of ["plugin:window|title", "plugin:notification|is_permission_granted"]) {
    const invoke = (it) => window.__TAURI_INTERNALS__.invoke(it).catch(String);
    expect(await window.evaluate(invoke, command)).toContain("not allowed");
  }
});
