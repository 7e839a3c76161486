import { test } from "../support/desktop";
import { choosePath } from "../support/dialogs";
import { packDecay } from "../support/plugins";
import { FINISHED } from "../support/studies";

const ZIP = "Install or update from ZIP";
const ROW = '.plugin[aria-label="Exponential decay"]';

test("a ZIP from the native dialog is installed, enabled, run and updated", async ({
  desktop,
  scratch,
}) => {
  const window = await desktop.start();
  await window.press("Settings");
  await window.press(ZIP);
  await choosePath(ZIP, packDecay(scratch, "1.4.0"));
  await window.expectText(`${ROW} .head`).toMatch(/1\.4\.0.*Custom.*Installed/);

  await window.press("Enable");
  await window.expectText("[role=dialog]").toContain("with your authority");
  await window.press("Trust and enable");
  await window.expectText(`${ROW} .state`).toBe("Enabled");
  await runExample(window, /local\.decay 1\.4\.0.*remaining0\.125/);

  await window.press("Settings");
  await window.press(ZIP);
  const manifest = (it) => it.replace("duration: 6", "duration: 4");
  await choosePath(ZIP, packDecay(scratch, "1.5.0", { manifest }));
  await window.expectText(`${ROW} .head`).toMatch(/1\.5\.0.*Custom.*Enabled/);
  await runExample(window, /local\.decay 1\.5\.0.*remaining0\.25/);
});

async function runExample(window, job) {
  await window.press("Run the example");
  await window.expectText(".verdict h2").toBe(FINISHED);
  await window.press("Jobs");
  await window.click(".entry");
  await window.expectText(".detail").toMatch(job);
}
