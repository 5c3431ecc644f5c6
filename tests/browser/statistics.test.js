// What the pages put off in a large workspace, and the campaign panel.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { see } from "./actions.js";
import { launchBrowser, newPage, setUp, startHoplet } from "./support.js";

let hoplet, browser;

before(async () => {
  hoplet = await startHoplet({}, { demo: ["--links=2400", "--clicks=9000", "--days=3"] });
  browser = await launchBrowser();
});

after(async () => {
  await browser?.close();
  await hoplet?.stop();
});

test("a large workspace gets its count and its top tags, and filters by campaign", async (t) => {
  const page = await newPage(t, browser);
  await setUp(page, hoplet);
  await page.goto(`${hoplet.url}/app/1/links`);
  await see(page, "2,400 links");
  await page.getByLabel("Search").fill("webinar");
  await see(page, "200 links");
  await page.locator("[data-all]").check();
  await see(page, "Select all 200 matches");

  await page.goto(`${hoplet.url}/app/1/stats`);
  const tags = page.locator("[data-dimension=tag]");
  assert.equal(await tags.locator("li").count(), 0);
  await page.locator("label:has([data-tab=tag])").click();
  await tags.getByRole("link", { name: "campaign" }).click();
  await page.waitForURL(/tag=campaign/);
  await page
    .locator("[data-dimension=utmSource]")
    .getByRole("link", { name: "newsletter" })
    .click();
  await see(page, "Source (UTM)");
});
