// Serves web/dist as the plainest of servers would, and drives it in the `chromium` on PATH.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname } from "node:path";
import { after, test } from "node:test";
import { chromium, type BrowserContextOptions, type Page } from "playwright-core";
import { SITE } from "../scripts/paths.ts";

const FOLDER = "/some/sub-path/";
const TYPES: Record<string, string> = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};
/** Only a failure waits this long. */
const PATIENCE_MILLISECONDS = 60_000;

const server = createServer(({ url = "" }, response) => {
  const name = url === FOLDER ? "index.html" : url.replace(FOLDER, "");
  readFile(`${SITE}/${url.startsWith(FOLDER) ? name : ""}`).then(
    (bytes) => response.writeHead(200, { "Content-Type": TYPES[extname(name)] ?? "text/plain" }).end(bytes),
    () => response.writeHead(404).end(),
  );
});
await once(server.listen(0, "127.0.0.1"), "listening");
export const ADDRESS = `http://127.0.0.1:${(server.address() as AddressInfo).port}${FOLDER}`;

const browser = await chromium.launch({
  executablePath: execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim(),
  args: ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
});

after(async () => {
  await browser.close();
  server.close();
});

export class Playground {
  constructor(readonly page: Page) {}

  field = (name: string) => this.page.getByRole("textbox", { name, exact: true });
  press = (name: string) => this.page.getByRole("button", { name, exact: true }).click();
  pick = (label: string) => this.page.getByLabel("Open a program").selectOption({ label });
  /** Waits for an element that holds this text. */
  sees = (selector: string, hasText: string | RegExp) => this.page.locator(selector, { hasText }).first().waitFor();

  async write(source: string): Promise<void> {
    await this.field("Program").press("Control+a");
    await this.page.keyboard.insertText(source);
  }

  /** All of a view's text, of which the page draws only a part. */
  async text(name: "Program" | "Output" | "Assembly"): Promise<string> {
    await this.field(name).press("Control+a");
    return this.field(name).evaluate((view) => {
      const clipboardData = new DataTransfer();
      view.dispatchEvent(new ClipboardEvent("copy", { clipboardData, bubbles: true }));
      return clipboardData.getData("text/plain");
    });
  }

  /** Waits for the run to end. */
  async ending(): Promise<{ status: string; output: string }> {
    const status = await this.page.locator("#status:not(.busy, :empty)").innerText();
    return { status: status.replace(/ in .* ms$/, ""), output: await this.text("Output") };
  }

  async run(source?: string) {
    if (source !== undefined) await this.write(source);
    await this.press("Run");
    return this.ending();
  }
}

/** A test in a new profile. Any error in the page, breach of its policy or request to elsewhere fails it. */
export function visit(name: string, body: (it: Playground) => Promise<void>, options: BrowserContextOptions = {}) {
  test(name, async () => {
    const context = await browser.newContext({ permissions: ["clipboard-read", "clipboard-write"], ...options });
    context.setDefaultTimeout(PATIENCE_MILLISECONDS);
    const faults: string[] = [];
    context.on("weberror", (error) => faults.push(error.error().message));
    context.on("console", (line) => line.type() === "error" && faults.push(line.text()));
    context.on("request", (request) => request.url().startsWith(ADDRESS) || faults.push(request.url()));
    try {
      const page = await context.newPage();
      await page.goto(ADDRESS);
      await body(new Playground(page));
      assert.deepEqual(faults, []);
    } finally {
      await context.close();
    }
  });
}
