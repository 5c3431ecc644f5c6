// The script on a destination page, in Chromium and in Firefox, against the real binary.

import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

// Unlike Playwright, it drives the Firefox that people have.
import puppeteer from "puppeteer-core";

import { pathOf, startHoplet, startSite } from "./support.js";

const PHONE =
  "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Mobile Safari/537.36";

const BROWSERS = {
  Chromium: () =>
    puppeteer.launch({
      executablePath: pathOf("chromium"),
      args: [
        "--no-sandbox",
        "--disable-gpu",
        "--enable-blink-features=NetInfoDownlinkMax",
        `--user-agent=${PHONE}`,
      ],
    }),
  Firefox: () => puppeteer.launch({ browser: "firefox", executablePath: pathOf("firefox-esr") }),
};

let hoplet, site, otherSite;

before(async () => {
  hoplet = await startHoplet();
  site = await startSite((request, response) => {
    const script =
      request.url === "/elsewhere" ? "" : `<script src="${hoplet.url}/-/hoplet.js" defer></script>`;
    response.setHeader("Content-Type", "text/html");
    response.end(
      `<!doctype html>${script}<a href="/next">next</a> <a href="/elsewhere">elsewhere</a> <a href="/tab" target="_blank">tab</a> <a href="${otherSite.url}">away</a>`,
    );
  });
  otherSite = await startSite((request, response) => {
    response.setHeader("Content-Type", "text/html");
    response.end(`<!doctype html><a href="${site.url}/return">return</a>`);
  });
});

after(async () => {
  site?.close();
  otherSite?.close();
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

/** Waits for the address, as a page that the browser has kept fires no load event. */
async function goBack(page, path) {
  await page.evaluate(() => history.back());
  while ((await page.evaluate(() => location.pathname).catch(() => "")) !== path) await sleep(50);
}

const follow = (page, text) =>
  Promise.all([page.waitForNavigation(), page.click(`::-p-text(${text})`)]);
const leave = (page) => page.evaluate(() => location.assign("/elsewhere"));

for (const [name, launch] of Object.entries(BROWSERS))
  describe(`in ${name}`, () => {
    let browser;
    before(async () => (browser = await launch()));
    after(() => browser?.close());

    /** Makes a link to the site, and follows it with no cookies or storage. */
    async function land(t, tracking, prepare = () => {}) {
      const link = await hoplet.api("links", { url: `${site.url}/landing?a=%2B#top`, tracking });
      const context = await browser.createBrowserContext();
      const page = await context.newPage();
      const errors = [];
      page.on("pageerror", (error) => errors.push(error.message));
      t.after(() => context.close().then(() => assert.deepEqual(errors, [])));
      await prepare(page);
      await page.goto(`${link.shortUrl}?b=2`);
      return { page, code: link.code };
    }

    test(
      "the screen and the network are reported",
      { skip: name === "Firefox" && "it tells no network" },
      async (t) => {
        const goMobile = async (page) => {
          const devtools = await page.createCDPSession();
          await devtools.send("Emulation.setDeviceMetricsOverride", {
            width: 412,
            height: 800,
            screenWidth: 412,
            screenHeight: 915,
            deviceScaleFactor: 1,
            mobile: true,
          });
          await devtools.send("Network.enable");
          await devtools.send("Network.emulateNetworkConditions", {
            offline: false,
            latency: 1,
            downloadThroughput: 1e7,
            uploadThroughput: 1e7,
            connectionType: "cellular4g",
          });
        };
        const { code } = await land(t, "engagement", goMobile);
        const { breakdowns } = await statsOnce(code, (stats) => stats.breakdowns.screen[0]?.value);
        assert.deepEqual(
          [breakdowns.screen[0].value, breakdowns.network[0].value],
          ["412x915", "cellular"],
        );
      },
    );

    test("a visitor who leaves the first page has bounced, even after a reload", async (t) => {
      const { page, code } = await land(t, "engagement");
      assert.equal(await page.evaluate(() => location.href), `${site.url}/landing?a=%2B&b=2#top`);
      const arrived = await statsOnce(code, (stats) => stats.breakdowns.screen[0]?.value);
      assert.deepEqual([arrived.averageDuration, arrived.bounceRate], [null, null]);

      await sleep(300);
      await page.reload();
      await follow(page, "elsewhere");
      const left = await statsOnce(code, (stats) => stats.measured);
      assert.deepEqual([left.clicks, left.measured, left.bounceRate], [1, 1, 1]);
      assert.ok(left.averageDuration >= 0.3);
    });

    test("a second page ends the bounce and adds its time", async (t) => {
      const { page, code } = await land(t, "engagement");
      await sleep(100);
      await follow(page, "next");
      await sleep(1500);
      await follow(page, "elsewhere");
      const stats = await statsOnce(code, (stats) => stats.averageDuration >= 1.6);
      assert.deepEqual([stats.clicks, stats.bounceRate], [1, 0]);
    });

    test("going back keeps the time of the page in between", async (t) => {
      const { page, code } = await land(t, "engagement");
      await follow(page, "next");
      await sleep(1000);
      await goBack(page, "/landing");
      await sleep(1000);
      await leave(page);
      assert.equal((await statsOnce(code, (stats) => stats.averageDuration >= 2)).bounceRate, 0);
    });

    test("a second page of a single-page site ends the bounce, even after going back", async (t) => {
      for (const goOn of [
        () => history.pushState(null, "", "/second"),
        () => (location.hash = "/second"),
      ]) {
        const { page, code } = await land(t, "engagement");
        await page.evaluate(goOn);
        await sleep(100);
        await goBack(page, "/landing");
        await sleep(100);
        await leave(page);
        assert.equal((await statsOnce(code, (stats) => stats.measured)).bounceRate, 0);
      }
    });

    test("a page in a new tab ends the bounce and adds its time", async (t) => {
      for (const open of [
        (page) => page.click("::-p-text(tab)"),
        (page) => page.evaluate(() => void window.open("/tab")),
      ]) {
        const { page, code } = await land(t, "engagement");
        await sleep(1000);
        await open(page);
        const target = await page
          .browserContext()
          .waitForTarget((target) => target.url().endsWith("/tab"));
        const tab = await target.page();
        await tab.bringToFront();
        await tab.waitForFunction(() => JSON.parse(sessionStorage.hoplet ?? "[]")[0]?.part);
        await leave(page);
        await sleep(1500);
        await leave(tab);
        const stats = await statsOnce(code, (stats) => stats.averageDuration >= 2.5);
        assert.deepEqual([stats.measured, stats.bounceRate], [1, 0]);
      }
    });

    test("of two links to one site, each gets the pages of its own visit", async (t) => {
      const { page, code } = await land(t, "engagement");
      const second = await hoplet.api("links", {
        url: `${site.url}/other`,
        tracking: "engagement",
      });
      await sleep(100);
      await page.goto(second.shortUrl);
      await sleep(100);
      await goBack(page, "/landing");
      await sleep(100);
      await page.evaluate(() => location.assign("/next"));
      await sleep(1000);
      await leave(page);
      assert.equal((await statsOnce(code, (stats) => stats.averageDuration >= 1)).bounceRate, 0);
      assert.equal((await statsOnce(second.code, (stats) => stats.measured)).bounceRate, 1);
    });

    test("coming back from another site without a link is no part of the visit", async (t) => {
      const { page, code } = await land(t, "engagement");
      await sleep(100);
      for (const link of ["away", "return", "next", "elsewhere"]) {
        await follow(page, link);
        await sleep(300);
      }
      await sleep(2000);
      assert.equal((await statsOnce(code, (stats) => stats.measured)).bounceRate, 1);
    });

    test("the first page is measured where storage is forbidden", async (t) => {
      const forbid = () =>
        Object.defineProperty(window, "sessionStorage", {
          get: () => {
            throw new Error("forbidden");
          },
        });
      const { page, code } = await land(t, "engagement", (page) =>
        page.evaluateOnNewDocument(forbid),
      );
      await sleep(50);
      await follow(page, "elsewhere");
      assert.equal((await statsOnce(code, (stats) => stats.measured)).bounceRate, 1);
    });

    test("without a click id the script sends and stores nothing", async (t) => {
      const posts = [];
      const watch = (page) =>
        page.on("request", (request) => request.method() === "POST" && posts.push(request.url()));
      const { page, code } = await land(t, "clicks", watch);
      await follow(page, "next");
      const stats = await statsOnce(code, (stats) => stats.clicks);
      assert.deepEqual(
        [posts, await page.evaluate(() => sessionStorage.length), stats.bounceRate],
        [[], 0, null],
      );
    });
  });
