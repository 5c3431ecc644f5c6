// Tells Hoplet about a visit that began at a short link.
(() => {
  const script = document.currentScript;
  if (!(script instanceof HTMLScriptElement)) return;
  /** @returns {{id: string, landing: string, ms: number, wentOn?: boolean} | undefined} */
  const stored = () => {
    try {
      return JSON.parse(sessionStorage.hoplet);
    } catch {
      // Nothing is stored, or storage is off.
    }
  };
  const [pair, id] = location.search.match(/(?<=[?&])hoplet_id=([\w-]+)&?/) ?? [];
  if (pair) {
    // Or the visitor would pass the id on with the address.
    const search = location.search.replace(pair, "").replace(/[?&]$/, "");
    history.replaceState(
      history.state,
      "",
      location.origin + location.pathname + search + location.hash,
    );
  }
  const visit = id ? { id, landing: location.pathname, ms: 0 } : stored();
  if (!visit) return;

  let shownAt = document.hidden ? null : performance.now();
  /** @param {boolean} leaving */
  const report = (leaving) => {
    // After Back, other pages have added their time.
    if (stored()?.id === visit.id) Object.assign(visit, stored());
    if (leaving && shownAt !== null) visit.ms += Math.round(performance.now() - shownAt);
    if (leaving) shownAt = null;
    visit.wentOn ||= location.pathname !== visit.landing;
    try {
      sessionStorage.hoplet = JSON.stringify(visit);
    } catch {
      // Then only this page is measured.
    }
    navigator.sendBeacon(
      new URL("measure", script.src),
      JSON.stringify({
        id: visit.id,
        screen: `${screen.width}x${screen.height}`,
        network: /** @type {{connection?: {type?: string}}} */ (navigator).connection?.type,
        milliseconds: visit.ms || null,
        wentOn: visit.wentOn,
      }),
    );
  };
  document.addEventListener("visibilitychange", () => {
    if (document.hidden) report(true);
    else shownAt = performance.now();
  });
  addEventListener("pagehide", () => report(true));
  report(false);
})();
