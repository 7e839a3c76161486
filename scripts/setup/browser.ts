// Finding the system's Chromium, Chrome or Edge for the browser tests.

import { existsSync } from "node:fs";
import { onPath } from "../commands.ts";

export function findBrowser() {
  const { CHROMIUM, ProgramFiles, "ProgramFiles(x86)": programFiles32 } = process.env;
  const candidates = [
    CHROMIUM,
    ...["chromium", "google-chrome", "chromium-browser"].map(onPath),
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    `${ProgramFiles}/Google/Chrome/Application/chrome.exe`,
    `${programFiles32}/Microsoft/Edge/Application/msedge.exe`,
  ];
  return candidates.find((path) => path && existsSync(path));
}
