import { expect } from "@playwright/test";
import { call } from "../support/api";
import { button, expectStanding, openNewRun, tab, test } from "../support/browser";
import { FINISHED, plan, toy } from "../support/studies";

test("a dropped stream goes on from its last event, and none is missed or doubled", async ({
  page,
  server,
}) => {
  const [asked, delivered] = [[], []];
  // Each stream is the server's own, cut off in the middle of its third event.
  await page.route("**/events?*", async (route, request) => {
    const { accept } = request.headers();
    if (accept !== "text/event-stream") return route.continue();
    asked.push(Number(new URL(request.url()).searchParams.get("after")));
    const { body } = await fetch(request.url(), { headers: { accept } });
    let text = "";
    const starts = () => [...text.matchAll(/^id: (\d+)$/gm)];
    for await (const chunk of body.pipeThrough(new TextDecoderStream())) {
      text += chunk;
      if (starts().length > 2) break;
    }
    delivered.push(
      ...starts()
        .slice(0, 2)
        .map((it) => Number(it[1])),
    );
    const cut = text.slice(0, starts()[2] && starts()[2].index + 20);
    await route.fulfill({ contentType: accept, body: cut });
  });
  const id = await openNewRun(
    page,
    server,
    plan({ ask: "Ready?" }, toy(), toy(), { ask: "And now?" }),
  );
  await expectStanding(page, "Waiting");
  await tab(page, "Timeline").click();
  await expect.poll(() => asked.length).toBe(1);
  await call(server, `/runs/${id}/interventions`, { kind: "answer", text: "Yes" });

  const events = page.getByRole("list", { name: "Events" });
  await expect(events).toContainText("And now?");
  await expect.poll(() => asked.length).toBeGreaterThan(2);
  expect(asked.slice(0, 3)).toEqual([0, 2, 4].map((it) => asked[0] + it));
  expect(delivered.slice(0, 4)).toEqual([1, 2, 3, 4].map((it) => asked[0] + it));
  const { seq } = await call(server, `/runs/${id}`);
  await expect(events.locator(".place")).toHaveText(
    Array.from({ length: seq }, (_, it) => `${it + 1}`),
  );
  await page.unrouteAll({ behavior: "ignoreErrors" });
});

test("an idle page does no work, and reads again on focus", async ({ page, server }) => {
  await page.clock.install();
  await page.addInitScript(() => {
    window.ticks = 0;
    for (const name of ["setTimeout", "setInterval", "requestAnimationFrame"]) {
      const schedule = window[name];
      window[name] = (work, ms) => schedule(() => work(++window.ticks), ms);
    }
  });
  const start = async (...steps) => (await call(server, "/runs", plan(...steps))).run_id;
  const ids = [await start(toy()), await start({ ask: "Ready?" }), await start(toy(600))];
  await call(server, `/runs/${ids[2]}/interventions`, { kind: "pause" });
  const requests = [];
  page.on("request", (it) => requests.push(it.url()));
  for (const path of [...ids.map((it) => `/runs/${it}`), "/"]) {
    await page.goto(path);
    await expect(page.locator(".run .state")).toHaveText([/Paused/, /Waiting/, /Finished/]);
    await expect(page.locator(".verdict, .examples button").first()).toBeVisible();
    const isQuiet = async () => {
      await page.evaluate("ticks = 0");
      requests.length = 0;
      await page.clock.runFor("10:00");
      return [await page.evaluate("ticks + document.getAnimations().length"), ...requests];
    };
    await expect.poll(isQuiet).toEqual([0]);
  }
  await call(server, "/runs", { goal: "From elsewhere", ...plan(toy(1)) });
  expect(requests).toEqual([]);

  await page.evaluate(() => window.dispatchEvent(new Event("focus")));
  const newest = page.getByRole("list", { name: "Runs" }).getByRole("link").first();
  await expect(newest).toContainText(/From elsewhere.*Finished/);
});

test("a list is one tab stop, and arrow keys move in it", async ({ page, server }) => {
  const x = Array.from({ length: 300 }, (_, it) => it);
  await openNewRun(page, server, plan({ capability: "toy.evaluate", sweep: { x } }));
  await expectStanding(page, FINISHED);
  await tab(page, "Timeline").click();
  await expect(page.getByText("Froze the contract.")).toBeVisible();
  await button(page, "People").focus();
  const focused = page.locator(":focus");
  for (const [key, text] of [
    ["Tab", "Froze the contract."],
    ["ArrowDown", "Decided:"],
    ["End", "Wrote the report."],
    ["Enter", "Wrote the report."],
    ["Shift+Tab", "People"],
  ]) {
    await page.keyboard.press(key);
    await expect(focused).toContainText(text);
  }
  await expect(page).toHaveURL(/item=e\d+$/);
  await page.keyboard.press("Escape");
  await expect(page).toHaveURL(/timeline$/);
});
