// Suggesting the next entry of a list, such as a tag.

import { on } from "./events.js";

/**
 * A browser matches a suggestion against the whole field, so each gets the earlier entries before it.
 * @param {HTMLElement} element
 */
function suggestNext(element) {
  const { list, value } = /** @type {HTMLInputElement} */ (element);
  if (!list?.hasAttribute("data-several")) return;
  const [earlier] = value.match(/^.*[,，、]\s*/) ?? [""];
  const typed = earlier.split(/[,，、]/).map((entry) => entry.trim());
  for (const option of list.options) {
    option.dataset.entry ??= option.value;
    option.value = earlier + option.dataset.entry;
    option.disabled = typed.includes(option.dataset.entry);
  }
}

on("input", "input[list]", suggestNext);
on("focusin", "input[list]", suggestNext);
