// For the installed package: `npm test -- installer` builds it, installs it and removes it.

import { execFileSync } from "node:child_process";
import { expect } from "@playwright/test";
import { call } from "../support/api";
import { test } from "../support/desktop";
import { choosePath } from "../support/dialogs";
import { packDecay } from "../support/plugins";
import { FINISHED } from "../support/studies";

const ZIP = "Install or update from ZIP";
/** As a desktop session has it: no Node, no Cargo and no uv of the developer's. */
const PLAIN = { PATH: "/usr/bin:/bin", SCIENTIFIC_AGENT_UV: "" };

test("the app runs an example, and a plugin that has a dependency @installed", async ({
  desktop,
  scratch,
}) => {
  const window = await desktop.start(PLAIN);
  await window.click(".examples button");
  await window.expectText(".verdict h2").toBe("Accepted");

  const ids = (await call(await desktop.connection(), "/plugins")).map((it) => it.id);
  expect(ids.join()).toMatch(/beam.*pysr|pysr.*beam/);
  expect(ids.join(), "the checkout's example plugins").not.toContain("oscillator");

  const zip = packDecay(scratch, "1.0.0", {
    manifest: (it) => it.replace("dependencies: []", "dependencies: [mpmath==1.3.0]"),
    code: (it) =>
      it
        .replace("import csv", "import csv\nimport mpmath")
        .replace("rows[-1][1]", "float(mpmath.mpf(3) / 8)"),
  });
  await window.press("Settings");
  await window.press(ZIP);
  await choosePath(ZIP, zip);
  await window.expectText('.plugin[aria-label="Exponential decay"] .state').toBe("Installed");
  await window.press("Enable");
  await window.press("Trust and enable");
  await window.expectText('.plugin[aria-label="Exponential decay"] .state').toBe("Enabled");
  await window.press("Run the example");
  await window.expectText(".verdict h2").toBe(FINISHED);
  await window.press("Jobs");
  await window.click(".entry");
  await window.expectText(".detail").toMatch(/remaining0\.375/);
});

test("the command uses the package's uv, which leaves the person's own alone @installed", ({
  scratch,
}) => {
  const options = { env: { ...scratch.variables, ...PLAIN }, cwd: scratch.root, encoding: "utf8" };
  expect(execFileSync("scientific-agent", ["doctor"], options)).toContain(
    "/usr/bin/scientific-agent-uv",
  );
  const files = execFileSync("dpkg-query", ["--listfiles", "scientific-agent"], options);
  expect(files).not.toMatch(/bin\/uv$/m);
  expect(files).toMatch(/applications\/.*\.desktop$/m);
  expect(files).toMatch(/icons\/hicolor\/128x128\/apps\/.*\.png$/m);
});
