// What the server cannot do: copying, searching while one types, tooltips, the live view and the time zone.

const SEARCH_PAUSE_MS = 120;
const LIVE_INTERVAL_MS = 2000;
const DOUBLE_CLICK_MS = 1000;
const TIP_GAP = 12;

const root = document.documentElement;
const tip = /** @type {HTMLElement} */ (document.getElementById("tip"));

/**
 * Listens on the document, so that it also holds for what is swapped in later.
 * @template {keyof DocumentEventMap} Kind
 * @param {Kind} kind
 * @param {string} selector
 * @param {(element: HTMLElement, event: DocumentEventMap[Kind]) => void} handle
 */
function on(kind, selector, handle) {
  document.addEventListener(kind, (event) => {
    const element = event.target instanceof Element && event.target.closest(selector);
    if (element) handle(/** @type {HTMLElement} */ (element), event);
  });
}

/**
 * @param {string} address
 * @param {AbortSignal} [signal]
 */
async function load(address, signal) {
  const response = await fetch(address, { signal });
  // The session has ended, and the page will lead to signing in.
  if (response.redirected) location.reload();
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

let swapping = new AbortController();

/**
 * Replaces the page's regions, and leaves alone whatever is being typed. It gives way to a real visit
 * if the answer is some other page, such as an error.
 * @param {string} address
 */
async function swap(address) {
  const regions = [...document.querySelectorAll("[data-region]")];
  swapping.abort();
  const { signal } = (swapping = new AbortController());
  regions.forEach((region) => region.setAttribute("aria-busy", "true"));
  const page = await load(address, signal).catch(() => null);
  if (signal.aborted) return;
  const fresh = regions.flatMap((region) => page?.getElementById(region.id) ?? []);
  if (fresh.length < regions.length) return location.assign(address);
  regions.forEach((region, index) => region.replaceWith(fresh[index]));
  history.replaceState(null, "", address);
}

/** @param {string} text */
async function copy(text) {
  // Over plain HTTP there is no clipboard interface.
  if (navigator.clipboard) return navigator.clipboard.writeText(text);
  document.addEventListener(
    "copy",
    (event) => {
      event.clipboardData?.setData("text/plain", text);
      event.preventDefault();
    },
    { once: true },
  );
  if (!document.execCommand("copy")) throw new Error("the browser refuses to copy");
}

/**
 * @param {string} text
 * @param {number} x
 * @param {number} y
 */
function showTip(text, x, y) {
  tip.hidden = false;
  tip.textContent = text;
  tip.style.left = `${Math.max(4, Math.min(x - tip.offsetWidth / 2, root.clientWidth - tip.offsetWidth - 4))}px`;
  tip.style.top = `${Math.max(4, y - tip.offsetHeight - TIP_GAP)}px`;
}

function hideTip() {
  tip.hidden = true;
  document.querySelector(".pointed")?.classList.remove("pointed");
}

/**
 * @param {Element} element
 * @param {PointerEvent} [pointer]
 */
function point(element, pointer) {
  hideTip();
  element.classList.add("pointed");
  const dot = element.querySelector("circle")?.getBoundingClientRect();
  const [x, y] = dot
    ? [dot.left + dot.width / 2, dot.top]
    : [pointer?.clientX ?? 0, pointer?.clientY ?? 0];
  showTip(element.getAttribute("data-tip") ?? "", x, y);
}

/** @param {Node} [except] */
function closeMenus(except) {
  for (const menu of document.querySelectorAll(".menu[open]")) {
    if (!except || !menu.contains(except)) menu.removeAttribute("open");
  }
}

async function followClicks() {
  const list = /** @type {HTMLElement} */ (document.querySelector("[data-next]"));
  if (!document.hidden) {
    const fresh = (await load(list.dataset.next ?? "").catch(() => null))?.querySelector(
      "[data-next]",
    );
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

/**
 * Sends the form without leaving the page, so that the chosen file is still there for the next step.
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} button
 */
async function upload(form, button) {
  const body = new FormData(form, button);
  form.inert = true;
  document.body.classList.add("loading");
  const text = await fetch(form.action, { method: "POST", body }).then(
    (response) => response.text(),
    () => "",
  );
  const page = new DOMParser().parseFromString(text, "text/html");
  form.inert = false;
  document.body.classList.remove("loading");
  // An ordinary request shows what went wrong. It does no harm, as an import adds nothing twice.
  if (!page.getElementById("outcome")) {
    form.removeAttribute("data-upload");
    return form.requestSubmit(button);
  }
  for (const region of document.querySelectorAll("[data-region]"))
    region.replaceWith(page.getElementById(region.id) ?? "");
  /** @type {HTMLElement | null} */ (form.querySelector("[aria-invalid]") ?? button)?.focus();
}

/**
 * Keeps what the server said about the variants true while they are typed.
 * @param {HTMLElement} editor
 */
function describeVariants(editor) {
  /** @param {string} selector */
  const values = (selector) =>
    [...editor.querySelectorAll(selector)].map((field) =>
      /** @type {HTMLInputElement} */ (field).value.trim(),
    );
  const weights = values(".variant [name$='.weight']").map((weight) =>
    Math.max(0, Number(weight) || 0),
  );
  const total = Math.max(
    1,
    weights.reduce((sum, weight) => sum + weight, 0),
  );
  const percent = new Intl.NumberFormat(root.lang, { style: "percent", maximumFractionDigits: 1 });
  editor
    .querySelectorAll(".variant output")
    .forEach((output, index) => (output.textContent = percent.format(weights[index] / total)));

  const [destination, ...others] = values("[name=url], [name$='].url']").map((url) =>
    url.replace(/^https:\/\//, ""),
  );
  editor
    .querySelector("#unused-destination")
    ?.toggleAttribute("hidden", weights.length === 0 || others.includes(destination));
}

let searchTimer = 0;

/** @param {HTMLElement} element */
function search(element) {
  const form = /** @type {HTMLFormElement} */ (element);
  const filled = [...new FormData(form)]
    .filter(([, value]) => value)
    .map(([name, value]) => [name, String(value)]);
  clearTimeout(searchTimer);
  searchTimer = setTimeout(
    () => swap(`${form.action}?${new URLSearchParams(filled)}`),
    SEARCH_PAUSE_MS,
  );
}

on("input", "[data-instant]", search);

on("submit", "form", (form, event) => {
  const isTwice = form.hasAttribute("data-sent");
  if (form.hasAttribute("data-instant")) {
    event.preventDefault();
    search(form);
  } else if (form.hasAttribute("data-upload")) {
    event.preventDefault();
    upload(/** @type {HTMLFormElement} */ (form), event.submitter);
  } else if (isTwice || (form.dataset.sure && !confirm(form.dataset.sure))) {
    event.preventDefault();
  } else {
    // A second press of Enter would make a second link. After a while it is meant.
    form.setAttribute("data-sent", "");
    setTimeout(() => form.removeAttribute("data-sent"), 5000);
    document.body.classList.add("loading");
  }
});

on("click", "a[href]:not([download], [data-file], [href*='#'])", (link, event) => {
  if (link.hasAttribute("data-bookmarklet")) event.preventDefault();
  else if (!event.ctrlKey && !event.metaKey && !event.shiftKey)
    document.body.classList.add("loading");
});

on("click", "[data-copy]", async (button) => {
  await copy(button.dataset.copy ?? "");
  const { left, width, top } = button.getBoundingClientRect();
  showTip(document.body.dataset.copied ?? "", left + width / 2, top + TIP_GAP / 2);
  setTimeout(hideTip, 1500);
});

// The toast stays for a moment, unseen, so that a double click does not reach what lies beneath it.
on("click", "[data-dismiss]", ({ parentElement: toast }) => {
  toast?.classList.add("dismissed");
  setTimeout(() => toast?.remove(), DOUBLE_CLICK_MS);
});

on("change", "[data-all]", (all) => {
  for (const box of all.closest("form")?.querySelectorAll("li input") ?? []) {
    /** @type {HTMLInputElement} */ (box).checked = /** @type {HTMLInputElement} */ (all).checked;
  }
});

on("pointerdown", "body", (_, event) => closeMenus(/** @type {Node} */ (event.target)));
on("focusin", "body", (_, event) => closeMenus(/** @type {Node} */ (event.target)));
on("pointermove", "[data-tip]", point);
on("pointerdown", "[data-tip]", point);
on("pointerout", "[data-tip]", (_, event) => event.pointerType === "touch" || hideTip());
on("focusout", ".chart", hideTip);
addEventListener("scroll", hideTip, { passive: true });

on("keydown", ".chart", (chart, event) => {
  const points = [...chart.querySelectorAll("[data-tip]")];
  const now = points.findIndex((one) => one.classList.contains("pointed"));
  const next = { ArrowLeft: now < 0 ? points.length - 1 : now - 1, ArrowRight: now + 1 }[event.key];
  if (next !== undefined && points[next]) point(points[next]);
});

on("keydown", "body", (_, event) => {
  const isTyping =
    event.target instanceof Element &&
    event.target.matches("input:not([type=checkbox]), textarea, select");
  const field = document.querySelector("[type=search]");
  if (event.key === "Escape") {
    /** @type {HTMLElement | null} */ (document.querySelector(".menu[open] summary"))?.focus();
    closeMenus();
    hideTip();
  } else if (event.key === "/" && !isTyping && field instanceof HTMLElement) {
    event.preventDefault();
    field.focus();
  }
});

// A browser cannot point at a field within a closed fold, and would just not send the form.
document.addEventListener(
  "invalid",
  (event) => {
    for (const fold of document.querySelectorAll("details"))
      fold.open ||= fold.contains(/** @type {Node} */ (event.target));
  },
  { capture: true },
);

on("input", "#editor", describeVariants);
on("input", "#editor", (editor) => editor.setAttribute("data-unsaved", ""));
addEventListener("beforeunload", (event) => {
  if (document.querySelector("[data-unsaved]") && !document.querySelector("[data-sent]")) {
    event.preventDefault();
    document.body.classList.remove("loading");
  }
});

addEventListener("pageshow", () => document.body.classList.remove("loading"));

// So that reloading neither sends a form again nor repeats its message.
const here = document.querySelector("[data-here]")?.getAttribute("data-here");
if (here) history.replaceState(null, "", here + location.hash);

const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
if (zone && zone !== root.dataset.zone) {
  document.cookie = `hoplet_zone=${zone}; path=${root.dataset.base}/; max-age=31536000; samesite=lax`;
  if (document.querySelector("#report, #live")) swap(location.href);
}

if (document.querySelector("[data-next]")) setTimeout(followClicks, LIVE_INTERVAL_MS);
