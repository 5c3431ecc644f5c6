// Importing a file without leaving the page, so that the chosen file is still there for the next step.

import { on } from "./events.js";
import { showRefusal } from "./refusals.js";
import { allRegions, load, replace } from "./regions.js";

/**
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} button
 */
export async function upload(form, button) {
  const body = new FormData(form, button);
  form.inert = true;
  document.body.classList.add("loading");
  const answer = await load(form.action, { method: "POST", body }).catch(() => null);
  form.inert = false;
  document.body.classList.remove("loading");
  // An ordinary request shows what went wrong. It does no harm, as an import adds nothing twice.
  if (!replace(allRegions(), answer?.page)) {
    form.removeAttribute("data-upload");
    return form.requestSubmit(button);
  }
  if (showRefusal()) return;
  button?.focus();
  document.querySelector("#outcome h2")?.scrollIntoView({ block: "center" });
}

on("change", "[data-upload] [type=file]", (field) => {
  const { form, files } = /** @type {HTMLInputElement} */ (field);
  // What was chosen for the columns of another file does not hold for this one.
  document.getElementById("columns")?.replaceChildren();
  if (form && files?.length) upload(form, form.querySelector("[value=preview]"));
});
