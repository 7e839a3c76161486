// Native dialogs, which WebDriver cannot see, driven through the X server.

import { execFile } from "node:child_process";
import { promisify } from "node:util";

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
  await xdotool("sleep", "0.5", "key", "Return");
}
