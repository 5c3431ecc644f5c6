// The time zone, the chosen tabs and the live view.

import { on } from "./events.js";
import { load, swap } from "./regions.js";

const LIVE_INTERVAL_MS = 2000;
/** Asking again would not help with these. */
const FINAL_STATUSES = [400, 403, 404, 410, 422];

const root = document.documentElement;

async function followClicks() {
  const list = /** @type {HTMLElement} */ (document.querySelector("[data-next]"));
  if (!document.hidden) {
    const answer = await load(list.dataset.next ?? "").catch(() => null);
    // The session has ended, and the page will lead to signing in.
    if (answer?.response.redirected) return location.reload();
    if (answer && FINAL_STATUSES.includes(answer.response.status)) return showEnd(answer.page);
    const fresh = answer?.page.querySelector("[data-next]");
    document.body.classList.toggle("offline", !fresh);
    if (fresh instanceof HTMLElement) {
      for (const click of fresh.children) click.classList.add("arrived");
      list.prepend(...fresh.children);
      list.dataset.next = fresh.dataset.next;
      [...list.children].slice(Number(list.dataset.most)).forEach((click) => click.remove());
    }
  }
  setTimeout(followClicks, LIVE_INTERVAL_MS);
}

/** @param {Document} page */
function showEnd(page) {
  const banner = /** @type {HTMLElement} */ (document.getElementById("live-refusal"));
  banner.textContent = (page.querySelector("[role=alert]") ?? page.body).textContent;
  banner.hidden = false;
  document.querySelector(".pulse")?.remove();
}

on("change", "[data-tab]", (tab) => {
  try {
    sessionStorage.setItem(`hoplet-tab-${tab.getAttribute("name")}`, tab.dataset.tab ?? "");
  } catch {
    // Without storage, the next page shows its first tabs.
  }
  // A tab whose rows take long to add up comes without them, and has only its link to them.
  const panel = tab.closest(".panel")?.querySelector(`[data-dimension="${tab.dataset.tab}"]`);
  if (panel && !panel.querySelector("li")) panel.querySelector("a")?.click();
});

function chooseTabs() {
  const unfolded = new URLSearchParams(location.search).get("more");
  for (const element of document.querySelectorAll("[data-tab]")) {
    const tab = /** @type {HTMLInputElement} */ (element);
    const hasUnfolded =
      unfolded && tab.closest("header")?.querySelector(`[data-tab="${CSS.escape(unfolded)}"]`);
    try {
      if (!hasUnfolded && sessionStorage.getItem(`hoplet-tab-${tab.name}`) === tab.dataset.tab)
        tab.checked = true;
    } catch {
      return;
    }
  }
}

chooseTabs();
document.addEventListener("regionsreplaced", chooseTabs);

const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
if (zone && zone !== root.dataset.zone) {
  document.cookie = `hoplet_zone=${zone}; path=${root.dataset.base}/; max-age=31536000; samesite=lax`;
  if (document.querySelector("#report, #live")) swap(location.href);
}

if (document.querySelector("[data-next]")) setTimeout(followClicks, LIVE_INTERVAL_MS);
