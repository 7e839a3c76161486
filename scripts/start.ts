// `npm start`: sets up, builds and opens the app. With no display, it serves the same UI.

import { spawn } from "node:child_process";
import { createServer } from "node:net";
import { buildForRelease, buildUi } from "./build.ts";
import { Failure, main } from "./commands.ts";
import { ensurePackages } from "./setup/packages.ts";
import { ensureRust } from "./setup/rust.ts";
import { ensureSystem } from "./setup/system.ts";
import { ensureUv } from "./setup/uv.ts";

const USUAL_PORT = 8000;

await main(async () => {
  const { DISPLAY, WAYLAND_DISPLAY } = process.env;
  const hasDisplay = process.platform !== "linux" || Boolean(DISPLAY || WAYLAND_DISPLAY);
  ensureRust();
  if (hasDisplay) ensureSystem("webview");
  ensurePackages();
  try {
    ensureUv();
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    console.warn(`${error.message}\nGoing on without uv: table studies do not need it.`);
  }
  const name = hasDisplay ? "scientific-agent-desktop" : "scientific-agent";
  console.log("Building. The first time can take half an hour on two cores.");
  buildUi();
  const program = buildForRelease(name);
  if (hasDisplay) return launch(program, []);
  console.log("There is no display, so the app is served for a browser. Ctrl-C stops it.");
  const port = (await isFree(USUAL_PORT)) ? USUAL_PORT : 0;
  launch(program, ["serve", "--port", String(port)]);
});

/** Stays until the program has ended, so that it can pause its runs first. */
function launch(program: string, args: string[]) {
  const child = spawn(program, args, { stdio: "inherit" });
  // The terminal sends Ctrl-C to the program too.
  process.on("SIGINT", () => {});
  process.on("SIGTERM", () => child.kill());
  child.on("exit", (code) => process.exit(code ?? 1));
}

function isFree(port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const probe = createServer().once("error", () => resolve(false));
    probe.listen(port, "127.0.0.1", () => probe.close(() => resolve(true)));
  });
}
