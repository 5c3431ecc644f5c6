// Launching a campaign, and giving links a branded QR code, a card and a page.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { download, eventually, field, follow, press, see, unfold } from "./actions.js";
import { launchBrowser, newPage, setUp, startHoplet, startSite, visit } from "./support.js";

let hoplet, site, browser, storageState, picture;

before(async (t) => {
  hoplet = await startHoplet({}, { base: "/go" });
  site = await startSite((request, response) => response.end(`Arrived at ${request.url}`));
  browser = await launchBrowser();
  const page = await newPage(t, browser);
  await setUp(page, hoplet);
  storageState = await page.context().storageState();
  const buffer = await page.screenshot({ clip: { x: 0, y: 0, width: 240, height: 126 } });
  picture = { name: "picture.png", mimeType: "image/png", buffer };
});

after(async () => {
  await browser?.close();
  site?.close();
  await hoplet?.stop();
});

async function open(t, path, options) {
  const page = await newPage(t, browser, { storageState, ...options });
  await page.goto(`${hoplet.url}/app/1/${path}`);
  return page;
}

const isLoaded = (image) => image.evaluate((element) => element.decode().then(() => true));

test("eight pages on five channels take one form", async (t) => {
  const page = await open(t, "links");
  await follow(page, "New campaign");
  await field(page, "Campaign name").fill("spring");
  const pages = Array.from({ length: 8 }, (_, index) => `example.com/page-${index}`);
  await field(page, "Pages").fill(`${pages.join("\n")}\n\nexample.com/?utm_source=old`);
  await press(page, "Add the usual channels");
  for (const channel of ["Newsletter", "Facebook", "LinkedIn", "X", "Print"]) {
    await field(page, channel).check();
  }
  await see(page, "https://example.com/?utm_source=old: The destination has utm_source already");
  await field(page, "Pages").fill(pages.join("\n"));
  await see(page, "40 links");
  await see(page, "page-7?utm_source=print&utm_medium=qr&utm_campaign=spring");
  await page.getByRole("button", { name: "Create the links" }).dblclick();
  await see(page, "The links are ready");
  assert.equal((await hoplet.api("links?tag=spring")).links.length, 40);

  const rows = (await download(page, "CSV")).toString().trim().split("\n");
  const [shortUrl, channel, , finalUrl] = rows.at(-1).split(",");
  assert.deepEqual([rows.length, channel, await visit(shortUrl)], [41, "X", finalUrl]);
  await unfold(page, "QR codes as ZIP");
  const archive = await download(page, "SVG");
  assert.equal(archive.toString("latin1").split("<svg ").length - 1, 40);
});

test("a channel fills the editor's fields, which point out a near miss", async (t) => {
  const page = await open(t, "settings/channels");
  await field(page, "Name").fill("Partners");
  await field(page, "Source").fill("partners");
  await field(page, "Medium").fill("referral");
  await press(page, "Save");
  await see(page, "partners / referral");

  await page.goto(`${hoplet.url}/app/1/links/new?url=https://example.com/&alias=offer`);
  await unfold(page, "UTM parameters");
  await press(page, "Partners");
  await see(page, "?utm_source=partners&utm_medium=referral");
  assert.equal(await page.locator("#known-mediums option[value=referral]").count(), 1);
  await field(page, "Medium").fill("Referral");
  await see(page, "“Referral” is close to “referral”");
  await press(page, "Shorten");

  await field(page, /Select .*offer/).check();
  await unfold(page, "UTM");
  await field(page, "Medium").fill("referral");
  await page.keyboard.press("Enter");
  await see(page, "1 link");
  await eventually(async () => (await visit(`${hoplet.url}/offer`)).endsWith("medium=referral"));
});

test("a QR code gets a logo, shapes and a caption, which the workspace keeps", async (t) => {
  for (const alias of ["poster", "flyer"]) await hoplet.api("links", { alias, url: site.url });
  const page = await open(t, "links/qr?code=poster");
  await field(page, "Upload").setInputFiles(picture);
  await page.locator("#preview image").waitFor();
  await field(page, "Dots").check();
  await field(page, "Caption").fill("<b>Scan me</b>");
  await field(page, "Error correction").selectOption("Low");
  await see(page, "The code does not scan");
  await field(page, "Error correction").selectOption("Automatic");
  await page.locator("#preview image").waitFor();
  assert.match((await download(page, "PDF")).toString("latin1"), /^%PDF/);
  await press(page, "Save as the workspace's style");
  await see(page, "now starts with this style");

  await page.goto(`${hoplet.url}/app/1/links/edit?code=flyer`);
  await page.locator("#link-preview image").waitFor();
  await page.goto(`${hoplet.url}/app/1/links/qr?code=flyer`);
  assert.equal(await field(page, "Caption").inputValue(), "<b>Scan me</b>");
  assert.match((await download(page, "SVG")).toString(), /<image /);
  await press(page, "Remove");
  await page.locator("#preview image").waitFor({ state: "detached" });
});

test("the editor shows a card as previews will get it", async (t) => {
  const page = await open(t, `links/new?url=${site.url}&alias=sale`);
  await unfold(page, "Social card");
  await field(page, "Title of the card").fill("Half off <everything>");
  await field(page, "Upload").setInputFiles(picture);
  assert.ok(await isLoaded(page.locator(".social-card img")));
  await see(page.locator(".social-card"), "Half off <everything>");
  await press(page, "Shorten");
  await see(page, "/sale");

  const bot = await newPage(t, browser, { userAgent: "Twitterbot/1.0" });
  await bot.goto(`${hoplet.url}/sale`);
  const tag = (name) => bot.locator(`meta[property="og:${name}"]`).getAttribute("content");
  assert.equal(await tag("title"), "Half off <everything>");
  assert.equal((await fetch(await tag("image"))).headers.get("content-type"), "image/png");
  assert.equal(await visit(`${hoplet.url}/sale`), site.url);
});

test("a link page is built, works on a phone without scripts, and counts its buttons", async (t) => {
  await hoplet.api("links", { alias: "shop", url: `${site.url}/shop`, title: "Our shop" });
  await hoplet.api("links", { alias: "blog", url: `${site.url}/blog` });
  const page = await open(t, "links");
  await unfold(page, "More");
  await follow(page, "New link page");
  await field(page, "Title of the page").fill("Ada's tea");
  await field(page, "Short link").fill(`${hoplet.url}/shop`);
  await page.getByLabel("Upload").first().setInputFiles(picture);
  assert.ok(await isLoaded(page.locator(".phone img")));
  await press(page, "Add a button");
  await field(page, "Short link").fill("blog");
  await field(page, "Label").fill("Read the blog");
  await press(page, "Move up");
  await see(page.locator(".phone"), "Our shop");
  await field(page, "Custom alias").fill("tea");
  await press(page, "Create the page");
  await see(page.locator(".fresh"), "/go/tea");

  const viewport = { width: 360, height: 740 };
  const phone = await newPage(t, browser, { viewport, javaScriptEnabled: false });
  await phone.goto(`${hoplet.url}/tea`);
  assert.deepEqual(await phone.locator("li").allInnerTexts(), ["Read the blog", "Our shop"]);
  await follow(phone, "Our shop");
  await see(phone, "Arrived at /shop");
  hoplet.run("delete", "blog");
  await eventually(async () => {
    await page.goto(`${hoplet.url}/app/1/links/buttons?code=tea`);
    return /Hidden.*Our shop.*1 click/s.test(await page.locator("main").innerText());
  });
});
