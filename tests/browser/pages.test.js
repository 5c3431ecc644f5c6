// Every page, on demo data with markup wherever a user can put text. With SCREENSHOTS set to a folder, each is saved there.

import assert from "node:assert/strict";
import { join } from "node:path";
import { after, before, test } from "node:test";

import axe from "axe-core";

import { DESKTOP, launchBrowser, newPage, setUp, startHoplet, visit } from "./support.js";

const MARKUP = `"'><img src=x id=injected>`;
const ALIAS = "a&lt;b'c";
/** axe takes most of the time. The looks that it audits cover both themes and both widths. */
const LOOKS = [
  { colorScheme: "light", width: 1280, locale: "en", isAudited: true },
  { colorScheme: "dark", width: 360, locale: "ru", isAudited: true },
  { colorScheme: "dark", width: 1280, locale: "zh-CN" },
  { colorScheme: "light", width: 360, locale: "en" },
];

let hoplet, browser, storageState, pages;

async function fill(page) {
  const url = "https://example.com/";
  const send = async (path, form) =>
    assert.ok((await page.request.post(`${hoplet.url}/${path}`, { form })).ok());
  await hoplet.api("admin/domains", { domain: "go.example.com" });
  const webhook = await hoplet.api("webhooks", { url: "http://localhost/refused" });
  const links = [
    { alias: "members", visibility: "private", title: "Minutes of the board" },
    { alias: "tickets", password: "sesame", maxClicks: 100, expiresAt: "2099-01-01T00:00:00Z" },
    { alias: "soon", activeFrom: "2099-01-01T00:00:00Z", domain: "go.example.com" },
    { alias: "careful", interstitial: true },
    { alias: "old" },
    {
      alias: ALIAS,
      url: `${url}?q=<img/src=x/id=injected>`,
      title: MARKUP,
      tags: [MARKUP],
      aliases: ["second"],
      utm: { source: MARKUP },
      rules: [{ when: { os: ["iOS"], city: [MARKUP] }, url }],
      variants: [{ name: MARKUP, url, weight: 1 }],
    },
  ];
  for (const link of links) await hoplet.api("links", { url, ...link });
  const buffer = await page.screenshot({ clip: { x: 0, y: 0, width: 600, height: 315 } });
  await page.request.post(`${hoplet.url}/app/1/settings/images/upload`, {
    multipart: { file: { name: "picture.png", mimeType: "image/png", buffer } },
  });
  const [{ url: imageUrl }] = (await hoplet.api("images")).images;
  const card = { title: MARKUP, description: MARKUP, imageUrl };
  const buttons = ["pricing", "launch", "tickets"].map((link) => ({ link }));
  buttons.push({ link: ALIAS, label: MARKUP });
  await hoplet.api("links", { alias: "bio", card, page: { ...card, buttons } });
  await hoplet.api("links", { alias: "ticket", url: `${url}{1}`, template: true });
  const channel = encodeURIComponent(MARKUP);
  await hoplet.api(`channels/${channel}`, { utm: { source: MARKUP, medium: "E-mail" } }, "PUT");
  await hoplet.api("channels/Newsletter", { utm: { source: "weekly", medium: "email" } }, "PUT");
  await hoplet.api("campaigns", { name: "autumn", urls: [url], channels: [MARKUP, "Newsletter"] });
  for (let count = 0; count < 5; count++) await visit(`${hoplet.url}/pricng`);
  hoplet.run("delete", "old");
  hoplet.run("edit", ALIAS, "--title", `${MARKUP} again`);
  await visit(`${hoplet.url}/second`, {
    "User-Agent": `${DESKTOP} ${MARKUP}`,
    Referer: `https://example.org/${MARKUP}`,
  });
  await visit(`${hoplet.url}/second`, { "User-Agent": `${MARKUP} bot` });
  const clickId = new URL(await visit(`${hoplet.url}/pricing`)).searchParams.get("hoplet_id");
  await hoplet.api("conversions", {
    clickId,
    event: MARKUP,
    customerId: MARKUP,
    amount: 500,
    currency: "JPY",
  });
  await hoplet.api("stripe", { secret: "whsec_unused" }, "PUT");
  await send("-/report", { link: "second", reason: "spam", details: MARKUP });
  await hoplet.api("admin/blocks", { kind: "domain", target: "bad.example", reason: MARKUP });
  await hoplet.api("keys", { name: MARKUP, scopes: ["links:read"], quota: 1000 });
  await send("app/1/settings/shares?tag=campaign", { do: "share", name: MARKUP });
  await page.goto(`${hoplet.url}/app/1/settings/shares`);
  const shared = await page.getByRole("link", { name: "Open" }).getAttribute("href");
  await page.goto(`${hoplet.url}/app/1/live`);
  await page.getByText("Crawler").first().waitFor();

  const member = await hoplet.api("admin/users", { email: "bob@example.com" });
  hoplet.run("workspace", "add", member.email, "--as", "editor");
  hoplet.run("quota", "set", "user", member.email, "100");

  const code = `code=${encodeURIComponent(ALIAS)}`;
  const [delivery] = (await hoplet.api(`webhooks/${webhook.id}/deliveries`)).deliveries.filter(
    ({ event }) => event === "link.updated",
  );
  const signedIn = [
    ...[
      "links",
      `links?q=${encodeURIComponent(MARKUP)}+absent`,
      "links?show=deleted",
      "links/new",
      "links/new?duplicate=127.0.0.1/tickets",
    ],
    `links/revert?${code}&version=1`,
    ...["links/edit", "links/qr", "links/history", "links/experiment", "stats"].map(
      (path) => `${path}?${code}`,
    ),
    "links/experiment?code=launch&event=signup",
    ...["links/edit", "links/buttons"].map((path) => `${path}?code=bio`),
    `links/qr?code=bio&edited=1&logoUrl=${imageUrl}&moduleShape=dots&caption=${channel}`,
    `links/campaign?name=Autumn&urls=example.com&channels=Newsletter&channels=${channel}`,
    ...["links/campaign/links?tag=autumn", "links/misprints"],
    ...[
      "stats",
      "stats?code=pricing&range=7d&country=DE",
      `stats?city=${encodeURIComponent(MARKUP)}`,
      "stats?from=2&to=1",
      "live",
    ],
    ...[
      "workspace",
      "members",
      "keys",
      "domains",
      "domains/edit?host=go.example.com",
      "tags",
      "channels",
      "images",
      "shares",
      "conversions",
      "import",
      "webhooks",
      "audit",
    ].map((path) => `settings/${path}`),
    `settings/keys/changes?key=${(await hoplet.api("keys")).keys[0].id}`,
    `settings/webhooks/edit?webhook=${webhook.id}&delivery=${delivery.id}`,
    ...["users", "workspaces", "reports", "blocks", "quotas", "audit", "health"].map(
      (path) => `admin/${path}`,
    ),
    ...["settings/members/remove", "admin/users/delete"].map((path) => `${path}?id=${member.id}`),
    ...["account", "nowhere"],
  ];
  const visitors = [
    "",
    "nothing",
    "pricng",
    "bio",
    "old",
    "tickets",
    "careful",
    "second+",
    "-/report",
    "-/sign-in?switch=1",
    "app/api",
  ];
  const invitation = hoplet.run("workspace", "invite", "--as", "editor");
  return [
    ...[...signedIn.map((path) => `app/1/${path}`), ...visitors].map(
      (path) => `${hoplet.url}/${path}`,
    ),
    shared,
    invitation,
  ];
}

before(async () => {
  hoplet = await startHoplet({}, { demo: ["--days", "61", "--clicks", "12000"] });
  browser = await launchBrowser();
  const page = await browser.newPage();
  await setUp(page, hoplet);
  pages = await fill(page);
  storageState = await page.context().storageState();
});

after(async () => {
  await browser?.close();
  await hoplet.stop();
});

function inspect() {
  return [
    ...(document.getElementById("injected") ? ["markup was not kept as text"] : []),
    ...(document.documentElement.scrollWidth > innerWidth ? ["it is wider than the window"] : []),
  ];
}

async function audit() {
  const { violations } = await window.axe.run({ preload: false, resultTypes: ["violations"] });
  return violations
    .filter(({ impact }) => ["serious", "critical"].includes(impact))
    .map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
}

for (const { colorScheme, width, locale, isAudited } of LOOKS) {
  test(`every page fits${isAudited ? " and is accessible" : ""}: ${colorScheme}, ${width} px, ${locale}`, async (t) => {
    const page = await newPage(t, browser, {
      storageState,
      colorScheme,
      locale,
      viewport: { width, height: 800 },
    });
    const [faults, hosts] = [[], new Set()];
    page.on("request", (request) => hosts.add(new URL(request.url()).origin));
    for (const [index, address] of pages.entries()) {
      const response = await page.goto(address);
      assert.doesNotMatch(response.headers()["content-security-policy"], /unsafe|\*/);
      assert.equal((await page.getAttribute("html", "lang")).slice(0, 2), locale.slice(0, 2));
      const found = await page.evaluate(inspect);
      if (isAudited) {
        await page.evaluate(axe.source);
        found.push(...(await page.evaluate(audit)));
      }
      faults.push(...found.map((fault) => `${address}: ${fault}`));
      const folder = process.env.SCREENSHOTS;
      if (folder)
        await page.screenshot({
          path: join(folder, `${colorScheme}-${width}-${index}.png`),
          fullPage: true,
        });
    }
    assert.deepEqual(faults, []);
    assert.deepEqual([...hosts], [hoplet.url]);
  });
}
