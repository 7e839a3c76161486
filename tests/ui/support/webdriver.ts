// As much of the WebDriver protocol as the window tests need. Elements are named by CSS selector.

import { expect } from "@playwright/test";

export class Session {
  static async open(driver, capabilities) {
    const { sessionId } = await send("POST", `${driver}/session`, {
      capabilities: { alwaysMatch: capabilities },
    });
    const session = Object.assign(new Session(), { url: `${driver}/session/${sessionId}` });
    await session.post("/timeouts", { implicit: 30_000 });
    return session;
  }

  post(path, body = {}) {
    return send("POST", this.url + path, body);
  }

  /** Runs a function in the page, and waits for its result. */
  evaluate(work, ...args) {
    return this.post("/execute/sync", { script: `return (${work})(...arguments)`, args });
  }

  /** Waits for the element, and gives its path. */
  async find(selector) {
    const found = await this.post("/element", { using: "css selector", value: selector });
    return `/element/${Object.values(found)[0]}`;
  }

  async click(selector) {
    await this.post(`${await this.find(selector)}/click`);
  }

  /** Clicks the enabled button or link that reads `label`. */
  async press(label) {
    const enabled = '[not(@disabled)][not(@aria-disabled="true")]';
    // The last, since a dialog comes after the page that it covers.
    const value = `(//*[self::button or self::a]${enabled}[normalize-space()="${label}"])[last()]`;
    const found = await this.post("/element", { using: "xpath", value });
    await this.post(`/element/${Object.values(found)[0]}/click`);
  }

  /** For a file input, `text` is the file's path. */
  async type(selector, text) {
    await this.post(`${await this.find(selector)}/value`, { text });
  }

  /** Types into the field with this label, in place of what it held. */
  async fill(label, text) {
    const value = `//*[@id=//label[normalize-space()="${label}"]/@for]`;
    const found = await this.post("/element", { using: "xpath", value });
    await this.evaluate((it) => it.select(), found);
    await this.post(`/element/${Object.values(found)[0]}/value`, { text });
  }

  /** Picks the option of a select that reads `label`. */
  async choose(label) {
    const value = `//option[normalize-space()="${label}"]`;
    const found = await this.post("/element", { using: "xpath", value });
    await this.post(`/element/${Object.values(found)[0]}/click`);
  }

  /** An assertion on the element's text, which waits until it holds. */
  expectText(selector) {
    return expect.poll(() =>
      this.evaluate((it) => document.querySelector(it)?.textContent ?? "", selector),
    );
  }

  async screenshot() {
    return Buffer.from(
      await send("GET", `${this.url}/screenshot`, undefined, AbortSignal.timeout(5000)),
      "base64",
    );
  }
}

async function send(method, url, body?, signal?) {
  const response = await fetch(url, { method, signal, body: body && JSON.stringify(body) });
  const { value } = await response.json();
  if (!response.ok) throw new Error(`${value.error}: ${value.message} (${JSON.stringify(body)})`);
  return value;
}
