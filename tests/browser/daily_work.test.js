// The list, the editor and the statistics, with many links and on a phone.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { eventually, field, follow, press, see, unfold } from "./actions.js";
import { launchBrowser, newPage, setUp, startHoplet, visit } from "./support.js";

const PHONE = { viewport: { width: 360, height: 640 } };
const URL = "https://example.com/";

let hoplet, browser, storageState;

before(async () => {
  hoplet = await startHoplet();
  browser = await launchBrowser();
  const page = await browser.newPage();
  await setUp(page, hoplet);
  storageState = await page.context().storageState();
  await hoplet.api("batch/links", { links: Array(300).fill({ url: URL, tags: ["autumn"] }) });
});

after(async () => {
  await browser?.close();
  await hoplet.stop();
});

async function open(t, path, options = {}) {
  const page = await newPage(t, browser, { storageState, ...options });
  page.on("dialog", (dialog) => dialog.accept());
  await page.goto(`${hoplet.url}/app/1/${path}`);
  return page;
}

test("all matches are selected, counted and changed by a job", async (t) => {
  const page = await open(t, "links?tag=autumn");
  await page.locator(".links li input").first().check();
  await see(page, "Selected: 1");
  await field(page, "Select all on this page").check();
  await see(page, "Selected: 25");
  await field(page, "Select all 300 matches").check();
  await see(page, "Selected: 300");
  await field(page, "Tags").fill("sale");
  await press(page, "Add tags");
  await see(page, "300 links changed.");
  await page.locator(".links li .tag", { hasText: "sale" }).first().waitFor();
  await press(page, "Close");
  await page.locator(".job").waitFor({ state: "detached" });
});

test("the list keeps its page and its place after an action", async (t) => {
  const page = await open(t, "links");
  const first = await page.locator(".name").first().textContent();
  await follow(page, "Next page");
  await page.waitForURL(/cursor/);
  const bin = page.locator(".tools [form=one]").nth(20);
  await bin.scrollIntoViewIfNeeded();
  const top = await page.evaluate(() => scrollY);
  await bin.click();
  await see(page, "1 link deleted.");
  await page.waitForLoadState();
  assert.ok(top > 0);
  assert.equal(await page.evaluate(() => scrollY), top);
  await follow(page, "Previous page");
  await see(page, first);
});

test("the editor previews the link, suggests tags and duplicates", async (t) => {
  const page = await open(t, "links/new");
  await field(page, "Destination URL").fill("example.com/größe");
  await field(page, "Custom alias").fill("poster");
  await unfold(page, "UTM parameters");
  await field(page, "Source").fill("print");
  await see(page, "https://example.com/größe?utm_source=print");
  await page.locator("#link-preview .picture svg").waitFor();
  await field(page, "Tags").fill("new, au");
  assert.equal(
    await page.locator("#known-tags option").first().getAttribute("value"),
    "new, autumn",
  );
  await press(page, "Shorten");

  await page.locator(".fresh").getByRole("link", { name: "Edit" }).click();
  await follow(page, "Duplicate");
  await field(page, "Custom alias").fill("flyer");
  await press(page, "Shorten");
  await see(page, "Your short link is ready");
  assert.equal(
    await visit(`${hoplet.url}/flyer`),
    "https://example.com/gr%C3%B6%C3%9Fe?utm_source=print",
  );
});

test("on a phone, Save stays in view and an expiry with seconds becomes a round time", async (t) => {
  await hoplet.api("links", { url: URL, alias: "timed", expiresAt: "2099-01-01T10:20:37Z" });
  const page = await open(t, "links/edit?code=timed", { ...PHONE, timezoneId: "UTC" });
  const save = await page.getByRole("button", { name: "Save" }).boundingBox();
  assert.ok(save.y + save.height <= PHONE.viewport.height);
  await field(page, "Expiration date").fill("2099-01-01T12:00");
  await press(page, "Save");
  await see(page, "Saved.");
  assert.equal((await hoplet.api("links/timed")).expiresAt, "2099-01-01T12:00:00Z");

  for (const path of ["links/history?code=timed", "settings/audit"]) {
    await page.goto(`${hoplet.url}/app/1/${path}`);
    assert.ok((await page.locator(".changes dd").first().boundingBox()).width > 250, path);
  }
});

test("a chosen tab and time zone stay while the range changes", async (t) => {
  await hoplet.api("links", { url: URL, alias: "seen" });
  await visit(`${hoplet.url}/seen`);
  await eventually(async () => (await hoplet.api("links/seen/stats")).clicks);
  const page = await open(t, "stats?code=seen", { timezoneId: "UTC" });
  await page.locator("#devices label", { hasText: "Browser" }).click();
  await unfold(page, "UTC");
  await field(page, "Time zone").selectOption("Asia/Tokyo");
  await page.locator("#zone-menu button").click();
  await page.waitForURL(/tz=Asia/);
  await unfold(page, "All time");
  await follow(page, "Last 7 days");
  await page.waitForURL(/range=7d/);
  await see(page, "· Asia/Tokyo");
  await page.locator("[data-dimension=browser]").waitFor();
});

test("the live view says why it has ended", async (t) => {
  await hoplet.api("links", { url: URL, alias: "watched" });
  const context = await browser.newContext({ storageState });
  t.after(() => context.close());
  const page = await context.newPage();
  await page.goto(`${hoplet.url}/app/1/live?code=watched`);
  hoplet.run("delete", "watched");
  assert.match(await page.locator("#live-refusal:visible").textContent(), /deleted/);
  assert.equal(await page.getByText("No connection").count(), 0);
});
