// Bringing a refusal into view.

/** @param {Node} node */
function unfold(node) {
  for (const fold of document.querySelectorAll("details")) fold.open ||= fold.contains(node);
}

/** Returns whether the page has one. */
export function showRefusal() {
  const field = document.querySelector("main [aria-invalid]");
  const refusal = field ?? document.querySelector("main [role=alert]:not([hidden])");
  if (!(refusal instanceof HTMLElement)) return false;
  unfold(refusal);
  if (!field) refusal.tabIndex = -1;
  refusal.focus({ preventScroll: true });
  refusal.scrollIntoView({ block: "center" });
  return true;
}

// A browser cannot point at a field within a closed fold, and would just not send the form.
document.addEventListener("invalid", (event) => unfold(/** @type {Node} */ (event.target)), {
  capture: true,
});
