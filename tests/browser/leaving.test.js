// Removing a member, deleting a user, erasing a link and setting a quota, on a phone.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { field, follow, press, see } from "./actions.js";
import { launchBrowser, newPage, setUp, startHoplet } from "./support.js";

const LEAVER = "bob@example.com";

let hoplet, browser, storageState;

before(async (t) => {
  hoplet = await startHoplet();
  browser = await launchBrowser();
  const page = await newPage(t, browser);
  await setUp(page, hoplet);
  storageState = await page.context().storageState();
  hoplet.run("user", "create", LEAVER);
  hoplet.run("workspace", "add", LEAVER, "--as", "editor");
  for (const alias of ["kept", "erased"]) {
    hoplet.run(
      "shorten",
      "https://example.com/",
      "--alias",
      alias,
      "--user",
      LEAVER,
      "--workspace",
      "Default",
    );
  }
});

after(async () => {
  await browser?.close();
  await hoplet?.stop();
});

async function open(t, path) {
  const page = await newPage(t, browser, { storageState, viewport: { width: 360, height: 740 } });
  page.on("dialog", (dialog) => dialog.accept());
  await page.goto(`${hoplet.url}/app/1/${path}`);
  return page;
}

const statusOf = async (code) =>
  (await fetch(`${hoplet.url}/${code}`, { redirect: "manual" })).status;

test("a quota is set for a user", async (t) => {
  const page = await open(t, "admin/quotas");
  await field(page, "For whom").fill(LEAVER);
  await field(page, "Links a month").fill("5");
  await press(page, "Save");
  await see(page, "of 5");
});

test("a member's links go to the member who is chosen", async (t) => {
  const page = await open(t, "settings/members");
  await follow(page, "Remove");
  await see(page, "Links: 2");
  await field(page, "Hand over to").selectOption({ label: "ada@example.com" });
  await page.getByRole("button", { name: "Remove", exact: true }).dblclick();
  await page.waitForURL("**/settings/members?*");
  const { users } = await hoplet.api("admin/users");
  const heir = users.find((user) => user.email === "ada@example.com");
  assert.equal((await hoplet.api("links/kept")).createdBy, heir.id);
});

test("a link is erased for good", async (t) => {
  const page = await open(t, "links/edit?code=erased");
  await page.locator("details.upward summary").click();
  await press(page, "Erase for good");
  await see(page, "The link has been erased");
  assert.equal(await statusOf("erased"), 410);
});

test("a user is deleted, and their links go on working", async (t) => {
  const { users } = await hoplet.api("admin/users");
  const page = await open(
    t,
    `admin/users/delete?id=${users.find((user) => user.email === LEAVER).id}`,
  );
  await page.getByRole("button", { name: "Delete user" }).dblclick();
  await see(page, "The user has been deleted");
  assert.doesNotMatch(hoplet.run("user", "list"), /bob@/);
  assert.equal(await statusOf("kept"), 302);
});
