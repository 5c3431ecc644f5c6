// Sending a form once, and coming back to the place where it was sent from.

import { on } from "./events.js";
import { showRefusal } from "./refusals.js";
import { search } from "./regions.js";
import { upload } from "./upload.js";

const DOUBLE_CLICK_MS = 1000;
/** After this time, a second press is meant. */
const RESEND_MS = 5000;
const PLACE_KEY = "hoplet-place";

on("submit", "form", (element, event) => {
  const form = /** @type {HTMLFormElement} */ (element);
  const question = event.submitter?.dataset.sure ?? form.dataset.sure;
  if (form.hasAttribute("data-instant")) {
    event.preventDefault();
    search(form);
  } else if (form.hasAttribute("data-upload")) {
    event.preventDefault();
    upload(form, event.submitter);
  } else if (form.hasAttribute("data-sent") || (question && !confirm(question))) {
    event.preventDefault();
  } else {
    form.setAttribute("data-sent", "");
    setTimeout(() => form.removeAttribute("data-sent"), RESEND_MS);
    document.body.classList.add("loading");
    if (form.method === "post") rememberPlace();
  }
});

function rememberPlace() {
  try {
    sessionStorage.setItem(PLACE_KEY, JSON.stringify({ path: location.pathname, top: scrollY }));
  } catch {
    // Without storage, the next page starts at its top.
  }
}

/** @returns {{path: string, top: number} | null} */
function takePlace() {
  try {
    const place = JSON.parse(sessionStorage.getItem(PLACE_KEY) ?? "null");
    sessionStorage.removeItem(PLACE_KEY);
    return place;
  } catch {
    return null;
  }
}

on("click", "a[href]:not([download], [data-file], [href*='#'])", (link, event) => {
  if (link.hasAttribute("data-bookmarklet")) event.preventDefault();
  else if (!event.ctrlKey && !event.metaKey && !event.shiftKey)
    document.body.classList.add("loading");
});

// The toast stays for a moment, unseen, so that a double click does not reach what lies beneath it.
on("click", "[data-dismiss]", ({ parentElement: toast }) => {
  toast?.classList.add("dismissed");
  setTimeout(() => toast?.remove(), DOUBLE_CLICK_MS);
});

addEventListener("pageshow", () => document.body.classList.remove("loading"));

// So that reloading neither sends a form again nor repeats its message.
const here = document.querySelector("[data-here]")?.getAttribute("data-here");
if (here) history.replaceState(null, "", here + location.hash);

const place = takePlace();
// A new secret, a job that has started and a new row of the editor must be in view themselves.
const hasNews = document.querySelector(".fresh, [data-running], #editor [autofocus]");
if (!showRefusal() && !hasNews && place?.path === location.pathname) scrollTo(0, place.top);
