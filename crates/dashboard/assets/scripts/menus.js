// Closing menus, and the keys that work everywhere.

import { on } from "./events.js";
import { hideTip } from "./tips.js";

/** @param {Node} [except] */
function closeMenus(except) {
  for (const menu of document.querySelectorAll(".menu[open]")) {
    if (!except || !menu.contains(except)) menu.removeAttribute("open");
  }
}

on("pointerdown", "body", (_, event) => closeMenus(/** @type {Node} */ (event.target)));
on("focusin", "body", (_, event) => closeMenus(/** @type {Node} */ (event.target)));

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
