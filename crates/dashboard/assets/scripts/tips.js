// Tooltips, for charts and for what has been copied.

import { on } from "./events.js";

const TIP_GAP = 12;

const root = document.documentElement;
const tip = /** @type {HTMLElement} */ (document.getElementById("tip"));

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

export function hideTip() {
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

on("click", "[data-copy]", async (button) => {
  await copy(button.dataset.copy ?? "");
  const { left, width, top } = button.getBoundingClientRect();
  showTip(document.body.dataset.copied ?? "", left + width / 2, top + TIP_GAP / 2);
  setTimeout(hideTip, 1500);
});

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
