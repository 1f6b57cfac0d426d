// The controls that need no server, for the dashboard and a published site alike.
(() => {
  // The switches, and "Show the answer".
  document.addEventListener("click", ({ target }) => {
    const { switch: setting, reveal } = target.closest("button")?.dataset ?? {};
    if (setting) settings.toggle(setting);
    if (reveal) settings.reveal(reveal);
    if (reveal || setting === "hide") document.dispatchEvent(new Event("spoilers"));
  });

  // The race: a button for each frame, and one that plays them in turn.
  const STEP_MILLISECONDS = 900;
  const MOTION = {
    mode: "immediate",
    frame: { duration: 450, redraw: false },
    transition: { duration: 450, easing: "cubic-in-out" },
  };
  let nextStep;

  function showFrame(steps, index, playing) {
    clearTimeout(nextStep);
    const plot = steps[index].closest(".race").querySelector(".js-plotly-plot");
    if (!plot?.isConnected) return;
    steps.forEach((step, at) => step.setAttribute("aria-pressed", at === index));
    Plotly.animate(plot, [steps[index].dataset.frame], MOTION).catch(() => {}); // If interrupted.
    if (playing && index + 1 < steps.length) {
      nextStep = setTimeout(showFrame, STEP_MILLISECONDS, steps, index + 1, true);
    }
  }

  document.addEventListener("click", ({ target }) => {
    const button = target.closest(".race button");
    if (!button) return;
    const steps = [...button.closest(".race").querySelectorAll("[data-frame]")];
    showFrame(steps, Math.max(steps.indexOf(button), 0), !steps.includes(button));
  });

  // A figure in a fold learns its width when the fold opens.
  document.addEventListener("toggle", () => dispatchEvent(new Event("resize")), true);

  // A redraw removes the control that has the focus. The focus then goes to the new copy of that
  // control, or else to its card, or else to the page's heading.
  const AREAS = ".card, .heading, nav";
  const label = (control) => control.id || control.textContent.replace(/\d+/g, "0");
  const areaName = (area) => `${area.tagName} ${area.className}`;
  let focused = null;

  document.addEventListener("focusin", ({ target }) => {
    const area = target.closest(AREAS);
    focused = area && { control: target, area: areaName(area) };
  });
  document.addEventListener("pointerdown", () => (focused = null));

  function restoreFocus() {
    if (!focused || focused.control.isConnected || document.activeElement !== document.body) return;
    const area = [...document.querySelectorAll(AREAS)].find((one) => areaName(one) === focused.area);
    const controls = [...(area?.querySelectorAll("a, button, select, summary, textarea") ?? [])];
    const copy =
      controls.find((one) => one.outerHTML === focused.control.outerHTML) ??
      controls.find((one) => label(one) === label(focused.control));
    const next = copy ?? area ?? document.querySelector("main h1");
    if (next && !copy) next.tabIndex = -1;
    next?.focus({ preventScroll: true });
  }

  // dcc.Link takes no ARIA attributes.
  function markCurrentLinks() {
    for (const link of document.querySelectorAll("nav a, .chips a")) {
      const kind = link.closest("nav") ? "page" : "true";
      link.ariaCurrent = link.classList.contains("on") ? kind : null;
    }
  }

  function afterRedraw() {
    markCurrentLinks();
    requestAnimationFrame(restoreFocus);
  }

  const changes = { subtree: true, childList: true, attributeFilter: ["class"] };
  new MutationObserver(afterRedraw).observe(document.body, changes);
  afterRedraw();
})();
