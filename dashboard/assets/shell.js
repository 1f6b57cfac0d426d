// The controls that ask the server for something, and are not Dash components of their own.
(() => {
  const dash = (window.dash_clientside ??= {});
  let sent = 0;

  // The count makes the same message new, so that its callback runs again.
  const send = (store, message) => dash.set_props(store, { data: { ...message, count: ++sent } });

  document.addEventListener("spoilers", () => send("spoilers"));

  document.addEventListener("click", ({ target }) => {
    const button = target.closest("button[data-sends]");
    if (button) send(button.dataset.sends, JSON.parse(button.value));
  });

  document.addEventListener("change", ({ target }) => {
    if (target.matches("select[data-sends]")) send(target.dataset.sends, JSON.parse(target.value));
  });

  const ADDRESS_BOX = "[id^=address-]";

  function putInAddress(box) {
    const parameters = new URLSearchParams(location.search);
    parameters.set(box.id.replace("address-", ""), box.value.trim());
    parameters.delete("page");
    dash.set_props("url", { search: `?${parameters}` });
  }

  document.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !event.target.matches(ADDRESS_BOX)) return;
    event.preventDefault();
    putInAddress(event.target);
  });

  document.addEventListener("click", ({ target: { dataset } }) => {
    if (dataset.address) putInAddress(document.getElementById(`address-${dataset.address}`));
  });

  // A new solve redraws the page, so it waits while the reader types.
  for (const kind of ["focusin", "focusout"]) {
    document.addEventListener(kind, ({ target }) => {
      if (target.matches(ADDRESS_BOX)) dash.set_props("poll", { disabled: kind === "focusin" });
    });
  }

  // Once a wait has lasted a while, say what the server is doing. Folded parts load unseen.
  const WAIT_MILLISECONDS = 400;
  let waited = 0;
  setInterval(async () => {
    const banner = document.getElementById("progress");
    const loading = document.querySelectorAll("main[data-dash-is-loading], main [data-dash-is-loading]");
    waited = [...loading].some((part) => !part.closest("details:not([open])")) ? waited + 1 : 0;
    if (!banner) return;
    if (waited < 2) return void (banner.textContent &&= "");
    banner.textContent ||= "Working…";
    const reply = await fetch(banner.dataset.url).catch(() => null);
    if (waited && reply?.ok) banner.textContent = await reply.text();
  }, WAIT_MILLISECONDS);

  dash.shell = {
    send,
    arrive(shown) {
      if (shown) document.title = shown.title;
      dash.set_props("poll", { disabled: document.activeElement.matches(ADDRESS_BOX) });
      settings.apply();
    },
  };
})();
