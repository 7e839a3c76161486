import { defineConfig } from "@playwright/test";
import { findBrowser } from "../../scripts/setup/browser.ts";

export default defineConfig({
  outputDir: "../../test-results",
  reporter: "list",
  forbidOnly: true,
  workers: 1,
  timeout: 120_000,
  expect: { timeout: 30_000 },
  projects: [
    {
      name: "browser",
      testDir: "browser",
      use: {
        // The smallest window that the app allows.
        viewport: { width: 900, height: 600 },
        actionTimeout: 30_000,
        screenshot: "only-on-failure",
        launchOptions: { executablePath: findBrowser(), args: ["--disable-gpu", "--disable-quic"] },
      },
    },
    { name: "window", testDir: "window" },
  ],
});
