// Listening to events.

/**
 * Listens on the document, so that it also holds for what is swapped in later.
 * @template {keyof DocumentEventMap} Kind
 * @param {Kind} kind
 * @param {string} selector
 * @param {(element: HTMLElement, event: DocumentEventMap[Kind]) => void} handle
 */
export function on(kind, selector, handle) {
  document.addEventListener(kind, (event) => {
    const element = event.target instanceof Element && event.target.closest(selector);
    if (element) handle(/** @type {HTMLElement} */ (element), event);
  });
}
