// What a person does on a page.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";

export const press = (page, name) => page.getByRole("button", { name, exact: true }).last().click();
export const follow = (page, name) => page.getByRole("link", { name, exact: true }).last().click();
export const see = (page, text) => page.getByText(text).first().waitFor();
export const field = (page, label) => page.getByLabel(label, { exact: true }).last();
export const unfold = (page, title) => page.locator("summary", { hasText: title }).first().click();

export async function eventually(isTrue) {
  for (let attempts = 0; !(await isTrue()); attempts++) {
    assert.ok(attempts < 300, `gave up waiting for ${isTrue}`);
    await setTimeout(100);
  }
}

export async function download(page, name) {
  const [file] = await Promise.all([page.waitForEvent("download"), follow(page, name)]);
  return readFileSync(await file.path());
}
