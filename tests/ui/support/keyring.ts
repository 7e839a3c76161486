// A real Secret Service, on a session bus and in a home folder of the test's own.

import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import { expect } from "@playwright/test";

const SERVICE = "org.freedesktop.secrets";
const LOGIN = "/org/freedesktop/secrets/collection/login";

/** As a Playwright fixture. An app that gets its `variables` finds the service. */
export async function keyring({ scratch }, use) {
  const config = join(import.meta.dirname, "session-bus.conf");
  const bus = spawn("dbus-daemon", [`--config-file=${config}`, "--print-address", "--nofork"]);
  const [address] = await once(createInterface(bus.stdout), "line");
  const variables = { DBUS_SESSION_BUS_ADDRESS: address };
  const home = scratch.path("keyring");
  mkdirSync(home, { mode: 0o700 });
  const env = { PATH: process.env.PATH, HOME: home, XDG_RUNTIME_DIR: home, ...variables };
  const options = ["--foreground", "--unlock", "--components=secrets"];
  const daemon = spawn("gnome-keyring-daemon", options, { env });
  daemon.stdin.end("a password for this test");
  const send = (method, argument) => {
    const target = [`--dest=${SERVICE}`, "/org/freedesktop/secrets"];
    const message = [...target, `org.freedesktop.Secret.Service.${method}`, argument];
    return promisify(execFile)("dbus-send", ["--session", "--print-reply", ...message], { env });
  };
  const ready = async () => (await send("ReadAlias", "string:default").catch(String)).stdout;
  await expect.poll(async () => `${await ready()}`).toContain(LOGIN);
  await use({ variables, lock: () => send("Lock", `array:objpath:${LOGIN}`) });
  daemon.kill();
  bus.kill();
}
