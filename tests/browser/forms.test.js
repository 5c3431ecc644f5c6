// What holds for every form: a refusal is in view, and a second sending does nothing more.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { field, press, unfold } from "./actions.js";
import { PASSWORD, launchBrowser, newPage, setUp, startHoplet } from "./support.js";

const PHONE = { width: 360, height: 560 };
const LONG = "x".repeat(9000);

let hoplet, browser, storageState, pages;

before(async () => {
  hoplet = await startHoplet({ HOPLET_RATE_LIMITS: "off" });
  browser = await launchBrowser();
  const page = await browser.newPage();
  await setUp(page, hoplet);
  storageState = await page.context().storageState();

  const url = "https://example.com/";
  await hoplet.api("admin/domains", { domain: "go.example.com" });
  await hoplet.api("links", {
    url,
    alias: "full",
    tags: ["old"],
    rules: [{ when: { os: ["iOS"] }, url }],
    variants: [{ url, weight: 1 }],
  });
  hoplet.run("edit", "full", "--title", "Second version");
  const webhook = await hoplet.api("webhooks", { url: "http://localhost/refused" });
  const settings = [
    "workspace",
    "members",
    "keys",
    "domains",
    "domains/edit?host=go.example.com",
    "tags",
    "shares",
    "webhooks",
    `webhooks/edit?webhook=${webhook.id}`,
  ];
  pages = [
    "links",
    "links/new",
    "links/edit?code=full",
    "links/revert?code=full&version=1",
    ...settings.map((path) => `settings/${path}`),
    "admin/users",
    "admin/blocks",
    "admin/quotas",
    "account",
  ].map((path) => `${hoplet.url}/app/1/${path}`);
});

after(async () => {
  await browser?.close();
  await hoplet.stop();
});

/** It must have the focus, and its message must be on the screen, with nothing over it. */
function faultOfRefusal() {
  const message = document.querySelector("main [role=alert]:not([hidden])");
  if (!message) return "there is no refusal";
  const focused = document.activeElement;
  if (
    focused !== message &&
    !(focused.matches("[aria-invalid]") && focused.parentElement.contains(message))
  )
    return "it lacks the focus";
  const { left, top, width } = message.getBoundingClientRect();
  return message.contains(document.elementFromPoint(left + width / 2, top + 8))
    ? null
    : "it is not in view";
}

/** Gives the other fields of the form values that pass. */
function fillRequired(form, password) {
  const values = {
    url: "example.com/new",
    name: "Twice",
    email: "twice@example.com",
    domain: "twice.example.com",
    target: "full",
    linksPerMonth: "5",
    currentPassword: password,
    password,
  };
  for (const input of form.querySelectorAll("input:required")) input.value ||= values[input.name];
}

test("every refusal is scrolled to and focused", async (t) => {
  const page = await newPage(t, browser, { storageState, viewport: PHONE });
  page.on("dialog", (dialog) => dialog.accept());
  const fields = page.locator(
    "main form[method=post] :is(input:not([type]), [type=text], [type=number], textarea):not(.bulk *, [name=robotsTxt])",
  );
  const faults = [];
  let tried = 0;
  for (const address of pages) {
    await page.goto(address);
    for (let index = 0, count = await fields.count(); index < count; index++) {
      await page.goto(address);
      const name = await fields.nth(index).getAttribute("name");
      await fields.nth(index).locator("xpath=ancestor::form").evaluate(fillRequired, PASSWORD);
      const answered = page.waitForEvent("load");
      await fields.nth(index).evaluate((input, long) => {
        input.value = input.type === "number" ? "-1" : long;
        input.form.requestSubmit();
      }, LONG);
      await answered;
      const fault = await page.evaluate(faultOfRefusal);
      if (fault) faults.push(`${address} ${name}: ${fault}`);
      tried++;
    }
  }
  assert.deepEqual(faults, []);
  assert.ok(tried > 50);
});

test("a rule without a condition is refused in view", async (t) => {
  const page = await newPage(t, browser, { storageState, viewport: PHONE });
  await page.goto(`${hoplet.url}/app/1/links/new`);
  await field(page, "Destination URL").fill("example.com");
  await unfold(page, "Targeting rules");
  await press(page, "Add a rule");
  await field(page, "Send matching visitors to").fill("example.com/rule");
  await Promise.all([page.waitForEvent("load"), press(page, "Shorten")]);
  assert.equal(await page.evaluate(faultOfRefusal), null);
});

test("every form that is sent twice acts once", async (t) => {
  const page = await newPage(t, browser, { storageState });
  // The forms revoke keys too, but not the session.
  const session = storageState.cookies.find(({ name }) => name === "hoplet_session").value;
  const entries = async () => {
    const headers = { Authorization: `Bearer ${session}` };
    const response = await fetch(`${hoplet.url}/api/admin/audit?limit=1000`, { headers });
    return (await response.json()).entries.length;
  };
  const forms = page.locator("main form[method=post]:not(#one)");
  let acting = 0;
  // From the last page to the first, so that the link is deleted when no other form needs it.
  for (const address of pages.toReversed()) {
    await page.goto(address);
    for (const form of await forms.all()) {
      await form.evaluate(fillRequired, PASSWORD);
      const { action, body } = await form.evaluate((form) => ({
        action: form.getAttribute("action") ?? location.href,
        body: String(
          new URLSearchParams(
            new FormData(form, form.querySelector("button[name]:not([name=step])")),
          ),
        ),
      }));
      const send = () =>
        page.request.post(new URL(action, address).href, { data: body, maxRedirects: 0 });
      const before = await entries();
      const [first, second] = await Promise.all([send(), send()]);
      const once = await entries();
      const third = await send();
      assert.deepEqual([second.status(), third.status()], [first.status(), first.status()], body);
      // Making a user also makes their reset link.
      assert.ok(once - before <= (body.includes("twice%40") ? 2 : 1), body);
      assert.equal(await entries(), once, body);
      acting += Number(once > before);
    }
  }
  assert.ok(acting >= 15, `${acting} forms acted`);
});
