import { execFileSync, spawn } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "../support/desktop";
import { choosePath, focusWindow, xdotool } from "../support/dialogs";
import { cepheids } from "../support/studies";

/** Drags the files over the app with the real pointer, and drops them once `hovering` is done. */
async function drop(desktop, paths, hovering) {
  const program = desktop.scratch.path("drag-source");
  const gtk = execFileSync("pkg-config", ["--cflags", "--libs", "gtk+-3.0"], { encoding: "utf8" });
  const code = join(import.meta.dirname, "drag-source.c");
  execFileSync("cc", [code, "-o", program, ...gtk.trim().split(" ")]);
  const source = spawn(program, paths, { env: desktop.environment, stdio: "ignore" });
  try {
    await xdotool("mousemove", "--window", await focusWindow("^Drag source$"), "10", "10");
    await xdotool("mousedown", "1");
    for (const x of ["1380", "1350", "700", "650", "600"]) {
      await xdotool("mousemove", x, "400", "sleep", "0.2");
    }
    await hovering();
  } finally {
    await xdotool("mouseup", "1", "sleep", "0.5");
    source.kill();
  }
}

function solver(scratch, name) {
  mkdirSync(scratch.path(name, "lib"), { recursive: true });
  scratch.write(join(name, "solve.py"), "from lib.step import step\n");
  scratch.write(join(name, "lib", "step.py"), "def step(x): return x / 2\n");
  return scratch.path(name);
}

test("a table and a solver's folder are dropped, and another folder is chosen", async ({
  desktop,
  scratch,
}) => {
  const window = await desktop.start();
  await window.find("#request");
  const table = scratch.write("Céphéides 100%.csv", cepheids());
  await drop(desktop, [table, solver(scratch, "my solver")], () => window.find(".drop.over"));
  await window.expectText(".attachments").toMatch(/Céphéides 100%\.csv.*my solver/);

  await window.press("Choose a folder");
  await choosePath("^Choose a folder$", solver(scratch, "chosen"));
  await window.expectText(".attachments").toMatch(/my solver.*chosen/);

  const crowded = solver(scratch, "crowded");
  for (let n = 0; n < 512; n++) scratch.write(join("crowded", `${n}.txt`), "");
  await window.press("Choose a folder");
  await choosePath("^Choose a folder$", crowded);
  await window.expectText(".attachments [role=alert]").toContain("512 files");
});
