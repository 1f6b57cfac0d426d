// The switches, and controls that are not Dash components of their own.
(() => {
  const dash = (window.dash_clientside ??= {});
  let sent = 0;

  // The count makes the same message new, so that its callback runs again.
  const send = (store, message) => dash.set_props(store, { data: { ...message, count: ++sent } });

  document.addEventListener("click", ({ target }) => {
    const button = target.closest("button");
    const { switch: setting, reveal, sends } = button?.dataset ?? {};
    if (setting) settings.toggle(setting);
    if (reveal) settings.reveal(reveal);
    if (reveal || setting === "hide") send("wishes");
    if (sends) send(sends, JSON.parse(button.value));
  });

  document.addEventListener("change", ({ target }) => {
    if (target.matches("select[data-sends]")) send(target.dataset.sends, JSON.parse(target.value));
  });

  dash.shell = {
    send,
    arrive(shown) {
      if (shown) document.title = shown.title;
      settings.apply();
    },
  };
})();
