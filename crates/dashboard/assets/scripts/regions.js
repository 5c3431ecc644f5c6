// Replacing parts of the page with those of a newer one, and searching while one types.

import { on } from "./events.js";

const SEARCH_PAUSE_MS = 120;

/**
 * @param {string} address
 * @param {RequestInit} [options]
 */
export async function load(address, options) {
  const response = await fetch(address, options);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  return { response, page };
}

/**
 * Returns false, and changes nothing, unless the page has all of them.
 * @param {Element[]} regions
 * @param {Document} [page]
 */
export function replace(regions, page) {
  const fresh = regions.flatMap((region) => page?.getElementById(region.id) ?? []);
  if (fresh.length < regions.length) return false;
  regions.forEach((region, index) => region.replaceWith(fresh[index]));
  document.dispatchEvent(new Event("regionsreplaced"));
  return true;
}

export function allRegions() {
  return [...document.querySelectorAll("[data-region]")];
}

let swapping = new AbortController();

/**
 * Replaces the page's regions, and leaves alone whatever is being typed. It gives way to a real visit
 * if the answer is some other page, such as an error or the sign-in.
 * @param {string} address
 */
export async function swap(address) {
  swapping.abort();
  const { signal } = (swapping = new AbortController());
  allRegions().forEach((region) => region.setAttribute("aria-busy", "true"));
  const answer = await load(address, { signal }).catch(() => null);
  if (signal.aborted) return;
  if (replace(allRegions(), answer?.page)) history.replaceState(null, "", address);
  else location.assign(address);
}

let searchTimer = 0;

/** @param {HTMLElement} element */
export function search(element) {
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
