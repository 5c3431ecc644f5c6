// The real binary, sites of the tests' own, and Chromium. All of it is on loopback.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { chromium } from "playwright-core";

const DESKTOP = "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Safari/537.36";

export async function startHoplet(settings = {}) {
  const folder = mkdtempSync(join(tmpdir(), "hoplet-"));
  const env = { HOPLET_DATA_DIR: folder, HOPLET_LISTEN: "127.0.0.1:0", HOPLET_LOG_LEVEL: "error", ...settings };
  const run = (...words) => execFileSync(process.env.BINARY, words, { env }).toString().trim();
  const key = run("key", "create", "--name", "browser");
  const server = spawn(process.env.BINARY, { env, stdio: ["ignore", "pipe", "inherit"] });
  const [url] = (await once(server.stdout, "data")).toString().match(/http:\S+/);
  env.HOPLET_PUBLIC_URL = url;

  async function api(path, body) {
    const method = body ? "POST" : "GET";
    const response = await fetch(`${url}/api/${path}`, { method, body: JSON.stringify(body), headers: { "X-Api-Key": key } });
    assert.ok(response.ok, await response.clone().text());
    return response.json();
  }

  async function stop() {
    server.kill();
    await once(server, "exit");
    rmSync(folder, { recursive: true });
  }
  return { url, run, api, stop };
}

export async function startSite(handler) {
  const server = createServer(handler).listen(0, "127.0.0.1");
  await once(server, "listening");
  return Object.assign(server, { url: `http://127.0.0.1:${server.address().port}` });
}

export function launchBrowser(...flags) {
  const executablePath = execFileSync("which", ["chromium"]).toString().trim();
  const args = ["--disable-gpu", "--disable-quic", ...flags];
  return chromium.launch({ executablePath, args, ignoreDefaultArgs: ["--disable-back-forward-cache"] });
}

/** With no cookies. A script error or a refusal by the content security policy fails the test. */
export async function newPage(t, browser, options = {}) {
  const context = await browser.newContext({ userAgent: DESKTOP, ...options });
  const page = await context.newPage();
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => message.text().includes("Content Security Policy") && errors.push(message.text()));
  t.after(() => context.close().then(() => assert.deepEqual(errors, [])));
  return page;
}
