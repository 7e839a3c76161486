// Native dialogs, which WebDriver cannot see, driven through the X server.

import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { promisify } from "node:util";
import { expect } from "@playwright/test";

export const APP_TITLE = "^Scientific Agent$";

/** As a Playwright fixture. Only a window manager closes, minimises and raises windows. */
export async function windowManager({ scratch }, use) {
  const env = { ...process.env, XDG_CONFIG_HOME: scratch.root, XDG_CACHE_HOME: scratch.root };
  const manager = spawn("openbox", ["--sm-disable"], { env, stdio: "ignore" });
  await expect(() => xdotool("get_desktop")).toPass();
  await use(manager);
  manager.kill();
  await once(manager, "exit");
}

export async function xdotool(...args) {
  const { stdout } = await promisify(execFile)("xdotool", args, { timeout: 30_000 });
  return stdout.trim();
}

export async function focusWindow(title) {
  const found = await xdotool("search", "--sync", "--onlyvisible", "--name", title);
  const [id] = found.split("\n");
  // GTK drops keys that come before it has drawn the window.
  await xdotool("windowfocus", "--sync", id, "sleep", "1");
  return id;
}

export async function choosePath(title, path) {
  await focusWindow(title);
  await xdotool("key", "ctrl+l", "key", "ctrl+a", "type", path);
  // Delete takes away what GTK has completed, such as a folder's only subfolder.
  await xdotool("sleep", "0.5", "key", "Delete", "Return");
}
