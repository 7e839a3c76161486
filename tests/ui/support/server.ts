// The real `scientific-agent serve`.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

export class Server {
  address = "http://127.0.0.1:0";

  constructor(scratch, token?) {
    this.scratch = scratch;
    this.token = token;
  }

  /** Takes a free port at first, and the same one after a kill. */
  async start() {
    const guard = this.token ? ["--token-env", "TEST_TOKEN"] : [];
    const args = ["serve", "--json", "--port", new URL(this.address).port, ...guard];
    this.process = spawn(process.env.CLI_PROGRAM, args, {
      env: { ...process.env, ...this.scratch.variables, TEST_TOKEN: this.token },
      stdio: ["ignore", "pipe", "inherit"],
    });
    this.ended = once(this.process, "exit");
    let printed = "";
    for await (const line of createInterface(this.process.stdout)) {
      printed += line;
      const address = /"url":\s*"([^"]+)"/.exec(printed)?.[1];
      if (address) return Object.assign(this, { address });
    }
    throw new Error(`serve ended without an address: ${printed}`);
  }

  /** As a crash would. */
  async kill() {
    this.process.kill("SIGKILL");
    await this.ended;
  }
}
