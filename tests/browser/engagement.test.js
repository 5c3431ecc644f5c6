// The script on a destination page, in Chromium, against the real binary.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { launchBrowser, newPage, startHoplet, startSite } from "./support.js";

const PHONE =
  "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Mobile Safari/537.36";

let hoplet, site, browser;

before(async () => {
  hoplet = await startHoplet();
  site = await startSite((request, response) => {
    const script =
      request.url === "/elsewhere" ? "" : `<script src="${hoplet.url}/-/hoplet.js" defer></script>`;
    response.setHeader("Content-Type", "text/html");
    response.end(
      `<!doctype html>${script}<a href="/next">next</a> <a href="/elsewhere">elsewhere</a>`,
    );
  });
  browser = await launchBrowser("--enable-blink-features=NetInfoDownlinkMax");
});

after(async () => {
  await browser?.close();
  site?.close();
  await hoplet.stop();
});

async function statsOnce(code, isReady) {
  for (let attempt = 0; attempt < 300; attempt++) {
    const stats = await hoplet.api(`links/${code}/stats`);
    if (isReady(stats)) return stats;
    await sleep(100);
  }
  assert.fail(`gave up on ${JSON.stringify(await hoplet.api(`links/${code}/clicks`))}`);
}

/** Makes a link to the site, and follows it on a phone that is on a mobile network. */
async function land(t, tracking, prepare = () => {}) {
  const link = await hoplet.api("links", { url: `${site.url}/landing?a=%2B#top`, tracking });
  const page = await newPage(t, browser, {
    userAgent: PHONE,
    screen: { width: 412, height: 915 },
    viewport: { width: 412, height: 800 },
  });
  await prepare(page);
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Network.enable");
  const conditions = { offline: false, latency: 1, downloadThroughput: 1e7, uploadThroughput: 1e7 };
  await devtools.send("Network.emulateNetworkConditions", {
    ...conditions,
    connectionType: "cellular4g",
  });
  await page.goto(`${link.shortUrl}?b=2`);
  return { page, code: link.code };
}

test("a visitor who leaves the first page has bounced, even after a reload", async (t) => {
  const { page, code } = await land(t, "engagement");
  assert.equal(page.url(), `${site.url}/landing?a=%2B&b=2#top`);
  const arrived = await statsOnce(code, (stats) => stats.breakdowns.screen[0]?.value);
  assert.deepEqual(
    [arrived.breakdowns.screen[0].value, arrived.breakdowns.network[0].value],
    ["412x915", "cellular"],
  );
  assert.deepEqual([arrived.averageDuration, arrived.bounceRate], [null, null]);

  await sleep(300);
  await page.reload();
  await page.click("text=elsewhere");
  const left = await statsOnce(code, (stats) => stats.measured);
  assert.deepEqual([left.clicks, left.measured, left.bounceRate], [1, 1, 1]);
  assert.ok(left.averageDuration >= 0.3);
});

test("a second page ends the bounce and adds its time", async (t) => {
  const { page, code } = await land(t, "engagement");
  await sleep(100);
  await page.click("text=next");
  await page.waitForURL("**/next");
  await sleep(1500);
  await page.click("text=elsewhere");
  const stats = await statsOnce(code, (stats) => stats.averageDuration >= 1.6);
  assert.deepEqual([stats.clicks, stats.bounceRate], [1, 0]);
});

test("going back keeps the time of the page in between", async (t) => {
  const { page, code } = await land(t, "engagement");
  await page.click("text=next");
  await page.waitForURL("**/next");
  await sleep(1000);
  await page.goBack({ waitUntil: "commit" });
  await sleep(1000);
  await page.evaluate(() => location.assign("/elsewhere"));
  assert.equal((await statsOnce(code, (stats) => stats.averageDuration >= 2)).bounceRate, 0);
});

test("the first page is measured where storage is forbidden", async (t) => {
  const forbid = () =>
    Object.defineProperty(window, "sessionStorage", {
      get: () => {
        throw new Error("forbidden");
      },
    });
  const { page, code } = await land(t, "engagement", (page) => page.addInitScript(forbid));
  await sleep(50);
  await page.click("text=elsewhere");
  assert.equal((await statsOnce(code, (stats) => stats.measured)).bounceRate, 1);
});

test("without a click id the script sends and stores nothing", async (t) => {
  const posts = [];
  const watch = (page) =>
    page.on("request", (request) => request.method() === "POST" && posts.push(request.url()));
  const { page, code } = await land(t, "clicks", watch);
  await page.click("text=next");
  const stats = await statsOnce(code, (stats) => stats.clicks);
  assert.deepEqual(
    [posts, await page.evaluate(() => sessionStorage.length), stats.bounceRate],
    [[], 0, null],
  );
});
