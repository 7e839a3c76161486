// A scripted model on a loopback port of the test's own, speaking Chat Completions.

import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { call } from "./api";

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

/** A decision to make one call. `inputs` are pairs of a path and a value. */
export function decide(reason, capability, inputs = [], artifacts = {}) {
  const one = {
    capability,
    inputs: inputs.map(([path, value]) => ({ path, value })),
    artifacts: Object.entries(artifacts).map(([input, artifact]) => ({ input, artifact })),
  };
  return { reason, action: "call", calls: [one], message: "" };
}

export function tryToy(reason, x) {
  return decide(reason, "toy.evaluate", [[["x"], x]]);
}

/** A decision to `ask` or to `finish`. */
export function tell(action, message) {
  return { reason: "", action, calls: [], message };
}

/** Saves the model as the profile `Bench`, with its key. */
export async function addBench(server, model) {
  const reasoner = { provider: "openai-compatible", base_url: model.address, model: "scripted" };
  const prices = { input: 3, output: 15 };
  await call(server, "/model-profiles/Bench", { ...reasoner, prices }, "PUT");
  await call(server, "/model-profiles/Bench/credential", { key: KEY, keep: "memory" }, "PUT");
}
