import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { call } from "../support/api";
import { test as base } from "../support/desktop";
import { keyring } from "../support/keyring";
import { KEY, model } from "../support/model";

const test = base.extend({ keyring, model });

async function openModels(desktop, variables?) {
  const window = await desktop.start(variables);
  await window.press("Settings");
  await window.press("Models");
  return window;
}

test("a key outlasts the app in the keychain, and is in no file", async ({
  desktop,
  scratch,
  keyring,
  model,
}) => {
  let window = await openModels(desktop, keyring.variables);
  await window.press("Add a model");
  await window.choose("llama.cpp");
  await window.fill("Model", "scripted");
  await window.fill("Address", model.address);
  await window.fill("Key", KEY);
  await window.press("Save");
  await window.expectText(".profile").toContain("Key in the keychain");
  await desktop.kill();

  window = await openModels(desktop, keyring.variables);
  await window.expectText(".profile").toContain(model.address);
  await window.press("Test connection");
  await window.expectText(".profile").toContain("It answers.");
  expect(model.shown).toEqual([`Bearer ${KEY}`]);

  const files = readdirSync(scratch.root, { recursive: true, withFileTypes: true })
    .filter((it) => it.isFile())
    .map((it) => join(it.parentPath, it.name));
  expect(files).toContain(scratch.path("config", "models.json"));
  expect(files.filter((it) => readFileSync(it).includes(KEY))).toEqual([]);

  await keyring.lock();
  await window.press("Test connection");
  await window.expectText(".profile [role=alert]").toContain("The keychain is locked");
});

test("with no keychain, the app says so", async ({ desktop }) => {
  const window = await openModels(desktop);
  await window.expectText("[role=alert]").toMatch(/no keychain.*memory until exit/);
  const { problem } = await call(await desktop.connection(), "/keychain");
  expect(problem.hint).toContain("GNOME Keyring");
});
