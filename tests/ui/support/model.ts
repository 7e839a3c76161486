// A scripted model on a loopback port of the test's own, speaking Chat Completions.

import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

export const KEY = "sk-test-7d41c09be2a35f68";

export class Model {
  /** The replies still to give. With none left it says OK. */
  script = [];
  /** The only key that it accepts. */
  key = KEY;
  /** The Authorization header of each request. */
  shown = [];

  async start() {
    this.server = createServer(async (request, response) => {
      await text(request);
      this.shown.push(request.headers.authorization);
      const isKnown = request.headers.authorization === `Bearer ${this.key}`;
      response.writeHead(isKnown ? 200 : 401, { "Content-Type": "application/json" });
      response.end(JSON.stringify(isKnown ? this.reply() : { error: { message: "Bad key." } }));
    });
    await once(this.server.listen(0, "127.0.0.1"), "listening");
    this.address = `http://127.0.0.1:${this.server.address().port}/v1`;
    return this;
  }

  reply() {
    const content = JSON.stringify(this.script.shift() ?? "OK");
    return {
      choices: [{ message: { content }, finish_reason: "stop" }],
      usage: { prompt_tokens: 1000, completion_tokens: 100 },
    };
  }
}

/** As a Playwright fixture. */
// biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
export async function model({}, use) {
  const started = await new Model().start();
  await use(started);
  started.server.close();
  started.server.closeAllConnections();
}

export function tryToy(reason, x) {
  const calls = [
    { capability: "toy.evaluate", inputs: [{ path: ["x"], value: x }], artifacts: [] },
  ];
  return { reason, action: "call", calls, message: "" };
}

/** A decision to `ask` or to `finish`. */
export function tell(action, message) {
  return { reason: "", action, calls: [], message };
}
