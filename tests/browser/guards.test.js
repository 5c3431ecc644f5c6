// The pages before a redirect, and the way from an invitation to a private link on another domain.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { PASSWORD, launchBrowser, newPage, startHoplet, startSite } from "./support.js";

let hoplet, site, browser;

before(async () => {
  hoplet = await startHoplet();
  site = await startSite((request, response) => response.end(`${request.method} ${request.url}`));
  browser = await launchBrowser();
});

after(async () => {
  await browser?.close();
  site?.close();
  await hoplet.stop();
});

async function expectArrival(page, path) {
  await page.waitForURL(`${site.url}${path}`);
  assert.equal(await page.textContent("body"), `GET ${path.split("#")[0]}`);
}

test("a password is asked for again when it is wrong, and never reaches the destination", async (t) => {
  const link = await hoplet.api("links", {
    url: `${site.url}/a`,
    password: "sésame & more",
    alias: "docs/café",
  });
  const page = await newPage(t, browser);
  await page.goto(`${link.shortUrl}?b=1#part`);
  for (const attempt of ["sesame", "sésame & more"]) {
    await page.getByLabel("Password").fill(attempt);
    await page.keyboard.press("Enter");
    if (attempt === "sesame") await page.getByRole("alert").waitFor();
  }
  await expectArrival(page, "/a?b=1#part");
});

test("a preview leads on, or to a report", async (t) => {
  const link = await hoplet.api("links", { url: `${site.url}/b` });
  const page = await newPage(t, browser);
  await page.goto(`${link.shortUrl}+`);
  await page.click("text=Report this link");
  await page.getByLabel("What is wrong").selectOption("spam");
  await page.click("text=Send report");
  await page.getByText("Thank you").waitFor();
  const [report] = (await hoplet.api("admin/reports")).reports;
  assert.deepEqual([report.reason, report.link.code], ["spam", link.code]);

  await page.goto(`${link.shortUrl}+`);
  await page.click("text=Continue");
  await expectArrival(page, "/b");
});

test("someone who was invited signs in to a private link on another domain", async (t) => {
  const invited = await newPage(t, browser);
  await invited.goto(hoplet.run("workspace", "invite", "--as", "viewer"));
  await invited.getByLabel("E-mail address").fill("ada@example.com");
  await invited.getByLabel("Choose a password").fill(PASSWORD);
  await invited.click("text=Create account");
  await invited.waitForURL("**/app/1/links");

  // Chromium itself sends every name under localhost to loopback.
  await hoplet.api("admin/domains", { domain: hoplet.url.replace("127.0.0.1", "go.localhost") });
  const link = await hoplet.api("links", {
    url: `${site.url}/c`,
    domain: "go.localhost",
    visibility: "private",
  });
  const page = await newPage(t, browser);
  assert.equal((await page.goto(`${link.shortUrl}?d=1#part`)).status(), 401);
  await page.getByRole("button", { name: "Sign in" }).click();
  await page.getByLabel("E-mail address").fill("ada@example.com");
  await page.getByLabel("Password").fill(PASSWORD);
  await page.keyboard.press("Enter");
  await expectArrival(page, "/c?d=1#part");
  const cookies = await page.context().cookies();
  assert.deepEqual(new Set(cookies.map((cookie) => cookie.domain)), new Set(["127.0.0.1"]));
});

test("a script on another site can follow a short link", async (t) => {
  const data = await startSite((request, response) =>
    response.setHeader("Access-Control-Allow-Origin", "*").end("data"),
  );
  t.after(() => data.close());
  const link = await hoplet.api("links", { url: data.url });
  const page = await newPage(t, browser);
  await page.goto(site.url);
  assert.equal(
    await page.evaluate(async (url) => (await fetch(url)).text(), link.shortUrl),
    "data",
  );
});
